"""A sentence judged by the words that its own footnote quotes, as the claims of an answer are."""

from collections.abc import Sequence

from citewatch.judge.support.premise import Judgement, SourceSpan, sentences_in
from citewatch.judge.support.verifier import Verifier
from citewatch.models.answer import Claim
from citewatch.models.document import Source
from citewatch.tasks.answer.checking import places_of
from citewatch.tasks.verify.audit import Audit, checked
from citewatch.tasks.verify.claims import verify_claim
from citewatch.text.concepts import key_terms

_MOST_QUOTES = 8
# Quotes that lie further apart are not joined, as the text between them would bury them.
_REACH = 600
_BY_ITS_QUOTE = "The source has the words that the note quotes, and they support it."


def supported_by_quotes(
    claim: str, quotes: Sequence[str], pages: Sequence[Source], verifier: Verifier
) -> dict[str, Audit]:
    """By retrieval id, for each page that has some of `quotes`, if those support the claim.

    In a long document, the sentences with most of a claim's words may not be the ones that its author meant.
    """
    places = [
        place
        for page in pages
        for quote in quotes[:_MOST_QUOTES]
        for place in places_of(quote, page, 0, len(page.document.text))
    ]
    verified = verify_claim(claim, "", places, verifier) if places else None
    if not isinstance(verified, Claim):
        return {}
    audits = {}
    for page in pages:
        key = page.retrieval.retrieval_id
        used = [
            SourceSpan(page, each.start, each.end) for each in verified.citations if each.retrieval_id == key
        ]
        if used:
            shown = _worth_showing(claim, used, [each for each in places if each.source is page])
            judgement = Judgement("supported", _BY_ITS_QUOTE, shown)
            audits[key] = Audit(checked(claim, page, judgement, verifier.index_of(page), _REACH))
    return audits


def _worth_showing(claim: str, used: Sequence[SourceSpan], quoted: Sequence[SourceSpan]) -> list[SourceSpan]:
    """The quote with most of the claim's words, and each other that adds some, if it was used or is near."""
    wanted = key_terms(claim)
    best = max(used, key=lambda each: len(wanted & key_terms(each.text)))
    near = [
        whole for each in quoted if abs(each.start - best.start) <= _REACH for whole in sentences_in(each)
    ]
    shown, lacking = [best], wanted - key_terms(best.text)
    for each in [*used, *near]:
        if lacking & key_terms(each.text):
            shown.append(each)
            lacking -= key_terms(each.text)
    return shown
