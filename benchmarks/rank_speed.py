"""What the models add to a 10-page question, and what BM25 costs on hundreds of real pages."""

import argparse
import gzip
import pickle
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from benchmarks.qa_data import questions, read_page
from benchmarks.runs import load_models, one_round
from citewatch.models.document import Source
from citewatch.text.questions import read_question

REPEATS = 5
QUESTION = "How many people work at the company?"


def measure(question: str, sources: list[Source], model: str) -> tuple[float, float]:
    """Seconds of wall and CPU time to load, rank, review and pick, in a process that has done none of it."""
    command = [sys.executable, "-m", "benchmarks.rank_speed", "--child"]
    wall, cpu = subprocess.check_output(command, input=pickle.dumps((question, sources, model))).split()
    return float(wall), float(cpu)


def child() -> None:
    question, sources, model = pickle.load(sys.stdin.buffer)
    wall, cpu = time.perf_counter(), time.process_time()
    ranker, reader = load_models(
        question, "none" if model == "BM25" else "auto", reads=model == "with the reader"
    )
    one_round(read_question(question), sources, ranker, reader)
    print(time.perf_counter() - wall, time.process_time() - cpu)


def report(label: str, times: list[tuple[float, float]]) -> None:
    wall, cpu = map(median, zip(*times, strict=True))
    print(f"| {label} | {wall:.2f} | {cpu:.2f} |", flush=True)


def ten_pages(data: Path, name: str) -> list[tuple[str, list[Source]]]:
    """Some questions of a set, each with its own pages and others up to ten."""
    asked = list(questions(data, name))
    pages = {source.candidate_id: source for each in asked for source in each.sources}
    return [
        (each.text, list(({source.candidate_id: source for source in each.sources} | pages).values())[:10])
        for each in asked[:: len(asked) // REPEATS][:REPEATS]
    ]


def real_pages(data: Path, count: int) -> list[Source]:
    """Past the 200 that there are, a page returns with its letters shifted, so that it is no copy."""
    files = sorted((data / "pages").glob("*/*.html.gz"))
    read = (read_page(file.stem, "text/html", gzip.decompress(file.read_bytes())) for file in files)
    pages = list(filter(None, read))[:200]
    return [
        page.replace(
            retrieval=page.retrieval.replace(retrieval_id=f"{page.candidate_id}-{turn}"),
            document=page.document.replace(text=page.document.text.replace("s", chr(ord("s") - turn))),
        )
        for turn in range(count // 200)
        for page in pages
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    data = parser.parse_args().data
    print("| Case | Wall, s | CPU, s |\n| --- | --- | --- |")
    for name, language in (("nq", "English"), ("jaquad", "Japanese")):
        cases = ten_pages(data, name)
        measure(*cases[0], "with the reader")  # The first use downloads the model.
        for model in ("BM25", "reranked", "with the reader")[: 3 if language == "English" else 2]:
            report(f"10 pages, {language}, {model}", [measure(*case, model) for case in cases])
    pages = real_pages(data, 2000)
    for count in (200, 2000):
        report(f"{count} pages, BM25", [measure(QUESTION, pages[:count], "BM25") for _ in range(REPEATS)])


if __name__ == "__main__":
    child() if sys.argv[1:] == ["--child"] else main()
