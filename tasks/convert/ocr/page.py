"""A picture of a page as the words and rules that a typed page has, so that it is laid out in the same way."""

import re
from collections.abc import Iterator
from statistics import median
from unicodedata import normalize

import cv2
import numpy as np
from rich.cells import cell_len

from citewatch.tasks.convert.ocr.raised import raised_digits
from citewatch.tasks.convert.ocr.recognize import Picture, Point, TextLine, recognize
from citewatch.tasks.convert.pdf.drawing import joined_rules
from citewatch.tasks.convert.pdf.geometry import Page, Rule, Rules, Word, lines_of

# The box that OCR draws round a line is this much higher than its type, give or take the letters that it has.
_BOX_TO_TYPE = 1.3
_SAME_TYPE = 1.3
_SPACE = 0.28
_COLUMN_GAP = 1.0
_THICKEST_RULE = 3
_DARKER = 60
_SUPERSCRIPT = re.compile("[⁰¹²³⁴-⁹]+")
_RAISED = "\0"
"""Stands before and after raised digits, until the line is cut into words."""


def is_blank(picture: Picture) -> bool:
    """But for specks, as the back of a sheet is."""
    ink = np.abs(picture.astype(np.int16) - int(np.median(picture))) > _DARKER
    return bool(cv2.medianBlur(ink.astype(np.uint8), 3).mean() < 0.00005)


def read_page(number: int, picture: Picture, scale: float) -> tuple[Page, bool]:
    """Returns the page, from its top left, and whether it had to be turned. `scale` is in pixels to a point."""
    found = recognize(picture)
    height, width = found.picture.shape
    page = Page(number, 0, height / scale)
    if not found.lines:
        return page, False
    straight = cv2.getRotationMatrix2D((width / 2, height / 2), found.skew, 1)
    usual = median(line.height for line in found.lines for _ in line.text)
    placed = [
        _words(found.picture, line, usual, straight / scale, scale) for line in _with_dollars(found.lines)
    ]
    page.lines = lines_of(_in_rows(placed))
    upright = cv2.warpAffine(found.picture, straight, (width, height), borderMode=cv2.BORDER_REPLICATE)
    page.rules = _rules(upright, usual, scale)
    return page, found.turns > 0


def _with_dollars(lines: list[TextLine]) -> Iterator[TextLine]:
    """A `$` that stands alone looks like an S, and is one if its column has others."""
    lefts = [line.corners[0][0] for line in lines if line.text.startswith("$")]
    for line in lines:
        is_sign = line.text.strip() in ("S", "s", "§") and any(
            abs(line.corners[0][0] - left) < line.height for left in lefts
        )
        yield line._replace(text="$", pieces=[]) if is_sign else line


def _words(picture: Picture, line: TextLine, usual: float, to_page: Picture, scale: float) -> list[Word]:
    def placed(point: Point) -> list[float]:
        return list(map(float, to_page @ (*point, 1)))

    is_usual = 1 / _SAME_TYPE < line.height / usual < _SAME_TYPE or len(line.text) < 3
    size = round((usual if is_usual else line.height) / _BOX_TO_TYPE / scale, 1)
    xs, ys = zip(*map(placed, line.corners), strict=True)
    base, margin = sum(ys) / 4 + 0.3 * size, min(0.2 * size, (max(xs) - min(xs)) / 4)
    words: list[Word] = []
    texts, start, position, reach = "", min(xs) + margin, 0, 0.0
    # The pieces' places are rough. Only a gap as wide as one between columns is taken from them.
    for piece in line.pieces:
        if (at := line.text.find(piece.text, position)) < 0:
            continue
        left = placed(piece.middle)[0] - piece.width / scale / 2
        if texts and left - reach > _COLUMN_GAP * size and _may_part(line.text, at):
            words += _spread(texts, start, reach, base, size)
            texts, start = "", left
        texts += line.text[position:at] + _with_raised(piece.text, raised_digits(picture, line, piece))
        position, reach = at + len(piece.text), left + piece.width / scale
    return [*words, *_spread(texts + line.text[position:], start, max(xs) - margin, base, size)]


def _with_raised(figure: str, count: int) -> str:
    end = len(figure.rstrip(".,;"))
    return _RAISED.join([figure[: end - count], figure[end - count : end], figure[end:]]) if count else figure


def _may_part(text: str, at: int) -> bool:
    """Never within a figure."""
    return " " in text[at - 1 : at + 1] or not text[at - 1 : at + 1].isascii()


def _spread(text: str, left: float, right: float, base: float, size: float) -> Iterator[Word]:
    texts = _SUPERSCRIPT.sub(lambda digits: _RAISED + normalize("NFKC", digits[0]) + _RAISED, text).split()
    room = max(right - left - _SPACE * size * (len(texts) - 1), 1)
    step = room / max(sum(map(cell_len, texts)), 1)
    for each in texts:
        for index, part in enumerate(each.split(_RAISED)):
            right = left + step * cell_len(part)
            if part:
                yield Word(part, left, right, base, size, after_space=not index, is_raised=index % 2 == 1)
            left = right
        left += _SPACE * size


def _in_rows(lines: list[list[Word]]) -> Iterator[Word]:
    """The cells of a row are found one by one, each a little higher or lower. They get one baseline."""
    rows: list[list[Word]] = []
    for words in sorted(filter(None, lines), key=lambda words: words[0].base):
        if rows and words[0].base - rows[-1][0].base < 0.5 * min(words[0].size, rows[-1][0].size):
            rows[-1] += words
        else:
            rows.append(list(words))
    for row in rows:
        base = median(word.base for word in row)
        for word in row:
            word.base = base
            yield word


def _rules(picture: Picture, line_height: float, scale: float) -> Rules:
    """Thin strokes that are longer than any letter's."""
    ink = cv2.adaptiveThreshold(picture, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 15, 25)
    across = _strokes(ink, round(2.5 * line_height), scale)
    down = _strokes(np.ascontiguousarray(ink.T), round(1.2 * line_height), scale)
    return Rules(joined_rules(across), joined_rules(down))


def _strokes(ink: Picture, length: int, scale: float) -> list[Rule]:
    long = cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones((1, length), np.uint8))
    boxes = cv2.connectedComponentsWithStats(long)[2][1:].tolist()
    return [
        Rule((top + height / 2) / scale, left / scale, (left + width) / scale)
        for left, top, width, height, area in boxes
        if area / width / scale <= _THICKEST_RULE
    ]
