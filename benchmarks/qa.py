"""Ranking beside a stock Haystack pipeline."""

import argparse
import json
import subprocess
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from benchmarks.haystack_env import haystack_environment, haystack_python
from benchmarks.model_cache import cache_model_outputs
from benchmarks.qa_data import SETS, Question, pages_html, questions
from benchmarks.qa_gold import holds_evidence
from citewatch.settings.rank import RankSettings
from citewatch.settings.root import Settings
from citewatch.tasks.rank.ranker import load_ranker, rank
from citewatch.text.questions import read_question

WINDOWS = (1000, 4000)
MODELS = {"bm25": "none", "reranked": "auto"}


class Result(NamedTuple):
    question: Question
    ranked: str


def run(question: Question, model: str) -> Result:
    ranker = load_ranker(Settings(rank=RankSettings(model=model)), question.text)
    ranker.suit(question.sources)
    ranking = rank(read_question(question.text), question.sources, ranker)
    if ranker.notice:
        raise SystemExit(ranker.notice)
    return Result(question, "\n".join(each.text for each in ranking.passages))


def run_haystack(data: Path, name: str, asked: list[Question]) -> list[Result]:
    given = {"pages": pages_html(data, name), "questions": [(each.text, each.pages) for each in asked]}
    ranked = subprocess.check_output(
        [haystack_python(), "-P", Path(__file__).with_name("qa_haystack.py")],
        input=json.dumps(given).encode(),
        env=haystack_environment(),
    )
    return [Result(each, "\n".join(texts)) for each, texts in zip(asked, json.loads(ranked), strict=True)]


def found_early(results: list[Result]) -> list[float]:
    answerable = [each for each in results if each.question.answerable]
    return [
        mean(holds_evidence(each.ranked[:window], each.question.evidence) for each in answerable)
        for window in WINDOWS
    ]


def share(outcomes: list[bool]) -> str:
    return f"{mean(outcomes):.2f} of {len(outcomes)}" if outcomes else "–"


def print_table(header: Sequence[str], rows: list[list[str]]) -> None:
    for row in [header, ["---"] * len(header), *rows]:
        print(f"| {' | '.join(row)} |")
    print()


def print_ranking(results: dict[str, dict[str, list[Result]]]) -> None:
    shares = {name: [found_early(sets[name]) for sets in results.values()] for name in SETS}
    shares["mean"] = [
        [mean(window) for window in zip(*system, strict=True)]
        for system in zip(*shares.values(), strict=True)
    ]
    rows = [[name, *(f"{early:.2f} / {late:.2f}" for early, late in row)] for name, row in shares.items()]
    print_table(["Set", *results], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--systems", nargs="+", choices=["haystack", *MODELS], default=["haystack", *MODELS])
    parser.add_argument("--sample", type=int, help="only the first so many questions of each set")
    options = parser.parse_args()
    cache_model_outputs()
    sets = {name: list(islice(questions(options.data, name), options.sample)) for name in SETS}
    results = {
        system: {name: run_haystack(options.data, name, asked) for name, asked in sets.items()}
        if system == "haystack"
        else {name: [run(each, MODELS[system]) for each in asked] for name, asked in sets.items()}
        for system in options.systems
    }
    print_ranking(results)


if __name__ == "__main__":
    main()
