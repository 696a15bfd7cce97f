"""What a follow-up takes from the run before it: its pages, its options and its question. None of it needs Prefect."""

from typing import NamedTuple

from citewatch.errors import InputError
from citewatch.flows.steps.candidate_queue import url_candidate
from citewatch.flows.steps.stored_files import file_path
from citewatch.models.inquiry import FollowUp, Inquiry
from citewatch.models.report import Report
from citewatch.models.search import LIBRARY, Candidate
from citewatch.settings import Settings
from citewatch.storage.database import Database, Store
from citewatch.storage.runs import find_run, has_report, load_inquiry, load_report
from citewatch.text.follow_up import read_after

# With `llm`, files that were kept from a model stay so.
_INHERITED = ("llm", "country", "language", "since", "site", "as_of")


class EarlierRun(NamedTuple):
    report: Report
    asked: FollowUp
    """The follow-up, as it was typed."""
    inquiry: Inquiry
    """The same with what it inherits, and a question that stands alone in the user's own words."""
    own_words: str
    """Of both questions."""
    pages: list[Candidate]
    """Those that the earlier run found, and that nobody turned down."""
    may_search: bool
    is_private: bool
    """A local file has been read, in that run or in one that it follows."""


def earlier_run(asked: FollowUp, settings: Settings) -> EarlierRun:
    with Store(settings.home).reading() as db:
        report = load_report(db, find_run(db, asked.after))
        before, _ = load_inquiry(db, report.run_id)
        has_read_files = _has_read_files(db, report)
    if report.status == "awaiting_review":
        raise InputError(
            f"Run {report.run_id} awaits review, and has no answer to follow up. "
            f"Finish it with `citewatch review {report.run_id}` and `citewatch resume {report.run_id}`."
        )
    pages = {page.retrieval_id: page for page in report.retrievals if page.outcome == "ok"}
    kept = {
        pages[lead.retrieval_id].requested_url: lead
        for lead in reversed(report.candidates)
        if lead.retrieval_id in pages and not lead.is_turned_down
    }
    kept = dict(reversed(kept.items()))
    files = [path for url, lead in kept.items() if lead.found_via != LIBRARY and (path := file_path(url))]
    urls = [url for url, lead in kept.items() if lead.found_via == "url" and not file_path(url)]
    found = [
        url_candidate(url, LIBRARY if lead.found_via == LIBRARY else "earlier_run", place, title=lead.title)
        for place, (url, lead) in enumerate(kept.items())
        if lead.found_via == LIBRARY or not (lead.found_via == "url" or file_path(url))
    ]
    # Sources that are given without an engine are all that is read, whichever of the two runs gave them.
    has_searched = bool(before.engines or (before.searches and report.searches))
    may_search = bool(asked.engines or (asked.searches and has_searched))
    # A follow-up's report has its question as it was read, perhaps with a file's words.
    typed_before = before.question if report.follows else report.question
    own = asked.model_dump(exclude={"after"})
    own |= {name: getattr(before, name) for name in _INHERITED if own[name] is None}
    own |= {
        "question": read_after(asked.question, typed_before),
        "engines": asked.engines or (before.engines if may_search else []),
        "urls": list(dict.fromkeys([*asked.urls, *urls])),
        "files": files,
        "crawl": asked.crawl or (before.crawl if asked.searches else []),
    }
    inquiry = Inquiry.model_construct(**own)
    return EarlierRun(
        report,
        asked,
        inquiry,
        f"{inquiry.question} {typed_before}",
        found,
        may_search,
        has_read_files or bool(asked.files),
    )


def _has_read_files(db: Database, report: Report) -> bool:
    """A run that is gone may have."""
    while not any(file_path(page.requested_url) for page in report.retrievals):
        if report.follows is None:
            return False
        if not has_report(db, report.follows):
            break
        report = load_report(db, report.follows)
    return True
