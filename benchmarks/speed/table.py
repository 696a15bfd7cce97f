"""A table of Apache's directives, over 200 pages of its manual. Every cell is asked of all the pages."""

import json
import random
from pathlib import Path

from benchmarks.speed.bench import CITEWATCH, Bench, Cost
from benchmarks.speed.web import Web
from benchmarks.table_truth import DEFAULT, MANUALS, all_entries

PAGES = 200
# The manual labels most defaults, and tells the effects in prose.
COLUMNS = {"Default": DEFAULT, "Effect": "What is the effect of setting {name}?"}


class ManualTable:
    """It starts the web that holds the pages."""

    def __init__(self, bench: Bench, docs: Path) -> None:
        self._bench = bench
        entries = all_entries(MANUALS["Apache"], docs)
        own = sorted({docs / each.page for each in entries})
        others = sorted(set(own[0].parent.parent.rglob("*.html")) - set(own))
        self._urls = Web([path.read_bytes() for path in [*own, *others][:PAGES]]).urls(PAGES)
        self._names = sorted({each.name for each in entries})
        random.Random(0).shuffle(self._names)

    def citewatch(self, cells: int) -> Cost:
        bench = self._bench
        bench.empty_store()
        (bench.folder / "rows.csv").write_text("\n".join(["name", *self._rows(cells)]))
        columns = [word for each in COLUMNS.items() for word in ("--column", "=".join(each))]
        sources = [word for url in self._urls for word in ("--url", url)]
        command = [CITEWATCH, "table", "rows.csv", *columns, *sources, "--format", "json"]
        cost, printed = bench.measure(*command, CITEWATCH_RANK__MODEL="auto")
        table = json.loads(printed)
        filled = [cell for row in table["rows"] for cell in row["cells"].values()]
        assert len(filled) == cells
        assert sum(each["outcome"] == "ok" for each in table["retrievals"]) >= 0.8 * PAGES
        assert table["usage"]["reader"], table["usage"]
        return cost

    def haystack(self, cells: int, **env: str) -> Cost:
        questions = [each.format(name=name) for name in self._rows(cells) for each in COLUMNS.values()]
        return self._bench.haystack(self._urls, questions, models=True, **env)

    def _rows(self, cells: int) -> list[str]:
        return self._names[: cells // len(COLUMNS)]
