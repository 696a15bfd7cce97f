"""Headings that only their capitals set apart from the body, and how they rank beside bold ones."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise

from citewatch.tasks.convert.pdf.layout import Part
from citewatch.tasks.convert.pdf.paragraphs import Paragraph
from citewatch.tasks.convert.pdf.text import NUMBERED, is_in_capitals

_FEWEST_OF_A_STYLE = 3
_MOST_REPEATS = 2
_SPACE_EMS = 0.8
_LINES_TO_PROSE = 3


def lines_in_capitals(parts: Sequence[Part]) -> set[Paragraph]:
    """Those that stand as a heading does: after a space, and over prose or a table."""
    found = [
        part
        for index, part in enumerate(parts)
        if isinstance(part, Paragraph)
        and not (part.is_bold or part.is_mono)
        and part.text[:1].isalnum()
        and is_in_capitals(part.text)
        and (not index or _starts_afresh(part, parts[index - 1]))
        and _opens(part, parts[index + 1 : index + 1 + _LINES_TO_PROSE])
    ]
    # A line that keeps coming back, or a lone word among other kinds of heading, is a callout: `WARNING`.
    counts = Counter(part.text for part in found)
    names = {text for text, count in counts.items() if count <= _MOST_REPEATS}
    is_a_style = len(names) >= _FEWEST_OF_A_STYLE
    return {part for part in found if part.text in names and (is_a_style or " " in part.text)}


def weights_of(
    capitals: Collection[Paragraph], headings: Sequence[Paragraph], parts: Sequence[Part]
) -> dict[Paragraph, float]:
    """For each heading in capitals of their size, bold or not, its rank where plain type has 0 and bold 1."""
    weight, sizes = _weight(capitals, headings, parts), {round(line.size) for line in capitals}
    return {
        heading: max(weight, heading.is_bold)
        for heading in headings
        if round(heading.size) in sizes and is_in_capitals(heading.text)
    }


def _weight(capitals: Collection[Paragraph], headings: Sequence[Paragraph], parts: Sequence[Part]) -> float:
    """Of two headings in a row, the first is the outer one."""
    bold = {heading for heading in headings if heading.is_bold and not is_in_capitals(heading.text)}
    votes = 0
    for first, second in pairwise(parts):
        if isinstance(first, Paragraph) and isinstance(second, Paragraph) and _is_one_size(first, second):
            votes += (first in capitals and second in bold) - (first in bold and second in capitals)
    return 1.5 if votes > 0 else 0.5 if votes < 0 else 1


def _is_one_size(one: Paragraph, other: Paragraph) -> bool:
    return round(one.size) == round(other.size)


def _starts_afresh(line: Paragraph, above: Part) -> bool:
    """It is no line of an address, and no rest of a paragraph in capitals."""
    is_cut = isinstance(above, Paragraph) and above.is_full and not above.is_ended
    if isinstance(above, Paragraph) and is_cut and _is_one_size(above, line) and above.text.isupper():
        return False
    is_after_prose = isinstance(above, Paragraph) and above.is_ended and _is_prose(above)
    return line.opens_column or is_after_prose or line.top - above.bottom > _SPACE_EMS * line.size


def _opens(line: Paragraph, below: Sequence[Part]) -> bool:
    """Subheadings may come first. A signature or an address goes on in short lines, close together."""
    if not below or (line.opens_column and below[0].page != line.page):
        return False
    bottom = line.bottom
    for part in below:
        if isinstance(part, Paragraph) and (_is_prose(part) or (part.is_ended and NUMBERED.match(line.text))):
            return True
        if 0 <= part.top - bottom < _SPACE_EMS * line.size and part is not below[0]:
            return False
        if not isinstance(part, Paragraph):
            return bool(part.header_rows or NUMBERED.match(line.text))
        bottom = part.bottom
    return False


def _is_prose(paragraph: Paragraph) -> bool:
    is_sentence = paragraph.is_ended or paragraph.text.endswith(":")
    return len(paragraph.text.split()) > 5 and (is_sentence or paragraph.lines > 2)
