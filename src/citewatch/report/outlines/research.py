"""A research run: the answer first, then its sources, then all that went wrong."""

from citewatch.models.report import Report
from citewatch.models.retrieval import Retrieval
from citewatch.report import wording
from citewatch.report.candidates import CandidateWords, decision_reason
from citewatch.report.escape import clip
from citewatch.report.nearest import NearestOnPage, nearest_on_pages, uncited_pages
from citewatch.report.outline import (
    Item,
    Outline,
    Section,
    Words,
    address,
    badge,
    beneath,
    figure,
    gaps_section,
    how_to,
    shortened,
    tip_section,
    under,
)
from citewatch.report.outlines.answer import answer_sections, topic
from citewatch.report.outlines.document import document_outline
from citewatch.report.outlines.watch import changes_section
from citewatch.report.outlines.working import step_lines
from citewatch.report.problems import is_a_written_brief, other_gaps, troubled_searches, unread_pages
from citewatch.report.reasons import LONGEST_REASON, Reason
from citewatch.report.sources import Sources, points
from citewatch.report.waiting import WaitingPage, waiting_pages


def report_outline(report: Report) -> Outline:
    if is_a_written_brief(report):
        return document_outline(report)
    sources = Sources(report)
    status = [badge(wording.STATUSES[report.status], "."), Words(wording.what_happened(report), "faint")]
    day = [Words(wording.as_of(report), "warn", role="as-of")] if wording.as_of(report) else []
    reading = [Words(wording.following(report), "faint", role="reading")] if report.follows else []
    answer = answer_sections(report, has_sides=True)
    # An answer comes before the status. With none, the status is the news.
    if report.answers:
        answer.append(Section(None, lead=status, role="status"))
    waiting = shortened(list(map(_waiting, waiting_pages(report))))
    nearest = list(map(_nearest, nearest_on_pages(report)))
    decided = {each.retrieval_id: decision_reason(each) for each in report.candidates if each.reviewed_at}
    read = shortened([_uncited(page, decided.get(page.retrieval_id)) for page in uncited_pages(report)])
    steps = [
        Item([Words(command, "command"), Words(f"to {purpose}", "faint")])
        for command, purpose in wording.next_steps(report)
    ]
    sections = [
        Section(None, lead=() if report.answers else reading, name="follows"),
        *answer,
        Section(
            "Answer",
            name="answer",
            hint=how_to("Open a source to see its exact words"),
            figure=figure("outline.subsections", answer) if answer else None,
        ),
        *(Section(None, lead=line, name="why") for line in beneath(wording.no_answer(report))),
        Section("Waiting for a decision", waiting, "spaced", name="waiting"),
        Section("Nearest text", nearest, "spaced", aside=", not confirmed as an answer", name="nearest"),
        tip_section(wording.what_a_model_adds(report.usage, [report])),
        _sides(report, sources),
        Section("Sources", [_cited(page) for _, page in sources.listed], "numbered", name="sources"),
        Section("Also read" if sources.listed else "Pages read", read, name="read"),
        changes_section(report),
        gaps_section(other_gaps(report)),
        *_shortfalls(report),
        Section("To go on", steps, name="next"),
    ]
    remark = [
        Words("Each quote is copied exactly from a stored page."),
        Words(f"citewatch verify {report.run_id}", "command"),
        Words("checks them again."),
    ]
    return Outline(
        report.question,
        day + reading if report.answers else status + day,
        sections,
        wording.usage(report),
        kind=f"Research report · {wording.moment(report.finished_at)}",
        remark=remark if answer else (),
    )


def _sides(report: Report, sources: Sources) -> Section:
    disputes = [(topic(point), point) for point in points(report) if point.topic is not None]
    sides = figure("answer.sides", disputes, sources, bool(report.answers))
    return Section("Where sources disagree", name="conflicts", figure=sides if disputes else None)


def _nearest(found: NearestOnPage) -> Item:
    nearest, page, link = found
    label = under(wording.innermost(nearest.context, page))
    origin = [Words(f"{wording.title(page)}, {wording.published(page)}", "faint")]
    notes = [line for line in (label, origin, [address(link)]) if line]
    return Item([Words(nearest.text, keeps_lines=True, role="statement")], notes, role="card")


def _source(page: Retrieval) -> Item:
    dates = [wording.published(page)] if page.published_at else []
    dates.append(f"retrieved {wording.moment(page.retrieved_at)}")
    notes = [[address(page.url)], [Words(" · ".join(dates), "faint")]]
    return Item([Words(wording.title(page))], notes, role="source", link=page.url)


def _uncited(page: Retrieval, decision: Reason | None) -> Item:
    item = _source(page)
    return item._replace(notes=[*item.notes, [Words(decision.sentence, "faint")]]) if decision else item


def _cited(page: Retrieval) -> Item:
    digest = page.content_sha256
    return _source(page)._replace(more=[[Words(f"· SHA-256 {digest[:12]}")]] if digest else [])


def _waiting(page: WaitingPage) -> Item:
    passages = [[Words(text, keeps_lines=True, role="passage")] for text in page.passages]
    return Item(
        [Words(f"{page.candidate.candidate_id}:", "faint"), Words(page.title)],
        [[address(page.url)], [Words(page.reason.sentence, "faint")]],
        role="card",
        link=page.url,
        more=[*beneath(page.reason), *passages],
    )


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
    unread = [_unread(titles.get(url), url, reason) for url, reason in unread_pages(report)]
    searches = [
        Item([Words(search), Words(ending.sentence)], beneath(ending))
        for search, ending in troubled_searches(report)
    ]
    pages = {page.retrieval_id: page for page in report.retrievals}
    looks = [Item(line) for line in step_lines(report.steps, pages.__getitem__)]
    funnel = figure("funnel.funnel", report) if report.candidates or report.searches else None
    rejected = [
        Item([Words(clip(claim.text, LONGEST_REASON), role="struck")], [[Words(claim.reason, "faint")]])
        for claim in report.rejected
    ]
    unsupported = ": said by the model, not supported by the sources"
    return [
        Section("Could not read", shortened(unread)),
        Section("Searches", shortened(searches)),
        Section("Where the model looked", shortened(looks), name="steps"),
        Section("From searched to cited", name="funnel", figure=funnel),
        Section("Rejected", shortened(rejected), aside=unsupported, name="rejected"),
    ]
