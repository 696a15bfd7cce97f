"""Taking links and reference marks out of a model's text. Only citewatch says what the sources are."""

import re

from citewatch import lang

_CODE = re.compile(r"(`[^`\n]{1,300}`)")
_TARGET = r"\((?:[^()\s]|\([^()\s]*\))*(?: \"[^\"]*\")?\)"
_LINK = re.compile(rf"(?<!!)\[([^\[\]]{{0,200}})\]{_TARGET}")
_NUMBERS = r"\d{1,3}(?: ?[-–,;，、] ?\d{1,3}){0,20}"
_LABEL = r"(?i:<citing.number_label>)s?:? ?"
_ADDRESS = r"(?i:https?://|ftp://|\bwww\.|\bdoi: ?(?=10\.))"
URL = re.compile(rf"{_ADDRESS}(?:[!#-'*-;=?-Z\\^_a-~]|\([!-'*-~]*\))*(?<![.,;:!?])")
_POINTER = r"(?i:\b(?:see|sources?|at|via|link|url):? )?"
_MARKS = (
    rf" ?!\[[^\[\]]{{0,200}}\]{_TARGET}",
    r"</?(?:a|img|sup)\b[^<>]*>",
    rf" ?[\[［【]\^?(?:{_LABEL})?{_NUMBERS}(?:†[^】]{{0,80}})?[\]］】]",
    r" ?\[\^\w{1,30}\]",
    rf" ?[(（]{_LABEL}{_NUMBERS}[)）]",
    rf" ?[(（<\[]{_POINTER}{URL.pattern}[)）>\]]",
    rf" ?{_POINTER}{URL.pattern}",
)
# `argv[0]` and `sys.argv[1]` are code, even outside backticks.
_MARK = lang.pattern("|".join([r"(?P<index>[A-Za-z]\[0\]|[A-Za-z][._][A-Za-z_]{1,30}\[\d{1,3}\])", *_MARKS]))
_LONGEST = 2000


def without_marks(text: str) -> str:
    """One line of printable text. Code spans are left alone."""
    pieces = _CODE.split("".join(filter(str.isprintable, " ".join(text.split())))[:_LONGEST])
    pieces[::2] = map(_unmarked, pieces[::2])
    return "".join(pieces).strip()


def _unmarked(prose: str) -> str:
    # Taking one mark out can join what was around it into another.
    while (shorter := _MARK.sub(lambda match: match["index"] or "", _LINK.sub(_label, prose))) != prose:
        prose = shorter
    return re.sub(" {2,}", " ", prose)


def _label(link: re.Match[str]) -> str:
    return f"[{link[1]}]" if link[1].isdecimal() else link[1]
