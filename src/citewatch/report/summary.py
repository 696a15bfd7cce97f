"""A result in a few plain lines, for a run's name, state and log in Prefect."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from citewatch.models.answer import LIMITS, Gap
from citewatch.models.check import CheckReport
from citewatch.models.report import Report
from citewatch.models.table import Table
from citewatch.report import check, wording
from citewatch.report.escape import clip
from citewatch.report.problems import is_a_written_brief
from citewatch.report.reasons import Reason, full_stop, gap_reason
from citewatch.report.sources import AnswerGroup, answer_groups
from citewatch.report.table import wording as table_wording
from citewatch.report.waiting import pages_to_review

# Another engine may make up for these, so they count only where one did not.
_LOST_SEARCHES = ("search_failed", "search_pending")
_UNFINISHED = "Unfinished"
_MOST_QUOTES = 5
_MOST_CAUSES = 2
_LONGEST_ANSWER = 60
_LONGEST_QUOTE = 400


class Summary(NamedTuple):
    status: str
    """A word or two, with no text of the run's own."""
    found: str = ""
    """The answer, or the count of answers."""
    notes: Sequence[str | Reason] = ()
    """The tally, what is lacking and why, and how to go on."""
    quotes: Sequence[str] = ()
    stopped_at: float | None = None
    """The percentage that was done, if the run could read nothing, or a quota or a limit cost it an answer."""

    @property
    def is_unfinished(self) -> bool:
        """Whether a quota or a limit cost it an answer."""
        return self.status == _UNFINISHED

    @property
    def headline(self) -> str:
        if self.found and self.is_unfinished:
            return f"{self.status}: {self.found}"
        return self.found or self.status

    @property
    def message(self) -> str:
        """Without the details of its causes, which the log has."""
        notes = (note.sentence if isinstance(note, Reason) else note for note in self.notes)
        return " ".join(map(full_stop, filter(None, [self.headline, *notes])))


def summary_of(result: Report | Table | CheckReport) -> Summary:
    if isinstance(result, CheckReport):
        return _of_check(result)
    if result.status == "failed":
        return _of_failure(result)
    if isinstance(result, Table):
        return _of_table(result)
    return _of_brief(result) if is_a_written_brief(result) else _of_question(result)


def _of_check(report: CheckReport) -> Summary:
    """Without the statements' words, since a draft may be confidential."""
    findings = check.findings(report)
    tally = ", ".join(f"{number:,} {label.text.lower()}" for number, label in check.tally(findings))
    return Summary("Checked", check.headline(findings), [tally])


def _of_failure(result: Report | Table) -> Summary:
    gaps, rest = result.gaps, []
    if isinstance(result, Table):
        gaps, rest = gaps or next(cell.gaps for _, cell in result.placed_cells()), _cells_left(result)
    return Summary("Nothing could be read", notes=[*_causes(gaps), *rest], stopped_at=0)


def _of_question(report: Report) -> Summary:
    stops = _among(report.gaps, LIMITS)
    is_lacking = not report.claims or any(gap.reason == "unanswered_part" for gap in report.gaps)
    is_stopped = bool(stops) and is_lacking and report.status != "awaiting_review"
    groups = answer_groups(report)
    answers = [group for group in groups if group.answer] or groups
    cited = (each for claim in report.claims for each in claim.citations)
    quotes = dict.fromkeys(f"“{clip(each.quote, _LONGEST_QUOTE)}” {each.link}" for each in cited)
    steps = [f"`{command}` to {purpose}" for command, purpose in wording.next_steps(report)]
    open_parts = _causes(_among(report.gaps, ["unanswered_part"])) if report.claims else []
    return Summary(
        _UNFINISHED if is_stopped else wording.STATUSES[report.status].text,
        "; ".join(map(_answer, answers)),
        [wording.what_happened(report), _not_approved(report), *open_parts, *_causes(stops), *steps],
        list(islice(quotes, _MOST_QUOTES)),
        _percent(len(answers), len(answers) + 1) if is_stopped else None,
    )


def _not_approved(report: Report) -> str:
    """The pages that an answer was given without, if there are any."""
    pages = [] if report.status == "awaiting_review" else pages_to_review(report)
    left_out = [page.candidate for page in pages if page.candidate.is_turned_down]
    undecided = sum(each.review_state == "needs_review" for each in left_out)
    counts = {"turned down": len(left_out) - undecided, "undecided": undecided}
    told = ", ".join(f"{wording.count(number, 'page')} {state}" for state, number in counts.items() if number)
    return told and f"{told}: `citewatch review {report.run_id}`"


def _answer(group: AnswerGroup) -> str:
    """Where it has no short form, the start of its first sentence stands for it."""
    answer, points = group
    opening = f"“{clip(points[0].claims[0].text, _LONGEST_ANSWER)}”" if points else ""
    if answer is None:
        return opening
    if not answer.text and all(point.topic is None for point in points):
        answer = answer.replace(text=opening)
    return wording.headline(answer, points)


def _of_brief(report: Report) -> Summary:
    sections = report.sections
    written = [section for section in sections if section.claims]
    lacking = [
        section
        for section in sections
        if not (section.claims or _among(section.gaps, ["said_elsewhere"])) or _among(section.gaps, LIMITS)
    ]
    gaps = [*report.gaps, *(gap for section in lacking for gap in section.gaps)]
    is_unplanned = any(gap.cause and gap.cause.code == "no_plan" for gap in report.gaps)
    stops = _among(gaps, (*LIMITS, *_LOST_SEARCHES)) if lacking or is_unplanned else []
    found = f"{len(written):,} of {wording.count(len(sections), 'section')} written"
    if not stops:
        told = [wording.what_happened(report), _not_approved(report)]
        return Summary(wording.STATUSES[report.status].text, found, told)
    notes: list[str | Reason] = [
        _not_approved(report),
        *_causes(stops),
        f"`citewatch resume {report.run_id}` tries what is left",
    ]
    done = 0 if is_unplanned else len(sections) - len(lacking)
    return Summary(_UNFINISHED, found, notes, stopped_at=_percent(done, len(sections)))


def _of_table(table: Table) -> Summary:
    """A cell whose pages are gone does not fail the table."""
    cells = [cell for _, cell in table.placed_cells()]
    left, stops = 0, list(table.gaps)
    for cell in cells:
        own = _among(cell.gaps, (*LIMITS, *_LOST_SEARCHES)) if cell.is_open else []
        left += bool(own) or cell.status == "pending"
        stops += own
    tally = ", ".join(label.text for label in table_wording.tally(table))
    notes: list[str | Reason] = [tally, *_causes(stops), *_cells_left(table)]
    found = table_wording.headline(table)
    if left:
        return Summary(_UNFINISHED, found, notes, stopped_at=_percent(len(cells) - left, len(cells)))
    return Summary(wording.STATUSES[table.status].text, found, notes)


def _cells_left(table: Table) -> list[str]:
    left = sum(cell.is_open for _, cell in table.placed_cells())
    return [f"`citewatch resume {table.run_id}` tries the {wording.count(left, 'cell')} left"] if left else []


def _among(gaps: Iterable[Gap], reasons: Sequence[str]) -> list[Gap]:
    return [gap for gap in gaps if gap.reason in reasons]


def _causes(gaps: Iterable[Gap]) -> list[Reason]:
    """Each kind once, with its cure."""
    first: dict[str, Reason] = {}
    for reason in map(gap_reason, gaps):
        first.setdefault(reason.sentence, reason)
    return list(first.values())[:_MOST_CAUSES]


def _percent(done: int, total: int) -> float:
    return 100 * done // total
