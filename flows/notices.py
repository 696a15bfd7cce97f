"""What a watch owes its owner after a run, and handing it over."""

import hashlib

from citewatch.flows.run import Run
from citewatch.models.base import now
from citewatch.models.report import Report
from citewatch.models.runs import Notice
from citewatch.report.escape import clip
from citewatch.report.notice import change_notice
from citewatch.settings.watch import WatchSettings
from citewatch.storage import watches
from citewatch.storage.database import Database
from citewatch.tasks.notify import Target, targets_of
from citewatch.tasks.step import step

FAILURES_BEFORE_TELLING = 3


def new_notices(db: Database, name: str, report: Report) -> list[Notice]:
    """A notice's id names its news, so that the same news is never queued twice."""
    question = clip(report.question, 300)
    if report.changes and report.changes.changed:
        kind, news = "change", report.run_id + report.changes.model_dump_json()
        title, body = change_notice(name, report)
    elif report.status == "awaiting_review":
        waiting = {each.retrieval_id for each in report.candidates if each.review_state == "needs_review"}
        pages = sorted(
            f"{each.url} {each.content_sha256}" for each in report.retrievals if each.retrieval_id in waiting
        )
        kind, news = "review", "\n".join(pages)
        title = f"{name}: waiting for your review"
        body = f"{question}\n\nPages to review: {len(pages)}\ncitewatch review {report.run_id}"
    elif len(streak := watches.failure_streak(db, name)) >= FAILURES_BEFORE_TELLING:
        kind, news = "failing", streak[0]
        title = f"{name}: failed {len(streak)} times running"
        causes = clip(" ".join(gap.detail for gap in report.gaps), 800)
        body = f"{question}\n\nThe watch could not look. {causes}\ncitewatch show {report.run_id}"
    else:
        return []
    notice_id = hashlib.sha256(f"{name}\n{kind}\n{news}".encode()).hexdigest()[:16]
    if watches.was_told(db, notice_id):
        return []
    return [
        Notice.model_validate(
            {
                "notice_id": notice_id,
                "watch": name,
                "kind": kind,
                "title": title,
                "body": body,
                "created_at": now(),
            }
        )
    ]


def deliver_owed(run: Run, standing: WatchSettings) -> None:
    """Oldest first. A target that fails gets nothing more in this run, so its notices stay in order."""
    with run.store.reading() as db:
        owed = watches.owed_notices(db, standing.name)
    targets = targets_of(standing) if owed else []
    reachable = list(targets)
    for notice in owed:
        for target in [each for each in reachable if each.fingerprint not in notice.delivered_to]:
            if not notify(target, notice):
                reachable.remove(target)
                run.progress.note(
                    f"A notification to {target.service} failed. It is kept, and goes out with the next run."
                )
                continue
            notice = notice.replace(delivered_to=[*notice.delivered_to, target.fingerprint])
            with run.store.writing() as db:
                watches.record_delivery(
                    db, notice, done=all(each.fingerprint in notice.delivered_to for each in targets)
                )


@step("notify", "notify {target.service}")
def notify(target: Target, notice: Notice) -> bool:
    return target.send(notice.title, notice.body)
