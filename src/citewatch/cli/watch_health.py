"""How each watch is doing, for `watch list` and `doctor`."""

from datetime import datetime, timedelta
from itertools import groupby, takewhile

from citewatch.errors import CitewatchError
from citewatch.models.answer import Gap
from citewatch.models.base import Record, now
from citewatch.models.changes import Baseline, Doubt, PageOutage
from citewatch.models.report import Report
from citewatch.report.changes import (
    DOUBTS,
    causes,
    doubt_and_advice,
    in_brief,
    lost_searches,
    runs_short_of_sources,
)
from citewatch.report.escape import clip
from citewatch.report.outages import could_not_read, pages_missed, why_down
from citewatch.report.readings import answers_read, with_own_findings
from citewatch.report.timeline import moment
from citewatch.report.wording import count
from citewatch.server.schedule import next_run
from citewatch.settings import Settings
from citewatch.settings.watch import WatchSettings
from citewatch.storage import watches
from citewatch.storage.database import Database, Store
from citewatch.storage.runs import load_reports
from citewatch.storage.stopped_runs import list_all_runs, stopped_runs

INTERRUPTED = Gap.of("unreported")
# A run may have to wait for others that are due at the same time.
_GRACE = timedelta(minutes=15)
_MOST_RUNS = 100_000
_MOST_OUTAGES = 3


class WatchHealth(Record):
    name: str
    question: str
    schedule: str | None
    next_run: datetime | None
    last_success: datetime | None
    searches: int
    answer: str | None
    disputed: bool
    doubt: Doubt | None
    advice: str | None
    failures: int
    """The latest runs in a row that failed or were interrupted."""
    cause: str | None
    page_outages: list[PageOutage]
    unread: list[str]
    """A sentence for each outage, with the count that its notice gives."""
    overdue_since: datetime | None
    undelivered: int

    @property
    def faults(self) -> list[str]:
        found = [
            self.failures and f"{count(self.failures, 'failed run')}",
            self.page_outages and f"{count(len(self.page_outages), 'page')} down",
            self.unread and not self.page_outages and "a source is down",
            self.overdue_since and f"overdue since {moment(self.overdue_since)}",
            self.undelivered and count(self.undelivered, "undelivered notice"),
        ]
        return [each for each in found if isinstance(each, str)]

    @property
    def cures(self) -> list[str]:
        cause = (self.cause or "").rstrip(".")
        is_told = any(cause in sentence for sentence in self.unread)
        found = [
            self.failures and ("Its latest run failed." if is_told else f"Its latest run failed: {cause}."),
            *self.unread,
            self.overdue_since and "It is overdue. Start `citewatch serve`, or restart it.",
            self.undelivered and f"A notice was not delivered. Try `citewatch watch test {self.name}`.",
        ]
        return [each for each in found if isinstance(each, str)]

    @property
    def state(self) -> str:
        doubts = [f"holds {DOUBTS[self.doubt]}"] if self.doubt else []
        doubts += ["sources disagree"] if self.disputed else []
        return ", ".join([*self.faults, *doubts]) or ("ok" if self.last_success else "no answer yet")


def health_of_watches(settings: Settings) -> list[WatchHealth]:
    store = Store(settings.home)
    with store.reading() as db:
        totals = watches.watch_totals(db)
        return [_health(store, db, each, *totals.get(each.name, (None, 0))) for each in settings.watch]


def check_health(settings: Settings) -> None:
    """Raises if any watch has failed, has a page down, is overdue or owes a notice."""
    ailing = [each for each in health_of_watches(settings) if each.faults]
    if ailing:
        raise CitewatchError(
            " ".join(f"{each.name}: {', '.join(each.faults)}. {' '.join(each.cures)}" for each in ailing)
        )


def _health(
    store: Store, db: Database, watch: WatchSettings, success: datetime | None, searches: int
) -> WatchHealth:
    baseline, waiting = watches.load_baseline(db, watch.name, watch.question), stopped_runs(store, watch.name)
    streak = len(watches.failure_streak(db, watch.name)) + len(waiting)
    runs = list_all_runs(store, db, limit=min(streak + 2, _MOST_RUNS), watch=watch.name)
    ended = [each for each in runs if each.status != "running"]
    failures = len(list(takewhile(lambda each: each.status in ("failed", "interrupted"), ended)))
    wanted = [*(each.run_id for each in ended[:1]), *([baseline.run_id] if baseline else [])]
    reports = {each.run_id: each for each in [*load_reports(db, wanted), *(each.report for each in waiting)]}
    latest = reports.get(ended[0].run_id) if ended else None
    compared = (
        with_own_findings(reports[baseline.run_id]) if baseline and baseline.run_id in reports else None
    )
    if baseline and compared and compared.changes:
        baseline = baseline.replace(answers=compared.changes.answers)
    outages = baseline.page_outages if baseline else []
    if outages and compared and not (compared.claims or answers_read(compared)):
        # A page that only says that it is down fails no run, and makes no success.
        success = max(filter(None, (outage.last_read_at for outage in outages)), default=success)
    cause = _cause(latest) if failures else None
    due = next_run(watch, runs[0].started_at) if runs else None
    owed = {each.notice_id for each in watches.owed_notices(db, watch.name)} if watch.notify else set()
    return WatchHealth(
        name=watch.name,
        question=watch.question,
        schedule=watch.schedule,
        next_run=next_run(watch, now()),
        last_success=success,
        searches=searches,
        answer=_answer(baseline) if baseline else None,
        disputed=any(answer.sides for answer in baseline.answers) if baseline else False,
        doubt=baseline.doubt if baseline else None,
        advice=doubt_and_advice(compared)
        if compared and compared.changes and compared.changes.doubt
        else None,
        failures=failures,
        cause=cause,
        page_outages=outages,
        unread=_unread(compared, outages) if compared else [],
        overdue_since=due if due and due + _GRACE < now() else None,
        undelivered=len(owed) + sum(1 for each in waiting if each.notice and not each.notice.delivered_to),
    )


def _unread(report: Report, outages: list[PageOutage]) -> list[str]:
    """The longest first. Pages that went down together share a sentence, as they share a notice."""
    told = []
    for _, group in groupby(sorted(outages, key=lambda outage: -outage.runs), lambda outage: outage.runs):
        alike = list(group)
        told.append((pages_missed(alike), why_down(report, [alike[0].url])))
    told = told[:_MOST_OUTAGES]
    if runs := runs_short_of_sources(report):
        told.append((could_not_read("its sources", runs), lost_searches(report) or causes(report)))
    return [f"It {missed}: {' '.join(why[:1]).rstrip('.')}." for missed, why in told]


def _answer(baseline: Baseline) -> str | None:
    if baseline.answers:
        return in_brief(baseline.answers)
    if baseline.followed:
        return f"news from {count(len(baseline.followed), 'page')}"
    return clip(baseline.claims[0].quote, 60) if baseline.claims else None


def _cause(report: Report | None) -> str:
    return " ".join(causes(report)[:1]) if report else INTERRUPTED.detail
