"""The words for what a watch's run found: its outcome, its answer, and why it failed or is in doubt."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

from citewatch.models.changes import AnswerChange, Change, Changes, RowChange, StandingAnswer
from citewatch.models.report import Report
from citewatch.models.urls import page_url
from citewatch.report import wording
from citewatch.report.diff import around_difference
from citewatch.report.escape import clip
from citewatch.report.outages import pages_down, why_down
from citewatch.report.problems import other_gaps, troubled_searches, unread_pages
from citewatch.report.reasons import LONGEST_REASON, gap_reason
from citewatch.report.waiting import pages_to_review
from citewatch.report.working import KINDS

OUTAGE = wording.Label("Outage", "bad")
ROWS_CHANGED = wording.Label("Rows changed", "warn")
DOUBTS = {"no_answer": "no answer", "unsure": "an uncertain answer"}
_OF_SEARCHES = ("search_failed", "search_pending", "table_search_limit")
_MOST_CAUSES = 3
_LONGEST_ANSWER = 60
_LONGEST_SENTENCES = 280
_ADVICE = (
    "Ask for one thing in the page's own words, and name the page in `urls`. "
    "For a list, ask “Which …?”. For each new entry, ask “What's new in …?”."
)


def label(report: Report) -> wording.Label:
    changes = report.changes
    if changes and changes.changed:
        return wording.Label("Changed", "warn")
    if changes and changes.row_changes:
        return ROWS_CHANGED
    if changes and changes.previous_run_id and (changes.outage or pages_down(report)):
        return OUTAGE
    return wording.news(report)


def outcome(report: Report) -> str:
    """`changed: 60 → 65`, `no change` or `baseline`. No other news hides that a page is down."""
    own, changes = label(report), report.changes
    told = own.text.lower()
    if changes and (changes.changed or changes.row_changes):
        told = (
            f"{told}: {headline(changes)}" if changes.changed and not report.sections else headline(changes)
        )
    elif changes and changes.doubt and own == wording.BASELINE:
        told = f"{told} with {DOUBTS[changes.doubt]}"
    down = [] if own == OUTAGE else pages_down(report)
    return f"{told}; {wording.count(len(down), 'page')} down" if down else told


def headline(changes: Changes) -> str:
    kinds = Counter(change.kind for change in changes.row_changes)
    rows = [f"{wording.count(number, 'row')} {kind}" for kind, number in kinds.items()]
    return "; ".join(filter(None, [_of_the_answer(changes) if changes.changed else "", ", ".join(rows)]))


def _of_the_answer(changes: Changes) -> str:
    subjects = {each.of for each in changes.news}
    if headings := [each.section for each in changes.answer_changes if each.section]:
        named = clip("; ".join(headings), 2 * _LONGEST_ANSWER)
        return f"{wording.count(len(headings), 'section')} changed: {named}"
    if len(changes.answer_changes) == 1:
        return from_and_to(changes.answer_changes[0])
    if subjects == {"cell"}:
        return f"{wording.count(len(changes.news), 'cell')} changed"
    if subjects == {"entry"} and all(each.kind == "added" for each in changes.news):
        return wording.count(len(changes.news), "new entry", "new entries")
    return wording.tally_changes(changes.news)


def from_and_to(change: AnswerChange) -> str:
    if change.section:
        before, after = around_difference(change.before or "", change.after or "", _LONGEST_SENTENCES)
        told = (
            f"{before} → {after}" if before and after else f"Added: {after}" if after else f"Gone: {before}"
        )
        return f"{clip(change.section, 2 * _LONGEST_ANSWER)} — {told}"
    before, after = around_difference(change.before or "", change.after or "", _LONGEST_ANSWER)
    told = f"{before or 'no answer'} → {after or 'no answer'}"
    return f"{clip(change.cell, _LONGEST_ANSWER)}: {told}" if change.cell else told


def row_change(change: RowChange) -> str:
    """`Row added: Tarn (Price: $48)`"""
    answers = "; ".join(
        f"{clip(column, _LONGEST_ANSWER)}: {clip(text, _LONGEST_ANSWER)}"
        for column, text in change.answers.items()
    )
    told = f"Row {change.kind}: {clip(change.name, 2 * _LONGEST_ANSWER)}"
    return f"{told} ({clip(answers, _LONGEST_SENTENCES)})" if answers else told


def how_it_came(change: AnswerChange) -> list[str]:
    """The lines that follow a new answer which is worked out: its kind, its formula and the inputs that moved."""
    if change.kind == "stated":
        return []
    kind = KINDS[change.kind].capitalize()
    moved = (
        f"Input {clip(each.name, 40)}: " + " → ".join(clip(it, 60) for it in (each.before, each.after) if it)
        for each in change.inputs
    )
    return [f"{kind}: {clip(change.formula, 200)}" if change.formula else f"{kind}.", *moved]


def stored_text_command(change: Change) -> str:
    return f"citewatch text {change.before_retrieval_id}" if change.before_retrieval_id else ""


def short(answer: StandingAnswer) -> str:
    if answer.items is not None:
        return f"a list of {answer.items:,}"
    if answer.has_lapsed:
        return "no answer"
    if answer.sides:
        return clip(answer.dispute, 2 * _LONGEST_ANSWER)
    return clip(
        answer.text or (answer.working and answer.working.text) or answer.claim.quote, _LONGEST_ANSWER
    )


def in_brief(answers: Sequence[StandingAnswer]) -> str:
    if headings := {each.section for each in answers if each.section}:
        return f"a brief of {wording.count(len(headings), 'section')}"
    if any(each.cell for each in answers):
        disputed = sum(bool(each.sides) for each in answers)
        told = f"{wording.count(len(answers) - disputed, 'cell')} answered"
        return f"{told}, {disputed:,} disputed" if disputed else told
    return "; ".join(map(short, answers))


def doubt_and_advice(report: Report) -> str:
    """For a run whose changes have a doubt."""
    assert report.changes
    assert report.changes.doubt
    doubt = (
        f"The watch holds {DOUBTS[report.changes.doubt]}, so it may miss the change that you are waiting for."
    )
    states = {each.review_state for each in report.candidates}
    if "relevant" not in states and any(page.candidate.is_turned_down for page in pages_to_review(report)):
        return (
            f"{doubt} A reviewer approved none of its pages. Decide again with "
            f"`citewatch review {report.run_id}`, or name another page in `urls`."
        )
    held = (each.claim.quote for each in report.changes.answers)
    nearest = next(
        chain(held, (each.text for each in report.nearest), (each.text for each in report.passages)), ""
    )
    return " ".join(
        filter(None, [doubt, nearest and f"The nearest text is “{clip(nearest, 240)}”.", _ADVICE])
    )


def causes(report: Report) -> list[str]:
    """Why the run failed, or could not read a page that the watch needs."""
    down = pages_down(report)
    found = why_down(report, down[:_MOST_CAUSES])
    if report.status == "failed" or not found:
        found += [
            *(f"{search} {ending}" for search, ending in troubled_searches(report)),
            *(f"{url}: {reason}" for url, reason in unread_pages(report) if page_url(url) not in down),
            *(str(gap_reason(gap)) for gap in other_gaps(report) if gap.reason != "doubtful_baseline"),
        ]
    found = found or [gap.detail for gap in report.gaps]
    return [clip(each, 2 * LONGEST_REASON) for each in dict.fromkeys(found)][:_MOST_CAUSES]


def runs_short_of_sources(report: Report) -> int:
    """How many runs in a row have gone without a source, unless the outages of their pages say all of it."""
    changes = report.changes
    if not (changes and changes.outage) or report.status == "failed":
        return 0
    return changes.outage.runs if lost_searches(report) or not pages_down(report) else 0


def lost_searches(report: Report) -> list[str]:
    """Why its searches failed or stopped, if any did."""
    found = (str(gap_reason(gap)) for gap in report.gaps if gap.reason in _OF_SEARCHES)
    return list(dict.fromkeys(found))[:_MOST_CAUSES]
