"""Questions and columns in the asker's own words, over real manuals, by the product's own round."""

import argparse
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from benchmarks.model_cache import cache_model_outputs
from benchmarks.qa import print_table, share
from benchmarks.qa_data import Question, everyday_questions, reworded_cells
from benchmarks.qa_gold import holds_answer, is_right, is_right_quote
from benchmarks.runs import load_models, one_round
from citewatch.report.wording import SURE

WINDOW = 5000


class Result(NamedTuple):
    question: Question
    is_ranked_early: bool
    is_answered: bool = False
    is_right: bool = False
    is_sure: bool = False


def result_of(question: Question) -> Result:
    """A cell is judged by what it shows, which is its short answer if it has one."""
    reviewed, found = one_round(question.parsed, question.sources, *load_models(question.text, "auto"))
    ranked = "\n".join(passage.text for passage in reviewed.passages)
    is_early = holds_answer(ranked[:WINDOW], question.answers)
    if not found.claims:
        return Result(question, is_early)
    first, quote, labels = found.answers[0], found.claims[0].text, found.claims[0].citations[0].context
    if question.subject:
        right = is_right(question, quote, labels, first.text)
    else:
        right = is_right_quote(question, quote, labels)
    return Result(question, is_early, True, right, (first.confidence or 0) >= SURE)


def figures(questions: Iterable[Question]) -> list[str]:
    results = [result_of(question) for question in questions]
    answerable = [result for result in results if result.question.answerable]
    return [
        share([result.is_ranked_early for result in answerable]),
        share([result.is_right for result in answerable]),
        share([result.is_answered and not result.is_right for result in results]),
        share([not result.is_answered for result in results if not result.question.answerable]),
        share([result.is_right for result in results if result.is_sure]),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--set-aside", action="store_true", help="score the half that nothing is tuned on")
    is_aside = parser.parse_args().set_aside
    cache_model_outputs()
    sets = {
        "Questions": everyday_questions(Path(), set_aside=is_aside),
        "Columns, reworded": reworded_cells(Path(), set_aside=is_aside),
        "Columns, plain": reworded_cells(Path(), set_aside=is_aside, wording="plain"),
    }
    header = ["Set", "Ranked early", "Right", "Wrong, of all", "Withheld if unanswerable", "Sure and right"]
    print_table(header, [[name, *figures(questions)] for name, questions in sets.items()])


if __name__ == "__main__":
    main()
