"""How many true sentences about annual reports `check` supports, and how many of their false twins."""

import argparse
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import NamedTuple

from benchmarks.figure_data import FACTS, SCALES, companies, filing_source, report_source
from benchmarks.model_cache import cache_model_outputs
from benchmarks.qa_data import read_rows
from citewatch.judge.support.premise import SourceSpan
from citewatch.judge.support.verifier import Verifier, load_verifier
from citewatch.models.answer import Claim
from citewatch.models.document import Source
from citewatch.settings import Settings
from citewatch.tasks.verify.audit import audit
from citewatch.tasks.verify.claims import verify_claim
from citewatch.values.cells import figures_of

FREE_SENTENCES = Path(__file__).with_name("cases") / "figure_claims.jsonl"
# Model-written, in an analyst's words.
FORMS = [
    "{company}'s {fact} was {figure} in fiscal {year}.",
    "In {year}, {company} reported {fact} of {figure}.",
    "{company}'s FY{year} {fact} came to {figure}.",
    "The company had {fact} of {figure} in {year}.",
    "For fiscal year {year}, {fact} at {company} totaled {figure}.",
]
ROUNDINGS = [("billion", 1), ("million", 0), ("billion", 2), ("billion", 1)]
# A twin's figure is at least this far from the truth, so that no rounding makes it true.
_APART = 0.02
_STATEMENT = re.compile(
    r"(?i)consolidated (?:balance sheet|statements? of (?:income|earn|oper|cash|financial))"
)
_EVERY = 3


class Sentence(NamedTuple):
    kind: str
    """`true`, or what its twin changes."""
    text: str


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder with figures/")
    parser.add_argument(
        "--filings", type=Path, help="a copy of FinanceBench: score the free sentences instead"
    )
    parser.add_argument("--set", choices=["tuning", "aside"], default="tuning")
    parser.add_argument("--format", choices=["html", "pdf"], default="html")
    parser.add_argument("--model", default="auto", help='as verify.model; "none" is rules alone')
    parser.add_argument("--show", action="store_true", help="print each sentence that is judged wrongly")
    options = parser.parse_args()
    cache_model_outputs()
    verifier = load_verifier(Settings.model_validate({"verify": {"model": options.model}}), "")
    if options.filings:
        print_verdicts(free_sentences(options), verifier, show=options.show)
    else:
        rows, turns = companies(options.data, aside=options.set == "aside"), count()
        reports = [(row, report_source(options.data, row["id"], options.format)) for row in rows]
        cited = (
            (sentence, source)
            for (company, source), other in zip(reports, [*rows[1:], rows[0]], strict=True)
            for sentence in sentences(company, other["name"], turns)
        )
        print_verdicts(cited, verifier, show=options.show)
        print_quoted(reports, verifier, show=options.show)
    print(verifier.notice or f"Judged by {verifier.name}")


def print_verdicts(cited: Iterable[tuple[Sentence, Source]], verifier: Verifier, *, show: bool) -> None:
    verdicts: dict[str, Counter[str]] = defaultdict(Counter)
    for (kind, text), source in cited:
        citation = audit(text, source, verifier).citation
        verdicts[kind][citation.verdict] += 1
        if show and (citation.verdict == "supported") != (kind == "true"):
            print(
                f"{kind}: {text}\n    {citation.reason} {citation.context[-2:]} {(citation.quote or '')[:200]}"
            )
    verdicts["twins"] = sum((own for kind, own in verdicts.items() if kind != "true"), Counter())
    for kind, own in verdicts.items():
        supported = (
            f"{own['supported']:>4} of {own.total():<4}supported ({own['supported'] / own.total():.1%})"
        )
        print(f"{kind:<24}{supported}, {own['contradicted']} contradicted")


def print_quoted(reports: Iterable[tuple[dict, Source]], verifier: Verifier, *, show: bool) -> None:
    kept = Counter[bool]()
    for company, source in reports:
        for text, quote in row_claims(source, company["name"]):
            claim = verify_claim(text, "", [quote], verifier)
            kept[isinstance(claim, Claim)] += 1
            if show and not isinstance(claim, Claim):
                print(f"quoted: {text}\n    {claim.reason} {quote.labels[-2:]} {quote.text[:200]}")
    print(f"Claims in a quoted row's own words: {kept[False]} of {kept.total()} rejected")


def free_sentences(options: argparse.Namespace) -> Iterator[tuple[Sentence, Source]]:
    """Model-written and model-labelled, on any line of a whole filing. Each false one has a figure of its filing."""
    for row in read_rows(FREE_SENTENCES):
        if row["aside"] == (options.set == "aside"):
            name = row["file"]
            is_filing = "_" in name
            source = (
                filing_source(options.filings, name)
                if is_filing
                else report_source(options.data, name, "html")
            )
            yield Sentence(row["fault"] or "true", row["claim"]), source


def sentences(company: dict, other_company: str, turns: Iterator[int]) -> Iterator[Sentence]:
    """One for each fact and year, and its twins. Forms, wordings and roundings take turns."""
    years = company["years"]
    for year, fact in ((year, fact) for year in years for fact in FACTS if years[year].get(fact)):
        turn, number = next(turns), years[year][fact][0]
        wording, rounding = (
            FACTS[fact][turn // len(FACTS) % len(FACTS[fact])],
            ROUNDINGS[turn % len(ROUNDINGS)],
        )
        form = FORMS[turn % len(FORMS)]
        true = {
            "company": company["name"],
            "fact": wording,
            "figure": written(number, *rounding),
            "year": year,
        }
        yield Sentence("true", form.format(**true))
        changes = {"scale": {"figure": _in_another_scale(true["figure"])}}
        if other_year := next((each for each in years if _differs(number, years[each].get(fact))), None):
            changes["year"] = {"year": other_year}
        # An outlay is printed with or without a minus.
        if fact != "capex":
            changes["sign"] = {"figure": written(-number, *rounding)}
        if "{company}" in form:
            changes["company"] = {"company": other_company}
        rows = [each for each in FACTS if _differs(number, years[year].get(each)) and _alike(fact, each)]
        if rows:
            changes["row"] = {"fact": FACTS[rows[turn % len(rows)]][0]}
        yield from (Sentence(kind, form.format(**true | change)) for kind, change in changes.items())


def row_claims(source: Source, company: str) -> Iterator[tuple[str, SourceSpan]]:
    """As a language model writes the inputs of a calculation, from the statements' rows, quoting a part of each.

    The figures are as citewatch reads them, so this measures only whether such a claim survives.
    """
    figures = figures_of(source.document)
    rows = [row for row in figures.rows if row.name and _STATEMENT.search(" ".join(row.labels[-4:]))]
    for turn, row in enumerate(rows[::_EVERY]):
        if dated := [cell for cell in figures.of(row) if cell.period and len(cell.period.years) == 1]:
            cell = dated[turn % len(dated)]
            is_shared = sum(each.name == row.name for each in rows) > 1
            name = f"{row.name.lower()} ({row.labels[-1].lower()})" if is_shared else row.name.lower()
            parts = {"company": company, "fact": name, "figure": cell.text, "year": max(cell.period.years)}
            yield FORMS[turn % len(FORMS)].format(**parts), SourceSpan(source, row.start, cell.end)


def written(number: float, scale: str, decimals: int) -> str:
    sign = "-" * (number < 0)
    if abs(number) < SCALES["million"]:
        return f"{sign}${abs(number):.2f}"
    scale, decimals = (scale, decimals) if abs(number) >= SCALES[scale] else ("million", 0)
    return f"{sign}${abs(number) / SCALES[scale]:,.{decimals}f} {scale}"


def _in_another_scale(figure: str) -> str:
    digits, _, scale = figure.partition(" ")
    return digits if scale == "million" else f"{digits} million"


def _differs(number: float, others: list[float] | None) -> bool:
    return bool(others) and not any(math.isclose(number, each, rel_tol=_APART) for each in others)


def _alike(fact: str, other: str) -> bool:
    """A sum of money is no likely twin of a figure per share."""
    return "diluted_eps" not in (fact, other)


if __name__ == "__main__":
    main()
