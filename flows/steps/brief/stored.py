"""What a brief stores as it starts, and what `resume` takes from an earlier attempt."""

import json
import secrets
from datetime import datetime
from typing import NamedTuple

from citewatch.flows.runtime.context import RunContext
from citewatch.flows.runtime.dashboard import this_flow_run_id
from citewatch.flows.runtime.kept import OUTLINE, owner_for
from citewatch.flows.steps.brief.request import BriefRequest
from citewatch.flows.steps.files import with_files_resumed
from citewatch.flows.steps.preflight import settings_for
from citewatch.flows.steps.retrieved_pages import RetrievedPages
from citewatch.flows.steps.stored_files import file_path
from citewatch.models.base import now
from citewatch.models.report import Report
from citewatch.settings import Settings
from citewatch.storage.database import Store
from citewatch.storage.pages import load_documents
from citewatch.storage.runs import (
    begin_run,
    has_report,
    load_inquiry,
    load_report,
    pruned_retrievals,
    started_at,
)
from citewatch.storage.searches import searches_of
from citewatch.storage.watches import load_kept_replies, replace_kept_replies


class StoredBrief(NamedTuple):
    request: BriefRequest
    started_at: datetime
    report: Report | None
    """None if it was interrupted."""


def store_request(run: RunContext, request: BriefRequest) -> None:
    with run.store.writing() as db:
        begin_run(db, run.run_id, run.started_at, request.inquiry, None, str(this_flow_run_id()))
        replace_kept_replies(db, owner_for(run.run_id), [], {OUTLINE: json.dumps(request.outline)})


def load_brief(store: Store, run_id: str) -> StoredBrief:
    with store.reading() as db:
        inquiry, _ = load_inquiry(db, run_id)
        outline = json.loads(load_kept_replies(db, owner_for(run_id))[OUTLINE])
        report = load_report(db, run_id) if has_report(db, run_id) else None
        began = started_at(db, run_id)
    if report and inquiry.files:
        paths = [path for page in report.retrievals if (path := file_path(page.requested_url))]
        inquiry = with_files_resumed(inquiry, paths)
    return StoredBrief(BriefRequest(inquiry, outline), began, report)


def resumed_settings(stored: StoredBrief, settings: Settings) -> Settings:
    """A page that was fresh enough when the brief began still is."""
    settings = settings_for(stored.request.inquiry, settings)
    cache = settings.cache.model_copy(
        update={"max_age": settings.cache.max_age + (now() - stored.started_at)}
    )
    return settings.model_copy(update={"cache": cache})


def searches_made(run: RunContext) -> int:
    """An interruption may have left some of the numbers unused."""
    with run.store.reading() as db:
        return max((int(key.rpartition("-")[2]) + 1 for key in searches_of(db, run.run_id)), default=0)


def pages_read(run: RunContext, earlier: Report | None) -> RetrievedPages:
    """Of an earlier attempt's pages, those that failed or were pruned are tried again, under new ids."""
    if earlier is None:
        return RetrievedPages(run.run_id)
    with run.store.reading() as db:
        pruned = pruned_retrievals(db, run.run_id)
        usable = [
            each for each in earlier.retrievals if each.outcome == "ok" and each.retrieval_id not in pruned
        ]
        documents = load_documents(db, [each.document_id for each in usable if each.document_id])
    return RetrievedPages(f"{run.run_id}-{secrets.token_hex(3)}", usable, documents)
