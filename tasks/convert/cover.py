"""Whose report a document is, and for what time, as its cover says. Any other page has no cover."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from citewatch import lang
from citewatch.models.parts import Block
from citewatch.tasks.split import join

_COVER = 4000
_TOP_LINES = 12
_SEARCHED = 300_000
_LONGEST_LINE = 100
# A name that the cover does not mark as one must come up this often.
_OFTEN = 3

_REGULATOR = lang.pattern("<cover.regulator>", re.IGNORECASE)
_FORM = lang.pattern("<cover.form>", re.IGNORECASE)
_REPORT = lang.pattern("<whole cover.report>", re.IGNORECASE)
_ANNOUNCES = lang.pattern(r"(?m)^(?P<name>[^\n]{2,60}?) <cover.announces>.{0,120}$", re.IGNORECASE)
_STATEMENT = lang.pattern("(?im)^<cover.statement>.{0,40}$")
_TODAY = lang.pattern("<cover.today>", re.IGNORECASE)
_PERIODS = lang.patterns("cover.period", re.IGNORECASE)
_HEADLINE_PERIOD = lang.pattern("<cover.headline_period>", re.IGNORECASE)
_YEAR = re.compile(r"(?<!\d)(?:FY ?)?(?:19|20)\d\d(?:[/–-]\d\d(?:\d\d)?)?(?!\d)")
_LEFT_BY_PROGRAM = lang.pattern("<cover.no_title>", re.IGNORECASE)
_NO_TITLE = lang.pattern(r"<cover.no_title>|[!-~]*[\d_][!-~]*|.*\.(?:docx?|pdf|indd|html?)", re.IGNORECASE)

_WORD = r"(?:[A-Z]|[a-z\d]{1,3}[A-Z])[\w&.'’-]{0,30}"
_NAME = rf"{_WORD}(?: (?:(?:&|and|of|de) )?{_WORD}){{0,5}}"
_PLAIN_NAME = re.compile(_NAME)
# Where the headline is a picture: `Contoso (NYSE: CTS) today announced results`.
_DATELINE = lang.pattern(
    rf"(?P<name>{_NAME}) (?i:<cover.before_symbol>[^)\n]{{1,8}}\) <cover.today>"
    r"[^.\n]{0,30}<cover.results>[^.\n]{0,60})"
)
_LEGAL_NAME = lang.pattern(
    rf"(?<![\w-])(?!(?i:<whole cover.itself>)){_NAME}(?:,| &)? (?=[A-Z]|plc)(?i:<spaced figures.legal_forms>)\b\.?"
    r"(?:,? (?i:inc|ltd)\b\.?)?"
    r"|<unspaced figures.legal_forms> ?\w{2,30}|\b\w{2,30} ?<unspaced figures.legal_forms>"
)
_BEFORE_MARK = lang.pattern(r"(?m)^(.{2,200}?)[\s_:]*<cover.after_name>", re.IGNORECASE)
_AFTER_MARK = lang.pattern(
    r"<cover.before_name>[\s:]*((?:<unspaced figures.legal_forms> )?[^\s:]+(?: <unspaced figures.legal_forms>)?)"
)
_FILE_NUMBER = re.compile(r"\d-\d{3,}[\s_]*")


class Cover(NamedTuple):
    title: str | None
    subject: str | None = None
    period: str | None = None


class _Report(NamedTuple):
    kind: str
    subject: str | None
    period: str | None


def own_title(stated: str | None) -> str | None:
    """Returns the title of a file's properties, unless a program left it there."""
    return None if not stated or _LEFT_BY_PROGRAM.fullmatch(stated.strip()) else stated


def read_cover(blocks: Sequence[Block], title: str | None) -> Cover:
    """A report gets a title from its cover if its own is missing or only an identifier."""
    text = join(blocks)
    top = unicodedata.normalize("NFKC", "\n".join(_first_lines(blocks))[:_COVER])
    stated = "" if not title or _NO_TITLE.fullmatch(title) else title
    heads = [stated, *top.split("\n")[:_TOP_LINES]]
    report = _filing(top, heads, text) or _release(top, stated) or _named_report(top, heads, text)
    report = report or _with_statements(top, text)
    if not (report and report.subject):
        return Cover(title)
    named = report.kind if report.subject in report.kind else f"{report.subject} {report.kind}"
    if report.period and report.period not in named:
        named = f"{named}, {report.period}"
    return Cover(stated or named, report.subject, report.period)


def _first_lines(blocks: Sequence[Block]) -> Iterator[str]:
    """As they are printed. A cover is often laid out as a table, with `Form` in one cell and `10-K` in the next."""
    length = 0
    for block in blocks:
        words = (word for cell in block.cells for word in (*cell.headers, block.text[cell.start : cell.end]))
        yield (line := " ".join(words) if block.cells and block.part_of else block.text)
        if (length := length + len(line) + 1) > _COVER:
            return


def _filing(top: str, heads: list[str], text: str) -> _Report | None:
    """An article on filings has the same words, but in sentences."""
    forms = (_FORM.search(line) for line in heads[1:] if _is_heading(line) or _is_form_first(line))
    form = next(filter(None, forms), None)
    if not (form and any(_REGULATOR.search(line) for line in top.split("\n") if _is_heading(line))):
        return None
    period = _period(top)
    subject = _marked_name(top)
    if period and not subject:
        numbered = _FILE_NUMBER.search(top)
        legal = _LEGAL_NAME.match(top, numbered.end()) if numbered else None
        subject = legal[0] if legal else _commonest_name(text)
    return _Report(re.sub("^FORM", "Form", form[0]), subject, period)


def _is_form_first(line: str) -> bool:
    return bool(_FORM.match(line)) and line[:4].isupper()


def _is_heading(line: str) -> bool:
    return len(line) <= _LONGEST_LINE and not line.endswith((".", "。", "?"))


def _marked_name(top: str) -> str | None:
    if after := _AFTER_MARK.search(top):
        return after[1]
    before = _BEFORE_MARK.search(top)
    # Where the name is a picture, the line before the mark is about something else.
    name = _FILE_NUMBER.split(before[1])[-1].strip(" _") if before else ""
    return name if name and _is_heading(name.rstrip(".")) and any(map(str.isalpha, name)) else None


def _release(top: str, title: str) -> _Report | None:
    headline = _ANNOUNCES.search(f"{title}\n{top}") or _DATELINE.search(top)
    if not (headline and _TODAY.search(top) and _PLAIN_NAME.match(headline["name"])):
        return None
    short = headline["name"]
    in_full = (name for name in _LEGAL_NAME.findall(top) if short.lower() in name.lower())
    period = _HEADLINE_PERIOD.search(headline[0])
    return _Report(headline[0], min(in_full, key=len, default=short), period[0] if period else _period(top))


def _named_report(top: str, heads: list[str], text: str) -> _Report | None:
    """Such as `Annual Report 2024`, with the company's name in that line or near it."""
    lines = [line for line in heads if _is_heading(line)]
    for index, line in enumerate(lines):
        kind, rest = _REPORT.search(line), _without_report(line)
        year = _YEAR.search(" ".join([line, *lines[max(0, index - 1) : index + 2]])) if kind else None
        if kind and year and (not rest or _LEGAL_NAME.fullmatch(rest) or _is_recurring_name(rest, text)):
            legal = next(filter(_LEGAL_NAME.fullmatch, map(_without_report, [line, *lines])), None)
            # A web page's menu may have such a line too, but a cover opens with it.
            if rest or index <= _OFTEN + 1:
                near = (each for each in map(_without_report, lines) if _is_recurring_name(each, text))
                subject = legal or rest or _commonest_name(text) or next(near, None)
                return _Report(kind[0].title(), subject, _period(top) or year[0])
    return None


def _with_statements(top: str, text: str) -> _Report | None:
    """Whatever its cover says, a group's statements make it the report of the company that it opens with."""
    statement = _STATEMENT.search(text)
    name = _commonest_name(text) if statement else None
    return _Report(name, name, _period(top)) if name and name.lower() in top.lower() else None


def _without_report(line: str) -> str:
    return _YEAR.sub("", _REPORT.sub("", line)).strip(" |:,–—-")


def _is_recurring_name(name: str, text: str) -> bool:
    """A cover may have it in capitals. A common word is in the text in small letters."""
    if not _PLAIN_NAME.fullmatch(name):
        return False
    found = re.findall(rf"(?<![\w.]){re.escape(name)}\b(?!\.\w)", text[:_SEARCHED], re.IGNORECASE)
    return len(found) >= _OFTEN and not any(map(str.islower, found))


def _commonest_name(text: str) -> str | None:
    counts = Counter(name.rstrip(".") for name in _LEGAL_NAME.findall(text[:_SEARCHED]))
    return next((name for name, count in counts.most_common(1) if count >= _OFTEN), None)


def _period(top: str) -> str | None:
    found = next(filter(None, (pattern.search(top) for pattern in _PERIODS)), None)
    return found[0].strip(": ").replace(" ,", ",") if found else None
