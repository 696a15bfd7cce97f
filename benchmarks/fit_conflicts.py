"""Fit the score that says whether two different answers are about the same thing, and say what each sign is worth."""

import argparse
import json
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np

from benchmarks.conflicts import RIVAL, cases, pages
from benchmarks.fitting import chance, matrix, minimum
from benchmarks.qa import print_table
from benchmarks.qa_data import FOLDS, SETS, questions
from benchmarks.runs import load_models, reviewed_pages, short_page
from citewatch.judge import disagreement
from citewatch.judge.subject import Signs
from citewatch.models.document import Source
from citewatch.tasks.answer.pick import answerable, scored_candidates
from citewatch.text.questions import Question, read_question
from citewatch.text.sentences import sentence_spans
from citewatch.text.statements import ParsedStatement, statement_at

WEIGHTS = Path(disagreement.__file__).with_name("weights.json")
# More than a run takes for answers, so that the score also suits the quotes that other models would choose.
CANDIDATES = 10
PENALTY = 0.02
# Each sign is a reason to doubt, so one that few cases show starts out as enough to decide.
PRIOR, PRIOR_CONSTANT = -6.0, 3.0
KINDS = ("pairs", "look-alikes", "planted", "untouched")


class Case(NamedTuple):
    kind: str
    question: str
    sentences: list[tuple[ParsedStatement, ParsedStatement]]
    """It is a conflict if any of these pairs is."""


class Example(NamedTuple):
    kind: str
    fold: int
    disputes: list[Signs]


def written_cases() -> Iterator[Case]:
    for case in cases("pairs.tsv"):
        if case["half"] == "tuning":
            asked = read_question(case["question"])
            documents = (short_page(text, RIVAL, title).document for title, text in pages(case))
            sides = (
                [statement_at(asked, page, *span) for span in sentence_spans(page.text)] for page in documents
            )
            yield Case(
                "pairs" if case["conflict"] == "yes" else "look-alikes", asked.text, list(product(*sides))
            )


def best_quotes(question: Question, sources: list[Source]) -> list[tuple[str, ParsedStatement]]:
    """With the page of each, by BM25."""
    ranker, _ = load_models(question.text, "none", reads=False)
    evidence, part = reviewed_pages(question, sources, ranker).evidence, question.parts[0]
    scored = scored_candidates(part, question, evidence, ranker, None)[0] if evidence.passages else []
    return [
        (best.candidate.page, best.candidate.words.statement)
        for best in answerable(part, scored)[:CANDIDATES]
    ]


def real_cases(data: Path) -> Iterator[Case]:
    rivals = {case["question"]: case["rival"] for case in cases("rivals.tsv")}
    for question in (question for name in SETS for question in questions(data, name)):
        quotes = best_quotes(question.parsed, question.sources)
        others = [(quotes[0][1], said) for page, said in quotes if page != quotes[0][0]]
        yield Case("untouched", question.text, others)
        if question.id in rivals:
            gold = next(source for source in question.sources if source.candidate_id == question.gold_page)
            page = short_page(rivals[question.id], RIVAL, gold.document.title).document
            rival = statement_at(question.parsed, page, 0, len(page.text))
            yield Case(
                "planted",
                question.text,
                [(said, rival) for at, said in quotes if at == question.gold_page][:1],
            )


def example(case: Case) -> Example:
    disputes = [signs for pair in case.sentences for signs in disagreement.disputes(*pair)]
    return Example(case.kind, crc32(case.question.encode()) % FOLDS, disputes)


def fitted(examples: Sequence[Example], names: Sequence[str]) -> dict[str, float]:
    """A logistic regression on the likeliest dispute of each example."""
    examples = [one for one in examples if one.disputes]
    signs = matrix([signs for one in examples for signs in one.disputes], names)
    owner = np.repeat(np.arange(len(examples)), [len(one.disputes) for one in examples])
    last = np.cumsum([len(one.disputes) for one in examples]) - 1
    is_real = np.array([one.kind in ("pairs", "planted") for one in examples])
    # The written cases are labelled one by one. Among real pages, a few are conflicts though they count as none.
    weight = np.array([1.0 if one.kind in ("planted", "untouched") else 10.0 for one in examples])

    def gradient(w: np.ndarray) -> np.ndarray:
        likeliest = signs[np.lexsort((signs @ w, owner))[last]]
        return likeliest.T @ (weight * (chance(likeliest @ w) - is_real))

    weights = minimum(gradient, names, PENALTY, dict.fromkeys(names, PRIOR) | {"constant": PRIOR_CONSTANT})
    return {name: value if name == "constant" else min(value, 0.0) for name, value in weights.items()}


def reported(examples: Sequence[Example], names: Sequence[str], *, crossed: bool) -> list[int]:
    """How many of each kind. If `crossed`, each is scored by weights that were fitted on the other folds."""
    counts = dict.fromkeys(KINDS, 0)
    for fold in range(FOLDS) if crossed else [None]:
        w = np.array(list(fitted([one for one in examples if one.fold != fold], names).values()))
        for one in examples:
            if one.disputes and fold in (None, one.fold):
                counts[one.kind] += bool(max(matrix(one.disputes, names) @ w) > 0)
    return list(counts.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--without-each", action="store_true", help="also fit without each sign")
    options = parser.parse_args()
    examples = [example(case) for case in (*written_cases(), *real_cases(options.data))]
    names = sorted({name for one in examples for signs in one.disputes for name in signs})
    rows = [
        ["cases", *(sum(one.kind == kind for one in examples) for kind in KINDS)],
        ["reported, fitted on all", *reported(examples, names, crossed=False)],
        ["reported, cross-validated", *reported(examples, names, crossed=True)],
    ]
    for name in names if options.without_each else ():
        rows.append([f"without {name}", *reported(examples, [n for n in names if n != name], crossed=True)])
    print_table(["", *KINDS], [list(map(str, row)) for row in rows])
    WEIGHTS.write_text(json.dumps(fitted(examples, names), indent=1) + "\n")


if __name__ == "__main__":
    main()
