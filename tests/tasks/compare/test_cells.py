"""A watched table's cell, through the loop and the comparison."""

import pytest

from benchmarks.runs import answer
from citewatch.models.base import now
from citewatch.models.report import Report
from citewatch.models.table import Column, Row, Table
from citewatch.report.changes import from_and_to
from citewatch.tasks.compare.cells import compare_cells
from citewatch.tasks.compare.versions import Versions
from citewatch.tasks.table.cell import cell_from
from citewatch.text.questions import read_question
from tests.tasks.compare.conftest import page as read_page

COLUMN = Column(name="Price", question="How much does the {product} kettle cost?")
QUESTION = "How much does the Tarn kettle cost?"
PRICE, REST = "The Tarn kettle costs $48.", "It boils in a minute."
FAILED, UNPICKED = "The page could not be read.", "The loop picks nothing from this version."


def told(*texts, numbers=None, question=QUESTION):
    """For each run after the first, the kinds of its changes and how the answer moved."""
    runs, baseline, documents = [], None, {}
    for text, number in zip(texts, numbers or [0] * len(texts), strict=True):
        page = read_page(text, number)
        documents[page.document.document_id] = page.document
        found = answer(question, [] if UNPICKED in text else [page])
        retrieval = page.retrieval.replace(outcome="timeout") if text == FAILED else page.retrieval
        run = {"run_id": f"run{len(runs)}", "started_at": now(), "finished_at": now(), "status": "answered"}
        cell = cell_from(Report(question=question, **run, **dict(found)), read_question(question))
        rows = [Row(input={"product": "Tarn"}, cells={"Price": cell})]
        table = Table(name="kettles", columns=[COLUMN], rows=rows, retrievals=[retrieval], **run)
        changes, baseline = compare_cells(table, Versions(baseline, [retrieval], documents.get))
        runs.append([*(item.kind for item in changes.items), *map(from_and_to, changes.answer_changes)])
    return runs[1:]


@pytest.mark.parametrize(
    ("after", "changes"),
    [
        (f"{REST}\n{PRICE}", []),
        ("The price of the Tarn kettle is $48.", []),
        (f"{UNPICKED}\n{PRICE}", []),
        (FAILED, ["unreachable"]),
        ("We are down for maintenance.", ["unreachable"]),
        ("The Tarn kettle costs $52.", ["revised", "Tarn › Price: $48 → $52"]),
        (REST, ["withdrawn", "Tarn › Price: $48 → no answer"]),
    ],
)
def test_a_cell_changes_only_with_its_page(after, changes):
    assert told(f"{PRICE}\n{REST}", after) == [changes]


def test_a_change_is_told_once_and_at_the_end_of_an_outage():
    dearer = "The Tarn kettle costs $52."
    assert told(PRICE, FAILED, dearer, dearer) == [
        ["unreachable"],
        ["revised", "Tarn › Price: $48 → $52"],
        [],
    ]


def test_an_empty_cell_that_fills_is_a_change():
    assert told(REST, PRICE) == [["added", "Tarn › Price: no answer → $48"]]


def test_a_row_that_is_given_another_page_lets_go_of_the_old_one():
    assert told(PRICE, REST, numbers=[0, 1]) == [["withdrawn", "Tarn › Price: $48 → no answer"]]


def test_a_quote_of_several_sentences_stands_while_the_page_has_it():
    quote = "The Tarn kettle is red. It costs $48."
    assert told(quote, f"{UNPICKED}\n{quote}") == [[]]


def test_a_cell_that_holds_a_list_changes_when_that_gains_a_line():
    colours = "The Tarn kettle comes in these colours:\nRed\nBlue"
    question = "Which colours does the Tarn kettle come in?"
    [[kind, moved], quiet] = told(colours, *[f"{colours}\nGreen"] * 2, question=question)
    assert (kind, "Green" in moved, quiet) == ("revised", True, [])
