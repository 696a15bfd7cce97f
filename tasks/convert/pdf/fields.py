"""Put the values of a filled form among the page's words, each beside its label."""

from collections.abc import Sequence

from citewatch.tasks.convert.pdf.catalog import Field
from citewatch.tasks.convert.pdf.geometry import (
    Frame,
    Line,
    Word,
    lines_of,
    overlap,
    split_at_gaps,
    usual_size,
)
from citewatch.tasks.convert.pdf.text import text_of
from citewatch.tasks.convert.rows import labelled

Box = tuple[float, float, float, float]


def with_values(words: list[Word], fields: Sequence[Field], frame: Frame) -> list[Word]:
    if not any(field.value not in ("", "[ ]") for field in fields):
        return words
    words = [word for word in words if _without_blank(word)]
    lines = lines_of(words)
    labels, size = [label for line in lines for label in split_at_gaps(line, 1)], usual_size(lines)
    boxes = [frame.box(*field.box) for field in fields]
    values = []
    for field, box in zip(fields, boxes, strict=True):
        left, top, right, bottom = box
        level = [label for label in labels if top < label.base - 0.3 * label.size < bottom]
        if not field.value or any(field.value == word.text for word in _inside(box, level)):
            continue
        value = Word(field.value, left, right, (top + bottom) / 2 + 0.3 * size, size, after_space=True)
        value.is_value, value.is_mirrored = not field.is_tick_box, frame.is_mirrored
        before = _label_before(box, level, boxes)
        if field.is_tick_box:
            nearest = min(
                level, key=lambda label: -overlap((left, right), (label.left, label.right)), default=None
            )
            value.base = nearest.base if nearest else value.base
        elif (above := _label_above(box, labels, boxes)) and not (before and _is_nearer(before, above, box)):
            _append(value, above)
        elif (before and sum(top < (other[1] + other[3]) / 2 < bottom for other in boxes) == 1) or (
            before and before.words[-1].text.endswith(":")
        ):
            _append(value, before)
        else:
            # One of a row of values, which may be a table's.
            value.base = min(level, key=lambda label: abs(label.left - left)).base if level else value.base
            value.right = min(right - size, left + 0.5 * size * len(value.text))
            if not level and field.description:
                value.entry = field.description, value.text
                value.text = labelled(*value.entry)
        values.append(value)
    return words + values


def _without_blank(word: Word) -> str:
    """Drops the underscores that are to be written on."""
    if "__" in word.text:
        kept = word.text.strip("_")
        word.right = word.left + (word.right - word.left) * len(kept) / len(word.text)
        word.text = kept
    return word.text


def _inside(box: Box, level: list[Line]) -> list[Word]:
    return [word for label in level for word in label.words if box[0] <= word.left < box[2]]


def _label_before(box: Box, level: list[Line], boxes: list[Box]) -> Line | None:
    """The nearest words on its line, unless they are another field's. Dots and a unit's sign are no label."""
    left, top, _, bottom = box
    start = max(
        (other[2] for other in boxes if other[2] <= left + 1 and top < (other[1] + other[3]) / 2 < bottom),
        default=-1e9,
    )
    found = [[word for word in label.words if start - 1 <= word.left < left] for label in level]
    return max(
        (Line(words) for words in found if words),
        key=lambda label: (round(label.right), -label.base),
        default=None,
    )


def _label_above(box: Box, labels: list[Line], boxes: list[Box]) -> Line | None:
    left, top, _, bottom = box
    if any(abs(other[0] - left) < 2 and -2 < other[1] - bottom < 5 for other in boxes):
        return None  # It heads a column of fields, as a table's header does.
    near = [
        label
        for label in labels
        if abs(label.left - left) < 2 * label.size and -label.size < top - label.base < label.size
    ]
    return max(near, key=lambda label: label.base, default=None)


def _is_nearer(before: Line, above: Line, box: Box) -> bool:
    return before.words[-1].text.endswith(":") or box[0] - before.right < 3 * above.size


def _append(value: Word, label: Line) -> None:
    """The value takes no room, so that it disturbs no column."""
    value.entry = text_of(label), value.text
    last = label.words[-1]
    if last.text[-1].isalnum() or last.text[-1] == ")":
        last.text += ":"
    value.left, value.right, value.base, value.size = last.right - 0.01, last.right, last.base, last.size
