"""An answer that is a list takes in the list's other pages, or is said to be cut short."""

from collections.abc import Mapping, Sequence

from citewatch.models.answer import Answer, Citation, Gap, PartAnswer
from citewatch.models.document import Source
from citewatch.models.parts import Group
from citewatch.tasks.answer.assemble import PartResult
from citewatch.tasks.answer.extent import is_prose, through
from citewatch.tasks.answer.figures.value import ShortAnswer
from citewatch.tasks.answer.quotes import Quote, quote_at
from citewatch.tasks.answer.rows import rows_like
from citewatch.tasks.paged import Page, Series, pages_by_url, parts_of, series_of
from citewatch.text.questions import Question


def over_pages(result: PartResult, sources: Mapping[str, Source]) -> PartResult:
    """With the same list's items on each of its pages, which neither confirm nor dispute one another."""
    if not result.quotes or not any(source.document.pager for source in sources.values()):
        return result
    part, first = result.part, result.quotes[0]
    group = first.source.document.group_at(first.end - 1)
    if group is None or group.kind == "code":
        return result
    is_whole = first.start <= group.start and (first.end >= group.end or first.lines_cut)
    if not (part.shape == "list" or (is_whole and _wants_all(part, result.short.text, first.source, group))):
        return result
    page, series = _series(first.source, sources)
    parts = parts_of(group, page, series) or []
    if len(parts) < 2 or not (is_whole or first.is_row):
        return result
    quotes: list[Quote] = []
    for each, listed in parts:
        if each.key == page.key:
            # The introduction is given once, above the first page's items.
            is_later = is_whole and quotes and not first.lines_cut
            quotes += [first._replace(start=group.start)] if is_later else result.quotes
            continue
        source = sources[each.key]
        line = quote_at(
            source, *next(source.document.lines(listed.start, listed.end)), score=first.passage.score
        )
        if is_whole:
            opening = listed.start if quotes or listed.intro is None else listed.intro
            quotes.append(through(line._replace(start=opening), listed))
        else:
            quotes += rows_like(first, part.text, among=line)
    own = {each.key for each in series.pages}
    return result._replace(
        quotes=quotes,
        short=ShortAnswer(),
        agreeing=[],
        vaguer=[],
        beside=[quote for quote in result.beside if quote.page not in own],
        rivals=[rival for rival in result.rivals if rival[0].page not in own],
    )


def with_cut_lists_named(question: Question, found: Answer, sources: Mapping[str, Source]) -> Answer:
    """Whoever wrote it, a list that leaves out one of its pages is not `complete`."""
    if not any(source.document.pager for source in sources.values()):
        return found
    parts = {part.text: part for part in question.parts}
    answers, gaps = [], []
    for answer in found.answers:
        cited = [citation for number in answer.claims for citation in found.claims[number].citations]
        part = parts.get(answer.question, question)
        urls = (_page_left_out(part, answer, citation, cited, sources) for citation in cited)
        url = next(filter(None, urls), None)
        answers.append(answer.replace(complete=False) if url else answer)
        gaps += [Gap.of("list_goes_on", url=url)] if url else []
    return found.replace(answers=answers, gaps=[*found.gaps, *gaps])


def unread_pages_gaps(question: Question, sources: Mapping[str, Source]) -> list[Gap]:
    """For an empty cell, the gap that names a page of a list that went unread, where its row may stand."""
    paged = [source for source in sources.values() if source.document.pager and source.document.groups]
    for source in paged if question.is_cell else ():
        _, series = _series(source, sources)
        if series.is_cut:
            return [Gap.of("list_unread", url=series.after or series.before or series.pages[-1].url)]
    return []


def _page_left_out(
    part: Question,
    answer: PartAnswer,
    citation: Citation,
    cited: Sequence[Citation],
    sources: Mapping[str, Source],
) -> str | None:
    """Its address, or that of the page before it if it has none."""
    if not (source := sources.get(citation.retrieval_id)):
        return None
    page, series = _series(source, sources)
    group, cited_pages = source.document.group_at(citation.end - 1), {each.retrieval_id for each in cited}
    if group is None or group.kind == "code":
        # Cards are marked up as no list. A sentence that names all the items is none either.
        if part.shape != "list" or is_prose(citation.quote):
            return None
        wanted = series.pages
    else:
        is_whole, parts = _covers(cited, page, group), parts_of(group, page, series)
        if parts is None or not (
            part.shape == "list" or (is_whole and _wants_all(part, answer.text, source, group))
        ):
            return None
        wanted = [each for each, _ in parts] if is_whole else []
        if is_whole and len(source.document.groups) == 1:
            wanted = series.pages  # The last item may stand alone, as no list.
    if series.is_cut:
        return series.after or series.before or series.pages[-1].url
    return next((each.url for each in wanted if each.key not in cited_pages), None)


def _wants_all(part: Question, short: str | None, source: Source, group: Group) -> bool:
    """Of a list that is quoted whole: unless one of its items is the answer."""
    is_one_item = short and short in source.document.text[group.start : group.end]
    return not is_one_item and part.shape in ("steps", "fact", "overview")


def _covers(cited: Sequence[Citation], page: Page, group: Group) -> bool:
    own = [each for each in cited if each.retrieval_id == page.key]
    lines = page.document.lines(group.start, group.end)
    return all(any(each.start < end and start < each.end for each in own) for start, end in lines)


def _series(source: Source, sources: Mapping[str, Source]) -> tuple[Page, Series]:
    known = pages_by_url([source, *sources.values()])
    page = known[source.retrieval.url]
    return page, series_of(page, known)
