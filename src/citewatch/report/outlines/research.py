"""A research run: the answer first, then its sources, then all that went wrong."""

from collections.abc import Sequence
from itertools import groupby

from citewatch.models.answer import Citation, Claim
from citewatch.models.report import Report
from citewatch.models.retrieval import Retrieval
from citewatch.report import wording
from citewatch.report.candidates import CandidateWords
from citewatch.report.escape import clip, kept_lines, plain
from citewatch.report.nearest import NearestOnPage, nearest_on_pages, uncited_pages
from citewatch.report.outline import (
    Item,
    Line,
    Outline,
    Section,
    Words,
    address,
    beneath,
    quoted,
    shortened,
    under,
)
from citewatch.report.outlines.watch import changes_section
from citewatch.report.problems import other_gaps, troubled_searches, unread_pages
from citewatch.report.reasons import LONGEST_REASON, Reason, gap_reason
from citewatch.report.sources import AnswerGroup, Point, Sources, answer_groups
from citewatch.report.waiting import WaitingPage, waiting_pages


def report_outline(report: Report) -> Outline:
    sources = Sources(report)
    status = wording.STATUSES[report.status]
    steps = [
        Item([Words(command, "command"), Words(f"to {purpose}", "faint")])
        for command, purpose in wording.next_steps(report)
    ]
    summary = [Words(f"{status.text}.", status.tone), Words(wording.what_happened(report), "faint")]
    day = [Words(wording.as_of(report), "warn")] if wording.as_of(report) else []
    read = shortened([_source(page) for page in uncited_pages(report)])
    sections = [
        *(_group(group, report, sources) for group in answer_groups(report)),
        # An answer comes before the status. With none, the status is the news.
        Section(None, [], lead=summary if report.answers else ()),
        *(Section(None, [], lead=line) for line in beneath(wording.no_answer(report))),
        Section("Waiting for a decision", shortened(list(map(_waiting, waiting_pages(report)))), "spaced"),
        Section("Nearest text, which is no answer", list(map(_nearest, nearest_on_pages(report))), "spaced"),
        Section("Sources", [_source(source.retrieval) for source in sources.listed], "numbered"),
        Section("Also read" if sources.listed else "Pages read", read),
        changes_section(report),
        *_shortfalls(report),
        Section("To go on", steps),
    ]
    return Outline(report.question, day if report.answers else summary + day, sections, wording.usage(report))


def _group(group: AnswerGroup, report: Report, sources: Sources) -> Section:
    items = []
    for heading, points in groupby(group.points, lambda point: point.heading):
        found = [_point(point, sources, keeps_lines=bool(report.answers)) for point in points]
        items += (
            [Item([Words(clip(heading, LONGEST_REASON), "strong")], children=found)] if heading else found
        )
    answer = group.answer
    if answer is None:
        return Section("Also found" if report.answers else None, items, "spaced")
    told = [Words(answer.text, "strong")] if answer.text else []
    told += [Words(*label) for label in wording.standing(answer, group.points)]
    lead = [words for each in told for words in (Words("·", "faint"), each)][1:]
    title = wording.part_title(answer.question, report) if wording.names_its_parts(report) else None
    return Section(title, items, "spaced", lead)


def _point(point: Point, sources: Sources, *, keeps_lines: bool) -> Item:
    claims = [_claim(claim, point, sources, keeps_lines=keeps_lines) for claim in point.claims]
    if point.topic is None:
        return claims[0]
    rivals = [Words("—", "faint"), Words(wording.either(point.answers), "strong")] * (len(point.answers) > 1)
    return Item([Words("In dispute:", "warn"), Words(point.topic), *rivals], children=claims)


def _claim(claim: Claim, point: Point, sources: Sources, *, keeps_lines: bool) -> Item:
    def mark(citation: Citation) -> Words:
        return Words(f"[{sources.of(citation).number}]", "mark", citation.link)

    def lines(words: Words, after: Sequence[Words]) -> list[Line]:
        return _followed(words._replace(answers=point.answers, keeps_lines=keeps_lines), after)

    cited = sources.one_each(claim.citations)
    first, *marks = lines(Words(claim.text), list(map(mark, cited)))
    notes: list[Line] = [[Words(f"Scope: {claim.scope}", "faint")]] if claim.scope else []
    for citation in claim.citations:
        is_headed = point.heading and citation is claim.citations[0]
        label = (
            [] if is_headed else under(wording.innermost(citation.context, sources.of(citation).retrieval))
        )
        if plain(citation.quote) != plain(claim.text):
            notes += lines(quoted(citation.quote), [*label, mark(citation)])
        elif label:
            notes.append([*label, mark(citation)])
    if point.topic is not None:
        pages = [sources.of(citation).retrieval for citation in cited]
        notes += [[Words(f"{wording.site(page.url)}, {wording.published(page)}", "faint")] for page in pages]
    is_marked_in_notes = all(any(mark(citation) in note for note in notes) for citation in cited)
    return Item(first, notes if is_marked_in_notes else marks + notes)


def _followed(words: Words, after: Sequence[Words]) -> list[Line]:
    """What follows a list or code takes a line of its own, so that it is not copied with the last one."""
    is_block = words.keeps_lines and "\n" in kept_lines(words.text)
    return [[words], after] if is_block else [[words, *after]]


def _nearest(found: NearestOnPage) -> Item:
    nearest, page, link = found
    label = under(wording.innermost(nearest.context, page))
    origin = [Words(f"{wording.title(page)}, {wording.published(page)}", "faint")]
    return Item([Words(nearest.text, keeps_lines=True)], [*[label] * bool(label), origin, [address(link)]])


def _source(page: Retrieval) -> Item:
    dates = [wording.published(page)] if page.published_at else []
    dates.append(f"retrieved {wording.moment(page.retrieved_at)}")
    return Item([Words(wording.title(page))], [[address(page.url)], [Words(" · ".join(dates), "faint")]])


def _waiting(page: WaitingPage) -> Item:
    notes = [[address(page.url)], [Words(page.reason.sentence, "faint")]]
    return Item([Words(f"{page.candidate.candidate_id}:", "faint"), Words(page.title)], notes)


def _unread(title: str | None, url: str, reason: Reason) -> Item:
    why = Words(f"— {reason.sentence}")
    if title:
        return Item([Words(title), why], [[address(url)], *beneath(reason)])
    return Item([address(url), why], beneath(reason))


def _shortfalls(report: Report) -> list[Section]:
    words = CandidateWords(report)
    titles = {
        page.requested_url: words.title(each)
        for each in report.candidates[::-1]
        if (page := words.page(each))
    }
    lists = {
        "Gaps": [Item([Words(each.sentence)], beneath(each)) for each in map(gap_reason, other_gaps(report))],
        "Could not read": [_unread(titles.get(url), url, reason) for url, reason in unread_pages(report)],
        "Searches": [
            Item([Words(search), Words(ending.sentence)], beneath(ending))
            for search, ending in troubled_searches(report)
        ],
        "Rejected: said by the model, not supported by the sources": [
            Item([Words(clip(each.text, LONGEST_REASON))], [[Words(each.reason, "faint")]])
            for each in report.rejected
        ],
    }
    return [Section(heading, shortened(items)) for heading, items in lists.items()]
