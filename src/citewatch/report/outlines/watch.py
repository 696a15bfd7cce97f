"""A watch: what one run changed, and the history of its answer."""

from collections.abc import Sequence

from citewatch.models.changes import Change, Changes
from citewatch.models.report import Report
from citewatch.report import timeline, wording
from citewatch.report.changes import from_and_to, how_it_came, row_change, stored_text_command
from citewatch.report.outline import (
    Item,
    Line,
    Outline,
    Section,
    Words,
    address,
    badge,
    figure,
    quoted,
    shortened,
    under,
)
from citewatch.report.outlines.answer import answer_sections


def changes_section(report: Report) -> Section:
    return section_of(report.changes, wording.no_news(report))


def section_of(changes: Changes | None, if_none: str) -> Section:
    """Every change is listed, since a notice that ran out of room points here."""
    if changes is None:
        return Section(None)
    items = [
        Item([Words(from_and_to(each), "strong", role="from-to")], [[Words(it)] for it in how_it_came(each)])
        for each in changes.answer_changes
    ]
    items += (Item([Words(row_change(each), "strong", role="from-to")]) for each in changes.row_changes)
    items += map(_change, changes.news)
    items += shortened([_change(each) for each in changes.items if each.kind == "unreachable"])
    has_news = changes.changed or changes.row_changes
    if not has_news:
        items.insert(0, Item([Words(if_none, "faint")]))
    hint = [Words(f"since run {changes.previous_run_id}")] if has_news else []
    return Section("Changes", items, "cards", name="changes", hint=hint)


def history_outline(name: str, reports: Sequence[Report]) -> Outline:
    title = f"{name}: {reports[-1].question}" if reports else name
    told = timeline.history_summary(reports)
    summary = [Words(told, "faint")]
    if failure := timeline.latest_failure(reports):
        summary.insert(0, Words(failure, "bad", role="alert"))
    periods = [_period(period) for period in timeline.periods(reports)]
    axis = figure("history.axis", reports, told) if reports else None
    sections = [
        *_standing(reports),
        Section(None, name="charts", figure=figure("history.charts", reports)),
        Section("Timeline", periods, "timeline", name="timeline", figure=axis),
    ]
    remark = [Words("citewatch show RUN", "command"), Words("prints the whole report of any run.")]
    return Outline(title, summary, sections, kind="Watch", remark=remark)


def _standing(reports: Sequence[Report]) -> list[Section]:
    held = timeline.standing(reports)
    if held is None:
        return []
    quotes = Section(
        "Standing answer",
        shortened(list(map(_held, held.quotes))),
        "cards",
        lead=[Words(held.doubt, "warn", role="alert")] if held.doubt else [],
        aside=f", as read on {timeline.moment(held.read_in.started_at)}",
    )
    if timeline.is_told_by_its_report(held, reports):
        parts = [Section(None, lead=quotes.lead), *answer_sections(held.read_in, has_sides=False)]
    else:
        none = [] if held.quotes else [Words(wording.what_happened(held.read_in))]
        parts = [quotes._replace(heading=None), Section(None, lead=none)]
    whole = figure("outline.subsections", parts)
    return [quotes, Section(quotes.heading, aside=quotes.aside, name="answer", figure=whole)]


def _change(change: Change) -> Item:
    # Today's page no longer has the earlier words.
    before_link = change.before_link if change.kind == "unreachable" else None
    sides = [("Before:", change.before, before_link), ("Now:", change.after, change.after_link)]
    notes: list[Line] = [[Words(side, "faint", link), quoted(text)] for side, text, link in sides if text]
    if command := stored_text_command(change):
        notes.append([Words("The page as it was:", "faint"), Words(command, "command")])
    if label := under(wording.innermost(change.context)):
        notes.insert(0, label)
    line = [Words(*wording.kind_of_change(change)), address(change.url)]
    return Item(line, notes, role="change card", figure=figure("history.change", change))


def _held(held: timeline.HeldQuote) -> Item:
    answer = [Words(held.answer, "strong"), Words("—", "faint")] if held.answer else []
    line = [*answer, Words(held.quote), *under(held.label), Words("[source]", "mark", held.link)]
    return Item(line, role="card", figure=figure("history.held", held))


def _period(period: timeline.Period) -> Item:
    notes: list[Line] = [[Words(f"Question: {period.question}", role="asked")]] if period.question else []
    notes += [[Words(change, "strong", role="from-to")] for change in period.answer_changes]
    notes += [[Words(line)] for line in period.workings]
    notes += [[Words(note, "faint", role="advice")] for note in period.notes]
    children = [*map(_held, period.quotes), *map(_change, period.changes)]
    line = [Words(period.when, "strong"), badge(period.label)]
    return Item(line, notes, shortened(children), role=period.label.tone)
