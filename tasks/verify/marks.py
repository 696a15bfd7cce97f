"""Taking links and reference marks out of a model's text. Only citewatch says what the sources are."""

import re

_CODE = re.compile(r"(`[^`\n]{1,300}`)")
_IMAGE = re.compile(
    r"!\[[^\[\]\n]{0,200}\]\((?:[^()\s]|\([^()\s]*\))*(?: \"[^\"\n]*\")?\)|</?(?:a|img|sup)\b[^<>]*>"
)
_LINK = re.compile(r"\[([^\[\]\n]{0,200})\]\((?:[^()\s]|\([^()\s]*\))*(?: \"[^\"\n]*\")?\)")
_NUMBERS = r"\d{1,3}(?: ?[-–,;，、] ?\d{1,3}){0,20}"
_WORD = r"(?i:source|passage|ref\.?|citation|note|出典)s?:? ?"
_ADDRESS = r"(?i:\b(?:https?|ftp)://|(?<=[^\x00-\x7f])https?://|\bwww\.|\bdoi: ?(?=10\.))"
_URL = rf"{_ADDRESS}(?:[!#-'*-;=?-Z\\^-~]|\([!-'*-~]*\))*(?<![.,;:!?])"
_POINTER = r"(?i:\b(?:see|sources?|at|via|link|url):? )?"
_MARK = re.compile(
    # `argv[0]` and `sys.argv[1]` are code, even outside backticks.
    r"(?P<index>[A-Za-z]\[0\]|[A-Za-z][._][A-Za-z_]{1,30}\[\d{1,3}\])"
    rf"| ?[\[［【]\^?(?:{_WORD})?{_NUMBERS}(?:†[^】\n]{{0,80}})?[\]］】]| ?\[\^\w{{1,30}}\]| ?[(（]{_WORD}{_NUMBERS}[)）]"
    rf"| ?[(（<\[]{_POINTER}{_URL}[)）>\]]| ?{_POINTER}{_URL}"
)


def without_marks(text: str) -> str:
    """One line of printable text. Code spans are left alone."""
    pieces = _CODE.split("".join(filter(str.isprintable, " ".join(text.split()))))
    pieces[::2] = map(_unmarked, pieces[::2])
    return "".join(pieces).strip()


def _unmarked(prose: str) -> str:
    prose = _LINK.sub(_label, _IMAGE.sub("", prose))
    return re.sub(" {2,}", " ", _MARK.sub(lambda match: match["index"] or "", prose))


def _label(link: re.Match[str]) -> str:
    return f"[{link[1]}]" if link[1].isdecimal() else link[1]
