"""Claims that are calculated or concluded, in every format and under `verify`."""

import csv
import io
import json

import pytest
from openpyxl import load_workbook

from citewatch.models.answer import Calculation, Claim, FigureValue, Input, Step
from citewatch.models.table import Cell, Column, Row, Table
from citewatch.report.csv import claims_csv
from citewatch.report.formats import render
from citewatch.report.html.page import page
from citewatch.report.outlines.table import table_outline
from citewatch.report.table.csv import citations_csv, table_csv
from citewatch.report.table.markdown import table_markdown
from citewatch.report.table.terminal import table_text
from citewatch.report.table.xlsx import table_xlsx
from citewatch.report.working import worked_out
from citewatch.tasks.verify.recompute import working_faults
from tests.support.reports import citation, part, report

INCOME, REVENUE = "Operating income | 180 | 129", "Revenue | $1,200 | $1,000"
PAGES = [("https://aster.example/2022", "Aster annual report", None, f"{REVENUE}\n{INCOME}")]
RESULT, VERDICT = "Aster's operating margin was 15.0% in 2022.", "Yes, Aster made a profit on its sales."
FORMULA = "income / revenue * 100"


def claims(formula=FORMULA, name="income"):
    cited = [citation(0, row, PAGES) for row in (INCOME, REVENUE)]
    inputs = [Input(name=name, number=180e6, claim=1), Input(name="revenue", number=1200e6, claim=2)]
    worked = Calculation(formula=formula, inputs=inputs, result=15)
    return [
        Claim(text=RESULT, kind="calculated", premises=[1, 2], calculation=worked, citations=cited),
        Claim(text="Aster's operating income was $180 million in 2022.", citations=cited[:1]),
        Claim(text="Aster's revenue was $1,200 million in 2022.", citations=cited[1:]),
        Claim(text=VERDICT, kind="concluded", premises=[0, 1], citations=cited),
    ]


def answered(own, listed=(0,), text="15.0%", look="income statement"):
    steps = [Step(tool="read", text=look, retrieval_id=own[0].citations[0].retrieval_id)]
    return report(pages=PAGES, claims=own, answers=[part(text, listed, confidence=None)], steps=steps)


def as_table(run):
    value = FigureValue(number=15, unit="%")
    cell = Cell(
        question="Margin?", status="answered", text="15.0%", value=value, claims=run.claims, steps=run.steps
    )
    return Table(
        name="margins",
        columns=[Column(name="Margin", question="Margin?")],
        rows=[Row(input={"company": "Aster"}, cells={"Margin": cell})],
        retrievals=run.retrievals,
        **run.model_dump(include={"run_id", "status", "started_at"}),
    )


def sheet_cell(table):
    return load_workbook(io.BytesIO(table_xlsx(table)))["Table"]["B2"]


def drawings(run):
    table = as_table(run)
    return {
        **{format: render(run, format) for format in ("text", "markdown", "html")},
        "table text": table_text(table),
        "table markdown": table_markdown(table),
        "table html": page(table_outline(table), "table.css"),
        "note": sheet_cell(table).comment.text,
        "table csv": next(csv.DictReader(io.StringIO(table_csv(table))))["Margin working"],
    }


@pytest.mark.parametrize("listed", [(0,), (0, 2, 1)])
def test_the_result_comes_first_then_the_formula_then_each_quote_once(listed):
    for name, text in drawings(answered(claims()[:3], listed)).items():
        for markup in ("\\", "**", "<mark>", "</mark>"):
            text = text.replace(markup, "")
        told = ["Calculated:", "operating margin was", FORMULA, "$180 million / $1,200 million * 100 = 15"]
        told += ["Stated:", f"“{INCOME}”", f"“{REVENUE}”", "Read “income statement” in Aster annual report"]
        places = [text.index(words) for words in told]
        assert places == sorted(places), name
        assert (text.count(INCOME), text.count(REVENUE), "Also found" in text) == (1, 1, False), name


def test_a_conclusion_is_marked_as_the_models_and_a_shared_premise_is_quoted_once():
    text = render(answered(claims(), (3,), "Yes"), "text")
    assert "Yes · checked · concluded by the model" in text
    assert text.index(f"Concluded by the model: {VERDICT}") < text.index(f"Calculated: {RESULT}")
    assert (text.count(INCOME), text.count("(shown above)")) == (1, 1)


def test_a_calculated_cell_is_a_number_and_is_marked_in_the_grid():
    table = as_table(answered(claims()[:3]))
    assert (sheet_cell(table).value, "15.0% (calculated)" in table_text(table)) == (0.15, True)
    assert [row["quote"] for row in csv.DictReader(io.StringIO(citations_csv(table)))] == [INCOME, REVENUE]


def test_an_input_is_shown_with_the_sign_that_it_counts_with():
    result, income, revenue, _ = claims()
    loss, revenue_input = result.calculation.inputs
    worked = result.calculation.replace(inputs=[loss.replace(number=-180e6), revenue_input], result=-15)
    own = [result.replace(calculation=worked), income.replace(text="The loss was $180 million."), revenue]
    assert worked_out(own[0], own) == "(-$180 million) / $1,200 million * 100 = -15"
    own = [result, income.replace(text="Its payments were $(180) million."), revenue]
    assert worked_out(result, own) == "$180 million / $1,200 million * 100 = 15"


def test_csv_and_prov_have_the_working():
    run = answered(claims())
    row = next(csv.DictReader(io.StringIO(claims_csv(run))))
    assert (row["kind"], row["premises"], row["formula"], row["result"]) == (
        "calculated",
        "1; 2",
        FORMULA,
        "15.0",
    )
    assert row["inputs"] == "income = $180 million (claim 1); revenue = $1,200 million (claim 2)"
    graph = json.loads(render(run, "prov"))
    derived = {
        (each["prov:generatedEntity"], each["prov:usedEntity"]) for each in graph["wasDerivedFrom"].values()
    }
    assert {
        ("run:claim/0", "run:claim/1"),
        ("run:claim/1", "run:quote/1-0"),
        ("run:claim/3", "run:claim/0"),
    } <= derived
    assert (graph["activity"]["run:working/0"]["cw:formula"], graph["activity"]["run:look/0"]["cw:tool"]) == (
        FORMULA,
        "read",
    )
    assert graph["entity"]["run:claim/3"]["cw:kind"] == "concluded"


def test_a_formula_a_name_and_a_look_stay_text():
    markup = "=1+1 <img src=x> [a](http://a.example) \x1b[31m"
    run = answered(claims(markup, markup)[:3], look=markup)
    for name, text in drawings(run).items():
        assert "\x1b" not in text, name
        if name.endswith(("html", "markdown", "artifact")):
            assert "<img" not in text, name
        if name.endswith(("markdown", "artifact")):
            assert "[a](" not in text, name
    row = next(csv.DictReader(io.StringIO(claims_csv(run))))
    assert (row["formula"][:2], row["inputs"][:2]) == ("'=", "'=")


def tampered(index=0, **changes):
    own = claims()
    if worked := {key: changes.pop(key) for key in ("formula", "inputs", "result") if key in changes}:
        changes["calculation"] = own[index].calculation.replace(**worked)
    own[index] = own[index].replace(**changes)
    return own


def with_income(number):
    income, revenue = claims()[0].calculation.inputs
    return tampered(
        inputs=[income.replace(number=number), revenue],
        result=number / 12e6,
        text=f"It was {number / 12e6}%.",
    )


@pytest.mark.parametrize(
    ("own", "fault"),
    [
        (tampered(result=16), "gives 15, and not 16"),
        (tampered(text=RESULT.replace("15.0", "16.0")), "not the claim's figure"),
        (tampered(text=RESULT.replace("15.0", "-15.0")), "not the claim's figure"),
        (tampered(formula="income / revenue / 0"), "divides by zero"),
        (with_income(192e6), "claim 2 does not state"),
        (with_income(-180e6), "claim 2 does not state"),
        (tampered(calculation=None), "marked as calculated"),
        (tampered(3, premises=[0, 9]), "missing"),
        (tampered(3, premises=[0, 3]), "itself"),
        (tampered(3, premises=[1]), "not those of its premises"),
    ],
)
def test_verify_finds_tampered_working(own, fault):
    assert list(working_faults(claims())) == []
    [(_, found)] = working_faults(own)
    assert fault in found
