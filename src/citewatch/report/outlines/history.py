"""A watch's history: what is wrong now, the answer that stands, and how it came to be."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from citewatch.models.changes import Changes
from citewatch.models.report import Report
from citewatch.models.table import Table
from citewatch.report import timeline, wording
from citewatch.report.changes import OUTAGE, from_and_to, how_it_came, in_brief, lost_searches, row_change
from citewatch.report.escape import clip
from citewatch.report.outages import Outage, outages, why_down
from citewatch.report.outline import (
    Item,
    Line,
    Outline,
    Section,
    Words,
    address,
    badge,
    figure,
    shortened,
    under,
)
from citewatch.report.outlines.answer import answer_sections
from citewatch.report.outlines.table import cell_working
from citewatch.report.outlines.watch import change_item
from citewatch.report.sources import Sources
from citewatch.report.standing import HeldQuote, Standing, held_quotes, standing
from citewatch.report.standing_table import standing_table
from citewatch.report.table import wording as cells
from citewatch.report.table.grid import GridCell
from citewatch.report.timeline import Beyond, moment

_STANDING = "Current answer"
_MOST_LATEST = 8
_LONGEST_CELL = 60


def history_outline(name: str, reports: Sequence[Report], beyond: Beyond) -> Outline:
    """`reports` are oldest first."""
    title = f"{name}: {reports[-1].question}" if reports else name
    told, held = timeline.history_summary(reports, beyond), standing(reports, beyond)
    alerts = [Item([Words(alert, "bad", role="alert")]) for alert in timeline.alerts(reports, beyond)]
    course = Section(
        "Timeline",
        _timeline(reports, beyond),
        "timeline",
        name="timeline",
        figure=figure("history.axis", reports, told) if reports else None,
    )
    if held and beyond.tables:
        grid, receipts = _standing_table(held, reports, beyond.tables)
        charts = Section(None, name="charts", figure=figure("history.cell_charts", reports))
        sections = [_latest_changes(reports), grid, course, charts, receipts]
    else:
        charts = Section(None, name="charts", figure=figure("history.charts", reports))
        sections = [*(_standing(held) if held else []), charts, course]
    remark = [Words("citewatch show RUN", "command"), Words("prints the whole report of any run.")]
    sections.insert(0, Section(None, alerts, "cards", name="alerts"))
    return Outline(title, [Words(told, "faint")], sections, kind="Watch", remark=remark)


def _standing(held: Standing) -> list[Section]:
    """In lines, and on a page."""
    report, quotes = held.report, held.quotes

    doubt = [Words(held.doubt, "warn", role="alert")] if held.doubt else []
    lines = Section(_STANDING, list(map(_held, quotes)), "cards", doubt, f", {held.as_read}")
    if held.is_told_by_its_report:
        parts = [Section(None, lead=doubt), *answer_sections(report, has_sides=False), _sources(report)]
    else:
        none = [] if quotes else [Words(wording.what_happened(report))]
        parts = [lines._replace(heading=None), Section(None, lead=none)]
    whole = figure("outline.subsections", parts)
    return [lines, Section(_STANDING, aside=lines.aside, name="answer", figure=whole)]


def _sources(report: Report) -> Section:
    """The addresses of the numbers that the answer cites."""
    sources = Sources(report)
    cited = dict(sources.of(citation) for claim in report.claims for citation in claim.citations)
    lines = ([Words(f"[{number}]", "faint"), address(page.url)] for number, page in sorted(cited.items()))
    return Section(None, [Item(line, role="why") for line in lines], "cards")


def _standing_table(
    held: Standing, reports: Sequence[Report], tables: Sequence[Table]
) -> tuple[Section, Section]:
    """The grid, and on a page what its cells open."""
    grid = standing_table(held, timeline.of_latest_question(reports), tables)
    lines: list[list[Line]] = [[[Words(it)] for it in (*grid.before, *(h.name for h in grid.heads.values()))]]
    for row in grid.rows:
        given = [[Words(clip(row.input[header], _LONGEST_CELL))] for header in grid.before]
        given[0] += [Words(f"({row.mark.text})", row.mark.tone)] if row.mark else []
        lines.append([*given, *(_cell(placed) for placed in row.cells if placed)])
    return Section(
        _STANDING,
        name="answers",
        figure=figure("table.grid", grid),
        aside=f", {wording.count(len(grid.rows), 'row')}, {held.as_read}",
        lead=[Words(held.doubt, "warn", role="alert")] if held.doubt else [],
        grid=lines,
    ), Section(None, name="receipts", figure=figure("table.receipts", grid, cell_working))


def _cell(placed: GridCell) -> Line:
    best = next(cells.citations(placed.cell), None)
    answer = [Words(clip(cells.shown(placed.cell), _LONGEST_CELL), None, best.link)] if best else []
    was = [f"was {clip(placed.before, _LONGEST_CELL) or 'empty'}"] if "changed" in placed.kinds else []
    remarks = ", ".join([*was, *(remark.text for remark in placed.remarks)])
    return [*answer, Words(f"({remarks})", "faint")] if remarks else answer


def _latest_changes(reports: Sequence[Report]) -> Section:
    """A table's, newest first."""
    every = [
        Item([Words(told, "strong"), Words(f"on {moment(report.started_at)}", "faint", role="whole")])
        for report in reversed(timeline.of_latest_question(reports))
        if report.changes
        for told in (
            *map(from_and_to, report.changes.answer_changes),
            *map(row_change, report.changes.row_changes),
        )
    ]
    rest = len(every) - _MOST_LATEST
    more = [Item([Words(f"and {rest:,} more, in the timeline", "faint")])] if rest > 0 else []
    return Section("Latest changes", [*every[:_MOST_LATEST], *more], "cards", name="latest")


def _timeline(reports: Sequence[Report], beyond: Beyond) -> list[Item]:
    dated: list[tuple[datetime, Item]] = [
        *((period.reports[0].started_at, _period(period)) for period in timeline.periods(reports)),
        *((outage.reports[0].started_at, _outage(outage, reports, beyond)) for outage in outages(reports)),
    ]
    items = [item for _, item in sorted(dated, key=lambda pair: pair[0])]
    if beyond.is_cut:
        items.insert(
            0, Item([Words("Earlier runs are left out. --limit shows more.", "faint")], role="faint")
        )
    return items


def _outage(outage: Outage, reports: Sequence[Report], beyond: Beyond) -> Item:
    first, last = outage.reports[0], outage.reports[-1]
    causes = dict.fromkeys([*why_down(first, outage.urls), *why_down(last, outage.urls)])
    notes = lost_searches(last) if last.status == "failed" else []
    if timeline.began_earlier(outage, reports, beyond):
        notes.append("It may have begun in an earlier run.")
    if outage.ended_by is None:
        notes.append("It has not ended.")
    elif outage.were_read:
        notes.append(f"Read again on {moment(outage.ended_by.started_at)}.")
    else:
        notes.append(f"No longer watched from {moment(outage.ended_by.started_at)}.")
    notes.append(timeline.which_runs(outage.reports))
    pages = [Item([Words(cause, "faint", role="advice")], role="note") for cause in causes]
    lines: list[Line] = [[Words(note, "faint", role="advice")] for note in notes]
    head = [Words(timeline.when(outage.reports), "strong"), badge(OUTAGE)]
    if len(pages) > _MOST_LATEST:
        return Item(head, lines, shortened(pages), OUTAGE.tone)
    return Item(head, [*(page.line for page in pages), *lines], role=OUTAGE.tone)


def _period(period: timeline.Period) -> Item:
    first = period.reports[0]
    changes = first.changes or Changes(previous_run_id=None, changed=False)
    is_table = any(each.cell for each in changes.answers) or any(each.of == "cell" for each in changes.items)
    notes: list[Line] = [[Words(f"Question: {period.question}", role="asked")]] if period.question else []
    if is_table:
        notes += [[Words(f"{in_brief(changes.answers)}.")]] if period.is_baseline else []
        children = list(_cell_changes(changes))
    else:
        notes += [[Words(from_and_to(each), "strong", role="from-to")] for each in changes.answer_changes]
        notes += [[Words(line)] for each in changes.answer_changes for line in how_it_came(each)]
        quotes = held_quotes(first) if period.is_baseline else []
        children = shortened([*map(_held, quotes), *map(change_item, period.changes)])
    if not (changes.answer_changes or (period.is_baseline and not is_table)):
        notes += [[Words(told, "warn")] for told in timeline.disputes(first)]
    children += (Item([Words(row_change(each), "strong")]) for each in changes.row_changes)
    notes += [[Words(note, "faint", role="advice")] for note in period.notes]
    line = [Words(timeline.when(period.reports), "strong"), badge(period.label)]
    return Item(line, notes, children, role=period.label.tone)


def _cell_changes(changes: Changes) -> Iterator[Item]:
    """On a page each is one line, which opens its quotes."""
    moves = {each.cell: each for each in changes.answer_changes}
    for change in changes.news:
        item, move = change_item(change), moves.get(change.context[-1])
        if move is None:
            yield item
            continue
        told, workings = from_and_to(move), how_it_came(move)
        # The first of its notes names the cell again.
        notes = [*([Words(line)] for line in workings), *item.notes[1:], item.line[1:]]
        yield Item(
            [Words(told, "strong")], notes, figure=figure("history.cell_change", told, workings, change)
        )


def _held(held: HeldQuote) -> Item:
    answer = [Words(held.answer, "strong"), Words("—", "faint")] if held.answer else []
    said = [*answer, Words(held.quote)] if held.quote else answer[:1]
    line = [*said, *under(held.label)]
    items = [Item([Words(item)], role="listed") for item in held.items]
    notes = [[Words(held.url, "address", held.link)], *([[Words(held.age, "warn")]] if held.age else [])]
    return Item(line, notes, items, role="card", figure=figure("history.held", held))
