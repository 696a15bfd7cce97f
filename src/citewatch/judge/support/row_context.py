"""What stands over and before a table's cell, and what that says of its figure."""

from functools import lru_cache

from citewatch import lang
from citewatch.judge.naming import naming_of, section_of, words_in
from citewatch.models.parts import Group
from citewatch.text.facts import read_names
from citewatch.values.cells import CellFigure, FigureRow, Figures

_CHANGE = lang.pattern("(?i)<whole stating.changes>")
# In print, the company's name often stands on the line over the title, and is read with it.
_AFTER_A_NAME = lang.pattern(r"(?i)\b<spaced figures.legal_forms>\.? ")
_LONGEST_LEAD_IN, _JUST_BEFORE = 1500, 400
_LONGEST_NAME = 7
NEAREST_LABELS = 5


def is_consolidated(row: FigureRow) -> bool:
    """Its table is the group's own statement, which `Notes to the consolidated statements` are not."""
    titles = (label for label in row.labels[-NEAREST_LABELS:] if not label.endswith((":", ".")))
    return any(naming_of(_opening(own)).is_whole for title in titles for own in _AFTER_A_NAME.split(title))


def holds_a_change(row: FigureRow, cell: CellFigure) -> bool:
    """By its name, column or section. A row that repeats the words of an outer section sums that one up."""
    own = stems_of(row.name)
    outer = (label for label in row.labels[-NEAREST_LABELS:-1] if not is_a_sentence(label))
    section = "" if any(len(own & stems_of(label)) > 1 for label in outer) else _opening(section_of(row))
    return bool(_CHANGE.search(" ".join([section, row.name, *cell.headers])))


def _opening(label: str) -> str:
    return " ".join(label.split()[:2])


@lru_cache(maxsize=4096)
def names_in(labels: tuple[str, ...]) -> str:
    """Those in sentences, where a capital shows one: `BCA revenues were as follows`."""
    sentences = (label for label in labels[-NEAREST_LABELS:] if is_a_sentence(label))
    return ", ".join(name.text for label in sentences for name in read_names(label) if name.sure)


def is_a_sentence(label: str) -> bool:
    return len(naming_of(label).text.split()) > _LONGEST_NAME


def column_of(cell: CellFigure) -> str:
    # `Second` may stand under `Quarter`.
    headers = [" ".join(cell.headers)] if cell.period and cell.period.part else cell.headers
    naming = map(naming_of, headers)
    return " ".join(each.text for each in naming if each.words)


def introduction(figures: Figures, row: FigureRow) -> str:
    """All that may say whose figures the row has: the text just before its table, and what stands over it."""
    return "\n".join([lead_in(figures, row.table)[-_JUST_BEFORE:], *over(figures, row)])


def over(figures: Figures, row: FigureRow) -> list[str]:
    """The document's title, the row's labels, and the header of its first column."""
    document = figures.document
    return [document.title or "", *row.labels, *document.row_at(row.start)[0].headers]


@lru_cache(maxsize=1024)
def lead_in(figures: Figures, table: Group | None) -> str:
    """The text before a table, back to the table before it."""
    if not table:
        return ""
    document = figures.document
    ends = (group.end for group in document.groups if group.kind == "table" and group.end <= table.start)
    return document.text[max(0, table.start - _LONGEST_LEAD_IN, *ends) : table.start]


@lru_cache(maxsize=1024)
def stems_of(text: str) -> frozenset[str]:
    return frozenset(word.stem for word in words_in(text))
