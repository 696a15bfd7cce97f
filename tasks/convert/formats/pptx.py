"""PowerPoint files: what each slide shows, in reading order, and then its notes. Each slide is a page."""

from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import accumulate, count
from typing import Any, NamedTuple

from lxml import etree
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.oxml.ns import namespaces, qn
from pptx.package import Package
from pptx.shapes.group import GroupShape

from citewatch.models.parts import Block, Body, GroupKey
from citewatch.tasks.convert.content import Content
from citewatch.tasks.convert.office.charts import drawn_blocks
from citewatch.tasks.convert.office.package import has_properties, open_package
from citewatch.tasks.convert.office.text import guess_header, join_runs
from citewatch.tasks.convert.rows import GridCell, table_rows


def _query(path: str) -> Any:
    return etree.XPath(path, namespaces=namespaces("a", "p"))


_RUNS = _query("*[self::a:r or self::a:fld or self::a:br][not(a:rPr/@strike != 'noStrike')]")
_IS_RAISED = _query("boolean(a:rPr[number(translate(@baseline, '%', '')) > 0])")
_IS_BOLD = _query("boolean(.//a:r) and not(.//a:r[not(a:rPr[@b='1' or @b='true'])])")
_IS_HIDDEN = _query("boolean(*/p:cNvPr[@hidden='1' or @hidden='true'])")
_HAS_BULLET = _query("boolean(a:pPr/a:buChar | a:pPr/a:buAutoNum | a:pPr/a:buBlip)")
_HAS_NO_BULLET = _query("boolean(a:pPr/a:buNone)")
_MARGINS = (PP_PLACEHOLDER.DATE, PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.SLIDE_NUMBER)
_TITLES = (PP_PLACEHOLDER.TITLE, PP_PLACEHOLDER.CENTER_TITLE, PP_PLACEHOLDER.VERTICAL_TITLE)
_NOTES = "Speaker notes"
_BULLETED = (PP_PLACEHOLDER.BODY, PP_PLACEHOLDER.OBJECT)


class _Box(NamedTuple):
    shape: Any
    starts: tuple[int, int]
    """Its top and its left."""
    ends: tuple[int, int]


def read(body: Body) -> Content:
    package = open_package(body)
    # `pptx.Presentation` refuses a slide show or a template, which differ in name only.
    deck = Package.open(BytesIO(body.data)).main_document_part.presentation
    slides = [
        (number, slide)
        for number, slide in enumerate(deck.slides, 1)
        if slide.element.get("show") not in ("0", "false")
    ]
    first_title = _title(_boxes(slides[0][1].shapes)) if slides else None
    return Content(
        _blocks(deck, slides),
        title=first_title or (deck.core_properties.title if has_properties(package) else None),
    )


def _blocks(deck: Any, slides: list[tuple[int, Any]]) -> Iterator[Block]:
    numbers, size = count(), (deck.slide_height, deck.slide_width)
    for page, slide in slides:
        boxes = [box for box in _boxes(slide.shapes) if None in size or _is_on(box, size)]
        title = _title(boxes)
        # As a heading, it would go on over the next untitled slide, and could not be quoted. It is often the point.
        labels = (title,) if title else ()
        yield Block(title, page=page, labels=labels)
        for block in _content([box for box in boxes if _role(box.shape) not in _TITLES], numbers):
            yield block._replace(page=page, labels=(*labels, *block.labels))
        notes = slide.notes_slide.notes_placeholder if slide.has_notes_slide else None
        for paragraph in () if notes is None else notes.element.iter(qn("a:p")):
            yield Block(_text(paragraph), page=page, labels=(*labels, _NOTES))


def _boxes(shapes: Iterable[Any]) -> list[_Box]:
    boxes = []
    for shape in shapes:
        has_words = next(shape.element.iter(qn("a:t"), "{*}chart", "{*}relIds"), None) is not None
        if has_words and not _IS_HIDDEN(shape.element) and _role(shape) not in _MARGINS:
            top, left = shape.top or 0, shape.left or 0
            boxes.append(_Box(shape, (top, left), (top + (shape.height or 0), left + (shape.width or 0))))
    return boxes


def _is_on(box: _Box, size: tuple[int, int]) -> bool:
    return all(start < edge and end >= 0 for start, end, edge in zip(box.starts, box.ends, size, strict=True))


def _role(shape: Any) -> Any:
    return shape.placeholder_format.type if shape.is_placeholder else None


def _title(boxes: list[_Box]) -> str:
    return " ".join(_words(box.shape.element) for box in boxes if _role(box.shape) in _TITLES)


def _in_reading_order(boxes: list[_Box]) -> list[_Box]:
    """Cut at the widest clear strip, across or down, and read each side in turn."""
    cuts = []
    for axis in (0, 1):
        ordered = sorted(boxes, key=lambda box: box.starts[axis])
        reach = list(accumulate((box.ends[axis] for box in ordered), max))
        gaps = {at: ordered[at].starts[axis] - reach[at - 1] for at in range(1, len(ordered))}
        if gaps and (widest := max(gaps.values())) >= 0:
            cuts.append((widest, ordered, [at for at, gap in gaps.items() if gap >= 0.9 * widest]))
    if not cuts:
        return sorted(boxes, key=lambda box: box.starts)
    _, ordered, places = max(cuts, key=lambda cut: cut[0])
    sides = (ordered[start:end] for start, end in zip([0, *places], [*places, None], strict=True))
    return [box for side in sides for box in _in_reading_order(side)]


def _content(boxes: list[_Box], numbers: Iterator[int]) -> Iterator[Block]:
    for shape, _, _ in _in_reading_order(boxes):
        if isinstance(shape, GroupShape):
            yield from _content(_boxes(shape.shapes), numbers)
        elif getattr(shape, "has_table", False):
            key = GroupKey("table", next(numbers))
            yield from (row._replace(part_of=key) for row in table_rows(_cells(shape.table)))
        elif shape.has_text_frame:
            yield from _paragraphs(shape, numbers)
        else:
            yield from drawn_blocks(shape.element, shape.part, numbers)


def _paragraphs(shape: Any, numbers: Iterator[int]) -> Iterator[Block]:
    paragraphs = [(each, text) for each in shape.element.iter(qn("a:p")) if (text := _text(each)).strip()]
    inherits_bullets = _role(shape) in _BULLETED and len(paragraphs) > 1
    key, parents = GroupKey("list", next(numbers)), dict[int, str]()
    for paragraph, text in paragraphs:
        level = paragraph.pPr.lvl if paragraph.pPr is not None else 0
        parents = {above: words for above, words in parents.items() if above < level}
        is_item = _HAS_BULLET(paragraph) or (inherits_bullets and not _HAS_NO_BULLET(paragraph))
        if not is_item or (not level and text.rstrip().endswith((":", "："))):
            key = GroupKey("list", next(numbers))
            yield Block(text)
        else:
            yield Block(text, labels=tuple(parents.values()), part_of=key)
            parents[level] = text


def _text(paragraph: Any) -> str:
    return join_runs((run.findtext(qn("a:t"), " "), _IS_RAISED(run)) for run in _RUNS(paragraph))


def _words(element: Any, separator: str = " ") -> str:
    return separator.join(filter(None, map(_text, element.iter(qn("a:p")))))


def _cell(cell: Any) -> GridCell:
    return GridCell(
        _words(cell._tc, ", ").strip(),
        columns=cell.span_width,
        rows=cell.span_height,
        is_bold=_IS_BOLD(cell._tc),
        unbroken=_words(cell._tc).strip(),
    )


def _cells(table: Any) -> list[list[GridCell]]:
    rows = [[_cell(cell) for cell in row.cells if not cell.is_spanned] for row in table.rows]
    guess_header(rows)
    return rows
