"""Calculated and concluded claims, on premises that have passed."""

import re

import pytest

from citewatch.models.answer import Claim, Rejected
from citewatch.tasks.cite import cite
from citewatch.tasks.verify.operands import NamedFigure
from citewatch.tasks.verify.worked import verify_worked
from citewatch.text.questions import read_question
from tests.support.sources import source

# Each premise marks the figure that a formula takes under its name.
PREMISES = {
    "rev22": "Aster's revenue was [$1,200 million] in FY2022.",
    "rev21": "Aster's revenue was [$1,000 million] in FY2021.",
    "rev20": "Aster's revenue was [$800 million] in FY2020.",
    "op22": "Aster's operating income was [$180 million] in FY2022.",
    "op21": "Aster's operating income was [$129 million] in FY2021.",
    "op20": "Aster's operating income was [$80 million] in FY2020.",
    "other19": "Other sales were [$44.1 million] in 2019.",
    "other18": "Other sales were [$56.7 million] in 2018.",
    "ap22": "Aster's accounts payable were [$52 million] as of December 31, 2022.",
    "ap21": "Aster's accounts payable were [$48 million] as of December 31, 2021.",
    "cogs": "Aster's cost of sales was [$752.3 million] in FY2022.",
    "ocf": "Aster's cash from operations was [$300 million] in FY2022.",
    "capex": "Aster's purchases of equipment were [$(70) million] in FY2022.",
    "capex21": "Aster's purchases of equipment were [$(50) million] in FY2021.",
    "loss": "Aster had a net loss of [$87 million] in FY2022.",
    "net": "Aster's net income was [$(87) million] in FY2022.",
    "m22": "Aster's gross margin was [42.1%] in FY2022.",
    "m21": "Aster's gross margin was [40.0%] in FY2021.",
    "q2": "Aster had [969] stores in Q2 FY2024.",
    "q2before": "Aster had [982] stores in Q2 FY2023.",
    "opened": "The Aster Bridge opened on [3 May 1998].",
    "closed": "The Aster Bridge closed on [3 May 2005].",
    "built": "The Aster Bridge was built in [1995].",
    "razed": "The Aster Bridge was razed in [2010].",
    "long": "The Aster Bridge is [1,350 m] long.",
    "short": "The Birch Bridge is [1,200 m] long.",
    "euros": "Aster's rent was [€20 million] in FY2022.",
    "birch": "Birch's revenue was [$900 million] in FY2022.",
    "uri23": "アスターの2023年度の売上高は[1,200億円]だった。",
    "uri22": "アスターの2022年度の売上高は[1,320億円]だった。",
    "eki23": "アスターの2023年度の営業利益は[150億円]だった。",
}
ASKED = "What were the figures?"


def report_of(subject, number, names):
    page = source("\n".join(re.sub(r"[\[\]]", "", PREMISES[name]) for name in names), number)
    return page.replace(document=page.document.replace(subject=subject))


OURS = [name for name in PREMISES if name != "birch"]
SOURCES = [report_of("Aster Inc.", 0, OURS), report_of("Birch Corp.", 1, ["birch"])]
NUMBERS = {name: number for number, name in enumerate([*OURS, "birch"])}
STANDING = dict(
    enumerate(
        Claim(text=page.document.text[span.start : span.end], citations=[cite(page, span.start, span.end)])
        for page in SOURCES
        for span in page.document.spans
    )
)


def calculated(text, formula, question=ASKED, standing=STANDING, **given):
    names = [name for name in PREMISES if re.search(rf"\b{name}\b", formula)]
    inputs = {name: (re.search(r"\[(.*)\]", PREMISES[name])[1], NUMBERS[name]) for name in names} | given
    named = [NamedFigure(name, *each) for name, each in inputs.items()]
    return verify_worked(text, [], (formula, named), standing, read_question(question), SOURCES)


def concluded(text, names, question=ASKED):
    premises = [NUMBERS.get(name, 99) for name in names.split()]
    return verify_worked(text, premises, None, STANDING, read_question(question), SOURCES)


CHANGE, GROWTH = "other19 - other18", "(other19 - other18) / other18"
MARGIN, DPO = "op22 / rev22 * 100", "365 * ((ap22 + ap21) / 2) / cogs"
AVERAGE = "(op22 / rev22 + op21 / rev21 + op20 / rev20) / 3 * 100"


@pytest.mark.parametrize(
    ("text", "formula"),
    [
        ("Aster's FY2022 operating margin was 15.0%.", MARGIN),
        ("Aster's FY22 Operating Margin was 15%.", "op22 / rev22"),
        ("By its 10-K, Aster's FY2022 operating margin was 15.0%.", MARGIN),
        ("Aster FY2022 EBITDA Margin: 15.0%.", MARGIN),
        ("Aster's operating margin was 15.0% ($180 million on $1.2 billion).", MARGIN),
        ("Aster's 3-year average operating margin for FY2020-FY2022 was 12.6%.", AVERAGE),
        ("Aster's three-year average operating margin to FY2022 was 12.6%.", AVERAGE),
        ("Aster's FY2022 revenue was 1.5x that of FY2020.", "rev22 / rev20"),
        ("Aster's FY2022 ROA 0.15.", "op22 / rev22"),
        ("Aster's FY2022 Days Payable Outstanding (DPO) was 24.26 days.", DPO),
        ("The DPO of Aster for FY2022 is 24.26.", DPO),
        ("Other sales decreased by $12.6 million from 2018 to 2019.", CHANGE),
        ("Other sales decreased by $12.6 million in 2019.", "other18 - other19"),
        ("Other sales in 2018 were $12.6 million higher than in 2019.", "other18 - other19"),
        ("The change in other sales in 2019 was -$12.6 million.", CHANGE),
        ("The change in other sales in 2019 was $(12.6) million.", CHANGE),
        ("Other sales changed by -22.22% in 2019.", f"{GROWTH} * 100"),
        ("Other sales saw a 22.2% decline in 2019.", GROWTH),
        ("Aster's gross margin rose by 2.1 percentage points in FY2022.", "m22 - m21"),
        ("Aster's gross margin rose by 210 basis points in FY2022.", "(m22 - m21) * 100"),
        ("Aster's gross margin grew by 5.25% in FY2022.", "(m22 - m21) / m21"),
        ("Aster's operating margin rose 2.1 percentage points in FY2022.", "op22 / rev22 - op21 / rev21"),
        ("Aster's FY2022 gross profit was $505.2 million.", "rev22 * m22 / 100"),
        ("Aster's FY2022 net margin was -7.25%.", "net / rev22 * 100"),
        ("Aster's FY2022 net margin was -7.25%.", "loss / rev22 * 100"),
        ("Aster's FY2022 net loss was 7.25% of revenue.", "loss / rev22 * 100"),
        ("Aster's FY2022 Free Cash Flow (FCF) was $230 million.", "ocf - capex"),
        ("Aster's FY2022 free cash flow was $230 million.", "ocf + capex"),
        ("Aster's FY2022 free cash flow was $0.23 billion.", "ocf - abs(capex)"),
        ("Aster's average capex for FY2021 and FY2022 was $60 million.", "(capex + capex21) / 2"),
        ("Aster's revenue for FY2021 and FY2022 totalled $2.2 billion.", "rev22 + rev21"),
        ("Aster's 2-year revenue CAGR to FY2022 was 22.5%.", "((rev22 / rev20) ** (1 / 2) - 1) * 100"),
        ("Aster's revenue CAGR from FY2020 to FY2022 was 22.5%.", "(rev22 / rev20) ^ (1/2) - 1"),
        ("Aster's stores fell by 13 between Q2 FY2023 and Q2 FY2024.", "q2 - q2before"),
        ("Aster's store count changed by -1.32% in Q2 FY2024.", "(q2 - q2before) / q2before"),
        ("The Aster Bridge was open for 2,557 days.", "closed - opened"),
        ("The Aster Bridge was open for 7 years.", "(closed - opened) / 365"),
        ("The Aster Bridge was open for 7.0 years.", "closed - opened"),
        ("The Aster Bridge was open for 61,368 hours.", "(closed - opened) * 24"),
        ("The Aster Bridge stood for 15 years.", "razed - built"),
        ("The Aster Bridge is 150 m longer than the Birch Bridge.", "long - short"),
        ("The Aster Bridge is 0.15 km longer than the Birch Bridge.", "long - short"),
        ("The Aster Bridge is 0.15 km longer than the Birch Bridge.", "(long - short) / 1000"),
        ("Aster's revenue was higher in FY2022 than in FY2021.", "rev22 > rev21"),
        ("Aster's FY2022 revenue exceeded Birch's by $300 million.", "rev22 - birch"),
        ("Aster's highest revenue was $1,200 million.", "max(rev20, rev21, rev22)"),
        ("アスターの2023年度の営業利益率は12.5%だった。", "eki23 / uri23 * 100"),
        ("アスターの2023年度の売上高は120億円減少した。", "uri23 - uri22"),
    ],
)
def test_a_true_calculation_stands(text, formula):
    found = calculated(text, formula)
    assert isinstance(found, Claim), found.reason
    assert found.kind == "calculated"


@pytest.mark.parametrize(
    ("text", "formula", "words"),
    [
        ("Aster's FY2022 operating margin was 15.1%.", MARGIN, "gives 15,"),
        ("Aster's FY2022 operating margin was 0.15%.", "op22 / rev22", "gives 0.15"),
        ("Aster's FY2022 operating margin was $15.", MARGIN, "unit"),
        ("Aster's FY2022 operating margin was 15 km.", MARGIN, "unit"),
        ("Aster's FY2022 operating margin was 15%, against 9% for its rivals.", MARGIN, "9% is neither"),
        ("Aster's FY2022 operating margin was 15%, against 100% for its rivals.", MARGIN, "100% is neither"),
        ("Aster's FY2021 operating margin was 15%.", MARGIN, "about 2021"),
        ("Aster's FY2022 operating margin was 18%.", "op22 / rev21 * 100", "for 2021"),
        ("Aster's revenue grew 50% in FY2022.", "(rev22 - rev20) / rev20", "for 2020"),
        ("Aster's revenue grew 50% in FY2021.", "(rev22 - rev20) / rev20", "about 2021"),
        ("Aster's revenue grew 20% in FY2021.", "(rev22 - rev21) / rev21", "for 2022"),
        ("Aster's stores fell by 13 in Q3 FY2024.", "q2 - q2before", "part of the year"),
        ("Aster's store count changed by -0.01% in Q2 FY2024.", "(q2 - q2before) / q2before", "gives"),
        ("Birch's FY2022 operating margin was 15%.", MARGIN, "about Birch"),
        ("Cedar's FY2022 operating margin was 15%.", MARGIN, "about Cedar"),
        ("The FY2022 operating margin of IBM was 15%.", MARGIN, "about IBM"),
        ("The Cedar Operating Margin was 15% in FY2022.", MARGIN, "about Cedar"),
        ("Aster's FY2022 operating margin was 20%.", "op22 / birch * 100", "Birch Corp."),
        ("Other sales decreased by $12.6 billion in 2019.", CHANGE, "gives"),
        ("Other sales decreased by $12.6 billion in 2019.", f"({CHANGE}) * 1000", "full size"),
        ("Other sales decreased by $12.6 in 2019.", CHANGE, "gives"),
        ("Other sales decreased by €12.6 million in 2019.", CHANGE, "unit"),
        ("Other sales increased by $12.6 million in 2019.", CHANGE, "sign"),
        ("Other sales increased by $12.6 million in 2019.", "other18 - other19", "show a fall"),
        ("The change in other sales in 2019 was $12.6 million.", "other18 - other19", "show a fall"),
        ("The change in Aster's revenue in FY2022 was -$200 million.", "rev21 - rev22", "show a rise"),
        ("Aster's revenue fell in FY2022.", "rev22 > rev21", "show a rise"),
        ("Aster's revenue fell in FY2022.", "rev22 < rev21", "does not hold"),
        ("Aster's FY2022 net margin was 7.25%.", "net / rev22 * 100", "sign"),
        ("Aster's FY2022 operating margin was -15%.", MARGIN, "sign"),
        ("Aster's FY2022 costs were -$376.15 million a half.", "cogs / 2", "sign"),
        ("Aster's FY2022 result over payables was 2.58.", "op21 / ((ap22 + ap21) / 2)", "for 2021"),
        ("Aster's FY2022 costs were $772.3 million.", "cogs + euros", "different units"),
        ("The bridges are 1,275 km long on average.", "(long + short) / 2", "unit"),
        ("The Aster Bridge was open for 2,557 years.", "closed - opened", "unit"),
        ("The Aster Bridge stood for 5 years.", "razed - opened", "two units"),
        ("Aster's FY2022 profit was $444 million.", "rev22 * 0.37", "may not stand bare"),
        ("Aster has 77 plants.", "rev22 / rev22 * 7 * 11", "bare numbers"),
        ("Aster has 7 plants.", "rev22 * 0 + 7", "bare numbers"),
        ("Aster has 7 plants.", "min(rev22, 7)", "bare numbers"),
        ("Aster has 7 plants.", "7 * (1 + op22 / rev22 / 1000)", "bare numbers"),
        ("Aster's FY2022 operating margin was 22%.", f"{MARGIN} + 7", "bare numbers"),
        ("Aster's FY2022 profit was $840 million.", "rev22 * 7 / 10", "bare numbers"),
        ("Aster has 7 plants.", "7", "bare numbers"),
        ("Aster's ratio was 1.", "rev22 / (op22 - op22)", "by zero"),
        ("Aster's ratio was 1.", "rev22 / unknown", "none of its inputs"),
        ("Aster's ratio was 1.", "rev22.real", "only names"),
        ("Aster's ratio was 1.", "open(rev22)", "only names"),
        ("Aster's ratio was 1.", "rev22 ** rev22", "at most"),
        ("Aster's ratio was 1.", "rev22 +", "cannot be read"),
        ("アスターの2023年度の売上高は120億円増加した。", "uri22 - uri23", "show a fall"),
        ("アスターの2022年度の営業利益率は12.5%だった。", "eki23 / uri23 * 100", "about 2022"),
    ],
)
def test_a_false_calculation_is_rejected_with_its_reason(text, formula, words):
    found = calculated(text, formula)
    assert isinstance(found, Rejected)
    assert words in found.reason


def test_the_working_has_full_size_inputs_and_the_receipts_of_its_premises():
    found = calculated("Aster's FY2022 free cash flow was $230 million.", "ocf - capex")
    assert [(each.name, each.number, each.unit, each.claim) for each in found.calculation.inputs] == [
        ("ocf", 300e6, "USD", NUMBERS["ocf"]),
        ("capex", 70e6, "USD", NUMBERS["capex"]),
    ]
    assert found.calculation.result == 230e6
    assert found.citations == [STANDING[number].citations[0] for number in found.premises]


@pytest.mark.parametrize(
    ("figure", "stands"),
    [("180", True), ("$180", True), ("180 million", True), ("$180 billion", False), ("$190 million", False)],
)
def test_an_input_is_the_figure_of_its_claim(figure, stands):
    found = calculated("Aster's margin was 15%.", MARGIN, op22=(figure, NUMBERS["op22"]))
    assert isinstance(found, Claim) == stands


@pytest.mark.parametrize(("days", "stands"), [("48.52", True), ("48.6", True), ("48.9", False)])
def test_a_result_builds_on_another_whether_rounded_or_not(days, stands):
    standing = STANDING | {90: calculated("Aster's FY2022 DPO was 24.3 days.", DPO)}
    found = calculated(f"Twice that is {days} days.", "dpo * 2", standing=standing, dpo=("24.3 days", 90))
    assert isinstance(found, Claim) == stands


def test_a_formula_may_take_a_number_from_the_question():
    question = "What would Aster's FY2022 revenue be if it were 37% higher?"
    for formula in ("rev22 * 1.37", "rev22 * (1 + 37 / 100)", "rev22 + rev22 * 0.37"):
        found = calculated("At 37% more, Aster's FY2022 revenue is $1,644 million.", formula, question)
        assert isinstance(found, Claim), found.reason


def test_a_result_that_names_no_year_is_for_the_questions():
    question = "What was Aster's operating margin in FY2021?"
    assert "for 2022" in calculated("Aster's operating margin was 15%.", MARGIN, question).reason


@pytest.mark.parametrize(
    ("text", "premises", "question"),
    [
        ("Yes, Aster's gross margin improved in FY2022, from 40.0% to 42.1%.", "m22 m21", ASKED),
        ("Revenue grew in each of the last two years.", "rev22 rev21 rev20", ASKED),
        ("Aster is larger than Birch, with $1.2 billion in revenue.", "rev22 birch", ASKED),
        ("No, Aster was not profitable: it lost $87 million.", "net", ASKED),
        ("Yes, Aster's gross margin is above 35%.", "m22", "Is Aster's gross margin over 35%?"),
        ("No, Aster's revenue was not $9 billion.", "rev22", "Was Aster's revenue $9 billion?"),
        ("Aster is not a Capital-Intensive business.", "capex rev22", "Is Aster capital-intensive?"),
        ("はい、アスターの2023年度の売上高は減少した。", "uri23 uri22", ASKED),
    ],
)
def test_a_conclusion_within_its_premises_stands_as_the_models(text, premises, question):
    found = concluded(text, premises, question)
    assert isinstance(found, Claim), found.reason
    assert (found.kind, len(found.citations)) == ("concluded", len(premises.split()))


@pytest.mark.parametrize(
    ("text", "premises", "question", "words"),
    [
        ("Aster's revenue grew by 20%.", "rev22 rev21", ASKED, "needs a calculation"),
        ("Yes, Aster's revenue was $9 billion.", "rev22", "Was Aster's revenue $9 billion?", "$9 billion"),
        ("Aster's revenue will grow in FY2023.", "rev22 rev21", "Will it grow in FY2023?", "2023"),
        ("Aster is larger than Birch.", "rev22", "Is Aster larger than Birch?", "Birch"),
        ("Cedar is growing.", "rev22 rev21", "Is Cedar growing?", "Cedar"),
        ("Aster grew thanks to Mira Holt.", "rev22 rev21", ASKED, "Mira Holt"),
        ("The Aster Bridge closed on 4 May 2005.", "closed", "Did it close on 4 May 2005?", "4 May"),
        ("Aster is growing.", "rev22 fallen", ASKED, "did not pass"),
    ],
)
def test_a_conclusion_brings_nothing_new(text, premises, question, words):
    assert words in concluded(text, premises, question).reason


def test_a_payment_keeps_one_sign_along_its_row(read):
    row = "<tr><td>Interest expense</td><td>(20)</td><td>(30)</td></tr>"
    page = read(f"<table><tr><th>Item</th><th>2022</th><th>2021</th></tr>{row}</table>", "text/html")
    citations = [cite(page, page.document.text.index("Interest"), len(page.document.text))]
    standing = {
        number: Claim(text=f"Interest expense was {figure} in {2022 - number}.", citations=citations)
        for number, figure in enumerate(["20", "-30"])
    }
    working = ("a - b", [NamedFigure("a", "20", 0), NamedFigure("b", "-30", 1)])
    found = verify_worked("It changed by 50 in 2022.", [], working, standing, read_question(ASKED), [page])
    assert "State them alike" in found.reason


def test_a_name_that_looks_like_a_figure_is_no_new_figure():
    page = SOURCES[0].replace(document=SOURCES[0].document.replace(subject="3M Company"))
    premises = [NUMBERS["rev22"], NUMBERS["rev21"]]
    found = verify_worked("3M is growing.", premises, None, STANDING, read_question(ASKED), [page])
    assert isinstance(found, Claim), found.reason
