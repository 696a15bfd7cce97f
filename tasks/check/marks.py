"""Numbered citation marks: [1], [1, 2], [1-3], [1, p. 5], 【1】, ［１］ and [^note]."""

import re
import unicodedata

_NUMBER = r"\d{1,3}"
_NUMBERS = rf"{_NUMBER}(?: ?[-–−~〜～,，、;] ?{_NUMBER}){{0,50}}"
_PLACE = r"†[^\]】\n]{0,80}|, ?(?:pp?\.|§) ?\d[\d.–-]{0,10}"
MARK = re.compile(
    rf"[\[［【〔](?: ?(?:cite: ?|[Ss]ource |web:)?(?P<numbers>{_NUMBERS})(?:{_PLACE})? ?"
    r"|(?P<note>\^[^\s\[\]]{1,40}))[\]］】〕]"
)
_RANGE = re.compile(r"(\d+)(?: ?[-–−~〜] ?(\d+))?")
_LONGEST_RANGE = 50
_WORD_BEFORE = re.compile(r"[A-Za-z_][\w.]*\Z", re.ASCII)
_LIKE_CODE = re.compile(r"^(?:[a-z]|arr|argv|args)$|_|^[a-z]+[A-Z]|[a-z]{2}\.[a-z]")
_OPERATOR = re.compile(r" ?[=+*/<>]|\.[a-z]")
_CLAUSE_END = re.compile(r"[.,;:!?。、\[]|\Z")


def labels(mark: re.Match[str]) -> list[str]:
    """The entries of a reference list that a mark names."""
    if mark["note"]:
        return [mark["note"]]
    found: list[int] = []
    for first, last in _RANGE.findall(unicodedata.normalize("NFKC", mark["numbers"])):
        numbers = range(int(first), int(last or first) + 1)
        found += numbers if 0 < len(numbers) <= _LONGEST_RANGE else [int(first), int(last)]
    return [str(number) for number in found]


def is_notation(mark: re.Match[str], listed: bool) -> bool:
    """Whether this is `arr[1]` or the interval `[0, 1]`. `listed`: the reference list has all its numbers."""
    if mark["note"] or not mark[0].startswith("["):
        return False
    named = labels(mark)
    if named[0] == "0" and len(named) > 1 and not listed:
        return True
    word = _WORD_BEFORE.search(mark.string[max(mark.start() - 40, 0) : mark.start()])
    if word is None or word[0].endswith("."):
        return False
    if _OPERATOR.match(mark.string, mark.end()):
        return True
    # The m of "35 m[1]" is a unit, not a name.
    is_unit = (
        mark.string[max(mark.start() - 4, 0) : mark.start()].removesuffix(word[0]).rstrip()[-1:].isdigit()
    )
    if _LIKE_CODE.search(word[0]) and not is_unit and not (listed and word[0].isalpha() and len(word[0]) > 4):
        return True
    return not listed and not _CLAUSE_END.match(mark.string, mark.end())
