"""Find raised digits by their ink. OCR reads them as any other, and would make 5562 of `556²`."""

import re

import cv2
import numpy as np

from citewatch.tasks.convert.ocr.recognize import Picture, Piece, TextLine

_FIGURE = re.compile(r"(?P<marks>[$€£¥(]*)(?P<digits>\d[\d.,]*\d)[.,;]?")
_MOST_RAISED = 2


def raised_digits(picture: Picture, line: TextLine, piece: Piece) -> int:
    """How many of the figure's last digits are raised. 0 unless every digit is seen apart."""
    if not (figure := _FIGURE.fullmatch(piece.text)):
        return 0
    size = round(piece.width + 0.4 * line.height), round(line.height)
    crop = cv2.getRectSubPix(picture, size, piece.middle)
    ink = cv2.threshold(crop, 0, 255, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1]
    boxes = sorted(cv2.connectedComponentsWithStats(ink)[2][1:].tolist())
    # Without commas, rules, and what the crop has cut from a neighbour.
    glyphs = [
        (top + height, height)
        for left, top, width, height, _ in boxes
        if height > 0.22 * line.height and left > 0 and left + width < size[0]
    ]
    if len(glyphs) < 2:
        return 0
    tallest = max(height for _, height in glyphs[len(figure["marks"]) :] or glyphs)
    base = np.median([bottom for bottom, height in glyphs if height > 0.85 * tallest])
    glyphs = [
        (bottom, height)
        for bottom, height in glyphs
        if height > 0.6 * tallest or bottom < base - 0.25 * tallest
    ]
    are_raised = [bottom < base - 0.25 * tallest for bottom, _ in glyphs]
    count = sum(are_raised)
    digits = figure["digits"]
    is_whole = len(glyphs) == len(figure["marks"]) + sum(map(str.isdigit, digits))
    is_at_end = 0 < count <= _MOST_RAISED and all(are_raised[-count:]) and digits[-count:].isdigit()
    return count if is_whole and is_at_end else 0
