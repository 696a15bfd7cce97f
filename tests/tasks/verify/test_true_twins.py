"""True claims that rules once took for false, each beside a false one that still fails."""

import pytest

from citewatch.judge.support.certainty import dropped_doubt
from citewatch.judge.support.names import lacking_names
from citewatch.judge.support.premise import Premise, SourceSpan
from citewatch.judge.support.veto import veto
from citewatch.tasks.verify.audit import audit
from citewatch.text.facts import missing_names
from tests.support.sources import source
from tests.tasks.convert.reading import document, page


def last_line(text, **options):
    return Premise([SourceSpan(source(text, **options), text.rfind("\n") + 1, len(text))])


@pytest.mark.parametrize(
    ("text", "true", "false"),
    [
        ("Save your work before you go.", "Go, but first save your work.", "Save your work, but first go."),
        ("Both sides signed.", "The two sides signed.", "The sides signed two treaties."),
        ("Call it only once.", "呼び出しは一度だけにします。", "呼び出しは二度だけにします。"),
    ],
)
def test_a_count_said_without_a_number(text, true, false):
    assert veto(true, last_line(text)) is None
    assert veto(false, last_line(text))


def test_once_may_count_nothing():
    assert veto("呼び出しは一度だけにします。", last_line("Call it once the server is up."))


def test_a_condition_is_kept_in_another_language():
    assert dropped_doubt("満杯の場合、停止します。", "If it is full, it stops.") is None
    assert dropped_doubt("停止します。", "If it is full, it stops.") == "If"
    assert dropped_doubt("満杯の場合、停止します。", "If it is full, it might stop.") == "might"


def test_claims_as_a_noun_casts_no_doubt():
    assert dropped_doubt("File within a week.", "Warranty claims must be filed within a week.") is None
    assert dropped_doubt("It cures colds.", "Acme claims it cures colds.") == "claims"
    assert dropped_doubt("It cures colds.", "We heard of claims that it cures colds.") == "claims"


def test_initials_need_no_last_stop():
    assert not missing_names("It sells in the U.S.", "It sells in the U.S and abroad.")


def test_release_notes_name_their_product_once():
    text = "Acme 15 replaces Globex 9.\n" + "Things are faster.\n" * 30 + "Remove the old mode."
    notes = last_line(text, title="Release 15")
    assert not lacking_names("Acme 15 removes the old mode.", notes)
    assert lacking_names("In Globex 15, the old mode is removed.", notes)


def test_a_figure_from_the_next_column_is_contradicted(rules):
    made = document(
        page(
            "<main><h1>On-time delivery</h1><table><tr><th><th>Acme<th>Globex"
            "<tr><th>Q2 2026<td>94.1%<td>98.5%<tr><th>Q3 2026<td>88.7%<td>99.1%</table></main>"
        )
    )
    table = source(made.text).replace(document=made)
    citation = audit("Globex's on-time delivery in Q3 2026 was 88.7%.", table, rules).citation
    assert citation.verdict == "contradicted"
    assert "99.1% for Globex" in citation.reason
