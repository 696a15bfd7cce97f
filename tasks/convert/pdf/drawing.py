"""The horizontal and vertical lines that are drawn on a page."""

from collections.abc import Iterator
from ctypes import c_float, c_int, c_uint
from itertools import islice, pairwise
from typing import Any

import pypdfium2.raw as pdfium
from pypdfium2 import PdfMatrix

from citewatch.tasks.convert.pdf.geometry import Frame, Rule, Rules

Box = tuple[float, float, float, float]
Stroke = tuple[Box, tuple[int, ...] | None]
"""With the colour that fills it, if any does."""

_THICKEST = 3.2
_SHORTEST = 4
# Beyond these a drawing is a map or a chart.
_MOST_STROKES = 20_000
_MOST_SEGMENTS = 2000
_DEEPEST_FORM = 4


def read_rules(page: Any, frame: Frame) -> Rules:
    objects = (pdfium.FPDFPage_GetObject(page, index) for index in range(pdfium.FPDFPage_CountObjects(page)))
    across, down = [], []
    for box in _whole_bands(islice(_strokes(objects, PdfMatrix(), 0), _MOST_STROKES)):
        left, top, right, bottom = frame.box(*box)
        if bottom - top <= min(_THICKEST, right - left):
            across.append(Rule((top + bottom) / 2, left, right))
        elif right - left <= _THICKEST:
            down.append(Rule((left + right) / 2, top, bottom))
    return Rules(joined_rules(across), joined_rules(down))


def _whole_bands(strokes: Iterator[Stroke]) -> list[Box]:
    """A row is shaded cell by cell, and a narrow cell alone would look like a rule."""
    boxes: list[Box] = []
    before = None
    for box, colour in strokes:
        if colour and colour == before and _adjoins(boxes[-1], box):
            boxes[-1] = (boxes[-1][0], *box[1:])
        else:
            boxes.append(box)
        before = colour
    return boxes


def _adjoins(left: Box, right: Box) -> bool:
    return abs(left[2] - right[0]) + abs(left[1] - right[1]) + abs(left[3] - right[3]) < 0.2


def _strokes(objects: Iterator[Any], outer: PdfMatrix, depth: int) -> Iterator[Stroke]:
    for each in objects:
        kind = pdfium.FPDFPageObj_GetType(each)
        if kind == pdfium.FPDF_PAGEOBJ_PATH:
            yield from _path_strokes(each, outer)
        elif kind == pdfium.FPDF_PAGEOBJ_FORM and depth < _DEEPEST_FORM:
            count = pdfium.FPDFFormObj_CountObjects(each)
            inner = [pdfium.FPDFFormObj_GetObject(each, index) for index in range(count)]
            yield from _strokes(iter(inner), _matrix(each).multiply(outer), depth + 1)


def _path_strokes(path: Any, outer: PdfMatrix) -> Iterator[Stroke]:
    """Each straight stroke, or the box of each filled shape: many programs draw a rule as a thin box."""
    count = pdfium.FPDFPath_CountSegments(path)
    if count > _MOST_SEGMENTS:
        return
    fill, is_stroked, x, y = c_int(), c_int(), c_float(), c_float()
    pdfium.FPDFPath_GetDrawMode(path, fill, is_stroked)
    matrix = _matrix(path).multiply(outer)
    shapes: list[list[tuple[float, float]]] = []
    for index in range(count):
        segment = pdfium.FPDFPath_GetPathSegment(path, index)
        pdfium.FPDFPathSegment_GetPoint(segment, x, y)
        if not shapes or pdfium.FPDFPathSegment_GetType(segment) != pdfium.FPDF_SEGMENT_LINETO:
            shapes.append([])
        shapes[-1].append(matrix.on_point(x.value, y.value))
    for points in shapes:
        if is_stroked.value:
            yield from (((*start, *end), None) for start, end in pairwise(points))
        elif len(points) > 2:
            xs, ys = zip(*points, strict=True)
            yield (min(xs), min(ys), max(xs), max(ys)), _fill_colour(path)


def _fill_colour(path: Any) -> tuple[int, ...]:
    red, green, blue, alpha = c_uint(), c_uint(), c_uint(), c_uint()
    pdfium.FPDFPageObj_GetFillColor(path, red, green, blue, alpha)
    return red.value, green.value, blue.value, alpha.value


def _matrix(page_object: Any) -> PdfMatrix:
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFPageObj_GetMatrix(page_object, matrix)
    return PdfMatrix(matrix.a, matrix.b, matrix.c, matrix.d, matrix.e, matrix.f)


def joined_rules(rules: list[Rule]) -> list[Rule]:
    """A table's rule is often drawn cell by cell, or twice."""
    snapped: list[Rule] = []
    for rule in sorted(rules):
        snapped.append(
            rule._replace(at=snapped[-1].at) if snapped and rule.at - snapped[-1].at < 2.5 else rule
        )
    joined: list[Rule] = []
    for rule in sorted(snapped):
        if joined and joined[-1].at == rule.at and rule.start <= joined[-1].end + 2:
            joined[-1] = joined[-1]._replace(end=max(joined[-1].end, rule.end))
        else:
            joined.append(rule)
    return [rule for rule in joined if rule.end - rule.start >= _SHORTEST]
