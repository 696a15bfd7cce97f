"""Checking a table's rows and columns, before anything is paid for."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from itertools import islice

from citewatch.errors import InputError
from citewatch.models.inquiry import LONGEST_QUESTION, Inquiry
from citewatch.models.rows import LIST_HEADER, MOST_CELLS, header_key
from citewatch.models.table import Column, placeholders
from citewatch.tasks.table.own_documents import file_template, headers_in

_EXAMPLE = '"Price=How much does the {product} cost?"'


def parse_columns(arguments: Iterable[str]) -> dict[str, str]:
    """From `Name=Question`. With none, each line of a list is a question."""
    columns: dict[str, str] = {}
    for argument in arguments:
        name, equals, question = argument.replace("＝", "=", "=" not in argument).partition("=")
        if not equals or "{" in name:
            raise InputError(f"The column {argument[:80]!r} has no name. Write it as {_EXAMPLE}.")
        if name.strip() in columns:
            raise _repeated(name.strip())
        columns[name.strip()] = question
    return columns or {"Answer": f"{{{LIST_HEADER}}}"}


def checked_columns(columns: object) -> list[Column]:
    if not (isinstance(columns, Mapping) and columns):
        raise InputError('A table needs columns, as in {"Price": "How much does the {product} cost?"}.')
    for name, question in columns.items():
        if not (isinstance(name, str) and isinstance(question, str) and name.strip() and question.strip()):
            raise InputError(f"The column {name!r} needs both a name and a question, as in {_EXAMPLE}.")
        if len(question) > LONGEST_QUESTION:
            raise InputError(f"The question of {name!r} passes {LONGEST_QUESTION} characters. Shorten it.")
    return [Column(name=_text(name), question=_text(question)) for name, question in columns.items()]


def checked_rows(rows: object, columns: int) -> list[dict[str, str]]:
    """Each with every header. A plain string is a row with the one header `subject`."""
    if isinstance(rows, str | bytes | Mapping) or not isinstance(rows, Iterable):
        raise InputError(f"The rows are a {type(rows).__name__}. Give a list of dicts, or a list of strings.")
    given = [row if isinstance(row, Mapping) else _subject(row) for row in islice(rows, MOST_CELLS + 1)]
    if not given:
        raise InputError("The table has no rows. Give at least one.")
    if len(given) * columns > MOST_CELLS:
        raise InputError(
            f"The table has more than {MOST_CELLS:,} cells. "
            f"With these columns, split it into parts of up to {MOST_CELLS // columns:,} rows."
        )
    headers = dict.fromkeys(header for row in given for header in row)
    return [{_text(header): _text(row.get(header)) for header in headers} for row in given]


def _subject(row: object) -> dict[str, object]:
    text = _text(row)
    if text.startswith("{") and text.endswith("}") and ":" in text:
        raise InputError(
            f"The row {text[:80]!r} was given as one subject. To name its values, give it as a dict, "
            'which in the Prefect form is the row\'s tab "named values".'
        )
    return {LIST_HEADER: row}


def check_names(headers: Iterable[str], columns: Iterable[Column], shared: Inquiry) -> None:
    known = {header_key(header): header for header in headers}
    taken = set(known)
    for column in columns:
        if header_key(column.name) in taken:
            raise _repeated(column.name)
        taken.add(header_key(column.name))
        _check_placeholders(placeholders(column.question), f"The column {column.name!r}", known)
    for query in shared.queries:
        _check_placeholders(placeholders(query), f"The query {query[:80]!r}", known)
    for url in shared.urls:
        _check_placeholders(headers_in(url), f"The URL {url[:80]!r}", known)
    for template in filter(None, map(file_template, shared.files)):
        _check_placeholders(headers_in(template.glob), f"The file {template}", known)


def _check_placeholders(names: Iterable[str], owner: str, known: Mapping[str, str]) -> None:
    for name in names:
        if header_key(name) not in known:
            near = get_close_matches(header_key(name), known, n=1)
            listed = ", ".join(f"{{{header[:40]}}}" for header in islice(known.values(), 20))
            cure = f"Did you mean {{{known[near[0]]}}}?" if near else f"Use one of: {listed}"
            raise InputError(f"{owner} names {{{name}}}, and the rows have no such header. {cure}")


def _repeated(name: str) -> InputError:
    return InputError(f"Two columns would be named {name!r}. Give the new one another name.")


def _text(value: object) -> str:
    # pandas gives an empty cell as NaN, which alone differs from itself.
    is_empty = value is None or (isinstance(value, float) and value != value)
    return "" if is_empty else str(value).encode(errors="replace").decode().replace("\0", " ").strip()
