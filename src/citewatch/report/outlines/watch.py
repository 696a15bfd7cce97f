"""What one run of a watch changed."""

from citewatch.models.changes import Change, Changes
from citewatch.models.report import Report
from citewatch.report import wording
from citewatch.report.changes import from_and_to, how_it_came, row_change, stored_text_command
from citewatch.report.outline import (
    Item,
    Line,
    Section,
    Words,
    address,
    figure,
    quoted,
    shortened,
    under,
)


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
    items += map(change_item, changes.news)
    items += shortened([change_item(each) for each in changes.items if each.kind == "unreachable"])
    has_news = changes.changed or changes.row_changes
    if not has_news:
        items.insert(0, Item([Words(if_none, "faint")]))
    hint = [Words(f"since run {changes.previous_run_id}")] if has_news else []
    return Section("Changes", items, "cards", name="changes", hint=hint)


def change_item(change: Change) -> Item:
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
