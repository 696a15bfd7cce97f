"""Extraction quality and CPU time, beside stock trafilatura and pypdf."""

import argparse
import gzip
import json
import logging
import re
import time
import unicodedata
import zlib
from collections import Counter
from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from statistics import mean
from typing import Any

import pypdf
import trafilatura

from citewatch.models.document import Body, Conversion
from citewatch.settings.convert import ConvertSettings
from citewatch.tasks.convert.converter import convert

Row = dict[str, Any]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder with pages/ and pdfs/")
    data = parser.parse_args().data
    logging.disable()
    for name in ("articles", "mixed"):
        report_pages(data / "pages", name)
    report_pdfs(data)


def report_pages(folder: Path, name: str) -> None:
    rows = read_rows(folder / f"{name}.jsonl")
    pages = [gzip.decompress((folder / name / f"{row['id']}.html.gz").read_bytes()) for row in rows]
    bodies = [
        Body(data=page, content_type="text/html; charset=utf-8", url=row["url"])
        for row, page in zip(rows, pages, strict=True)
    ]
    conversions, our_time = timed(lambda body: convert(body, ConvertSettings()), bodies)
    stock, stock_time = timed(lambda page: trafilatura.extract(page.decode(errors="replace")) or "", pages)
    ours = [text_of(conversion) for conversion in conversions]

    print(f"\npages/{name}: CPU per page, citewatch {our_time:.1f} ms, trafilatura {stock_time:.1f} ms")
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


def report_pdfs(data: Path) -> None:
    print(f"\n{'pdfs':20}{'phrases':>8}{'citewatch':>11}{'pypdf':>7}")
    for row in read_rows(data / "pdfs.jsonl"):
        file = data / "pdfs" / f"{row['id']}.pdf"
        conversion = convert(Body(data=file.read_bytes(), url=file.resolve().as_uri()), ConvertSettings())
        ours, stock = (
            sum(squeezed(phrase) in squeezed(text) for phrase in row["phrases"])
            for text in (text_of(conversion), stock_pdf_text(file.read_bytes()))
        )
        print(f"{row['id']:20}{len(row['phrases']):8}{ours:11}{stock:7}  {conversion.detail or ''}")


def groups(rows: list[Row]) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {"all": [], "tuning": [], "held out": []}
    for index, row in enumerate(rows):
        for label in ("all", "tuning" if is_for_tuning(row) else "held out", row["kind"]):
            found.setdefault(label, []).append(index)
    return found


def is_for_tuning(row: Row) -> bool:
    return zlib.crc32(row["id"].encode()) % 8 != 7


def f1(text: str, gold: str, size: int) -> float:
    found, wanted = shingles(text, size), shingles(gold, size)
    total = found.total() + wanted.total()
    return 2 * (found & wanted).total() / total if total else 1.0


def shingles(text: str, size: int) -> Counter[tuple[str, ...]]:
    words = re.findall(r"\w+", text.lower())
    return Counter(zip(*(words[offset:] for offset in range(size)), strict=False))


def squeezed(text: str) -> str:
    return re.sub(r"-\n|\s", "", unicodedata.normalize("NFKC", text))


def stock_pdf_text(data: bytes) -> str:
    try:
        return "\n".join(page.extract_text() for page in pypdf.PdfReader(BytesIO(data)).pages)
    except pypdf.errors.PyPdfError:
        return ""


def text_of(conversion: Conversion) -> str:
    return conversion.document.text if conversion.document else ""


def timed(function: Callable[[Any], Any], inputs: list[Any]) -> tuple[list[Any], float]:
    """The results, and the milliseconds of CPU for each, once imports are done."""
    function(inputs[0])
    started = time.process_time()
    results = [function(each) for each in inputs]
    return results, (time.process_time() - started) * 1000 / len(inputs)


def read_rows(file: Path) -> list[Row]:
    with file.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


if __name__ == "__main__":
    main()
