"""A run's progress, as the terminal, the UI and MCP show it."""

from citewatch.models.base import Record


class Progress(Record):
    """How far a run has come."""

    step: str = "starting"
    searches_done: int = 0
    searches: int = 0
    pages_done: int = 0
    pages: int = 0
    cache_hits: int = 0
    cells_done: int = 0
    cells: int = 0
    sections_done: int = 0
    sections: int = 0
    is_brief: bool = False
    run_id: str | None = None
    """Of a table or a brief, once it is stored and could be resumed."""
    download: tuple[str, int, int] | None = None
    """A model's name, bytes fetched and bytes in all."""
    notes: list[str] = []
    """What the user should know that is no part of the answer."""

    @property
    def line(self) -> str:
        parts = [
            self.step[0].upper() + self.step[1:],
            self.cells and f"cells {self.cells_done}/{self.cells}",
            self.sections and f"sections {self.sections_done}/{self.sections}",
            self.searches and f"searches {self.searches_done}/{self.searches}",
            self.pages and f"pages {self.pages_done}/{self.pages}",
            self.pages and f"cache hits {self.cache_hits}",
        ]
        return " · ".join(str(part) for part in parts if part)

    @property
    def percent(self) -> float:
        if self.cells and self.step != "done":
            return 99 * self.cells_done / self.cells
        searched = self.searches_done / self.searches if self.searches else float(self.pages > 0)
        read = self.pages_done / self.pages if self.pages else 0.0
        if self.is_brief and self.step != "done":
            return 10 * searched + 20 * read + 65 * self.sections_done / max(1, self.sections)
        return 100.0 if self.step == "done" else 20 * searched + 70 * read
