"""The pages of one file that gave no text, by cause."""

from collections import defaultdict
from itertools import groupby

from citewatch.causes import Cause
from citewatch.tasks.convert.content import Refusal
from citewatch.tasks.convert.ocr.allowance import has_ocr, is_overdue

_OF_THE_WHOLE = {
    "scanned_pages": "scan",
    "over_ocr_pages": "ocr_off",
    "overdue_pages": "overdue_scan",
    "garbled_pages": "unknown_characters",
    "illegible_pages": "illegible",
    "damaged_pages": "damaged_pdf",
}


class UnreadPages:
    def __init__(self) -> None:
        self._numbers: dict[str, list[int]] = defaultdict(list)

    def add(self, code: str, number: int) -> None:
        self._numbers[code].append(number)

    def add_scan(self, number: int) -> None:
        """One that OCR did not get."""
        code = "over_ocr_pages" if has_ocr() else "scanned_pages"
        self.add("overdue_pages" if is_overdue() else code, number)

    def caveats(self) -> list[Cause]:
        return [Cause.of(code, count=len(own), pages=_ranges(own)) for code, own in self._numbers.items()]

    def refusal(self) -> Refusal:
        """For a file with no text at all."""
        return Refusal(_OF_THE_WHOLE[next(iter(self._numbers))] if self._numbers else "no_text")


def _ranges(numbers: list[int]) -> str:
    """`2, 5–9`"""
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda it: it[1] - it[0])]
    return ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
