"""The lines of text in a picture, by RapidOCR, with the picture turned so that they run across."""

import os
from functools import cache
from math import atan2, degrees, dist
from statistics import median
from typing import Any, NamedTuple

import cv2
import numpy as np
from rapidocr.main import RapidOCR

Picture = np.ndarray[Any, Any]
Point = tuple[float, float]

# RapidOCR enlarges a picture until its shorter side has this many pixels, however long the other becomes.
_SHORTEST_SIDE = 736
_LEAST_SCORE = 0.5
# Print scores about 0.98. Handwriting, an unknown script and a page that is upside down score far less.
_LEGIBLE = 0.85
_MOST_THREADS = 4
_FEW_LINES = 3


class Piece(NamedTuple):
    """A word, or a character of a script without spaces."""

    text: str
    middle: Point
    width: float


class TextLine(NamedTuple):
    text: str
    score: float
    corners: list[Point]
    """Clockwise from the top left, in pixels."""
    pieces: list[Piece]

    @property
    def width(self) -> float:
        return dist(self.corners[0], self.corners[1])

    @property
    def height(self) -> float:
        return dist(self.corners[0], self.corners[3])


class Recognized(NamedTuple):
    picture: Picture
    lines: list[TextLine]
    turns: int

    @property
    def score(self) -> float:
        length = sum(len(line.text) for line in self.lines)
        return sum(line.score * len(line.text) for line in self.lines) / length if length else 0

    @property
    def skew(self) -> float:
        """In degrees, clockwise."""
        tops = [line.corners[:2] for line in self.lines if line.width > 8 * line.height]
        angles = [degrees(atan2(y1 - y0, x1 - x0)) for (x0, y0), (x1, y1) in tops]
        return (
            median(angles) if len(angles) >= _FEW_LINES else _skew_of_rows(self.lines, median(angles or [0]))
        )


def _skew_of_rows(lines: list[TextLine], usual: float) -> float:
    """A table's cells are too short to show a slant. It is the angle at which most of them line up."""
    xs, ys = np.array([line.corners for line in lines]).mean(axis=1).T
    near = 0.2 * median(line.height for line in lines)

    def lined_up(angle: float) -> float:
        steps = np.diff(np.sort(ys - xs * np.tan(np.radians(angle))))
        return float(np.exp(-((steps / near) ** 2)).sum())

    best = max((tenths / 10 for tenths in range(-50, 51)), key=lined_up)
    return best if lined_up(best) > lined_up(usual) + 2 else usual


def recognize(picture: Picture) -> Recognized:
    """Of a grey picture. It has no lines if they cannot be trusted."""
    best = _read(picture, 0)
    # A quarter turn also makes rows of vertical writing's columns, in their order.
    if _runs_down(best.lines):
        best = _read(picture, 1)
    if best.lines and best.score < _LEGIBLE:
        best = max(best, _read(picture, best.turns + 2), key=lambda each: each.score)
    is_legible = best.score >= _LEGIBLE
    return best._replace(lines=[line for line in best.lines if is_legible and line.score >= _LEAST_SCORE])


def _runs_down(lines: list[TextLine]) -> bool:
    down = sum(line.height for line in lines if line.height > 2 * line.width)
    return down > sum(line.width for line in lines if line.width > 2 * line.height)


def _read(picture: Picture, turns: int) -> Recognized:
    turned = np.rot90(picture, turns)
    padding = [(0, max(0, _SHORTEST_SIDE - side)) for side in turned.shape]
    turned = np.ascontiguousarray(np.pad(turned, padding, constant_values=int(np.median(turned))))
    found = _engine()(turned)
    if not getattr(found, "txts", None):
        return Recognized(turned, [], turns)
    has_pieces = len(found.word_results) == len(found.txts)
    pieces = found.word_results if has_pieces else [()] * len(found.txts)
    lines = [
        TextLine(text, score, [(x, y) for x, y in box.tolist()], [_piece(each[0], each[2]) for each in own])
        for text, score, box, own in zip(found.txts, found.scores, found.boxes, pieces, strict=True)
    ]
    return Recognized(turned, lines, turns)


def _piece(text: str, corners: list[Point]) -> Piece:
    xs, ys = zip(*corners, strict=True)
    return Piece(text, (sum(xs) / len(xs), sum(ys) / len(ys)), max(xs) - min(xs))


@cache
def _engine() -> Any:
    cv2.setNumThreads(1)
    threads = max(1, min(_MOST_THREADS, (os.cpu_count() or 1) // 2))
    return RapidOCR(
        params={
            "Global.log_level": "critical",
            # It would turn single lines, and so make 901 of 106. We turn the whole page.
            "Global.use_cls": False,
            "Global.use_preprocess_img": False,
            "Global.text_score": 0.0,
            "Global.return_word_box": True,
            "Det.max_candidates": 5000,
            "EngineConfig.onnxruntime.intra_op_num_threads": threads,
        }
    )
