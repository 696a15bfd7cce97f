"""A figure that a baseline holds as its row has it, and that is now given whole."""

import pytest

from benchmarks.qa_data import read_page
from benchmarks.runs import answer
from citewatch.models.base import now
from citewatch.models.report import Report
from citewatch.models.table import Column, Row, Table
from citewatch.report.changes import from_and_to
from citewatch.tasks.compare.cells import compare_cells
from citewatch.tasks.compare.compare import compare
from citewatch.tasks.compare.versions import Versions
from citewatch.tasks.table.cell import cell_from
from citewatch.text.questions import read_question

QUESTION = "What was the revenue in 2025?"
STATEMENT = """<h1>Statement of income</h1><table><caption>In millions</caption>
<tr><th>Item<th>2025<th>2024<tr><td>Revenue<td>{}<td>{}<tr><td>Net income<td>$410<td>$380</table>"""


def run(kind, baseline, documents, this_year="$6,140", last_year="$5,720"):
    """How the answer moved, and the next baseline."""
    page = read_page("statement", "text/html", STATEMENT.format(this_year, last_year).encode())
    retrieval = page.retrieval.replace(document_id=page.document.document_id)
    documents[retrieval.document_id] = page.document
    ran = {"run_id": "run", "started_at": now(), "status": "answered", "retrievals": [retrieval]}
    report = Report(question=QUESTION, finished_at=now(), **ran, **dict(answer(QUESTION, [page])))
    versions = Versions(baseline, [retrieval], documents.get)
    if kind == "question":
        changes, baseline = compare(report, versions)
    else:
        rows = [Row(input={"id": "A"}, cells={"Sales": cell_from(report, read_question(QUESTION))})]
        table = Table(name="t", columns=[Column(name="Sales", question=QUESTION)], rows=rows, **ran)
        changes, baseline = compare_cells(table, versions)
    moved = [from_and_to(change).rpartition("Sales: ")[2] for change in changes.answer_changes]
    return moved or [item.kind for item in changes.items], baseline


@pytest.mark.parametrize("kind", ["question", "table"])
@pytest.mark.parametrize("old_words", ["$6,140", "2025: $6,140"])
def test_a_figure_that_is_now_worded_whole_is_no_change(kind, old_words):
    documents = {}
    _, first = run(kind, None, documents)
    old = first.replace(answers=[first.answers[0].replace(text=old_words)])
    told, baseline = run(kind, old, documents)
    assert (told, baseline.answers[0].text) == ([], "$6,140 million")
    assert run(kind, baseline, documents, last_year="$5,700")[0] == []
    assert run(kind, baseline, documents, this_year="$6,200")[0] == ["$6,140 million → $6,200 million"]
