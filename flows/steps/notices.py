"""What a watch owes its owner after a run, and delivering it. It needs no Prefect, which may be what failed."""

import hashlib
from collections.abc import Callable, Iterator, Sequence

from citewatch.models.base import now
from citewatch.models.changes import Baseline, Doubt, Notice, NoticeKind
from citewatch.models.report import Report
from citewatch.report.changes import causes, lost_searches, runs_short_of_sources
from citewatch.report.escape import clip
from citewatch.report.notice import change_notice, doubt_notice, outage_notice
from citewatch.report.outages import could_not_read
from citewatch.settings.watch import WatchSettings
from citewatch.storage import watches
from citewatch.storage.database import Database, Store
from citewatch.storage.pages import text_hashes
from citewatch.tasks.notify.targets import Delivery, Target, targets_of

FAILURES_BEFORE_TELLING = 3

Send = Callable[[Target, Notice], Delivery]


def new_notices(db: Database, name: str, report: Report, before: Baseline | None) -> list[Notice]:
    """`before` is the baseline that the run started from."""
    notices = [*_of_the_answer(db, name, report, before), *_of_failures(db, name, report)]
    # Of two with the same news, the later one says more.
    return watches.untold(db, list({notice.notice_id: notice for notice in notices}.values()))


def _of_the_answer(db: Database, name: str, report: Report, before: Baseline | None) -> Iterator[Notice]:
    changes = report.changes
    if report.status == "awaiting_review":
        yield _review_notice(db, name, report)
    elif changes and (changes.changed or changes.row_changes):
        yield _notice(name, "change", report.run_id + changes.model_dump_json(), *change_notice(name, report))
    elif changes and changes.doubt and (before is None or _has_lost_its_news(before, changes.doubt)):
        yield _notice(name, "doubt", report.run_id, *doubt_notice(name, report))


def _has_lost_its_news(before: Baseline, doubt: Doubt) -> bool:
    """A claim that goes is told as a change. A page that no longer has news would go unsaid."""
    return bool(before.followed) and doubt == "no_answer"


def _of_failures(db: Database, name: str, report: Report) -> Iterator[Notice]:
    """Each page is told of at its own third miss, whatever else is down."""
    streak = watches.failure_streak(db, name)
    yield from failure_notice(name, report.question, streak, "\n".join(causes(report)))
    if not (changes := report.changes):
        return
    if due := [outage for outage in changes.page_outages if outage.runs == FAILURES_BEFORE_TELLING]:
        began = due[0].first_run_id
        is_the_streak = len(streak) == FAILURES_BEFORE_TELLING and streak[0] == began
        news = began if is_the_streak else f"pages since {began}"
        yield _notice(name, "failing", news, *outage_notice(name, report, due))
    if (outage := changes.outage) and runs_short_of_sources(report) >= FAILURES_BEFORE_TELLING:
        title = f"{name}: {could_not_read('its sources', outage.runs)}"
        cause = "\n".join(lost_searches(report) or causes(report))
        body = f"{clip(report.question, 300)}\n\nA change would go unseen. {cause}"
        yield _notice(name, "failing", outage.first_run_id, title, body)


def failure_notice(name: str, question: str, streak: Sequence[str], cause: str) -> list[Notice]:
    """`streak` has the ids of the runs that failed in a row, oldest first."""
    if len(streak) < FAILURES_BEFORE_TELLING:
        return []
    body = f"{clip(question, 300)}\n\nThe watch could not check its sources. {cause}"
    return [_notice(name, "failing", streak[0], f"{name}: failed {len(streak)} times in a row", body)]


def _review_notice(db: Database, name: str, report: Report) -> Notice:
    """A page is known by its text, as in a decision, since its bytes may differ at every visit."""
    ids = {each.retrieval_id for each in report.candidates if each.review_state == "needs_review"}
    waiting = {each.url: each.document_id or "" for each in report.retrievals if each.retrieval_id in ids}
    hashes = text_hashes(db, list(waiting.values()))
    news = "\n".join(sorted(f"{url} {hashes.get(document_id)}" for url, document_id in waiting.items()))
    body = (
        f"{clip(report.question, 300)}\n\nPages to review: {len(waiting)}\ncitewatch review {report.run_id}"
    )
    return _notice(name, "review", news, f"{name}: waiting for your review", body)


def _notice(name: str, kind: NoticeKind, news: str, title: str, body: str) -> Notice:
    """Its id names its news, so that the same news is never queued twice."""
    notice_id = hashlib.sha256(f"{name}\n{kind}\n{news}".encode()).hexdigest()[:16]
    return Notice(notice_id=notice_id, watch=name, kind=kind, title=title, body=body, created_at=now())


def send_directly(target: Target, notice: Notice) -> Delivery:
    return target.send(notice.title, notice.body)


def deliver_owed(store: Store, standing: WatchSettings, send: Send) -> list[str]:
    """Oldest first, and returns the failures. A target that fails gets no more, so its notices stay in order."""
    with store.reading() as db:
        owed = watches.owed_notices(db, standing.name)
    targets = targets_of(standing) if owed else []
    reachable, failures = list(targets), []
    for notice in owed if targets else []:
        for target in list(reachable):
            if target.fingerprint not in notice.delivered_to:
                if failure := send(target, notice).failure:
                    reachable.remove(target)
                    failures.append(f"A notification to {target.service} failed: {failure}.")
                    continue
                notice = notice.replace(delivered_to=[*notice.delivered_to, target.fingerprint])
            with store.writing() as db:
                done = all(each.fingerprint in notice.delivered_to for each in targets)
                watches.record_delivery(db, notice, done=done)
    return failures
