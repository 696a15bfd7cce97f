"""A sentence judged by the words that its own footnote quotes, as the claims of an answer are."""

from collections.abc import Sequence

from citewatch.judge.support.verifier import Verifier
from citewatch.models.answer import Claim
from citewatch.models.check import CheckedCitation
from citewatch.models.document import Source
from citewatch.tasks.answer.checking import places_of
from citewatch.tasks.verify.audit import Audit
from citewatch.tasks.verify.claims import verify_claim

_MOST_QUOTES = 8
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
    receipt = {"retrieval_id", "quote", "start", "end", "link", "context"}
    return {
        citation.retrieval_id: Audit(
            CheckedCitation(
                url="", verdict="supported", reason=_BY_ITS_QUOTE, **citation.model_dump(include=receipt)
            )
        )
        for citation in reversed(verified.citations)
    }
