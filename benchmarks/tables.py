"""How many cells of a table are right, wrong or empty: the real flow, on real manuals served on loopback."""

import argparse
import re
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import citewatch
from benchmarks.manuals import DOCS
from benchmarks.qa import print_table
from benchmarks.table_truth import MANUALS, sampled_rows
from citewatch.models.table import Cell
from citewatch.settings import Settings
from citewatch.settings.load import load_settings, using

# An answer may be a sentence that holds the value, but not a stretch long enough to hold anything.
LONGEST_EXCESS = 80
IN_A_PROGRAM = "What is the default value of {name} in {program}?"


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *arguments) -> None:
        """The terminal is for the results."""


@contextmanager
def serving(folder: Path) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=folder)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def _bare(text: str) -> str:
    return re.sub("[\"'‘’“”†]", "", text).strip(" .").lower() or text


def verdict(cell: Cell, right: list[str]) -> str:
    """A dispute counts as wrong, since one manual does not disagree with itself."""
    if not cell.claims:
        return "empty" if right else "rightly empty"
    text = _bare(cell.text or "")
    if any(text == _bare(each) for each in right) or (right and text == _bare(f"{right[-1]} ({right[0]})")):
        return "exact"
    holds = (
        re.search(rf"(?<![\w.-]){re.escape(_bare(each))}(?![\w-]|\.\d)", text)
        for each in right
        if len(text) <= len(each) + LONGEST_EXCESS
    )
    return "held" if any(holds) else "wrong"


def judged(names: list[str], origin: str, options: argparse.Namespace) -> Counter[str]:
    """One table. That of several manuals asks each setting's default, and names its program."""
    rows = [
        (name, each)
        for name in names
        for each in sampled_rows(MANUALS[name], options.docs, options.rows, options.seed)
    ]
    columns = MANUALS[names[0]].columns if len(names) == 1 else {"Default": IN_A_PROGRAM}
    table = citewatch.table(
        [{"name": each.name, "program": name, "url": f"{origin}/{each.page}"} for name, each in rows], columns
    )
    counts: Counter[str] = Counter()
    for (name, entry), row in zip(rows, table.rows, strict=True):
        for column in (each for each in columns if each in entry.facts):
            cell, right = row.cells[column], entry.facts[column]
            counts[found := verdict(cell, right)] += 1
            if found in options.show:
                shown = cell.claims[0].text if cell.claims else [each.text[:90] for each in cell.nearest]
                told = f"{cell.text!r:.90} {cell.confidence}" if cell.claims else cell.gaps[0].reason
                print(f"{found} {name} {column} {entry.name} {right}: {told} <- {shown!r:.160}")
    return counts


def summary(name: str, counts: Counter[str]) -> list[str]:
    cells, right = counts.total(), counts["exact"] + counts["held"] + counts["rightly empty"]
    shares = (f"{each / cells:.1%}" for each in (right, counts["wrong"], counts["empty"]))
    return [name, str(cells), *shares, *(str(counts[each]) for each in ("exact", "held", "rightly empty"))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--docs", type=Path, default=DOCS, help="the documentation root")
    parser.add_argument("--set", choices=["tuning", "held-out"], default="held-out")
    parser.add_argument("--rows", type=int, default=50, help="for each manual")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--model", default="auto", help="as rank.model")
    parser.add_argument("--show", nargs="*", default=[], help="print the cells with these verdicts")
    options = parser.parse_args()
    settings = Settings(
        home=load_settings().home, fetch={"allow_networks": ["127.0.0.1"]}, rank={"model": options.model}
    )
    names = [name for name, manual in MANUALS.items() if manual.held_out == (options.set == "held-out")]
    with serving(options.docs) as origin, using(settings):
        counts = {name: judged([name], origin, options) for name in names}
        counts["All"] = sum(counts.values(), Counter())
        with_defaults = [name for name in names if "Default" in MANUALS[name].columns]
        counts["In one sheet"] = judged(with_defaults, origin, options)
    headers = ["Manual", "Cells", "Right", "Wrong", "Empty", "Exact", "In a sentence", "Rightly empty"]
    print_table(headers, [summary(name, each) for name, each in counts.items()])
    print(f"{time.process_time():.0f} s of CPU")


if __name__ == "__main__":
    main()
