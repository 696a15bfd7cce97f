"""A table's request, checked and turned into questions. It needs no Prefect, and pays for nothing."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from citewatch.errors import InputError
from citewatch.flows.steps.files import files_of, with_files_listed, with_files_resumed
from citewatch.flows.steps.preflight import check_listed_inquiry, read_inquiry, settings_for
from citewatch.flows.steps.table.folder import FILE_HEADER, HEADERS, folder_rows
from citewatch.models.answer import Gap
from citewatch.models.inquiry import Inquiry
from citewatch.models.paths import expanded
from citewatch.models.table import TableRequest, placeholders
from citewatch.report.escape import clip, plain
from citewatch.settings import Settings
from citewatch.settings.watch import WatchSettings
from citewatch.tasks.table.own_documents import file_template, files_fitting, headers_in, own_documents
from citewatch.tasks.table.questions import CellQuestion, cell_questions
from citewatch.tasks.table.request import check_names, checked_columns, checked_rows, parse_columns
from citewatch.tasks.table.rows_file import read_rows

# Enough to keep the network busy, and few enough that their pages fit in memory.
CELLS_IN_A_BATCH = 25
_ANY_QUESTION = "a table"
_log = logging.getLogger(__name__)


class TablePlan(NamedTuple):
    request: TableRequest
    shared: Inquiry
    """The options that every cell has."""
    settings: Settings
    engines: list[str]
    questions: list[CellQuestion]
    skipped: list[Gap]
    """What its folders and globs left out."""

    @property
    def sample(self) -> str:
        """Text in the table's language, by which the models are chosen."""
        return " ".join(each.inquiry.question for each in self.questions[:20])

    @property
    def files(self) -> list[Path]:
        """Those that any cell reads."""
        return files_of(each.inquiry for each in self.questions)

    def engines_of(self, question: CellQuestion) -> list[str]:
        return self.engines if question.inquiry.searches and not question.fault else []


def read_table(rows: object, columns: object, name: str, options: Mapping[str, Any]) -> TableRequest:
    if "question" in options:
        raise InputError("A table takes no `question`. Give each column its own.")
    shared = read_inquiry({"question": _ANY_QUESTION, **options})
    if shared.review == "manual":
        raise InputError(
            "A table cannot wait for manual review. Leave that out, and check its cells' quotes."
        )
    asked = checked_columns(columns)
    given = checked_rows(rows, len(asked))
    check_names(given[0], asked, shared)
    stored = shared.model_dump(mode="json", exclude_defaults=True, exclude={"question"})
    return TableRequest(name=clip(name, 200), rows=given, columns=asked, options=stored)


def read_table_file(
    path: Path,
    columns: object,
    name: str | None,
    options: Mapping[str, Any],
    settings: Settings,
    tell: Callable[[str], None] = _log.warning,
) -> TableRequest:
    """`path` is a file of rows, or a folder whose documents are the rows. `tell` hears of those that are not."""
    path, shared = expanded(path), read_inquiry({**options, "question": _ANY_QUESTION})
    if not path.is_dir():
        wanted = [header for column in checked_columns(columns) for header in placeholders(column.question)]
        rows = read_rows(path, [*wanted, *_document_headers(shared)], settings.convert, tell)
        return read_table(rows, columns, name or path.name, options)
    folder = path.absolute()
    options = {**options, "files": [folder / f"{{{FILE_HEADER}}}", *shared.files]}
    # With a stand-in for the rows, so that a mistake is told before the documents are converted.
    request = read_table([dict.fromkeys(HEADERS, "")], columns, name or folder.resolve().name, options)
    rows, skipped = folder_rows(folder, settings)
    for gap in skipped:
        tell(plain(gap.detail))
    return read_table(rows, columns, request.name, options)


def _document_headers(shared: Inquiry) -> list[str]:
    globs = (template.glob for template in map(file_template, shared.files) if template)
    return [header for template in (*shared.urls, *globs) for header in headers_in(template)]


def plan_table(request: TableRequest, settings: Settings, read_before: Sequence[Path] = ()) -> TablePlan:
    """`read_before` are the files that an earlier attempt read."""
    given, skipped = read_inquiry({"question": _ANY_QUESTION, **request.options}), list[Gap]()
    templates = {path: template for path in given.files if (template := file_template(path))}
    fitting = {template: files_fitting(template, read_before) for template in templates.values()}
    own = own_documents(request.rows, list(filter(headers_in, given.urls)), fitting)
    shared = given.replace(
        urls=[url for url in given.urls if not headers_in(url)],
        files=[path for path in given.files if path not in templates],
    )
    if shared.files and read_before:
        of_rows = {path for documents in own for path in documents.files}
        shared = with_files_resumed(shared, [path for path in read_before if path not in of_rows])
    else:
        shared, skipped = with_files_listed(shared)
    questions = cell_questions(request, shared, own, _document_headers(given))
    # If every row gives its pages, no engine need be ready.
    typical = max((each.inquiry for each in questions), key=lambda inquiry: inquiry.searches)
    if templates:
        typical = typical.replace(files=list(templates))
    engines = check_listed_inquiry(typical, settings)
    settings = settings_for(shared, settings)
    # The fetchers outlive any one cell, so its time is laid on each fetch.
    fetch = settings.fetch.model_copy(update={"timeout": min(settings.fetch.timeout, settings.limits.time)})
    return TablePlan(
        request, shared, settings.model_copy(update={"fetch": fetch}), engines, questions, skipped
    )


def plan_watched_table(watch: WatchSettings, settings: Settings) -> TablePlan:
    """A file of rows is read afresh for each run."""
    options = watch.model_dump(
        include=set(Inquiry.model_fields) - {"question", "max_age"}, exclude_defaults=True
    )
    columns = watch.columns or parse_columns(())
    if isinstance(watch.rows, Path):
        return plan_table(read_table_file(watch.rows, columns, watch.question, options, settings), settings)
    return plan_table(read_table(watch.rows, columns, watch.question, options), settings)


def batches(questions: int, settings: Settings) -> Iterator[range]:
    """Their numbers. With a language model a cell goes alone, so that the caps on tokens and time are its own."""
    size = 1 if settings.llm.model else CELLS_IN_A_BATCH
    return (range(start, min(start + size, questions)) for start in range(0, questions, size))
