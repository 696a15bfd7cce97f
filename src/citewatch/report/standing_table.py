"""The answers that a watched table holds now, as a grid whose changed rows come first."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from citewatch.models.answer import Citation, Claim, Conflict
from citewatch.models.changes import StandingAnswer
from citewatch.models.report import Report
from citewatch.models.rows import header_key
from citewatch.models.table import Cell, Place, Row, Table, cell_labels, placeholders
from citewatch.models.urls import page_url
from citewatch.report.outages import last_read
from citewatch.report.standing import Standing
from citewatch.report.table import wording as cells
from citewatch.report.table.grid import Grid, Marks
from citewatch.report.timeline import moment, of_latest_question
from citewatch.report.wording import Label


class _Run:
    """One run's table, with each cell under the label that the watch knows it by."""

    def __init__(self, table: Table) -> None:
        self.table, inputs = table, [row.input for row in table.rows]
        labels = {column.name: cell_labels(inputs, column) for column in table.columns}
        self.labels = {(number, name): labels[name][number] for (number, name), _ in table.placed_cells()}
        self.cells = {self.labels[place]: cell for place, cell in table.placed_cells()}
        read = (page for page in table.retrievals if page.outcome == "ok")
        self.pages = {page_url(page.requested_url): page for page in read}
        self.quotes = cells.Quotes(table)

    def cell_of(self, answer: StandingAnswer) -> Cell | None:
        """A run may pick other words than the watch holds on to. None if it did not read their pages."""
        cell = self.cells.get(answer.cell or "")
        is_alike = cell and not answer.sides and (answer.has_lapsed or cell.text == answer.text)
        if cell and cell.claims and (cell.conflicts or is_alike):
            return cell
        if answer.has_lapsed or any(claim.url not in self.pages for claim in answer.claims):
            return None
        citations = [
            Citation(
                candidate_id="",
                passage_id="",
                retrieval_id=self.pages[claim.url].retrieval_id,
                end=claim.start + len(claim.quote),
                **claim.model_dump(include={"quote", "start", "link"}),
            )
            for claim in answer.claims
        ]
        if answer.sides:
            claims = [Claim(text=cited.quote, citations=[cited]) for cited in citations]
            rivals = [side.text for side in answer.sides if side.text]
            dispute = Conflict(topic=answer.question, claims=list(range(len(claims))), answers=rivals)
            return Cell(question=answer.question, status="conflicting", claims=claims, conflicts=[dispute])
        text = answer.text or answer.claim.quote
        start = answer.claim.start + len(answer.lead or "")
        is_placed = answer.lead is not None and answer.claim.quote.startswith(answer.lead + text)
        return Cell(
            question=answer.question,
            status="answered",
            text=text,
            span=(start, start + len(text)) if is_placed else None,
            confidence=answer.confidence,
            claims=[Claim(text=text, citations=citations)],
        )


def tables_needed(reports: Sequence[Report], last_compared: Report) -> set[str]:
    """The runs whose tables `standing_table` reads."""
    earlier = [report for report in reports if report.started_at < last_compared.started_at]
    runs = of_latest_question([*earlier, last_compared])
    sources = [last_compared, *last_read(runs).values(), _last_to_add_rows(runs)]
    return {source.run_id for source in sources if source}


def standing_table(held: Standing, reports: Sequence[Report], tables: Sequence[Table]) -> Grid:
    """What is marked is what changed in `reports`. Each row keeps the number that it has in the user's file."""
    runs = {table.run_id: _Run(table) for table in tables}
    latest = runs[held.report.run_id]
    answers = {answer.cell: answer for answer in held.answers}
    (was, changed_at), added_at = _latest_changes(reports), _added_cells(reports, runs)
    rows = [dict(row.cells) for row in latest.table.rows]
    retrievals = {page.retrieval_id: page for page in latest.table.retrievals}
    notes: dict[Place, Label] = {}
    for (number, name), label in latest.labels.items():
        if label in changed_at:
            notes[number, name] = Label(f"changed on {moment(changed_at[label])}", "faint")
        if (answer := answers.get(label)) is None:
            continue
        down = next((claim.url for claim in answer.claims if claim.url in held.down), None)
        read = held.down[down] if down else None
        source = runs[read.run_id] if read else latest
        cell = source.cell_of(answer) if read or not down else None
        if cell:
            rows[number][name] = cell
            used = [cited.retrieval_id for cited in cells.citations(cell)]
            used += [near.retrieval_id for near in cell.nearest]
            retrievals |= {key: source.quotes.page(key) for key in used}
        if down:
            value = "" if cell else f"{answer.dispute or answer.text or answer.claim.quote}, "
            notes[number, name] = Label(f"page down; {value}last read {held.read_on(down)}", "warn")

    def urgency(number: int) -> tuple[float, bool]:
        labels = [latest.labels[number, name] for name in rows[number]]
        times = [at[label].timestamp() for at in (changed_at, added_at) for label in labels if label in at]
        return -max(times, default=0), not any((number, name) in notes for name in rows[number])

    added = {row: added_at[label] for (row, _), label in latest.labels.items() if label in added_at}
    changed = {place: was[label] for place, label in latest.labels.items() if label in was}
    # Each cell leads to its own page, so the rows' addresses would only take room.
    asked = {
        header_key(header) for column in latest.table.columns for header in placeholders(column.question)
    }
    first = latest.table.rows[0]
    kept = [it for it in first.input if it in cells.brief_headers(first) or header_key(it) in asked]
    shown = [
        Row(input={header: row.input[header] for header in kept}, cells=own)
        for row, own in zip(latest.table.rows, rows, strict=True)
    ]
    table = latest.table.replace(rows=shown, retrievals=list(retrievals.values()))
    grid = Grid(table, Marks(changed=changed, added=added, notes=notes))
    for number, time in added.items():
        grid.rows[number] = grid.rows[number]._replace(mark=Label(f"added on {time:%Y-%m-%d}", "good"))
    grid.rows.sort(key=lambda row: urgency(row.number - 1))
    return grid


def _latest_changes(reports: Sequence[Report]) -> tuple[dict[str, str | None], dict[str, datetime]]:
    """By cell: its answer before its latest change, and the time of that."""
    was, changed_at = {}, {}
    for report in reports:
        for change in report.changes.answer_changes if report.changes else []:
            was[change.cell or ""], changed_at[change.cell or ""] = change.before, report.started_at
    return was, changed_at


def _added_cells(reports: Sequence[Report], runs: Mapping[str, _Run]) -> dict[str, datetime]:
    """Only of the rows that were added last, since a table that keeps growing would otherwise be all new."""
    if (report := _last_to_add_rows(reports)) is None:
        return {}
    labels, added = runs[report.run_id].labels, _added_rows(report)
    return {label: report.started_at for (row, _), label in labels.items() if row in added}


def _last_to_add_rows(reports: Sequence[Report]) -> Report | None:
    return next(filter(_added_rows, reversed(reports)), None)


def _added_rows(report: Report) -> set[int]:
    changes = report.changes.row_changes if report.changes else []
    return {change.row for change in changes if change.kind == "added"}
