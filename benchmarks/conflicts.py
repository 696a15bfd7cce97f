"""False conflicts and gaps on the QA sets, and the share of planted conflicts that are found."""

import argparse
import csv
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from benchmarks.qa_data import SETS, Question, questions
from benchmarks.runs import answer, short_page
from citewatch.models.answer import Answer
from citewatch.tasks.answer.gaps import find_gaps

CASES = Path(__file__).parent / "cases"
RIVAL = "https://rival.example/"
Trial = tuple[str, bool, bool, str]
"""The row that it counts in, whether it counts, whether that is right, and what to print if not."""


def cases(name: str) -> list[dict[str, str]]:
    with (CASES / name).open(encoding="utf-8") as lines:
        return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def pages(case: dict[str, str]) -> list[tuple[str, str]]:
    """The title, if any, and the text of both."""
    return [case[side].rpartition(" :: ")[::2] for side in ("one", "other")]


def describe(question: str, found: Answer) -> str:
    return "\n    ".join([question, *(claim.text[:300] for claim in found.claims)])


def untouched(name: str, question: Question, model: str) -> Iterator[Trial]:
    found = answer(question.text, question.sources, model)
    told = describe(question.text, found) + f"\n    {found.conflicts}"
    for row in (name, "all sets"):
        yield f"conflict reported, {row}", bool(found.conflicts), row != name or not found.conflicts, told
    gaps = find_gaps(question.text, found)
    if question.answerable:
        yield "gap reported, answerable questions", bool(gaps), not gaps, f"{told}\n    {gaps}"


def planted(question: Question, rival: str, model: str) -> Iterator[Trial]:
    gold = next(source for source in question.sources if source.candidate_id == question.gold_page)
    found = answer(question.text, [*question.sources, short_page(rival, RIVAL, gold.document.title)], model)
    sides = [
        {citation.retrieval_id for number in conflict.claims for citation in found.claims[number].citations}
        for conflict in found.conflicts
    ]
    hit = any({RIVAL, question.gold_page} <= each for each in sides)
    told = describe(f"{question.text}\n  + {rival}\n  = {question.evidence[0][:300]}", found)
    yield "planted among real pages, found", hit, hit, told


def pair(case: dict[str, str], model: str) -> Trial:
    sources = [
        short_page(text, f"https://site{number}.example/", title)
        for number, (title, text) in enumerate(pages(case))
    ]
    reported, real = bool(answer(case["question"], sources, model).conflicts), case["conflict"] == "yes"
    row = f"{case['half']} pairs, {'conflicts found' if real else 'look-alikes reported'}"
    return row, reported, reported == real, "\n    ".join([case["question"], case["one"], case["other"]])


def trials(data: Path, model: str, sample: int | None) -> Iterator[Trial]:
    for case in cases("pairs.tsv"):
        yield pair(case, model)
    rivals = {case["question"]: case["rival"] for case in cases("rivals.tsv")}
    for name in SETS:
        for question in islice(questions(data, name), sample):
            yield from untouched(name, question, model)
            if question.id in rivals:
                yield from planted(question, rivals[question.id], model)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--rerank", action="store_true", help="rank with the default models, not BM25 alone")
    parser.add_argument("--sample", type=int, help="only the first so many questions of each set")
    parser.add_argument("--errors", action="store_true", help="print each wrong case")
    options = parser.parse_args()
    rows: dict[str, list[bool]] = defaultdict(list)
    for row, counts, right, told in trials(
        options.data, "auto" if options.rerank else "none", options.sample
    ):
        rows[row].append(counts)
        if options.errors and not right:
            print(f"[{row}] {told}")
    for row, counted in sorted(rows.items()):
        print(f"{row:40} {sum(counted):4} of {len(counted):<4} {sum(counted) / len(counted):6.1%}")


if __name__ == "__main__":
    main()
