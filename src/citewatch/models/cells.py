"""A document's cells, kept compressed. A sheet can have a million, and most documents are never asked for one."""

import json
from array import array
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate
from typing import Self, overload

import zstandard

from citewatch.models.parts import Cell, Headers


class CellPacker:
    """Takes a document's cells in order, a line at a time."""

    def __init__(self) -> None:
        self.headers: dict[Headers, int] = {}
        """Each distinct one, with its number."""
        self._columns: list[int] = []
        # Distances, unlike offsets, repeat from row to row, and so compress.
        self._steps: list[int] = []
        self._end = 0

    def add(self, cells: Iterable[Cell], line_start: int = 0) -> None:
        before, known = self._end - line_start, self.headers
        for start, end, headers in cells:
            self._steps += start - before, end - start
            self._columns.append(known.setdefault(headers, len(known)))
            before = end
        self._end = before + line_start

    def pack(self, headers: Iterable[Headers] | None = None) -> "PackedCells":
        """`headers` replace those that were added, one for one."""
        if not self._columns:
            return PackedCells()
        parts = [list(self.headers if headers is None else headers), self._columns, self._steps]
        return PackedCells(zstandard.compress(json.dumps(parts, separators=(",", ":")).encode(), level=1))


class PackedCells(Sequence[Cell]):
    """Unpacked when it is first read. `packed` is what the store keeps, so its form needs a migration to change."""

    def __init__(self, packed: bytes = b"") -> None:
        self.packed = packed

    @classmethod
    def of(cls, cells: Iterable[Cell]) -> "PackedCells":
        if isinstance(cells, PackedCells):
            return cells
        packer = CellPacker()
        packer.add(cells)
        return packer.pack()

    @cached_property
    def _unpacked(self) -> tuple[list[Headers], Sequence[int]]:
        """Each cell's headers, and each one's start and end in turn."""
        if not self.packed:
            return [], ()
        listed, columns, steps = json.loads(zstandard.decompress(self.packed))
        headers = list(map(tuple, listed))
        return [headers[number] for number in columns], array("I", accumulate(steps))

    def __len__(self) -> int:
        return len(self._unpacked[0])

    @overload
    def __getitem__(self, index: int) -> Cell: ...
    @overload
    def __getitem__(self, index: slice) -> list[Cell]: ...
    def __getitem__(self, index: int | slice) -> Cell | list[Cell]:
        headers, offsets = self._unpacked
        if isinstance(index, slice):
            return [self[at] for at in range(len(headers))[index]]
        return Cell(offsets[2 * index], offsets[2 * index + 1], headers[index])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __reduce__(self) -> tuple[type[Self], tuple[bytes]]:
        return type(self), (self.packed,)
