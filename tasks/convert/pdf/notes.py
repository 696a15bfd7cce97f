"""Tell a footnote's mark from a power. The mark is dropped; the power is written `10^6`."""

import re
from collections.abc import Iterable

from citewatch import lang
from citewatch.tasks.convert.currency import SIGNS
from citewatch.tasks.convert.pdf.table import is_figure
from citewatch.tasks.convert.pdf.text import RAISED, RAISED_END, RAISED_START

_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_PLAIN = str.maketrans(_DIGITS, "0123456789")
_MARKED = re.compile(f" ?(?:{RAISED.pattern}|([{_DIGITS}]+))")
_NOTE = re.compile(
    rf"{RAISED_START}\(?(\w{{1,3}})\)?{RAISED_END}|([{_DIGITS}]+)|\(?(\d{{1,3}}|[a-z])[.)]? (?=[^a-z])|[*†‡§]"
)
_SUFFIX = lang.pattern(r"<numbers.raised_endings>|TM|SM|[^\w*†‡§¶]+", re.IGNORECASE)
_REFERENCES = re.compile(r"[(\[]?\d{1,3}(?:[,–-] ?\d{1,3})*[)\]]?,?|[*†‡§¶※,]+\d{0,2}")
# A unit, a variable or a bracket; or ten.
_BASE = re.compile(
    rf"(?:(?<![^\W\d])(?:[kcdmµμn]?m|ft|in|yd|mi|sin|cos|tan|mc|[^\W\d])|(?<![\d.,{SIGNS}])10)$"
)
_NUMBER = re.compile(rf"(?<![\d.,{SIGNS}])(?!(?:19|20)\d\d$)\d+(?:\.\d+)?$|[\d+−=-] ?\w?\)$")
_AREA = re.compile(r"[\d /](?:[kcdm]?m|ft|s)$|[×x·*] ?10$")


def note_mark(text: str) -> str | None:
    """The mark with which a note starts, if this can be one."""
    match = _NOTE.match(text)
    return (match[1] or match[2] or match[3] or match[0]).translate(_PLAIN) if match else None


class Notes:
    """The notes of one page."""

    def __init__(self, marks: set[str], texts: Iterable[str]) -> None:
        self._marks = marks
        # Where a note's mark is found after a word, the same digit after a unit is a power.
        self._found = {
            _raised(match)
            for text in (texts if marks else ())
            for match in _MARKED.finditer(text)
            if match.start() and not _BASE.search(_before(match))
        }

    def resolved(self, text: str) -> str:
        if text.isascii():
            return text
        return _MARKED.sub(self._written, text).replace(RAISED_START, "").replace(RAISED_END, "")

    def _written(self, match: re.Match[str]) -> str:
        raised, before = _raised(match), _before(match)
        after = match.string[match.end() : match.end() + 2]
        if not before:
            return (
                ""
                if raised in self._marks and is_figure(match.string)
                else f"{raised} " * bool(after) or raised
            )
        if match[0].startswith(" ") and after[:1].isupper() and raised not in self._marks:
            return f" {raised}"  # An isotope.
        if self._is_mark(raised, before):
            return " " if after[:1].isalnum() and after[0].isascii() else ""
        if match[2] or _SUFFIX.fullmatch(raised) or (raised.isalpha() and before[-1].isupper()):
            return match[0]
        return f"^{raised}"

    def _is_mark(self, raised: str, before: str) -> bool:
        if all(part in self._marks for part in re.split(r", ?", raised.strip("()"))):
            return not _AREA.search(before) and not (_BASE.search(before) and raised in self._found)
        # The note may be at the end of the document. Words, prices, years and shares have no powers.
        return bool(_REFERENCES.fullmatch(raised)) and not (
            raised[0].isdigit() and (_BASE.search(before) or _NUMBER.search(before))
        )


def _raised(match: re.Match[str]) -> str:
    return (match[1] or match[2] or "").translate(_PLAIN).strip()


def _before(match: re.Match[str]) -> str:
    return match.string[max(0, match.start() - 20) : match.start()]
