"""How often a figure is answered with its sign, scale and period, with no language model."""

import argparse
import shutil
from collections import Counter
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import citewatch
from benchmarks.figure_data import FACTS, FigureQuestion, analysts, annual, companies, report_file, tatqa
from benchmarks.model_cache import cache_model_outputs
from benchmarks.qa import print_table
from benchmarks.runs import answer
from citewatch.models.answer import Answer
from citewatch.settings import Settings
from citewatch.settings.load import using

SURE = 0.8


def ending(question: FigureQuestion, found: Answer) -> str:
    if not found.claims:
        return "withheld"
    value = found.answers[0].value
    if value is None:
        return "no figure"
    if question.is_right(value.number):
        return "right"
    return "right digits" if question.has_digits_of(value.number) else "wrong"


def ask_each(questions: list[FigureQuestion], model: str, show: list[str]) -> None:
    counts: dict[str, Counter[str]] = {}
    for question in questions:
        found = answer(question.text, question.sources, model)
        own, end = counts.setdefault(question.set_name, Counter()), ending(question, found)
        own.update(["all", end])
        if found.claims and found.answers[0].confidence >= SURE:
            own.update(["sure", *(["sure and right"] if end.startswith("right") else [])])
        if end in show and (
            end != "withheld" or question.set_name not in ("calculated", "uncovered", "absent")
        ):
            first = found.answers[0] if found.claims else None
            given = (
                f"{first.text!r} {first.confidence} {found.claims[0].text!r:.150}"
                if first
                else found.gaps[:1]
            )
            print(f"{end}: {question.text} {question.numbers} <- {given!s:.220}")
    ends = ["right", "right digits", "wrong", "no figure", "withheld", "sure", "sure and right"]
    print_table(
        ["Set", "Questions", *ends],
        [[name, *(str(own[end]) for end in ["all", *ends])] for name, own in counts.items()],
    )


def sheet(data: Path, suffix: str, *, aside: bool, show: list[str]) -> list[str]:
    """The real flow: a row for each company and year, and one folder of reports under meaningless names."""
    listed = companies(data, aside=aside)
    rows = [(company, year) for company in listed for year in company["years"]]
    columns = {
        fact: f"What was {{company}}'s {wordings[0]} in fiscal {{year}}?" for fact, wordings in FACTS.items()
    }
    with TemporaryDirectory() as scratch, using(Settings(home=Path(scratch, "home"))):
        folder = Path(scratch, "reports")
        folder.mkdir()
        for company in listed:
            shutil.copy(report_file(data, company, suffix), folder)
        inputs = [{"company": company["name"], "year": year} for company, year in rows]
        table = citewatch.table(inputs, columns, files=[str(folder)])
    counts: Counter[str] = Counter()
    for (company, year), row in zip(rows, table.rows, strict=True):
        for fact, cell in row.cells.items():
            truth = FigureQuestion("", "", "", [], company["years"][year][fact], is_unsigned=fact == "capex")
            is_right = cell.value is not None and truth.is_right(cell.value.number)
            end = "right" if is_right else "wrong" if cell.claims else "withheld"
            counts[end] += 1
            if end in show:
                print(f"{end}: {cell.question} {truth.numbers} <- {cell.text!r:.100} {cell.confidence}")
    return [
        suffix,
        *(str(count) for count in (counts.total(), counts["right"], counts["wrong"], counts["withheld"])),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["sheet", "tatqa", "wordings", "analysts"])
    parser.add_argument(
        "--filings", type=Path, help="the folder that holds FinanceBench's pdfs/, for analysts"
    )
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--set", choices=["tuning", "aside"], default="aside")
    parser.add_argument("--formats", nargs="+", choices=["html", "pdf"], default=["html", "pdf"])
    parser.add_argument("--model", default="auto", help="as rank.model")
    parser.add_argument("--show", nargs="*", default=[], help="print the questions that end so")
    options = parser.parse_args()
    aside = options.set == "aside"
    if options.measure == "sheet":
        rows = [sheet(options.data, suffix, aside=aside, show=options.show) for suffix in options.formats]
        print_table(["Reports as", "Cells", "Right", "Wrong", "Empty"], rows)
        return
    cache_model_outputs()
    sets = {"tatqa": tatqa, "wordings": annual, "analysts": partial(analysts, filings=options.filings)}
    questions = sets[options.measure]
    ask_each(list(questions(options.data, aside=aside)), options.model, options.show)


if __name__ == "__main__":
    main()
