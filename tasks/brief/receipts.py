"""A brief is read without its pages at hand, so each sentence's quotes must show all that it says."""

from collections.abc import Sequence

from citewatch.judge.support.overlap import coverage
from citewatch.judge.support.premise import SourceSpan, sentences_in
from citewatch.models.answer import Citation, Claim
from citewatch.tasks.answer.checking import Locate
from citewatch.tasks.answer.generate import MAX_CITATIONS, DraftCitation, DraftClaim
from citewatch.tasks.cite import cite
from citewatch.text.reference_marks import without_marks
from citewatch.text.sentences import sentence_spans

# The share of a claim's words that the sentence before its quote must bring.
_WORTH_ADDING = 0.15
_LONGEST_LEAD_IN = 600


def in_whole_sentences(locate: Locate) -> Locate:
    """A model gives only a sentence's first words."""

    def whole(quote: SourceSpan) -> SourceSpan:
        spans = [quote, *sentences_in(quote)]
        return quote._replace(start=min(span.start for span in spans), end=max(span.end for span in spans))

    def locate_whole(citation: DraftCitation) -> list[SourceSpan]:
        return [whole(quote) for quote in locate(citation)]

    return locate_whole


def with_all_quotes(claims: Sequence[Claim], drafted: Sequence[DraftClaim], locate: Locate) -> list[Claim]:
    """The verifier may be content with one quote, where the model drew on others of the same page too."""
    drafts = {without_marks(draft.text): draft for draft in drafted}
    found: list[Claim] = []
    for claim in claims:
        if claim.premises:
            cited = (each for number in claim.premises for each in found[number].citations)
            citations = list({(each.retrieval_id, each.start, each.end): each for each in cited}.values())
        else:
            citations = list(claim.citations)
            named = drafts[claim.text].citations[:MAX_CITATIONS] if claim.text in drafts else []
            for quote in (places[0] for places in map(locate, named) if len(places) == 1):
                page = quote.source.retrieval.retrieval_id
                own = [each for each in citations if each.retrieval_id == page]
                if own and not any(each.start <= quote.start and quote.end <= each.end for each in own):
                    citations.append(cite(*quote))
            pages = [each.retrieval_id for each in citations]
            citations.sort(key=lambda each: (pages.index(each.retrieval_id), each.start))
            citations[0] = _with_its_lead_in(
                claim.text, citations, [place for own in named for place in locate(own)]
            )
        found.append(claim.replace(citations=citations))
    return found


def _with_its_lead_in(claim: str, citations: Sequence[Citation], places: Sequence[SourceSpan]) -> Citation:
    """The first citation, from the sentence before if the claim draws on that, as the verifier let it."""
    first, shown = citations[0], "\n".join(text for own in citations for text in (*own.context, own.quote))
    source = next(
        (own.source for own in places if own.source.retrieval.retrieval_id == first.retrieval_id), None
    )
    if source is None or source.document.group_at(first.start):
        return first
    text = source.document.text
    line = text.rfind("\n", 0, max(0, first.start - 1)) + 1
    for start, end in sentence_spans(text, max(line, first.start - _LONGEST_LEAD_IN), first.start)[-1:]:
        gain = coverage(claim, f"{shown}\n{text[start:end]}") - coverage(claim, shown)
        if gain >= _WORTH_ADDING and source.document.context_at(start) == first.context:
            return cite(source, start, first.end)
    return first
