"""How often the first answer is right, cross-validated, beside Haystack."""

import argparse
import json
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path
from statistics import mean
from typing import NamedTuple
from unittest.mock import patch

from benchmarks.answers_haystack import haystack_answers
from benchmarks.fit_answers import FOLD_WEIGHTS
from benchmarks.model_cache import cache_model_outputs
from benchmarks.qa import print_table, share
from benchmarks.qa_data import ANSWER_SETS, Question, pages_html, questions, read_rows, site_questions
from benchmarks.qa_gold import has_literal_answer, holds_answer, is_right, is_right_quote
from benchmarks.runs import answer
from citewatch.tasks.answer import pick
from citewatch.tasks.answer.score import Weights

BINS = (0.0, 0.4, 0.55, 0.7, 0.8, 0.9, 1.01)
SURE = 0.8


class Result(NamedTuple):
    question: Question
    quote: str | None
    """The first claim. None if the answer was withheld."""
    labels: Sequence[str] = ()
    short: str | None = None
    confidence: float = 0.0
    rivals: Sequence[str] | None = None
    """The rival answers, if it ended `conflicting`."""

    @property
    def is_right(self) -> bool:
        return self.quote is not None and is_right(self.question, self.quote, self.labels, self.short)


@cache
def _folds() -> dict[str, list[dict]]:
    if not FOLD_WEIGHTS.exists():
        raise SystemExit("Run `python -m benchmarks.fit_answers` first. It fits the weights of each fold.")
    return json.loads(FOLD_WEIGHTS.read_bytes())


def citewatch_result(question: Question, model: str) -> Result:
    """By the product's own round, with weights that never saw this question."""
    with patch.object(pick, "fitted_weights", lambda signals: Weights(**_folds()[signals][question.fold])):
        found = answer(question.text, question.sources, model, question.as_of)
    if not found.claims:
        return Result(question, None)
    first, claim = found.answers[0], found.claims[0]
    rivals = found.conflicts[0].answers if found.conflicts else None
    return Result(question, claim.text, claim.citations[0].context, first.text, first.confidence, rivals)


def haystack_results(data: Path, name: str, asked: Sequence[Question]) -> dict[str, list[Result]]:
    """As it comes, it withholds when "no answer" scores best. It is right more often if it never does."""
    found = haystack_answers(pages_html(data, name), [(each.text, each.pages) for each in asked])
    # Its passage stands in for the labels, which it does not keep.
    always = [
        Result(question, each["sentence"] or None, each["passages"], each["span"], each["score"])
        for question, each in zip(asked, found, strict=True)
    ]
    withholding = [
        result if each["score"] >= each["no_answer"] else Result(result.question, None)
        for result, each in zip(always, found, strict=True)
    ]
    return {"Haystack": withholding, "Haystack, never withholding": always}


def first_claims(results: Sequence[Result]) -> list[bool]:
    """In a set that has any, only questions with an answer that a quote can hold count."""
    judged = [each for each in results if each.question.answerable]
    return [
        each.quote is not None and is_right_quote(each.question, each.quote, each.labels)
        for each in [each for each in judged if has_literal_answer(each.question)] or judged
    ]


def print_system(system: str, sets: dict[str, list[Result]]) -> None:
    rows = [
        [
            name,
            share(first_claims(results)),
            share([holds_answer(each.short or "", each.question.answers) for each in _with_literal(results)]),
            share([each.quote is None for each in results if not each.question.answerable]),
        ]
        for name, results in sets.items()
    ]
    every = [right for name, results in sets.items() if name != "sites" for right in first_claims(results)]
    rows.append(["all but sites, by questions", share(every), "", ""])
    print_table([system, "First claim is right", "Short answer holds it", "Withheld if unanswerable"], rows)
    public = [each for name, results in sets.items() if name != "sites" for each in results]
    sure = [each for each in public if each.quote and each.confidence >= SURE]
    cover = sum(each.question.answerable for each in sure) / sum(each.question.answerable for each in public)
    print(f"At {SURE} or more: right {share([each.is_right for each in sure])}, covering {cover:.2f}")
    conflicts = [each.rivals for each in public if each.rivals is not None]
    print(f"Conflicting: {len(conflicts)} of {len(public)}, with the rival answers {conflicts}\n")


def _with_literal(results: Sequence[Result]) -> list[Result]:
    return [each for each in results if each.question.answerable and has_literal_answer(each.question)]


def record(path: Path, sets: dict[str, list[Result]]) -> None:
    """The sets are too small for their means to show a loss, so a change is judged question by question."""
    before = {row["question"]: row for row in read_rows(path)} if path.exists() else {}
    rows = [
        {
            "question": f"{name}: {each.question.text}",
            "is_good": each.is_right if each.question.answerable else each.quote is None,
            "answer": each.short or each.quote,
        }
        for name, results in sets.items()
        for each in results
    ]
    for row in rows:
        if (old := before.get(row["question"], row))["is_good"] != row["is_good"]:
            print(
                "won " if row["is_good"] else "lost",
                row["question"],
                f"{old['answer']!r:.80} -> {row['answer']!r:.80}",
            )
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), encoding="utf-8")


def calibration(results: Sequence[Result]) -> list[tuple[float, float, int]]:
    """For each band of confidence: its mean, the share that is right, and how many answers it has."""
    bands = (
        [each for each in results if each.quote and low <= each.confidence < high]
        for low, high in pairwise(BINS)
    )
    return [
        (mean(each.confidence for each in band), mean(each.is_right for each in band), len(band))
        for band in bands
        if band
    ]


def calibration_chart(points: Sequence[tuple[float, float, int]]) -> str:
    def at(confidence: float, right: float) -> tuple[int, int]:
        return round(60 + 300 * confidence), round(330 - 300 * right)

    shapes = [
        '<rect x="60" y="30" width="300" height="300" fill="none" stroke="#a0a0a0"/>',
        '<path d="M60 330L360 30" stroke="#a0a0a0" stroke-dasharray="4"/>',
        '<text x="210" y="372" text-anchor="middle">Confidence</text>',
        '<text transform="translate(18 180) rotate(-90)" text-anchor="middle">Share that is right</text>',
        '<text x="210" y="20" text-anchor="middle">Each point is labelled with its number of answers</text>',
    ]
    for tick in (0, 0.2, 0.4, 0.6, 0.8, 1):
        x, y = at(tick, tick)
        shapes.append(f'<text x="{x}" y="348" text-anchor="middle">{tick}</text>')
        shapes.append(f'<text x="54" y="{y + 4}" text-anchor="end">{tick}</text>')
    places = [at(confidence, right) for confidence, right, _ in points]
    shapes.append(f'<path d="M{"L".join(f"{x} {y}" for x, y in places)}" fill="none" stroke="#1f77b4"/>')
    for (x, y), (*_, count) in zip(places, points, strict=True):
        shapes.append(
            f'<circle cx="{x}" cy="{y}" r="4" fill="#1f77b4"/><text x="{x + 6}" y="{y + 16}">{count}</text>'
        )
    head = '<svg xmlns="http://www.w3.org/2000/svg" width="400" height="384" font-family="sans-serif" font-size="13">'
    return "\n".join([head, '<rect width="400" height="384" fill="white"/>', *shapes, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument(
        "--systems",
        nargs="+",
        choices=["default", "bm25", "haystack"],
        default=["default", "bm25", "haystack"],
    )
    parser.add_argument("--plot", type=Path, help="draw the default models' calibration in this SVG file")
    parser.add_argument(
        "--record", type=Path, help="keep each result in this folder, and print those that changed"
    )
    options = parser.parse_args()
    cache_model_outputs()
    sets = {name: list(questions(options.data, name)) for name in ANSWER_SETS}
    for system, model in (("default", "auto"), ("bm25", "none")):
        if system in options.systems:
            asked = sets | {"sites": [*site_questions("tuned"), *site_questions("held out")]}
            results = {name: [citewatch_result(each, model) for each in own] for name, own in asked.items()}
            print_system(system, results)
            sample = {name: [each for each in results[name] if each.question.is_in_sample] for name in sets}
            print_system(f"{system}, on Haystack's sample", sample)
            if options.record:
                record(options.record / f"{system}.jsonl", results)
            points = calibration([each for name in sets for each in results[name]])
            print_table(
                ["Confidence", "Right", "Answers"], [[f"{a:.2f}", f"{b:.2f}", str(n)] for a, b, n in points]
            )
            if options.plot and system == "default":
                options.plot.write_text(calibration_chart(points), encoding="utf-8")
    if "haystack" in options.systems:
        peers = {
            name: haystack_results(options.data, name, [each for each in asked if each.is_in_sample])
            for name, asked in sets.items()
        }
        for system in peers["news"]:
            print_system(system, {name: each[system] for name, each in peers.items()})


if __name__ == "__main__":
    main()
