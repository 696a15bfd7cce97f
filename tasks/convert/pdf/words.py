"""A page's words with their places and type, from PDFium's characters."""

import re
from ctypes import c_double, c_int, create_string_buffer
from itertools import pairwise
from math import hypot
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from citewatch.tasks.convert.pdf.direction import RIGHT_TO_LEFT
from citewatch.tasks.convert.pdf.geometry import Frame, Line, Word

_BOLD = re.compile(
    rb"bold|black|heavy|demi|-medi(?!um)|cmbx|cmb\d|sfbx|cmssbx|[-.]bd?(?:it)?$", re.IGNORECASE
)
_ITALIC = re.compile(rb"italic|oblique|[-.]it$", re.IGNORECASE)
_MONO = re.compile(rb"mono(?!type)|courier|consol|menlo|typewriter|cmtt|cmsltt|sftt|nimbusmon", re.IGNORECASE)
_FORCE_BOLD = 1 << 18
# PDFium gives this for a hyphen at the end of a line.
_BREAKING_HYPHEN = 2
_MARK = re.compile(r"(?:[(\[]\w{1,2}[)\]],?)+")
_SPACES = frozenset(" \t\xa0\u2002\u2003\u2009\u202f")


class _Type(NamedTuple):
    size: float
    turns: int
    is_bold: bool
    is_mono: bool
    is_italic: bool


class _Types:
    """The type of each character. Fonts are looked up once."""

    def __init__(self, text_page: Any) -> None:
        self._page = text_page
        self._matrix, self._name, self._flags = pdfium.FS_MATRIX(), create_string_buffer(128), c_int()
        self._known: dict[tuple[bytes, float, float, float, float, float], _Type] = {}

    def at(self, index: int) -> _Type:
        matrix = self._matrix
        pdfium.FPDFText_GetMatrix(self._page, index, matrix)
        named = pdfium.FPDFText_GetFontInfo(self._page, index, self._name, 128, self._flags)
        size = pdfium.FPDFText_GetFontSize(self._page, index)
        key = (self._name.value if named else b"", size, matrix.a, matrix.b, matrix.c, matrix.d)
        if (known := self._known.get(key)) is None:
            name, _, a, b, c, d = key
            a, b = (a, b) if size >= 0 else (-a, -b)
            known = self._known[key] = _Type(
                size=round(abs(size * (a * d - b * c)) / (hypot(a, b) or 1), 1),
                turns=(0 if a > 0 else 2) if abs(a) > 1.01 * abs(b) else (1 if b > 0 else 3),
                is_bold=bool(_BOLD.search(name) or self._flags.value & _FORCE_BOLD),
                is_mono=bool(_MONO.search(name)),
                is_italic=bool(_ITALIC.search(name)),
            )
        return known


def read_words(text_page: Any) -> dict[int, list[Word]]:
    """In the order of drawing, by their quarter turns; each in the frame of its own turn."""
    found: dict[int, list[Word]] = {}
    types, box, x, y = _Types(text_page), pdfium.FS_RECTF(), c_double(), c_double()
    get_box, get_origin = pdfium.FPDFText_GetLooseCharBox, pdfium.FPDFText_GetCharOrigin
    word, after_space, turns = None, False, 0
    last = (0.0, 0.0)
    for index, character in enumerate(_characters(text_page)):
        if character in _SPACES or character in "\r\n":
            word, after_space = None, after_space or character in _SPACES
            continue
        get_box(text_page, index, box)
        left, right, height = box.left, box.right, (box.bottom, box.top)
        is_joining = character < "\u0590" or not RIGHT_TO_LEFT.match(character)
        # Asking for the type is the costly part, and it is the same while the box keeps its height.
        if word and is_joining and not turns and height == last and _touches(word, left):
            word.text += character
            word.right = right
            continue
        size, turns, is_bold, is_mono, is_italic = types.at(index)
        get_origin(text_page, index, x, y)
        base, last = -y.value, height
        if turns:
            left, _, right, _ = Frame(turns).box(left, height[0], right, height[1])
            base = Frame(turns).point(x.value, y.value)[1]
        size = size if size > 1.5 else max(height[1] - height[0], 1)  # Type 3 fonts have their own scale.
        if word and is_joining and (word.size, word.base) == (size, base) and _touches(word, left):
            word.text += character
            word.right = max(right, word.right)
            continue
        word = Word(character, left, right, base, size, is_bold, is_mono, after_space, is_italic=is_italic)
        found.setdefault(turns, []).append(word)
        word, after_space = (word if is_joining else None), False
    return {turns: _on_their_lines(words) for turns, words in found.items()}


def _characters(text_page: Any) -> list[str]:
    get = pdfium.FPDFText_GetUnicode
    codes = (get(text_page, index) for index in range(pdfium.FPDFText_CountChars(text_page)))
    return ["-" if code == _BREAKING_HYPHEN else chr(min(code, 0x10FFFF)) for code in codes]


def _touches(word: Word, left: float) -> bool:
    return word.left - 0.01 <= left < word.right + 0.13 * word.size


def _on_their_lines(words: list[Word]) -> list[Word]:
    """Superscripts, subscripts and drop capitals take the baseline of the text that they belong to."""
    bases = [word.base for word in words]
    for index in range(1, len(words)):
        before, word = words[index - 1], words[index]
        if word.base == before.base:
            continue
        gap = max(word.left - before.right, before.left - word.right)
        is_note = len(before.text) < 3 and before.size < 0.8 * word.size and before.base < word.base
        if gap > (2 if is_note else 0.7) * max(before.size, word.size):
            continue
        if bases[index] == bases[index - 1] and word.size <= before.size:
            word.base, word.is_raised = before.base, before.is_raised
        elif _is_drop_capital(before, word):
            before.base, before.size, before.right = word.base, word.size, word.left
        elif word.size < 0.9 * before.size or before.base != bases[index - 1]:
            _attach(word, before.base, max(before.size, word.size / 0.8))
        elif before.size < 0.9 * word.size:
            for at in range(index - 1, max(-1, index - 4), -1):
                if bases[at] != bases[index - 1] or (
                    at < index - 1 and words[at + 1].left - words[at].right > 1
                ):
                    break
                _attach(words[at], word.base, word.size)
    return words


def with_marks_lowered(lines: list[Line]) -> list[Line]:
    """A browser draws a note's mark after all the rest, so only its place tells which line it belongs to."""
    kept = []
    for line, below in pairwise(lines):
        rise = (below.base - line.base) / below.size
        if 0.18 < rise < 0.62 and all(_is_mark_of(word, line, below) for word in line.words):
            for word in line.words:
                word.base, word.is_raised = below.base, True
            below.words = sorted([*below.words, *line.words], key=lambda word: word.left)
            below.left, below.right = below.words[0].left, below.words[-1].right
        else:
            kept.append(line)
    return kept + lines[-1:]


def _is_mark_of(word: Word, line: Line, below: Line) -> bool:
    is_small = word.size < 0.8 * below.size and len(word.text) < 4
    if not is_small and not (word.size <= below.size and _MARK.fullmatch(word.text)):
        return False
    gap = min(max(word.left - other.right, other.left - word.right) for other in below.words)
    return -1 < gap < (3 if word.right < below.left else 1 + (len(line.words) > 1)) * below.size


def _is_drop_capital(letter: Word, word: Word) -> bool:
    is_tall = letter.size > 1.9 * word.size and word.size * 0.7 < letter.base - word.base < letter.size
    return is_tall and len(letter.text) == 1 and letter.text.isupper() and word.left > letter.left


def _attach(small: Word, base: float, size: float) -> None:
    if -0.4 * size < base - small.base < 0.7 * size:
        small.base, small.is_raised = base, base - small.base > 0.18 * size
