"""The pages that those of a round call for: the rest of a list, and the current version of an old page."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from citewatch.flows.steps.candidate_queue import CandidateQueue, url_candidate
from citewatch.flows.steps.fetch import check_cache, convert_and_write, fetch_missing
from citewatch.flows.steps.question_state import QuestionState
from citewatch.flows.steps.review import match_retrievals
from citewatch.flows.steps.select import pages_left
from citewatch.flows.steps.shared import Shared
from citewatch.judge.sections import sections_about
from citewatch.models.document import Source
from citewatch.models.evidence import Passage
from citewatch.tasks.editions import current_address, is_asked_for
from citewatch.tasks.paged import pages_by_url, series_of

_BEST_PASSAGES = 3
_GIVEN = ("url", "standing_claim")


class _Wanted(NamedTuple):
    url: str
    led_by: str
    reason: str


def with_further_pages(shared: Shared, states: Sequence[QuestionState]) -> dict[int, CandidateQueue]:
    """By the place of each reviewed state that needs any, its queue with those pages read, within `max_pages`."""
    run, pages = shared.run, shared.pages
    queues = [state.queue for state in states]
    wanted = [list(_current_versions(state)) for state in states]
    lists = [_paged_sources(state) for state in states]
    while run.seconds_left > 0:
        before = list(queues)
        for place, queue in enumerate(queues):
            more = [*wanted[place], *_neighbours(shared, queue, lists[place])]
            queues[place] = (
                _with_chosen(queue, more, pages_left(queue, run.settings.fetch)) if more else queue
            )
        if all(queue is earlier for queue, earlier in zip(queues, before, strict=True)):
            break
        urls = dict.fromkeys(url for queue in queues for url in queue.chosen.values())
        pages.hold_only(urls)
        cache = check_cache(run, pages.lacking(urls))
        pages.add(convert_and_write(run, cache, fetch_missing(run, cache)), cache.documents)
    return {place: queue for place, queue in enumerate(queues) if queue is not states[place].queue}


def _current_versions(state: QuestionState) -> Iterator[_Wanted]:
    """An old page that the user gave is the one that they mean, and a crawl keeps to its own pages."""
    for source in state.reviewed.evidence.sources.values():
        own, document = source.retrieval.url, source.document
        url = current_address(own, document)
        is_found = url and _way_of(state, source) in ("search", "capture", "link")
        if url and is_found and not is_asked_for(state.question, own, document.title):
            yield _Wanted(url, source.candidate_id, "the current version of a page that was read")


def _paged_sources(state: QuestionState) -> list[Source]:
    """Of the best pages, those whose other pages may hold some of the answer."""
    question, reviewed = state.question, state.reviewed
    paged = {each.retrieval.retrieval_id: each for each in reviewed.sources if each.document.pager}
    found = {
        key: source
        for key, source in paged.items()
        if _way_of(state, source) in _GIVEN and _lacks_the_row(state, source)
    }
    for passage in reviewed.passages[:_BEST_PASSAGES] if paged else ():
        source = paged.get(passage.retrieval_id)
        if source is None or (way := _way_of(state, source)) in ("file", "library"):
            continue
        if source.retrieval.requested_url in state.queue.from_library:
            continue
        is_relevant = passage.retrieval_id in reviewed.evidence.sources
        # One row of a list that the user gave may stand on any page. The newest stands on the first.
        may_be_further = reviewed.needs_models and not question.timing.wants_latest
        if (question.shape == "list" and (is_relevant or way in _GIVEN)) or (
            way in _GIVEN and may_be_further and _has_a_list(source, passage)
        ):
            found[passage.retrieval_id] = source
    return list(found.values())


def _lacks_the_row(state: QuestionState, source: Source) -> bool:
    """Whether it has a list, and nothing of the subject that a table's row gave. It then has no ranked passage."""
    subject = state.question.subject
    has_a_list = _is_of_an_api(source) or any(group.kind != "code" for group in source.document.groups)
    return subject.is_given and has_a_list and not sections_about(subject, source)


def _has_a_list(source: Source, passage: Passage) -> bool:
    groups = (group for group in source.document.groups if group.kind != "code")
    is_near = any(group.start <= passage.end + 1 and passage.start < group.end for group in groups)
    return is_near or _is_of_an_api(source)


def _is_of_an_api(source: Source) -> bool:
    """Its records are marked up as no list, and are one all the same."""
    return "html" not in source.document.media_type


def _way_of(state: QuestionState, source: Source) -> str:
    ways = [
        each.found_via
        for each in state.queue.candidates
        if each.retrieval_id == source.retrieval.retrieval_id
    ]
    return min(ways, key=lambda way: way not in _GIVEN)


def _neighbours(shared: Shared, queue: CandidateQueue, starts: Sequence[Source]) -> Iterator[_Wanted]:
    if not starts:
        return
    _, sources = match_retrievals(queue, shared.pages, ())
    known = pages_by_url(sources)
    candidates = {source.retrieval.retrieval_id: source.candidate_id for source in sources}
    for start in starts:
        series = series_of(known[start.retrieval.url], known)
        for url, page in ((series.after, series.pages[-1]), (series.before, series.pages[0])):
            if url:
                yield _Wanted(url, candidates[page.key], "a further page of a list")


def _with_chosen(queue: CandidateQueue, wanted: Sequence[_Wanted], room: int) -> CandidateQueue:
    chosen = set(queue.chosen.values())
    new = list({each.url: each for each in wanted if each.url not in chosen}.values())[:room]
    if not new:
        return queue
    candidates = [
        url_candidate(each.url, "link", place, led_by=each.led_by, selection_reason=f"chosen; {each.reason}")
        for place, each in enumerate(new)
    ]
    ids = dict(zip(queue.next_ids(), (each.url for each in new), strict=False))
    return queue.with_new(candidates).replace(chosen=queue.chosen | ids)
