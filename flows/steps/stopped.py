"""Whatever stops a watch's run, be it the settings, the store or Prefect, is on record and counts as a failure."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from typing import NamedTuple

from citewatch.errors import CitewatchError, StoreError
from citewatch.models.answer import Gap
from citewatch.models.base import now
from citewatch.models.report import Report
from citewatch.settings.last_good import KnownWatch, versions_of
from citewatch.settings.watch import WatchSettings
from citewatch.storage import watches
from citewatch.storage.database import Store
from citewatch.storage.runs import new_run_id
from citewatch.storage.stopped_runs import StoppedRun, move_stopped, save_stopped, stopped_runs

_RECORDED = "The run is in the watch's history."


class Attempt(NamedTuple):
    run_id: str
    started_at: datetime


@contextmanager
def recording_failure(name: str) -> Iterator[Attempt]:
    """The error goes on its way. Where these are nested, the innermost records it."""
    attempt = Attempt(new_run_id(), now())
    try:
        yield attempt
    except Exception as error:
        if not _is_recorded(error) and (known := _last_good(name)):
            report = failed_report(attempt, known.watch.question, error)
            _record(Store(known.home), known.watch, StoppedRun(watch=name, report=report))
            error.add_note(_RECORDED)
        raise


def _is_recorded(error: BaseException | None) -> bool:
    return error is not None and (
        _RECORDED in getattr(error, "__notes__", ()) or _is_recorded(error.__context__)
    )


def _last_good(name: str) -> KnownWatch | None:
    """The typo may be in the very URL that the news should go to."""
    from citewatch.tasks.notify.targets import targets_of

    versions = list(versions_of(name))
    good = (each for each in versions if all(target.is_valid for target in targets_of(each.watch)))
    return next(good, versions[0] if versions else None)


def failed_report(attempt: Attempt, question: str, error: Exception) -> Report:
    # Only our own messages are sure to hold no secret.
    is_ours = isinstance(error, CitewatchError)
    gap = (
        Gap.of("setup", error=str(error))
        if is_ours
        else Gap.of("unexpected_error", error=type(error).__name__)
    )
    return Report(question=question, finished_at=now(), status="failed", gaps=[gap], **attempt._asdict())


def _record(store: Store, standing: WatchSettings, run: StoppedRun) -> None:
    from citewatch.flows.steps.notices import deliver_owed, failure_notice, send_directly
    from citewatch.tasks.notify.targets import targets_of

    name, cause = standing.name, run.report.gaps[0].detail
    try:
        save_stopped(store, run)
    except OSError:  # Where failures cannot even be counted, each is told.
        for target in targets_of(standing):
            target.send(f"{name}: failed, and cannot keep a record", f"{standing.question}\n\n{cause}")
        return
    try:
        move_stopped(store, name)
        with store.writing() as db:
            notices = failure_notice(name, standing.question, watches.failure_streak(db, name), cause)
            watches.queue_notices(db, watches.untold(db, notices) if standing.notify else [])
        deliver_owed(store, standing, send_directly)
    except StoreError:
        with suppress(OSError):
            _tell_without_database(store, standing, cause)


def _tell_without_database(store: Store, standing: WatchSettings, cause: str) -> None:
    from citewatch.flows.steps.notices import failure_notice, send_directly
    from citewatch.tasks.notify.targets import targets_of

    waiting = stopped_runs(store, standing.name)
    if not (waiting and standing.notify):
        return
    streak = [run.report.run_id for run in waiting]
    notices = failure_notice(standing.name, standing.question, streak, cause)
    with suppress(StoreError), store.reading() as db:  # A shell that only reads lets us read too.
        streak = list(dict.fromkeys([*watches.failure_streak(db, standing.name), *streak]))
        notices = watches.untold(db, failure_notice(standing.name, standing.question, streak, cause))
    holder = next((run for run in waiting if run.notice), waiting[-1])
    if notice := holder.notice or next(iter(notices), None):
        taken = [
            target.fingerprint
            for target in targets_of(standing)
            if target.fingerprint in notice.delivered_to or not send_directly(target, notice).failure
        ]
        save_stopped(store, holder.replace(notice=notice.replace(delivered_to=taken)))
