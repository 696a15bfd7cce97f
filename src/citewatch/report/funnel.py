"""How a run's leads narrowed to its cited sources, and why each of the others was dropped."""

from typing import NamedTuple

from citewatch.models.report import Report
from citewatch.models.retrieval import Retrieval
from citewatch.models.search import Candidate
from citewatch.report.problems import why_unread

# Each stage's name, and what is said of the leads that did not reach it.
_STAGES = {
    "Found": "",
    "Eligible": "excluded or duplicate",
    "Chosen": "left in the queue",
    "Read": "could not be read",
    "Relevant": "not judged relevant",
    "Cited": "not needed for the answer",
}


class Drop(NamedTuple):
    candidate: Candidate
    reason: str


class Stage(NamedTuple):
    name: str
    kept: int
    loss: str
    dropped: list[Drop]


def funnel(report: Report) -> list[Stage]:
    retrievals = {retrieval.retrieval_id: retrieval for retrieval in report.retrievals}
    citations = [citation for claim in report.claims for citation in claim.citations]
    # Of the candidates that share a retrieval, one stands for the page: the cited one, else the first.
    standing = {each.retrieval_id: each.candidate_id for each in reversed(report.candidates)}
    standing |= {citation.retrieval_id: citation.candidate_id for citation in citations}
    cited = {citation.retrieval_id for citation in citations}
    dropped: dict[str, list[Drop]] = {name: [] for name in _STAGES}
    # A watch lists each page that it cited before. One that was also found again is no second lead.
    leads = [
        each
        for each in report.candidates
        if each.found_via != "standing_claim"
        or not each.retrieval_id
        or standing[each.retrieval_id] == each.candidate_id
    ]
    for candidate in leads:
        page = retrievals.get(candidate.retrieval_id or "")
        if page and standing[page.retrieval_id] != candidate.candidate_id:
            dropped["Eligible"].append(Drop(candidate, "the same page as another result"))
        elif candidate.retrieval_id not in cited:
            stage, reason = _missed(candidate, page)
            dropped[stage].append(Drop(candidate, reason))
    stages, kept = [], len(leads)
    for name, loss in _STAGES.items():
        kept -= len(dropped[name])
        stages.append(Stage(name, kept, loss, dropped[name]))
    return stages


def _missed(candidate: Candidate, page: Retrieval | None) -> tuple[str, str]:
    """The first stage that an uncited candidate did not reach, and why."""
    state = candidate.review_state
    if page is None and state == "excluded":
        code = (candidate.exclusion_reason or state).replace("_", " ")
        return "Eligible", candidate.review_reason or candidate.selection_reason or code
    if page is None:
        return "Chosen", candidate.review_reason or candidate.selection_reason or "not read"
    if page.outcome != "ok":
        return "Read", why_unread(page)
    if state == "needs_review":
        return "Relevant", "waiting for a decision"
    if state != "relevant":
        # Only a person's decision has a time.
        reviewer = f" (decided by {candidate.reviewed_by})" if candidate.reviewed_at else ""
        return "Relevant", f"{state}: {candidate.review_reason or 'no reason given'}{reviewer}"
    return "Cited", "relevant, but the answer quotes nothing from it"
