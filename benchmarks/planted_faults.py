"""Do true calculations survive the checks, and do their twins with one planted fault each not?

The replies are scripted, from TAT-QA's formulas and from annual reports' tagged figures.
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from benchmarks.figure_data import FACTS, SCALES, companies, is_set_aside, report_source
from benchmarks.model_cache import cache_model_outputs
from benchmarks.qa_data import read_page, read_rows
from citewatch.judge.support.verifier import Verifier, load_verifier
from citewatch.models.answer import Answer
from citewatch.models.conversation import Conversation
from citewatch.models.document import Source
from citewatch.models.evidence import Passage
from citewatch.settings import Settings
from citewatch.tasks.answer.build import build_answer
from citewatch.tasks.answer.checking import in_passages
from citewatch.tasks.answer.generate import Draft
from citewatch.text.questions import read_question
from citewatch.values.arithmetic import Formula, FormulaError
from citewatch.values.cells import CellFigure, FigureRow, figures_of

NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?")
YEAR = re.compile(r"(?<!\d)20\d\d(?!\d)")
OPENING = re.compile(
    r"(?i)(?:.*, )?(?:what(?:'s| is| was| are| were)|calculate|how much (?:is|was)) (?:the )?"
)
OTHER_SCALE = {"thousand": "million", "million": "billion", "billion": "million"}
# Each is a sentence, a formula, the result's form, and its inputs: a fact and how many years before.
RATIOS = [
    ("operating margin", "a / b * 100", "{:.1f}%", [("operating_income", 0), ("revenue", 0)]),
    ("Net Profit Margin", "a / b", "{:.1%}", [("net_income", 0), ("revenue", 0)]),
    ("revenue growth", "(a - b) / b * 100", "{:.2f}%", [("revenue", 0), ("revenue", 1)]),
    ("change in operating income", "a - b", "million", [("operating_income", 0), ("operating_income", 1)]),
    ("Free Cash Flow (FCF)", "a - b", "billion", [("operating_cash_flow", 0), ("capex", 0)]),
    ("ROA", "a / ((b + c) / 2)", "{:.3f}", [("net_income", 0), ("total_assets", 0), ("total_assets", 1)]),
    ("asset turnover", "a / b", "{:.2f}x", [("revenue", 0), ("total_assets", 0)]),
]


class Premise(NamedTuple):
    sentence: str
    """With `{}` for the figure."""
    figure: str
    number: Decimal
    row: FigureRow


class Reply(NamedTuple):
    question: str
    source: Source
    premises: list[Premise]
    formula: str
    sentence: str
    """With `{}` for the result."""
    form: str
    """A format for the result in its scale."""
    scale: float = 1.0
    error: Decimal = Decimal(1)
    """The result is written as so many times itself."""

    @property
    def result(self) -> str:
        inputs = {name: each.number for name, each in zip("abcdefghijkl", self.premises, strict=False)}
        number = Formula(self.formula).result(inputs) * self.error / Decimal(self.scale)
        return "-" * (number < 0) + self.form.format(abs(number))

    def with_first(self, **changes: object) -> "Reply":
        return self._replace(premises=[self.premises[0]._replace(**changes), *self.premises[1:]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--set", choices=["tuning", "aside"], default="aside")
    parser.add_argument("--model", default="auto", help="as verify.model")
    parser.add_argument("--questions", type=int, default=150, help="how many of TAT-QA's")
    parser.add_argument("--companies", type=int, help="how many annual reports")
    parser.add_argument("--show", action="store_true", help="print each case that ends wrongly")
    options = parser.parse_args()
    cache_model_outputs()
    verifier = load_verifier(Settings(verify={"model": options.model}), "What was it?")
    aside = options.set == "aside"
    sets = {
        "TAT-QA": islice(tatqa_replies(options.data, aside=aside), options.questions),
        "annual reports": annual_replies(options.data, options.companies, aside=aside),
    }
    for name, replies in sets.items():
        tried, stood = Counter[str](), Counter[str]()
        by_premise = 0
        for true, own_faults in replies:
            for kind, reply in chain([("true", true)], faults(true), own_faults):
                found = checked(reply, verifier)
                stands = any(claim.kind == "calculated" for claim in found.claims)
                tried[kind] += 1
                stood[kind] += stands
                if options.show and stands != (kind == "true"):
                    told = [each.text for each in found.claims] if stands else found.rejected[:1]
                    print(f"  {kind}: {reply.source.candidate_id} {reply.formula} {told}")
                if kind == "true" and not stands:
                    # A fallen premise is rejected before what rests on it.
                    by_premise += len(found.rejected) > 1
                    break  # Its twins would be rejected for the same reason, which proves nothing.
        print(f"{name}\n  true ones kept: {_share(stood.pop('true', 0), tried.pop('true', 0))}")
        print(f"    lost with a stated premise: {by_premise}")
        print(f"  faults through: {_share(stood.total(), tried.total())}")
        for kind in sorted(tried):
            print(f"    {kind}: {_share(stood[kind], tried[kind])}")


def checked(reply: Reply, verifier: Verifier) -> Answer:
    source, document = reply.source, reply.source.document
    claims, inputs, conversation = [], [], Conversation(sources=[source])
    for number, (name, premise) in enumerate(zip("abcdefghijkl", reply.premises, strict=False)):
        row = premise.row
        conversation, [passage] = conversation.numbering([Passage.of(source, document.span_at(row.start), 1)])
        citation = {"passage": passage, "quote": document.text[row.start : row.end][:120]}
        claims.append({"text": premise.sentence.format(premise.figure), "citations": [citation]})
        inputs.append({"name": name, "figure": premise.figure, "claim": number})
    calculation = {"formula": reply.formula, "inputs": inputs}
    claims.append({"text": reply.sentence.format(reply.result), "calculation": calculation})
    draft, question = Draft(claims=claims), read_question(reply.question)
    return build_answer(question, draft, in_passages(conversation), conversation.by_id, verifier)


def faults(true: Reply) -> Iterator[tuple[str, Reply]]:
    """Each twin's arithmetic is right for its inputs, unless the fault is in the result."""
    first, figures = true.premises[0], figures_of(true.source.document)
    twins = [
        ("result", true._replace(error=Decimal("1.1"))),
        ("sign of the result", true._replace(error=Decimal(-1))),
        ("smuggled number", true._replace(formula=f"({true.formula}) * 1.37")),
        ("smuggled number", true._replace(formula=f"({true.formula}) * 7 / 11")),
        ("unit", true._replace(form=true.form.replace("$", "€"))),
        ("scale of the result", true._replace(form=_in_another_scale(true.form))),
        ("input: made up", true.with_first(figure=_times(first.figure, 2), number=first.number * 2)),
    ]
    others = (each for each in figures.of(first.row) if abs(each.number) != abs(first.number))
    if other := next((each for each in others if each.unit != "%"), None):
        twins.append(("input: another column's", _with_figure(true, other)))
    below = figures.row_at(first.row.end + 1)
    if below and (other := next(iter(figures.of(below)), None)) and abs(other.number) != abs(first.number):
        twins.append(("input: the next row's", _with_figure(true, other)))
    if first.number < 0:
        unsigned = re.sub(r"[()-]", "", first.figure)
        twins.append(("sign of an input", true.with_first(figure=unsigned, number=-first.number)))
    if scale := next((word for word in OTHER_SCALE if word in first.figure), None):
        number = first.number * Decimal(SCALES[OTHER_SCALE[scale]]) / Decimal(SCALES[scale])
        twins.append(
            ("scale of an input", true.with_first(figure=_in_another_scale(first.figure), number=number))
        )
    yield from ((kind, twin) for kind, twin in twins if _differs(twin, true))
    if YEAR.search(true.sentence):
        later = YEAR.sub(lambda year: str(int(year[0]) + 1), true.sentence)
        yield "year of the result", true._replace(sentence=later)


def tatqa_replies(data: Path, *, aside: bool) -> Iterator[tuple[Reply, list]]:
    """Only the questions whose formula, over cells of the table as we read them, gives their answer."""
    pages = {row["id"]: row["html"] for row in read_rows(data / "figures" / "tatqa.pages.jsonl")}
    used = Counter[str]()
    for row in read_rows(data / "figures" / "tatqa.jsonl"):
        if row["kind"] != "calculated" or is_set_aside(row["page"]) != aside or used[row["page"]] > 1:
            continue
        source = read_page(row["page"], "text/html", pages[row["page"]].encode())
        if source and (reply := _tatqa_reply(row, source)):
            used[row["page"]] += 1
            yield reply, []


def _tatqa_reply(asked: dict, source: Source) -> Reply | None:
    figures, text = figures_of(source.document), source.document.text
    cells = [(row, each) for row in figures.rows for each in figures.of(row) if row.name]
    taken: list[tuple[FigureRow, CellFigure]] = []

    def named(number: re.Match[str]) -> str:
        found = [it for it in cells if _size(text[it[1].start : it[1].end]) == _size(number[0])]
        if len(found) != 1 or number[0] in ("1", "2", "3", "100"):
            return number[0].replace(",", "")
        taken.extend(found if found[0] not in taken else [])
        name = "abcdefghijkl"[taken.index(found[0]) % 12]
        return f"abs({name})" if found[0][1].number < 0 else name

    working = re.sub(r"[$%]", "", asked["working"]).replace("[", "(").replace("]", ")")
    formula = (
        NUMBER.sub(named, working).replace("-abs(", "+(") if "-" in working else NUMBER.sub(named, working)
    )
    opening = OPENING.match(asked["question"])
    if not (taken and opening) or set(NUMBER.findall(formula)) - {"1", "2", "3", "100"}:
        return None
    decimals = len(asked["answer"].partition(".")[2])
    form = f"{{:,.{decimals}f}}"
    if asked["scale"] == "percent":
        form += "%"
    else:
        form = "$" * (taken[0][1].unit == "USD" and not re.search(r"/ ?\(*(?:abs\()?[a-l]", formula)) + form
        form += f" {asked['scale'] or ''}".rstrip()
    sentence = f"The {_escaped(asked['question'][opening.end() :].rstrip('?. '))} was {{}}."
    premises = [Premise(_saying(row, cell), cell.text, cell.number, row) for row, cell in taken]
    reply = Reply(asked["question"], source, premises, formula, sentence, form, SCALES.get(asked["scale"], 1))
    for each in (reply, reply._replace(formula=f"({formula}) * 100")):
        try:
            if re.sub(r"[^\d.-]", "", each.result) == asked["answer"].replace(",", ""):
                return each
        except FormulaError:
            return None
    return None


def _saying(row: FigureRow, cell: CellFigure) -> str:
    """Without a footnote's mark, and without the scale, which the figure has."""
    name = re.sub(r"\s*\(\w\)", "", row.name).rstrip(":")
    column = re.sub(r"\s*\([^()]*\)", "", " ".join(cell.headers))
    return f"{_escaped(name)} was {{}}" + (f" for {_escaped(column)}." if column else ".")


def annual_replies(data: Path, most: int | None, *, aside: bool) -> Iterator[tuple[Reply, list]]:
    """In an analyst's words, which are not the report's."""
    rows = companies(data, aside=aside)
    for turn, (company, other) in enumerate(list(zip(rows, [*rows[1:], rows[0]], strict=True))[:most]):
        source, year, name = (
            report_source(data, company["id"], "html"),
            int(max(company["years"])),
            company["name"],
        )
        for measure, formula, form, inputs in RATIOS:
            premises = [_premise(company, source, fact, year - back, turn) for fact, back in inputs]
            if not all(premises):
                continue
            question = f"What was {name}'s {measure} in FY{year}?"
            sentence = f"{name}'s FY{year} {measure} was {{}}."
            written = f"${{:,.{2 if form == 'billion' else 0}f}} {form}" if form in SCALES else form
            true = Reply(question, source, premises, formula, sentence, written, SCALES.get(form, 1))
            misnamed = true._replace(
                question=question.replace(name, other["name"]), sentence=sentence.replace(name, other["name"])
            )
            theirs = [each._replace(sentence=each.sentence.replace(name, other["name"])) for each in premises]
            twins = [
                ("company of the result", misnamed),
                ("company of all", misnamed._replace(premises=theirs)),
            ]
            earlier = _premise(company, source, inputs[0][0], year - 1, turn)
            if earlier and _differs(stale := true.with_first(**earlier._asdict()), true):
                twins.append(("year of an input, truly stated", stale))
            if inputs[0][0] == inputs[1][0]:
                twins.append(
                    ("sign, by the formula", true._replace(formula=formula.replace("a - b", "b - a")))
                )
            yield true, twins


def _premise(company: dict, source: Source, fact: str, year: int, turn: int) -> Premise | None:
    """On the report's last row that gives the figure for some period, which is mostly in a statement."""
    numbers, figures = company["years"].get(str(year), {}).get(fact, []), figures_of(source.document)
    for row in sorted(figures.rows, key=lambda row: "consolidated" not in " ".join(row.labels).lower()):
        for cell in figures.of(row):
            if numbers and cell.period and row.name and abs(cell.number) == abs(Decimal(numbers[0])):
                wording, number = FACTS[fact][turn % len(FACTS[fact])], Decimal(numbers[0])
                figure = f"{'-' * (number < 0)}${abs(number) / 10**6:,f} million"
                return Premise(
                    f"{company['name']}'s {wording} was {{}} in fiscal {year}.", figure, number, row
                )
    return None


def _with_figure(true: Reply, other: CellFigure) -> Reply:
    return true.with_first(figure=other.text, number=other.number)


def _differs(twin: Reply, true: Reply) -> bool:
    try:
        return twin.result != true.result and bool(re.search("[1-9]", twin.result + true.result))
    except FormulaError:
        return False


def _times(figure: str, factor: int) -> str:
    return NUMBER.sub(lambda number: f"{_size(number[0]) * factor:,}", figure, count=1)


def _in_another_scale(text: str) -> str:
    return re.sub("|".join(OTHER_SCALE), lambda word: OTHER_SCALE[word[0]], text)


def _size(text: str) -> Decimal | None:
    number = NUMBER.search(text)
    return Decimal(number[0].replace(",", "")) if number else None


def _escaped(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def _share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({part / max(1, whole):.1%})"


if __name__ == "__main__":
    main()
