"""Extraction quality and CPU time, beside stock trafilatura."""

import argparse
import gzip
import json
import logging
import re
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from statistics import mean
from typing import Any

import psutil
import trafilatura

from citewatch.models.document import Conversion
from citewatch.models.parts import Body
from citewatch.settings.convert import ConvertSettings
from citewatch.tasks.convert.converter import convert
from citewatch.tasks.convert.pool import ConverterPool

Row = dict[str, Any]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder with pages/, or a clone of WCXB")
    parser.add_argument("--split", choices=("test", "dev"), default="test", help="of that clone")
    parser.add_argument(
        "--without", type=Path, help="a pages/mixed.jsonl, whose pages are left out of the split"
    )
    options = parser.parse_args()
    logging.disable()
    if (options.data / options.split / "ground-truth").is_dir():
        tuned_on = read_rows(options.without) if options.without else []
        report_pages(f"WCXB {options.split}", wcxb_rows(options.data / options.split, tuned_on))
    else:
        folder = options.data / "pages"
        report_worker(
            [body for name in ("articles", "mixed") for body in report_pages(name, sample_rows(folder, name))]
        )


def sample_rows(folder: Path, name: str) -> list[Row]:
    return [
        row | {"file": folder / name / f"{row['id']}.html.gz"} for row in read_rows(folder / f"{name}.jsonl")
    ]


def wcxb_rows(split: Path, left_out: list[Row]) -> list[Row]:
    """Its pages other than articles."""
    known = {row[key] for row in left_out for key in ("id", "url")}
    rows = []
    for file in sorted((split / "ground-truth").glob("*.json")):
        label = json.loads(file.read_bytes())
        kind = label.get("_internal", {}).get("page_type", {}).get("primary", "article")
        if kind != "article" and known.isdisjoint((file.stem, label.get("url"))):
            text, page = (
                label["ground_truth"].get("main_content") or "",
                split / "html" / f"{file.stem}.html.gz",
            )
            rows.append(
                {"id": file.stem, "url": label.get("url") or "", "kind": kind, "text": text, "file": page}
            )
    return rows


def report_pages(name: str, rows: list[Row]) -> list[Body]:
    pages = [gzip.decompress(row["file"].read_bytes()) for row in rows]
    bodies = [
        Body(data=page, content_type="text/html; charset=utf-8", url=row["url"])
        for row, page in zip(rows, pages, strict=True)
    ]
    (conversions, stock), (our_time, stock_time) = timed(
        bodies,
        lambda body: convert(body, ConvertSettings()),
        lambda body: trafilatura.extract(body.data.decode(errors="replace")) or "",
    )
    ours = [text_of(conversion) for conversion in conversions]

    print(f"\n{name}: CPU per page, citewatch {our_time:.1f} ms, trafilatura {stock_time:.1f} ms")
    print(f"{'':20}{'pages':>6}{'word F1':>10}{'stock':>7}{'4-gram F1':>12}{'stock':>7}")
    for label, indexes in groups(rows).items():
        words, stock_words, grams, stock_grams = (
            mean(f1(texts[index], rows[index]["text"], size) for index in indexes)
            for size in (1, 4)
            for texts in (ours, stock)
        )
        print(f"{label:20}{len(indexes):6}{words:10.3f}{stock_words:7.3f}{grams:12.3f}{stock_grams:7.3f}")
    for row, conversion in zip(rows, conversions, strict=True):
        if conversion.outcome != "ok":
            print(f"  {row['id']} ({len(row['text'])} characters of gold text): {conversion.detail}")
    print(f"walls: {sum(conversion.outcome == 'wall' for conversion in conversions)}")
    return bodies


def report_worker(bodies: list[Body]) -> None:
    """The same pages through one converter process, as in a run."""
    with ConverterPool(1) as pool:
        pool.convert(Body(data=b"Ready.", url=""), ConvertSettings())
        [worker] = psutil.Process().children()
        start_up, start_size = sum(worker.cpu_times()[:2]), worker.memory_info().rss
        started, size = time.process_time(), 0
        for body in bodies:
            pool.convert(body, ConvertSettings())
            size = max(size, worker.memory_info().rss)
        seconds = sum(worker.cpu_times()[:2]) - start_up + time.process_time() - started
    print(f"\nworker: starts in {start_up:.2f} s of CPU and {start_size / 1e6:.0f} MB")
    print(f"CPU per page, the caller's included, {seconds * 1000 / len(bodies):.1f} ms")
    print(f"most memory between pages {size / 1e6:.0f} MB")


def groups(rows: list[Row]) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
    for index, row in enumerate(rows):
        for label in ("all", row["kind"]):
            found.setdefault(label, []).append(index)
    return found


def f1(text: str, gold: str, size: int) -> float:
    found, wanted = shingles(text, size), shingles(gold, size)
    total = found.total() + wanted.total()
    return 2 * (found & wanted).total() / total if total else 1.0


def shingles(text: str, size: int) -> Counter[tuple[str, ...]]:
    words = re.findall(r"\w+", text.lower())
    return Counter(zip(*(words[offset:] for offset in range(size)), strict=False))


def text_of(conversion: Conversion) -> str:
    return conversion.document.text if conversion.document else ""


def timed(bodies: list[Body], *functions: Callable[[Body], Any]) -> tuple[list[list[Any]], list[float]]:
    """Each function's results, and its milliseconds of CPU a page. They take turns, to share any load."""
    results: list[list[Any]] = [[] for _ in functions]
    times = [0.0 for _ in functions]
    for function in functions:
        function(bodies[0])  # Imports are not counted.
    for body in bodies:
        for index, function in enumerate(functions):
            started = time.process_time()
            results[index].append(function(body))
            times[index] += (time.process_time() - started) * 1000 / len(bodies)
    return results, times


def read_rows(file: Path) -> list[Row]:
    with file.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


if __name__ == "__main__":
    main()
