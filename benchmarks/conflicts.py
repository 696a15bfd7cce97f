"""False conflicts and gaps on the QA sets, and the share of planted conflicts that are found."""

import argparse
import csv
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from benchmarks.model_cache import cache_model_outputs
from benchmarks.qa_data import SETS, Question, questions
from benchmarks.runs import answer, short_page
from citewatch.models.answer import Answer
from citewatch.text.questions import read_question

CASES = Path(__file__).parent / "cases"
RIVAL = "https://rival.example/"
JOINED_PER_SET = 25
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
    gaps = [gap for gap in found.gaps if gap.reason == "unanswered_part"]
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


def two_parts(first: Question, second: Question, model: str) -> Iterator[Trial]:
    """Two questions asked as one, without the second one's page and with it."""
    both = " ".join(each.text.rstrip("?？。. ") + "?" for each in (first, second))
    its_page = [source for source in second.sources if source.candidate_id == second.gold_page]
    for more in ([], its_page):
        found = answer(both, [*first.sources, *more], model)
        gap = any(second.text[-12:].rstrip("?？。. ") in gap.detail for gap in found.gaps)
        cited = {citation.candidate_id for claim in found.claims for citation in claim.citations}
        if cited and not more:
            yield "second part has no page, gap reported", gap, gap, describe(both, found)
        elif second.gold_page in cited:
            yield "second part's page cited, gap reported", gap, not gap, describe(both, found)


def pair(case: dict[str, str], model: str) -> Trial:
    sources = [
        short_page(text, f"https://site{number}.example/", title)
        for number, (title, text) in enumerate(pages(case))
    ]
    reported, real = bool(answer(case["question"], sources, model).conflicts), case["conflict"] == "yes"
    half = "held-out" if case["half"] == "held-out" else "tuning"
    row = f"{half} pairs, {'conflicts found' if real else 'look-alikes reported'}"
    return row, reported, reported == real, "\n    ".join([case["question"], case["one"], case["other"]])


def trials(data: Path, model: str, sample: int | None) -> Iterator[Trial]:
    for case in cases("pairs.tsv"):
        yield pair(case, model)
    rivals = {case["question"]: case["rival"] for case in cases("rivals.tsv")}
    for name in SETS:
        chosen = list(islice(questions(data, name), sample))
        answerable = [question for question in chosen if question.answerable]
        for first, second in islice(zip(answerable, reversed(answerable), strict=True), JOINED_PER_SET):
            if second.gold_page not in first.pages and len(read_question(second.text).parts) == 1:
                yield from two_parts(first, second, model)
        for question in chosen:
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
    cache_model_outputs()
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
