"""Carry marks through a converter's layout, which moves and joins text, and then lift them out as offsets."""

import re
from functools import cache

from citewatch import lang
from citewatch.models.draft import LONGEST_DRAFT, BlockKind, DraftBlock, Mark, MarkedText, MarkKind
from citewatch.models.parts import Block
from citewatch.tasks.convert.clean import clean
from citewatch.tasks.convert.content import Refusal

NOTE_MARK = lang.pattern(r"[\[(【]?\s?(?:\d{1,3}|[a-z*†‡]|<citing.note> ?\d{1,3})\s?[\])】]?")
# Each mark's sign is a character of its own, from the planes of Unicode that have none.
_FIRST_SIGN = 0x40000
_SIGN = re.compile("([\U00040000-\U000dffff])")
_OPEN = -1


class Marker:
    """A sign is written before and after the words that it marks."""

    def __init__(self) -> None:
        self._marks: dict[str, Mark] = {}
        self._length = 0
        self.shared_sign = cache(self.sign)
        """For words that come in pieces. Those with only a space between them get one mark."""

    def sign(self, kind: MarkKind, target: str = "") -> str:
        self._count(2)
        sign = chr(_FIRST_SIGN + len(self._marks))
        self._marks[sign] = Mark(0, 0, kind, "".join(target.split()))
        return sign

    def block(self, block: Block, *, is_item: bool, number: int | None = None) -> DraftBlock:
        if block.cells:
            cells = tuple(
                (self.lift(" ".join(headers)), self.lift(block.text[start:end]))
                for start, end, headers in block.cells
            )
            return DraftBlock("row", MarkedText(""), cells=cells)
        kind: BlockKind = "heading" if block.level else "item" if is_item else "paragraph"
        return DraftBlock(kind, self.lift(block.text), block.level, None if block.level else number)

    def lift(self, signed: str) -> MarkedText:
        """Spaces at a mark's ends stay outside it. A sign that has lost its other half marks nothing."""
        text, marks, places = "", list[Mark](), dict[str, int]()
        for piece in _SIGN.split(clean(signed)):
            mark = marks[places[piece]] if piece in places else None
            if piece not in self._marks:
                text += piece.lstrip() if text[-1:] in ("", " ") else piece
            elif mark and mark.end == _OPEN:
                marks[places[piece]] = _closed(mark, text)
            elif mark and text[mark.end :] in ("", " "):
                marks[places[piece]] = mark._replace(end=_OPEN)
            else:
                places[piece] = len(marks)
                marks.append(self._marks[piece]._replace(start=len(text), end=_OPEN))
        self._count(len(text) + sum(len(mark.target) for mark in marks))
        return MarkedText(text, tuple(mark for mark in marks if mark.end != _OPEN))

    def _count(self, characters: int) -> None:
        self._length += characters
        if self._length > LONGEST_DRAFT:
            raise Refusal("too_much_text", limit=LONGEST_DRAFT)


def _closed(mark: Mark, text: str) -> Mark:
    words = text[mark.start :]
    start = mark.start + 1 if words.startswith(" ") and words.strip() else mark.start
    return mark._replace(start=start, end=start + len(words.strip()))
