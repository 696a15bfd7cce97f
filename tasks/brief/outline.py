"""The user's outline: a question for each section, as a list or as the lines of a file."""

import re
from collections.abc import Iterable
from pathlib import Path

from citewatch.errors import InputError
from citewatch.models.inquiry import Inquiry
from citewatch.models.paths import expanded
from citewatch.models.validation import validated

MOST_SECTIONS = 30
_MOST_BYTES = 1_000_000
_FENCE = re.compile(r"```\w*")
_HEADING = re.compile(r"#+\s+")
# A dash or a number needs a space after it: `-O2` and `3.5 mm` may open a question.
_BULLET = re.compile(r"(?:[-*+–]\s+|[•◦▪・]\s*|[(（]?\d{1,2}(?:[.．](?!\d)|[)）、])\s*)(?:\[[ x]\]\s+)?")
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')


def read_outline(outline: Iterable[str] | str | Path) -> list[str]:
    """Each question once. A string is a path."""
    if isinstance(outline, str | Path):
        name, lines = f"The outline {outline}", _questions_in(_text_of(expanded(outline)))
    elif isinstance(outline, Iterable) and not isinstance(outline, dict):
        name, lines = "The outline", list(outline)
    else:
        raise InputError("The outline must be a list of questions, or the path of a file with one a line.")
    if not lines:
        raise InputError(f"{name} has no questions. Write one a line, or leave the outline out.")
    if len(lines) > MOST_SECTIONS:
        raise InputError(
            f"{name} has {len(lines):,} questions, and a brief takes {MOST_SECTIONS}. "
            "Split it, or use `table` to ask the same of many things."
        )
    return list(dict.fromkeys(_checked(line, f"{name}, question {at}") for at, line in enumerate(lines, 1)))


def _checked(question: str, place: str) -> str:
    return " ".join(validated(Inquiry, {"question": question}, lambda _: place).question.split())


def _text_of(path: Path) -> str:
    from citewatch.tasks.convert.decode import exact_text

    try:
        with path.open("rb") as file:
            data = file.read(_MOST_BYTES + 1)
    except OSError as error:
        raise InputError(
            f"Cannot read the outline {path} ({error.strerror}). Give a file with one question a line."
        ) from None
    if len(data) > _MOST_BYTES:
        raise InputError(f"The outline {path} is larger than 1 MB. Give a file with one question a line.")
    text = exact_text(data) if data.strip() else ""
    if text is None or text.startswith("{\\rtf"):
        raise InputError(
            f"The outline {path} is not plain Unicode text. Save it as UTF-8 text, with one question a line."
        )
    return text


def _questions_in(text: str) -> list[str]:
    """Without bullets and numbers. Beside other lines, a Markdown heading that asks nothing is only a title."""
    lines = [_unquoted(line.strip().strip("\ufeff\u200b")) for line in text.splitlines()]
    lines = [line for line in lines if any(map(str.isalnum, line)) and not _FENCE.fullmatch(line)]
    asking = [line for line in lines if not _HEADING.match(line) or line.endswith(("?", "？"))]
    return [_without(_BULLET, _without(_HEADING, line)) for line in asking or lines]


def _unquoted(line: str) -> str:
    """A spreadsheet saves a line that has a comma in quotes."""
    quoted = _QUOTED.fullmatch(line)
    return quoted[1].replace('""', '"') if quoted else line


def _without(mark: re.Pattern[str], line: str) -> str:
    found = mark.match(line)
    return line[found.end() :] if found else line
