"""Of a table's rows, those that a question singles out."""

import re

from citewatch import lang
from citewatch.tasks.answer.extent import all_of
from citewatch.tasks.answer.quotes import Quote, quote_at
from citewatch.text.negation import is_negated
from citewatch.text.statements import cells_in
from citewatch.text.terms import content_terms

_YES = lang.pattern("[✓✔✅○◯]|<tables.yes>", re.IGNORECASE)
_NO = lang.pattern("[✗✘✕❌×–—-]|<tables.no>", re.IGNORECASE)


def best_named(question: str, one: Quote, rows: list[str]) -> list[str]:
    """Of the rows of the table that `one` is in, those whose cells have most of the question's words."""
    choosing = _choosing_terms(question, one)
    named = [len(choosing.intersection(content_terms(row))) for row in rows]
    most = max(named, default=0)
    return [row for row, own in zip(rows, named, strict=True) if own == most]


def _choosing_terms(question: str, row: Quote) -> set[str]:
    """Words that name the table or its columns single out no row."""
    shared = " ".join([row.title_and_heading, *(cell.label for cell in row.cells)])
    return set(content_terms(question)).difference(content_terms(shared))


def rows_like(best: Quote, question: str, among: Quote | None = None) -> list[Quote]:
    """In the table's order, the rows that have the words of `question` in the cells where `best` has them.

    The table is that of `best`, or that of the row `among`.
    """
    row = among or best
    group = row.source.document.group_at(row.sentence_start)
    if not (best.is_row and group and group.kind == "table"):
        return []
    asked, own = set(content_terms(question)), dict(best.cells)
    choosing = _choosing_terms(question, best)
    wanted = {
        header: named for header, cell in own.items() if (named := choosing.intersection(content_terms(cell)))
    }
    # `Which plans include backups?` names a column of ticks and crosses, and wants the ticks.
    ticked = [
        header
        for header, cell in own.items()
        if (_YES.fullmatch(cell) or _NO.fullmatch(cell)) and asked.intersection(content_terms(header))
    ]
    if not (wanted or ticked):
        return [all_of(row, group)]
    mark = _NO if is_negated(question) else _YES

    def is_like(start: int, end: int) -> bool:
        cells = dict(cells_in(row.source.document, start, end))
        has_words = all(
            named.issubset(content_terms(cells.get(header, ""))) for header, named in wanted.items()
        )
        return has_words and all(mark.fullmatch(cells.get(header, "")) for header in ticked)

    lines = row.source.document.lines(group.start, group.end)
    return [quote_at(row.source, *line, score=best.passage.score) for line in lines if is_like(*line)]
