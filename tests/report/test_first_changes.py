import json

import pytest

from citewatch.flows.runtime.artifacts import show_changes
from citewatch.models.changes import AnswerChange, Change, StandingAnswer, StandingClaim, changes_since
from citewatch.report.first_changes import event_payload
from citewatch.report.notice import change_notice
from tests.support.reports import full_report

URL = "https://shop.example/prices"


def with_changed_cells(count, words):
    rows = [(f"Row {number}", f"{words} {number}", f"{words} {number + 1}") for number in range(count)]
    items = [Change(kind="unreachable", url=URL)] + [
        Change(kind="revised", of="cell", url=URL, context=[cell], before=before, after=after)
        for cell, before, after in rows
    ]
    changes = changes_since("earlier", items).replace(
        answer_changes=[
            AnswerChange(question="?", cell=cell, before=old, after=new) for cell, old, new in rows
        ],
        answers=[
            StandingAnswer(
                question="?", confidence=1, claim=StandingClaim(url=URL, quote=new, start=0, link=URL)
            )
            for *_, new in rows
        ],
    )
    return full_report().replace(changes=changes)


def test_an_event_has_all_of_a_few_changes_with_the_news_first():
    report = with_changed_cells(3, "It costs")
    unreachable, *news = report.changes.items
    expected = report.changes.replace(items=[*news, unreachable])
    assert event_payload(report)["changes"] == expected.model_dump(mode="json")


@pytest.mark.parametrize(
    ("count", "words", "in_event"), [(3000, "It costs", 20), (50, "価格" * 1000, 3)], ids=["many", "long"]
)
def test_the_event_the_artifact_and_the_notice_are_bounded(count, words, in_event):
    report, posted = with_changed_cells(count, words), []
    payload = event_payload(report)
    assert (payload["counts"]["revised"], payload["counts"]["unreachable"]) == (count, 1)
    assert payload["changes"]["items"] == [change.model_dump() for change in report.changes.news[:in_event]]
    assert len(json.dumps(payload, ensure_ascii=False).encode()) < 150_000

    class Dashboard:
        def markdown(self, name, description, text):
            posted.append(text)

    show_changes(Dashboard(), report)
    assert f"{count - posted[0].count('Before:'):,} more changes not shown" in posted[0]
    assert len(posted[0].encode()) < 400_000
    assert len(change_notice("prices", report)[1]) < 42_000
