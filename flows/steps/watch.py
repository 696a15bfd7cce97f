"""The steps that a watch adds to research: its baseline, the comparison, and the record of a run."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from datetime import timedelta

from prefect.events import emit_event

from citewatch.flows.runtime.context import RunContext, logged_progress
from citewatch.flows.runtime.dashboard import this_flow_run
from citewatch.flows.runtime.ending import name_of_watch_run
from citewatch.flows.runtime.privacy import keep_baseline_private
from citewatch.flows.steps.notices import deliver_owed, failure_notice, new_notices
from citewatch.flows.steps.preflight import settings_for
from citewatch.flows.steps.reconvert import EarlierBody, reconvert
from citewatch.flows.steps.review_compare import TurnedDown
from citewatch.models.answer import Gap
from citewatch.models.changes import Baseline, changes_since
from citewatch.models.document import Document, Source
from citewatch.models.report import Report
from citewatch.models.retrieval import Retrieval
from citewatch.models.search import Candidate
from citewatch.models.urls import page_url
from citewatch.orchestration.task import opaque
from citewatch.orchestration.withholding import is_withheld
from citewatch.report.changes import doubt_and_advice
from citewatch.report.first_changes import event_payload
from citewatch.settings import Settings
from citewatch.settings.watch import WatchSettings
from citewatch.storage import watches
from citewatch.storage.database import Database, Store
from citewatch.storage.pages import load_documents
from citewatch.storage.runs import begin_run, has_report, list_runs, load_report
from citewatch.storage.stopped_runs import move_stopped
from citewatch.tasks.compare.task import compare, compare_brief
from citewatch.tasks.compare.versions import Versions
from citewatch.tasks.notify.heartbeat import send_heartbeat
from citewatch.tasks.notify.task import notify

CHANGE_EVENT = "citewatch.watch.changed"


def begin_watch_run(run: RunContext, standing: WatchSettings) -> Baseline | None:
    tell_of_earlier_runs(run, standing)
    with run.store.writing() as db:
        begin_run(db, run.run_id, run.started_at, standing, standing.name, None)
        baseline = watches.load_baseline(db, standing.name, standing.question)
    keep_baseline_private(run.settings, baseline)
    return baseline


def tell_of_earlier_runs(run: RunContext, standing: WatchSettings) -> None:
    """A run that crashed or was killed could tell no one, so the next speaks for it before it risks the same."""
    name, cause = standing.name, "Its runs were interrupted. The Prefect UI has their logs."
    move_stopped(run.store, name)
    if not standing.notify:
        return
    with run.store.reading() as db:
        notices = watches.untold(
            db, failure_notice(name, standing.question, watches.failure_streak(db, name), cause)
        )
    if notices:
        with run.store.writing() as db:
            watches.queue_notices(db, notices)
        deliver_owed(run.store, standing, notify)


def watch_settings(standing: WatchSettings, settings: Settings) -> Settings:
    """A watch searches again and revalidates its pages, whatever the cache's ages."""
    ageless = settings.cache.model_copy(update={"max_age": timedelta(0), "search_max_age": timedelta(0)})
    return settings_for(standing, settings).model_copy(update={"cache": ageless})


@contextmanager
def one_at_a_time(store: Store, name: str | None) -> Iterator[None]:
    """Runs of one watch never overlap, whoever starts them."""
    with ExitStack() as held:
        if name:
            leases = watches.watch_leases(store)
            if leases.is_held(name):
                logged_progress().note(f"Waiting for the run of {name} that is in progress.", logging.INFO)
            with store.explaining_faults():
                held.enter_context(leases.hold(name))
        yield


def compare_with_baseline(
    run: RunContext, standing: WatchSettings, report: Report, sources: Sequence[Source]
) -> tuple[Report, Baseline | None]:
    """The report with its changes, and the next baseline. A run that cannot be compared leaves the old one."""
    with run.store.reading() as db:
        before = watches.load_baseline(db, standing.name, standing.question)
        documents = load_documents(db, list(before.pages.values()) if before else [])
    keep_baseline_private(run.settings, before)
    if report.status == "awaiting_review" or (report.status == "failed" and not before):
        return report, None
    documents |= {source.document.document_id: source.document for source in sources}
    turned_down = TurnedDown(report)
    versions = versions_of(
        run, turned_down.left_out_of(before), turned_down.others, report.candidates, documents
    )
    changes, baseline = (compare_brief if standing.brief else compare)(opaque(report), opaque(versions))
    changes = turned_down.with_withdrawals(changes, before)
    return with_doubt_explained(report.replace(changes=changes)), baseline


def with_doubt_explained(report: Report) -> Report:
    if not (report.changes and report.changes.doubt) or report.status == "failed":
        return report
    return report.replace(gaps=[*report.gaps, Gap.of("doubtful_baseline", doubt=doubt_and_advice(report))])


def versions_of(
    run: RunContext,
    baseline: Baseline | None,
    retrievals: Sequence[Retrieval],
    candidates: Sequence[Candidate] = (),
    at_hand: Mapping[str, Document] | None = None,
) -> Versions:
    """With the earlier bytes converted anew where another converter read them, or could not."""

    def load(document_id: str) -> Document | None:
        if at_hand and document_id in at_hand:
            return at_hand[document_id]
        with run.store.reading() as db:
            return load_documents(db, [document_id]).get(document_id)

    with run.store.reading() as db:
        earlier = load_report(db, baseline.run_id) if baseline else None
    versions = Versions(baseline, retrievals, load, candidates, run.store.bodies.read, earlier)
    tried = earlier.retrievals if earlier else []
    bodies = {
        url: EarlierBody(retrieval.content_sha256, retrieval.media_type, versions.source(url))
        for retrieval in tried
        if retrieval.content_sha256
        and retrieval.outcome in ("unsupported_type", "unreadable", "wall")
        and (url := page_url(retrieval.requested_url)) in versions.read
        and url not in versions.stored
    }
    for url in versions.edited:
        if (old := versions.stored[url].document).recipe != versions.now[url].document.recipe:
            bodies[url] = EarlierBody(old.content_sha256, old.media_type, versions.source(url))
    versions.take_reconverted(reconvert(run.store, run.settings.convert, bodies))
    return versions


def store_and_notify(
    run: RunContext, standing: WatchSettings, report: Report, baseline: Baseline | None
) -> Report:
    kept = _store(run, standing, report, baseline)
    undelivered = deliver_owed(run.store, standing, notify)
    for failure in undelivered:
        run.progress.note(f"{failure} It is kept, and goes out with the next run.")
    # The monitor's alarm is all that is left when a notice cannot get through.
    is_well = report.status != "failed" and not undelivered and not (report.changes and report.changes.outage)
    if standing.heartbeat and is_well and (cause := send_heartbeat(standing.heartbeat)):
        run.progress.note(f"The heartbeat failed: {cause}. Check its URL and the network.")
    run.dashboard.rename_run(name_of_watch_run(standing.name, kept))
    return kept


def _store(run: RunContext, standing: WatchSettings, report: Report, baseline: Baseline | None) -> Report:
    """The report, the new baseline and what is owed to the owner are stored together or not at all."""
    name, replies = standing.name, run.kept
    with run.store.writing() as db:
        if replies and report.status != "awaiting_review":
            replies.save(db)
        kept, before = _with_earlier_changes(db, report), watches.load_baseline(db, name, standing.question)
        watches.save_watch_run(db, name, kept, list((run.held_searches or {}).values()))
        if baseline:
            watches.save_baseline(db, name, standing.question, baseline)
        if standing.notify:
            watches.queue_notices(db, new_notices(db, name, report, before))
    if report.changes and report.changes.changed:
        _emit_change(run, name, report)
    return kept


def _emit_change(run: RunContext, name: str, report: Report) -> None:
    """The notices and the heartbeat are still to come, and no event is worth them."""
    resource = {"prefect.resource.id": f"citewatch.watch.{name}", "prefect.resource.name": name}
    payload = event_payload(report)
    if is_withheld():
        payload = {key: payload[key] for key in ("run_id", "question", "counts")}
    try:
        emit_event(CHANGE_EVENT, resource=resource, payload=payload)
    except Exception as error:
        run.progress.note(f"Prefect did not take the event {CHANGE_EVENT}: {error}")


def _with_earlier_changes(db: Database, report: Report) -> Report:
    """A resumed run is compared with the baseline that it set itself. What it found before stays on record."""
    earlier = load_report(db, report.run_id).changes if has_report(db, report.run_id) else None
    if earlier is None:
        return report
    later = report.changes or earlier
    both = changes_since(earlier.previous_run_id, earlier.items + later.items)
    answers = list(dict.fromkeys(earlier.answer_changes + later.answer_changes))
    update = both.model_dump(include={"previous_run_id", "changed"})
    return report.replace(changes=later.replace(items=both.items, answer_changes=answers, **update))


def is_redundant(store: Store, name: str) -> bool:
    """After an outage every missed run comes due at once. The first one catches up for them all."""
    flow_run = this_flow_run().flow_run
    if not (flow_run and flow_run.auto_scheduled):
        return False
    if watches.watch_leases(store).is_held(name):
        return True
    with store.reading() as db:
        latest = list_runs(store, db, limit=1, watch=name)
    due = flow_run.expected_start_time
    return bool(due and latest and latest[0].started_at > due)
