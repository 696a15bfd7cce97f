"""What a run's name, state and log say of its result."""

import pytest

from citewatch.flows.runtime.ending import _name
from citewatch.models.answer import Gap
from citewatch.models.base import now
from citewatch.models.table import Cell, Row
from citewatch.report.summary import Summary, summary_of
from tests.report.test_table import TABLE
from tests.support import briefs, reports

OUT_OF_TIME = Gap.of("time_limit", limit="5m")
NO_CREDIT = Gap.of("llm_http_error", said="HTTP 429: insufficient_quota")
LOST_SEARCH = Gap(reason="search_failed", detail="serper: failed: its quota is spent")


def answered(text="42", **fields):
    claims = [reports.claim(0, "The wind farm has 42 turbines.")]
    return reports.report(pages=reports.PAGES, claims=claims, answers=[reports.part(text)], **fields)


def table_with(cell, *gaps):
    return TABLE.replace(rows=[*TABLE.rows, Row(input={"item": "x"}, cells={"@Price": cell})], gaps=gaps)


@pytest.mark.parametrize(
    ("result", "headline"),
    [
        (answered(), "42 · sure · 1 source"),
        (answered(None), "“The wind farm has 42 turbines.” · sure · 1 source"),
        (reports.with_answers(), "Disputed: 42 or 38; 588 MW · sure · 2 sources agree"),
        (reports.report("no_evidence", reports.PAGES), "No evidence"),
        (reports.report("awaiting_review", reports.PAGES, gaps=[OUT_OF_TIME]), "Awaiting review"),
        (briefs.brief(), "3 of 4 sections written"),
        (TABLE, "2 of 4 cells answered"),
        (
            table_with(Cell(question="?", status="failed", gaps=[Gap(reason="fetch_failed", detail="404")])),
            "2 of 5 cells answered",
        ),
    ],
)
def test_the_headline_tells_an_answer_from_none(result, headline):
    summary = summary_of(result)
    assert (summary.headline, summary.stopped_at) == (headline, None)


@pytest.mark.parametrize(
    ("result", "percent", "cause"),
    [
        (reports.report("no_evidence", reports.PAGES, gaps=[OUT_OF_TIME]), 0, "limits.time"),
        (reports.report("no_evidence", reports.PAGES, gaps=[NO_CREDIT]), 0, "insufficient_quota"),
        (answered(gaps=[Gap.of("unanswered_part", part="Where?"), OUT_OF_TIME]), 50, "limits.time"),
        (briefs.brief().replace(gaps=[LOST_SEARCH]), 75, "citewatch resume"),
        (table_with(Cell(question="?", status="failed", gaps=[LOST_SEARCH])), 80, "quota is spent"),
        (table_with(Cell(question="?", status="no_evidence", gaps=[NO_CREDIT])), 80, "insufficient_quota"),
        (table_with(Cell(question="?", status="no_evidence", gaps=[NO_CREDIT])), 80, "citewatch resume"),
        (
            table_with(Cell(question="?", status="pending"), Gap.of("table_search_limit", limit=4)),
            80,
            "limits.table_searches",
        ),
    ],
)
def test_a_quota_or_limit_that_cost_an_answer_leaves_the_run_unfinished(result, percent, cause):
    summary = summary_of(result)
    assert (summary.is_unfinished, summary.stopped_at, cause in str(summary.notes)) == (True, percent, True)
    assert "Details:" not in summary.message


def test_a_limit_that_cost_no_answer_is_only_told():
    summary = summary_of(answered(gaps=[Gap.of("picked_instead", NO_CREDIT.cause)]))
    assert (summary.stopped_at, "insufficient_quota" in str(summary.notes)) == (None, True)


def test_an_audit_is_told_without_the_drafts_words():
    report = reports.check_report()
    summary = summary_of(report)
    assert summary.headline.startswith("Audit failed: ")
    assert [each for each in report.statements if each.text in repr(summary)] == []


def test_pages_that_were_turned_down_or_left_undecided_are_told():
    pages = [reports.retrieval(number, f"https://{number}.example/") for number in range(3)]
    states = [("relevant", now()), ("irrelevant", now()), ("needs_review", None)]
    rows = [
        reports.candidate(number, page.url, retrieval_id=page.retrieval_id).replace(
            review_state=state, reviewed_at=at
        )
        for number, (page, (state, at)) in enumerate(zip(pages, states, strict=True))
    ]
    report = answered().replace(retrievals=pages, candidates=rows)
    assert "1 page turned down, 1 page undecided: `citewatch review" in summary_of(report).message
    assert "review" not in summary_of(report.replace(candidates=rows[:1])).message


@pytest.mark.parametrize(
    ("question", "title"),
    [
        ("How long is the Varde Bridge?", "How long is the Varde Bridge?"),
        (
            "What is the default maximum number of columns in an SQLite table?",
            "What is the default max…mns in an SQLite table?",
        ),
        ("あ" * 20 + "ん" * 20, "あ" * 11 + "…" + "ん" * 11),
    ],
)
def test_a_long_question_leaves_room_for_how_sure_the_answer_is(question, title):
    found = "2000 · unsure · 1 source"
    assert _name(question, Summary("Answered", found)) == f"{title} — {found}"
