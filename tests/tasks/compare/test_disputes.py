"""An answer that two pages give, as a question's and as a cell's."""

import pytest

from benchmarks.runs import answer
from citewatch.models.base import now
from citewatch.models.changes import Baseline
from citewatch.models.report import Report
from citewatch.models.table import Column, Row, Table
from citewatch.tasks.compare.cells import compare_cells
from citewatch.tasks.compare.compare import compare
from citewatch.tasks.compare.versions import Versions
from citewatch.tasks.table.cell import cell_from
from citewatch.text.questions import read_question
from tests.tasks.compare.conftest import page

COLUMN = Column(name="Price", question="How much does the {product} kettle cost?")
QUESTION = "How much does the Oriel kettle cost?"
SHOP, CATALOGUE = "The Oriel kettle costs ${}.", "The price of the Oriel kettle is ${}."
DOWN, GONE = "down", None
DISPUTE = "disputed: $58 or $62"


@pytest.fixture(params=["question", "cell"])
def watch_prices(request):
    def watch_prices(*prices):
        """The changes of each run, from the shop's and the catalogue's price in it."""
        runs, baseline, documents = [], None, {}
        for pair in prices:
            pages, retrievals = [], []
            for number, (words, price) in enumerate(zip((SHOP, CATALOGUE), pair, strict=True)):
                read = page(
                    f"{words.format(price) if price else ''}\nWe ship from depot {'AB'[number]}.", number
                )
                documents[read.document.document_id] = read.document
                pages += [read] if price != DOWN else []
                retrievals.append(read.retrieval.replace(outcome="timeout" if price == DOWN else "ok"))
            run = {
                "run_id": f"run{len(runs)}",
                "started_at": now(),
                "finished_at": now(),
                "status": "answered",
            }
            report = Report(question=QUESTION, retrievals=retrievals, **run, **dict(answer(QUESTION, pages)))
            versions = Versions(baseline, retrievals, documents.get)
            versions.named = {each.requested_url for each in retrievals}
            if request.param == "cell":
                row = Row(
                    input={"product": "Oriel"}, cells={"Price": cell_from(report, read_question(QUESTION))}
                )
                table = Table(name="kettles", columns=[COLUMN], rows=[row], retrievals=retrievals, **run)
                changes, baseline = compare_cells(table, versions)
            else:
                changes, baseline = compare(report, versions)
            baseline = Baseline.model_validate_json(baseline.model_dump_json())
            runs.append(changes)
        return runs

    return watch_prices


def moves(changes):
    assert changes.changed == bool(changes.answer_changes)
    return [(each.before, each.after) for each in changes.answer_changes]


def edits(changes):
    return [(each.kind, each.before, each.after) for each in changes.news]


def test_a_dispute_is_told_when_it_begins_and_ends_and_stands_in_between(watch_prices):
    runs = watch_prices(
        (GONE, GONE), (58, 58), (58, 62), (DOWN, 62), (58, DOWN), (58, 62), (58, 58), (58, 58)
    )
    _, _, begun, *lasting, ended, after = runs
    assert moves(begun) == [("$58", DISPUTE)]
    assert edits(begun) == [("revised", CATALOGUE.format(58), CATALOGUE.format(62))]
    assert [(moves(run), run.answers[0].text, run.answers[0].dispute) for run in lasting] == [
        ([], None, DISPUTE)
    ] * 3
    assert moves(ended) == [(DISPUTE, "$58")]
    assert edits(ended) == [("revised", CATALOGUE.format(62), CATALOGUE.format(58))]
    assert (moves(after), after.answers[0].text, after.answers[0].sides) == ([], "$58", ())


@pytest.mark.parametrize(
    ("prices", "told"),
    [
        ([(58, 58), (62, 58)], ("$58", DISPUTE)),
        ([(GONE, GONE), (58, 62)], (None, DISPUTE)),
        ([(58, 62), (62, 62)], (DISPUTE, "$62")),
        ([(58, 62), (GONE, 62)], (DISPUTE, "$62")),
        ([(58, 62), (58, GONE)], (DISPUTE, "$58")),
        ([(58, 62), (70, 70)], (DISPUTE, "$70")),
        ([(58, 62), (GONE, GONE)], (DISPUTE, None)),
        ([(58, 62), (58, 64)], (DISPUTE, "disputed: $58 or $64")),
        ([(58, 62), (DOWN, 64)], (DISPUTE, "disputed: $58 or $64")),
        ([(58, 62), (DOWN, 58)], (DISPUTE, "$58")),
        ([(58, 58), (DOWN, 62)], ("$58", "$62")),
        ([(58, 58), (DOWN, 58), (DOWN, DOWN), (62, DOWN)], ("$58", "$62")),
        ([(62, 62), (58, DOWN), (58, 62)], ("$58", DISPUTE)),
    ],
)
def test_each_move_is_told_once(watch_prices, prices, told):
    *_, moved, after = watch_prices(*prices, prices[-1])
    assert (moves(moved), moves(after)) == ([told], [])


def test_while_one_page_is_down_the_other_gives_the_answer(watch_prices):
    runs = watch_prices((58, 58), (DOWN, 58), (58, DOWN), (58, 58))
    assert list(map(moves, runs)) == [[]] * 4
    assert [run.answers[0].claim.quote for run in runs[1:3]] == [CATALOGUE.format(58), SHOP.format(58)]
