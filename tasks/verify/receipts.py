"""A claim is read without its pages at hand, so its quotes must show all that it says."""

from collections import Counter
from collections.abc import Sequence

from citewatch.judge.support.overlap import coverage
from citewatch.judge.support.premise import SourceSpan, sentences_in
from citewatch.text.facts import missing_values
from citewatch.text.lists import resumed_from
from citewatch.text.sentences import sentence_spans

# The share of a claim's words that the sentence before its quote must bring.
_WORTH_ADDING = 0.15
_LONGEST_REACH = 600


def receipts_for(claim: str, used: Sequence[SourceSpan], spare: Sequence[SourceSpan]) -> list[SourceSpan]:
    """In whole sentences, page by page: the quotes that the verifier `used`, and the `spare` ones that add to them.

    The verifier may be content with one quote, where the writer drew on others of the same page too.
    """
    shown = list(map(_whole, used))
    pages = [quote.source.candidate_id for quote in shown]
    # A few words may open several rows, and only the verifier can tell which was meant.
    places = Counter(text for text, _ in {(quote.text.lower(), quote.start) for quote in (*used, *spare)})
    for quote in spare:
        is_meant = quote.source.candidate_id in pages and places[quote.text.lower()] == 1
        if is_meant and _adds(claim, _whole(quote), shown):
            shown.append(_whole(quote))
    shown.sort(key=lambda quote: (pages.index(quote.source.candidate_id), quote.start, -quote.end))
    shown[0] = _with_lead_in(claim, shown)
    return _without_repeats([receipt for quote in shown for receipt in _with_introduction(quote)])


def _whole(quote: SourceSpan) -> SourceSpan:
    """A model gives only a sentence's first words."""
    spans = [quote, *sentences_in(quote)]
    return quote._replace(start=min(span.start for span in spans), end=max(span.end for span in spans))


def _as_read(quotes: Sequence[SourceSpan]) -> str:
    return "\n".join(text for quote in quotes for text in (*quote.own_labels, quote.text))


def _adds(claim: str, quote: SourceSpan, shown: Sequence[SourceSpan]) -> bool:
    """Whether it has a word or a figure of the claim that those lack."""
    before = _as_read(shown)
    after = f"{before}\n{quote.text}"
    has_a_figure = len(missing_values(claim, after)) < len(missing_values(claim, before))
    return has_a_figure or coverage(claim, after) > coverage(claim, before)


def _with_lead_in(claim: str, shown: Sequence[SourceSpan]) -> SourceSpan:
    """The first quote, from the sentence before if the claim draws on that, as the verifier let it."""
    first, read = shown[0], _as_read(shown)
    document = first.source.document
    if document.group_at(first.start):
        return first
    line = document.text.rfind("\n", 0, max(0, first.start - 1)) + 1
    for start, end in sentence_spans(document.text, max(line, first.start - _LONGEST_REACH), first.start)[
        -1:
    ]:
        gain = coverage(claim, f"{read}\n{document.text[start:end]}") - coverage(claim, read)
        if gain >= _WORTH_ADDING and document.context_at(start) == document.context_at(first.start):
            return first._replace(start=start)
    return first


def _with_introduction(quote: SourceSpan) -> list[SourceSpan]:
    """An item is quoted from the line that it goes on from or, far down a list, beside that line."""
    item = quote.item
    if not item.needs_them:
        return [quote._replace(start=resumed_from(quote.source.document, quote.start))]
    if quote.start - item.introductions[0].start <= _LONGEST_REACH:
        return [quote._replace(start=item.introductions[0].start)]
    return [*(SourceSpan(quote.source, each.start, each.end) for each in item.introductions), quote]


def _without_repeats(quotes: Sequence[SourceSpan]) -> list[SourceSpan]:
    """Those that overlap become one."""
    found: list[SourceSpan] = []
    for quote in quotes:
        at = next((index for index, known in enumerate(found) if known.overlaps(quote)), None)
        if at is None:
            found.append(quote)
        else:
            found[at] = quote._replace(
                start=min(quote.start, found[at].start), end=max(quote.end, found[at].end)
            )
    return found
