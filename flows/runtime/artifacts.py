"""What the Prefect UI shows of a run."""

from collections import Counter
from collections.abc import Sequence
from typing import get_args

from citewatch.flows.runtime.dashboard import Dashboard
from citewatch.models.check import CheckReport
from citewatch.models.evidence import Passage
from citewatch.models.report import Report
from citewatch.models.retrieval import CacheState, Retrieval
from citewatch.models.search import Search
from citewatch.models.table import Row, Table
from citewatch.report.addresses import readable
from citewatch.report.candidates import CandidateWords
from citewatch.report.changes import outcome
from citewatch.report.escape import clip, markdown_text
from citewatch.report.first_changes import first_changes
from citewatch.report.formats import render
from citewatch.report.funnel import listed_candidates
from citewatch.report.markdown import changes_markdown
from citewatch.report.reasons import page_reason
from citewatch.report.summary import Summary
from citewatch.report.table.markdown import grid, table_markdown
from citewatch.report.waiting import waiting_pages
from citewatch.report.wording import count

ANSWER, REVIEW_QUEUE = "answer", "review-queue"
_TABLE = "table"
_MOST_ROWS = 300
_MOST_CHANGES = 100
SHOWN_ROWS = 200
"""Of a table."""


def show_searches(dashboard: Dashboard, searches: Sequence[Search]) -> None:
    rows = [
        {
            "engine": each.engine,
            "query": clip(each.query, 80),
            "state": f"{each.state} (cached)" if each.cached else each.state,
            "detail": clip(each.detail or each.led_by or "", 160),
        }
        for each in searches
    ]
    dashboard.table("searches", "Searches", rows[:_MOST_ROWS])


def show_cache(dashboard: Dashboard, retrievals: Sequence[Retrieval]) -> None:
    """After the fetches, since only they tell a revalidated page from a refreshed one."""
    rows = [
        {
            "cache": each.cache,
            "outcome": "ok" if each.outcome == "ok" else clip(page_reason(each).sentence, 200),
            "url": clip(readable(each.requested_url), 120),
        }
        for each in retrievals[:_MOST_ROWS]
    ]
    counts = Counter(each.cache for each in retrievals)
    summary = ", ".join(f"{counts[state]} {state}" for state in get_args(CacheState) if counts[state])
    dashboard.table("cache", f"Cache: {summary}", rows)


def queue_rows(report: Report) -> list[dict[str, str]]:
    words = CandidateWords(report)
    return [
        {
            "candidate": each.candidate_id,
            "state": each.review_state,
            "url": clip(readable(words.url(each)), 80),
            "title": words.title(each),
            "reason": clip(words.reason(each).sentence, 200),
        }
        for each in listed_candidates(report)[:_MOST_ROWS]
    ]


def queue_description(report: Report) -> str:
    total = len(listed_candidates(report))
    shown = f"the first {_MOST_ROWS} of " if total > _MOST_ROWS else ""
    waiting = f", {len(pages):,} waiting for a decision" if (pages := waiting_pages(report)) else ""
    return f"Review queue: {shown}{count(total, 'candidate')}{waiting}"


def show_passages(dashboard: Dashboard, passages: Sequence[Passage], retrievals: Sequence[Retrieval]) -> None:
    urls = {each.retrieval_id: each.url for each in retrievals}
    rows = [
        {
            "rank": rank,
            "score": round(each.score, 2),
            "url": clip(readable(urls[each.retrieval_id]), 60),
            "passage": clip(each.text, 200),
        }
        for rank, each in enumerate(passages[:20], 1)
    ]
    dashboard.table("passages", "Ranked passages", rows)


def show_report(dashboard: Dashboard, report: Report) -> None:
    show_searches(dashboard, report.searches)
    show_cache(dashboard, report.retrievals)
    dashboard.table(REVIEW_QUEUE, queue_description(report), queue_rows(report))
    shown, rest = _with_first_changes(report)
    dashboard.markdown(ANSWER, "Answer", render(shown, "markdown") + rest)
    show_changes(dashboard, report)


def show_changes(dashboard: Dashboard, report: Report) -> None:
    if report.changes:
        shown, rest = _with_first_changes(report)
        dashboard.markdown("changes", markdown_text(outcome(report)), changes_markdown(shown) + rest)


def _with_first_changes(report: Report) -> tuple[Report, str]:
    """The report to show, and a closing line if that leaves changes out."""
    if report.changes is None:
        return report, ""
    first = first_changes(report.changes, _MOST_CHANGES)
    left_out = len(report.changes.news) - len(first.news)
    rest = f"\n{count(left_out, 'more change')} not shown: `citewatch show {report.run_id}`\n"
    return report.replace(changes=first), rest if left_out else ""


def show_cells(dashboard: Dashboard, run_id: str, rows: Sequence[Row], total: int) -> None:
    """Of a table that is being filled."""
    rest = f"The quotes follow when the run ends. `citewatch show {run_id}` prints those found so far."
    dashboard.changing_markdown(_TABLE, _rows_shown(total), f"{grid(rows[:SHOWN_ROWS])}\n\n{rest}\n")


def show_table(dashboard: Dashboard, table: Table, summary: Summary) -> None:
    show_searches(dashboard, table.searches)
    show_cache(dashboard, table.retrievals)
    text = table_markdown(table.replace(rows=table.rows[:SHOWN_ROWS]))
    if len(table.rows) > SHOWN_ROWS:
        cut = f"All that follows is of the first {SHOWN_ROWS} rows. `citewatch show {table.run_id}` has the rest."
        text = f"{markdown_text(summary.message)}\n\n{cut}\n\n{text}"
    dashboard.changing_markdown(_TABLE, _rows_shown(len(table.rows)), text)


def _rows_shown(total: int) -> str:
    shown = f"the first {SHOWN_ROWS} of " if total > SHOWN_ROWS else ""
    return f"Table: {shown}{count(total, 'row')}"


def show_audit(dashboard: Dashboard, report: CheckReport) -> None:
    """Without the statements' words, since a draft may be confidential."""
    show_cache(dashboard, report.retrievals)
    rows = [
        {"statement": number, "verdict": citation.verdict, "url": clip(citation.url, 120)}
        for number, statement in enumerate(report.statements, 1)
        for citation in statement.citations
    ]
    dashboard.table("audit", f"Audit: `citewatch show {report.run_id}` has the text", rows[:_MOST_ROWS])
