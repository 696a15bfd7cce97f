"""Each claim of a language model's draft, checked: against its quotes, or against the claims that it rests on."""

from collections.abc import Callable, Sequence

from citewatch.judge.support.premise import SourceSpan
from citewatch.judge.support.quotes import find_quote
from citewatch.judge.support.verifier import Verifier
from citewatch.models.answer import Claim, Rejected
from citewatch.models.conversation import Conversation
from citewatch.models.document import Source
from citewatch.tasks.answer.generate import MAX_CITATIONS, MAX_CLAIMS, DraftCitation, DraftClaim
from citewatch.tasks.verify.claims import verify_claim
from citewatch.tasks.verify.operands import NamedFigure
from citewatch.tasks.verify.worked import verify_worked
from citewatch.text.facts import without_values
from citewatch.text.questions import Question
from citewatch.text.reference_marks import without_marks

Locate = Callable[[DraftCitation], list[SourceSpan]]
"""Where a citation's quote may stand."""
_MOST_PLACES = 4


def in_passages(conversation: Conversation) -> Locate:
    """In the passage that the model named, else in another that it was sent."""
    sources = conversation.by_id

    def locate(citation: DraftCitation) -> list[SourceSpan]:
        numbered = enumerate(conversation.passages, 1)
        for _, passage in sorted(numbered, key=lambda each: str(each[0]) != str(citation.passage)):
            if found := places_of(citation.quote, sources[passage.retrieval_id], passage.start, passage.end):
                return found
        return []

    return locate


def places_of(quote: str, source: Source, start: int, end: int) -> list[SourceSpan]:
    """Between these offsets. A few words may open several rows, and the verifier keeps those that fit."""
    found: list[SourceSpan] = []
    quote, text = quote.removesuffix("...").removesuffix("…"), source.document.text
    while len(found) < _MOST_PLACES * 3 and (place := find_quote(quote, text[start:end])):
        found.append(SourceSpan(source, start + place[0], start + place[1]))
        start += place[1]
    return sorted(found, key=lambda each: text[each.start - 1 : each.start] not in "\n")[:_MOST_PLACES]


def check_claims(
    question: Question,
    drafted: Sequence[DraftClaim],
    locate: Locate,
    sources: Sequence[Source],
    verifier: Verifier,
) -> dict[int, Claim | Rejected]:
    """By their numbers in the draft, which their premises keep too. Each comes after those that it rests on."""
    outcomes: dict[int, Claim | Rejected] = {}
    begun: set[int] = set()

    def check(number: int) -> None:
        if number in begun or not 0 <= number < len(drafted):
            return
        begun.add(number)
        claim, text = drafted[number], without_marks(drafted[number].text)
        if number >= MAX_CLAIMS:
            outcomes[number] = Rejected(
                text=text, reason=f"Only a reply's first {MAX_CLAIMS} claims are checked."
            )
        elif not any(map(str.isalpha, without_values(text))):
            reason = "It has no words, apart from any figures, links and reference marks."
            outcomes[number] = Rejected(text=text, reason=reason)
        elif claim.is_worked:
            for premise in claim.rests_on:
                check(premise)
            standing = {key: each for key, each in outcomes.items() if isinstance(each, Claim)}
            worked = verify_worked(text, claim.premises, _working(claim), standing, question, sources)
            # What a source states is better shown so, and a small model fills in every field.
            is_calculated = isinstance(worked, Claim) and worked.calculation
            stated = None if is_calculated else _stated(text, claim, locate, verifier)
            outcomes[number] = stated if isinstance(stated, Claim) else worked
        else:
            outcomes[number] = _stated(text, claim, locate, verifier)

    for number in range(len(drafted)):
        check(number)
    return outcomes


def _working(claim: DraftClaim) -> tuple[str, list[NamedFigure]] | None:
    if not (claim.calculation and claim.calculation.formula):
        return None
    inputs = claim.calculation.inputs
    named = [
        NamedFigure(each.name, str(each.figure), -1 if each.claim is None else each.claim) for each in inputs
    ]
    return claim.calculation.formula, named


def _stated(text: str, drafted: DraftClaim, locate: Locate, verifier: Verifier) -> Claim | Rejected:
    if not drafted.citations:
        return Rejected(text=text, reason="It cites nothing.")
    quotes = [quote for citation in drafted.citations[:MAX_CITATIONS] for quote in locate(citation)]
    if not quotes:
        return Rejected(text=text, reason="Its quote is in none of the passages that the model was given.")
    return verify_claim(text, without_marks(drafted.scope or ""), quotes, verifier)
