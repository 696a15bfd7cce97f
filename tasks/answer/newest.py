"""For a question about now: the newest row of a table, or the newest version among a page's headings."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import islice

from citewatch import lang
from citewatch.models.document import Document, Source
from citewatch.models.parts import Group
from citewatch.tasks.answer.quotes import Quote, quote_at
from citewatch.tasks.answer.rows import best_named
from citewatch.text.facts import read_values
from citewatch.text.questions import Question
from citewatch.text.statements import Field, cells_in
from citewatch.text.timing import days_in

_NUMBER = re.compile(
    r"(?<![\w.])v?(\d{1,4}(?:\.\d{1,4}){1,3})(?![\w%]|\.\d|-(?:alpha|beta|rc|dev))", re.IGNORECASE
)
_SECTION_NUMBER = re.compile(r"(?:[A-Z]|\d{1,2})(?:\.\d{1,2})*\. ")
NAMES_A_VERSION = lang.pattern("<whole versions.nouns>", re.IGNORECASE)
# A cell that is a year or a quarter.
_PERIOD = lang.pattern(r"(?:Q([1-4]) |FY ?)?((?:19|20)\d\d)(?:[ -]?Q([1-4])|<years.mark>)?")
_MOST_LINES = 3000

_Line = tuple[int, int]


def with_newest(asked: Question, quotes: list[Quote]) -> tuple[list[Quote], list[Quote]]:
    """The quotes that nothing newer replaces, and the newest of each series that any of them is in."""
    kept, newest, timing = [], {}, asked.timing
    series: dict[tuple[str, Group | None], Quote | None] = {}
    for quote in quotes:
        source = quote.source
        group = source.document.group_at(quote.sentence_start)
        is_under_version = any(_version(label) for label in quote.labels[1:] or quote.labels)
        if is_under_version or not (
            group and (_version(quote.sentence) or _dates(quote.sentence, quote.cells))
        ):
            group = None
        if not (group or is_under_version) or not (timing.wants_latest or _is_by_date(quote, group)):
            kept.append(quote)
            continue
        key = source.retrieval.retrieval_id, group
        if key not in series:
            lines = list(
                islice(
                    source.document.lines(group.start, group.end) if group else _headings(source), _MOST_LINES
                )
            )
            texts = {line: source.document.text[slice(*line)] for line in lines}
            is_table = bool(group and group.kind == "table")
            if is_table:
                named = set(best_named(asked.text, quote, list(texts.values())))
                texts = {line: text for line, text in texts.items() if text in named}
            line = _newest_line(asked, source.document, texts, is_table=is_table)
            series[key] = line and quote_at(source, *line, score=quote.passage.score)
        if found := series[key]:
            newest[key] = found
        else:
            kept.append(quote)
    return kept, list(newest.values())


def _is_by_date(quote: Quote, group: Group | None) -> bool:
    """`The current rate` is in the newest row only where each row is a day or a period."""
    return bool(
        group and group.kind == "table" and quote.cells and _dates(quote.cells[0].value, quote.cells[:1])
    )


def _newest_line(
    asked: Question, document: Document, texts: dict[_Line, str], *, is_table: bool
) -> _Line | None:
    """By version if most have one, else by date. `the latest 3.9 release` keeps to 3.9."""
    series, as_of = _version(asked.text) or (), asked.timing.as_of
    dates = {line: _dates(text, cells_in(document, *line)) for line, text in texts.items()}
    released = {line: text for line, text in texts.items() if min(dates[line], default=as_of) <= as_of}
    versions = {line: found for line, text in released.items() if (found := _version(text))}
    if is_table and not NAMES_A_VERSION.search(f"{asked.text} {next(iter(texts.values()), '')}"):
        # In a table of figures, 58.9 is no later than 39.4.
        versions = {line: found for line, found in versions.items() if len(found) > 2 or series}
    in_series = {line: found for line, found in versions.items() if found[: len(series)] == series}
    days = {line: min(dates[line]) for line in released if dates[line]}
    if len(versions) > 1 and ("version" in asked.kinds or len(days) < len(versions) or series):
        return max(in_series, key=in_series.__getitem__, default=None)
    return max(days, key=lambda line: (days[line], versions.get(line, ()))) if len(days) > 1 else None


def _headings(source: Source) -> Iterator[_Line]:
    """The lines between passages."""
    document, end = source.document, 0
    for span in document.spans:
        for first, last in document.lines(end, span.start):
            if document.text[first:last] in span.labels and _version(document.text[first:last]):
                yield first, last
        end = span.end


def version_in(text: str) -> str | None:
    numbered = _SECTION_NUMBER.match(text)
    found = _NUMBER.search(text, numbered.end() if numbered else 0)
    return found[1] if found else None


def _version(text: str) -> tuple[int, ...] | None:
    found = version_in(text)
    return tuple(map(int, found.split("."))) if found else None


def _dates(text: str, cells: Sequence[Field]) -> list[date]:
    matches = filter(None, map(_PERIOD.fullmatch, [cell.value for cell in cells] or [text]))
    periods = (date(int(match[2]), 3 * int(match[1] or match[3] or 1) - 2, 1) for match in matches)
    return days_in(read_values(text[:500])) or list(periods)
