"""A table in the store and in the Prefect UI, both kept up as its cells finish."""

import time
from collections.abc import Sequence
from datetime import date
from typing import Self

from prefect import get_run_logger

from citewatch.flows.runtime.artifacts import SHOWN_ROWS, show_cells
from citewatch.flows.runtime.context import RunContext
from citewatch.flows.runtime.dashboard import this_flow_run_id
from citewatch.flows.runtime.models import Models
from citewatch.flows.steps.stored_files import changed_files, changed_files_gaps
from citewatch.flows.steps.table.pages import TablePages
from citewatch.flows.steps.table.plan import TablePlan
from citewatch.models.answer import Gap
from citewatch.models.report import Usage
from citewatch.models.table import Cell, Place, Table, rows_with
from citewatch.models.urls import web_url
from citewatch.storage.runs import pruned_retrievals
from citewatch.storage.tables import (
    begin_table,
    end_table,
    load_table,
    paid_searches,
    reopen_table,
    save_cells,
)
from citewatch.tasks.table.questions import CellQuestion
from citewatch.text.timing import today

# A write costs as much as answering a cell, so those that finish this close together share one.
SAVE_SECONDS = 2.0
SHOW_SECONDS = 5.0


class StoredTable:
    def __init__(self, run: RunContext, plan: TablePlan, as_of: date, earlier: Table | None = None) -> None:
        self.plan, self.as_of, self.earlier = plan, as_of, earlier
        self._run = run
        self._usage = earlier.usage if earlier else Usage()
        self._started = time.monotonic() - self._usage.seconds
        self._saved_at, self._shown_at = time.monotonic(), 0.0
        self._unsaved: dict[Place, Cell] = {}
        self._answered: dict[Place, bool] = {}
        self._shown = (
            {place: cell for place, cell in earlier.placed_cells() if place[0] < SHOWN_ROWS}
            if earlier
            else {}
        )
        with run.store.reading() as db:
            pruned = pruned_retrievals(db, run.run_id)
        self.changed_files = changed_files(earlier.retrievals, pruned) if earlier and plan.files else []

    @classmethod
    def begin(cls, run: RunContext, plan: TablePlan) -> Self:
        as_of = plan.shared.as_of or today()
        with run.store.writing() as db:
            begin_table(db, run.run_id, run.started_at, as_of, plan.request, str(this_flow_run_id()))
        return cls(run, plan, as_of)

    @classmethod
    def reopen(cls, run: RunContext, plan: TablePlan) -> Self:
        with run.store.writing() as db:
            earlier = load_table(run.store, db, run.run_id)
            reopen_table(db, run.run_id)
        return cls(run, plan, earlier.as_of or today(), earlier)

    def still_open(self, questions: Sequence[CellQuestion]) -> list[CellQuestion]:
        done = (
            {place for place, cell in self.earlier.placed_cells() if not cell.is_open}
            if self.earlier
            else set()
        )
        left = [each for each in questions if not done.issuperset(each.places)]
        self._run.progress.set(cells=sum(len(each.places) for each in left), run_id=self._run.run_id)
        return left

    def put(self, question: CellQuestion, cell: Cell) -> None:
        cited = {citation.retrieval_id for claim in cell.claims for citation in claim.citations}
        # Any of the files may by now hold what an empty cell lacks.
        changed = [file for file in self.changed_files if not cited or file.retrieval_id in cited]
        cell = cell.replace(gaps=[*cell.gaps, *changed_files_gaps(changed)])
        self._unsaved |= dict.fromkeys(question.places, cell)
        self._run.progress.add(cells_done=len(question.places))

    def save_if_due(self, pages: TablePages, models: Models) -> None:
        if time.monotonic() >= self._saved_at + SAVE_SECONDS:
            self._save(pages, models)

    def end_batch(self, pages: TablePages, models: Models) -> None:
        if chat := models.chat:
            self._count(
                llm_calls=chat.calls, input_tokens=chat.input_tokens, output_tokens=chat.output_tokens
            )
        self._save(pages, models)

    def end(self, stopped_by: Gap | None) -> Table:
        run = self._run
        with run.store.writing() as db:
            end_table(
                db, run.run_id, self._used().replace(searches=paid_searches(db, run.run_id)), stopped_by
            )
            return load_table(run.store, db, run.run_id)

    def _save(self, pages: TablePages, models: Models) -> None:
        cells, self._unsaved, new = self._unsaved, {}, pages.take_new()
        if not cells and not new:
            return
        self._count(
            fetches=sum(each.cache != "hit" and bool(web_url(each.requested_url)) for each in new),
            cache_hits=sum(each.cache == "hit" for each in new),
        )
        self._usage = self._usage.replace(
            ranker=models.ranker.name,
            reader=models.reader_name or self._usage.reader,
            verifier=models.verifier_name or self._usage.verifier,
        )
        with self._run.store.writing() as db:
            save_cells(db, self._run.run_id, cells, new, self._used())
        self._saved_at = time.monotonic()
        self._show(cells)

    def _show(self, cells: dict[Place, Cell]) -> None:
        self._shown |= {place: cell for place, cell in cells.items() if place[0] < SHOWN_ROWS}
        self._answered |= {place: cell.status == "answered" for place, cell in cells.items()}
        if cells and time.monotonic() >= self._shown_at + SHOW_SECONDS:
            self._shown_at, request = time.monotonic(), self.plan.request
            # An open page fetches its log again, and never its artifacts.
            get_run_logger().info(
                f"Cells so far: {len(self._answered):,} asked, {sum(self._answered.values()):,} answered. "
                f"`citewatch show {self._run.run_id}` prints them."
            )
            top = request.replace(rows=request.rows[:SHOWN_ROWS])
            rows = rows_with(top, self._shown, Gap.of("not_asked"))
            show_cells(self._run.dashboard, self._run.run_id, rows, len(request.rows))

    def _count(self, **counts: int) -> None:
        self._usage = self._usage.replace(
            **{name: getattr(self._usage, name) + n for name, n in counts.items()}
        )

    def _used(self) -> Usage:
        return self._usage.replace(seconds=round(time.monotonic() - self._started, 2))
