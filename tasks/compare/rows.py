"""The rows that were put into a watched table, or taken out of it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from citewatch.models.changes import RowChange, StandingAnswer
from citewatch.models.rows import header_key
from citewatch.models.table import Column, cell_labels, placeholders, row_subject, value_under

_Input = Mapping[str, str]


class Rows(NamedTuple):
    """A table as one run had it."""

    inputs: Sequence[_Input]
    columns: Sequence[Column]
    answers: Sequence[StandingAnswer]


def row_changes(before: Rows, now: Rows) -> list[RowChange]:
    """A row is known by what the questions ask about, so a new address or note leaves it the same row."""
    shared = [header for header in now.inputs[0] if any(value_under(header, row) for row in before.inputs)]
    # A header that is new must not give every row another name.
    question = " ".join(
        column.question
        for column in now.columns
        if set(map(header_key, placeholders(column.question))) <= set(map(header_key, shared))
    )
    alike: dict[str, tuple[list[_Input], list[_Input]]] = defaultdict(lambda: ([], []))
    for side, rows in enumerate((before, now)):
        for row in rows.inputs:
            alike[row_subject(row, question)][side].append(row)
    telling = {
        subject: [header for header in shared if len({value_under(header, row) for row in old + new}) > 1]
        for subject, (old, new) in alike.items()
        if max(len(old), len(new)) > 1
    }

    def names(rows: Rows) -> list[str]:
        subjects = (row_subject(row, question) for row in rows.inputs)
        return [
            ", ".join([subject, *(value_under(header, row) for header in telling.get(subject, ()))])
            for subject, row in zip(subjects, rows.inputs, strict=True)
        ]

    old, new = names(before), names(now)
    return [*_only_in(now, new, set(old), "added"), *_only_in(before, old, set(new), "removed")]


def _only_in(
    rows: Rows, names: Sequence[str], others: set[str], kind: Literal["added", "removed"]
) -> Iterator[RowChange]:
    texts = {answer.cell: answer.dispute or answer.text for answer in rows.answers}
    labels = {column.name: cell_labels(rows.inputs, column) for column in rows.columns}
    for name, number in {name: number for number, name in enumerate(names) if name not in others}.items():
        answers = {column: text for column, own in labels.items() if (text := texts.get(own[number]))}
        yield RowChange(kind=kind, name=name, answers=answers, row=number)
