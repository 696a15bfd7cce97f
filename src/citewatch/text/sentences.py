"""Sentence boundaries, as offsets."""

import re

from citewatch import lang
from citewatch.text.scripts import KANA_AND_HAN, THAI

_STOP = re.compile(
    r"(?P<spaced>[.!?…][\"'”’“»«)\]]{0,3}(?:\[\w{1,3}\]){0,9})(?=[^\S\n]+(?P<next>\S{1,20}))"
    rf"|(?P<unspaced>(?:[。｡！？]|．(?![\d\uff21-\uff5a])|(?<=[{KANA_AND_HAN}])[!?])[。！？!?]*"
    r"[」』）”’)]{0,3}(?:\[\w{1,3}\]){0,9})"
    rf"|(?P<thai>(?<=[{THAI}]) (?=[{THAI}]))"
    r"|[\n।॥؟۔።։။។]"
)
_LAST_WORD = re.compile(r"[\w.]*\Z")
_INITIALS = re.compile(r"(?:[^\W\d]{1,2}\.)*[^\W\d]")
_OPEN_QUOTE = re.compile(r"[「『（][^」』）\n]*\Z")
_CLOSE_QUOTE = re.compile(r"[^「『（\n]{0,120}[」』）]")


_BEFORE_NAMES = frozenset(lang.words("sentences.before_names"))
_BEFORE_NUMBERS = frozenset(lang.words("sentences.before_numbers"))
_SOMETIMES_LAST = frozenset(lang.words("sentences.sometimes_last"))
_OPENERS = frozenset(lang.words("sentences.openers"))
_AFTER_QUOTES = tuple(lang.words("sentences.after_quotes"))
_AFTER_ORDINALS = lang.pattern("<whole sentences.after_ordinals>")
_YEAR_OF_A_TITLE = re.compile(r"\(\d{4}\)")
_BEFORE_ORDINALS = lang.pattern(r"\b<sentences.before_ordinals> \d{1,3}\Z")

# Thai marks clauses and sentences alike with a space, so only a space after this much text counts.
_SHORTEST_THAI = 100


def sentence_spans(text: str, start: int = 0, end: int | None = None) -> list[tuple[int, int]]:
    """The sentences of `text[start:end]`, as offsets into `text`, without the space around them."""
    end = len(text) if end is None else end
    spans = []
    for stop in _STOP.finditer(text, start, end):
        if _ends_sentence(text, start, stop):
            spans.append(_trimmed(text, start, stop.end()))
            start = stop.end()
    spans.append(_trimmed(text, start, end))
    return [(first, last) for first, last in spans if first < last]


def _trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    piece = text[start:end]
    return end - len(piece.lstrip()), start + len(piece.rstrip())


def _ends_sentence(text: str, start: int, stop: re.Match[str]) -> bool:
    if stop["thai"]:
        return stop.start() - start >= _SHORTEST_THAI
    if stop["unspaced"]:
        return not _is_quoted(text, start, stop)
    if not stop["spaced"]:
        return True
    following = stop["next"]
    # "iPhone" may open a sentence; "iron" does not. A bar goes on to the row's next cell.
    if (following[0].islower() and not following[1:2].isupper()) or following[0] in "|,;:.":
        return False
    if stop["spaced"] != ".":
        return not _YEAR_OF_A_TITLE.match(following)
    return not _is_abbreviation(text[max(start, stop.start() - 20) : stop.start()], following)


def _is_quoted(text: str, start: int, stop: re.Match[str]) -> bool:
    """Whether the stop belongs to words that the sentence quotes, as in 「はい。」と答えた。"""
    if stop["unspaced"][-1] in "」』）)":
        return text.startswith(_AFTER_QUOTES, stop.end())
    opened = _OPEN_QUOTE.search(text, max(start, stop.start() - 120), stop.start())
    return bool(opened and _CLOSE_QUOTE.match(text, stop.end()))


def _is_abbreviation(before: str, following: str) -> bool:
    """Whether a full stop between these two belongs to its word or number, not to the sentence."""
    word = _LAST_WORD.findall(before)[0]
    if word.replace(".", "").isdigit():
        numbers_an_item = len(word) <= 2 and before.strip() == word
        is_day = len(word) <= 2 and _AFTER_ORDINALS.match(following)
        return bool(numbers_an_item or is_day or _BEFORE_ORDINALS.search(before))
    lower = word.lower()
    if lower in _BEFORE_NUMBERS and following[0].isdigit():
        return True
    if (
        before.removesuffix(word).rstrip()[-1:].isdigit()
        and word.islower()
        and lower in ("m", "ft", "ms", "s")
    ):
        return False
    if lower in _BEFORE_NAMES and word not in ("V", "CA", "MS"):
        return True
    is_initial = _INITIALS.fullmatch(word) and word.isascii() | word.isupper() and "°" not in before[-2:]
    if lower in _SOMETIMES_LAST or is_initial:
        return following.rstrip(",") not in _OPENERS and following != "A"
    return False
