"""The answer without a language model: the sentences that answer best, each its own quote."""

from citewatch.models.answer import Claim
from citewatch.models.evidence import Evidence
from citewatch.tasks.answer.cite import cite
from citewatch.tasks.answer.quotes import quotes_in
from citewatch.tasks.answer.repeats import says_all_of
from citewatch.tasks.answer.standalone import standalone_parts
from citewatch.tasks.answer.weigh import Match, match_quotes
from citewatch.tasks.rank.ranker import Ranker
from citewatch.tasks.text.asked import read_question


def pick_claims(question: str, evidence: Evidence, ranker: Ranker) -> list[Claim]:
    """Empty if nothing answers."""
    quotes = [q for p in evidence.passages[:20] for q in quotes_in(evidence.sources[p.retrieval_id], p)]
    claims: list[Claim] = []
    for asked in map(read_question, standalone_parts(question)):
        scored = [
            ((m.own + m.near) / 2, m)
            for m in match_quotes(asked, quotes)
            if m.gives_value and m.on_subject and m.near >= 0.55
        ]
        scored.sort(key=lambda each: -each[0])
        for score, match in scored[:3]:
            if score >= scored[0][0] - 0.15:
                _add(claims, match)
    return claims


def _add(claims: list[Claim], match: Match) -> None:
    quote = match.quote
    citation = cite(quote.source, quote.start, quote.end)
    for index, claim in enumerate(claims):
        if says_all_of(quote.text, claim.text, match.statement.asked):
            if all(each.retrieval_id != citation.retrieval_id for each in claim.citations):
                claims[index] = claim.replace(citations=[*claim.citations, citation])
            return
    claims.append(Claim(text=quote.text, citations=[citation]))
