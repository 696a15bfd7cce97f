"""A person's review: making a decision, and finding the one that still holds for a page."""

import hashlib
from collections.abc import Iterable

from citewatch.models.base import now
from citewatch.models.document import Source
from citewatch.models.evidence import Decision, Verdict
from citewatch.models.search import Candidate


def decide(question: str, source: Source, state: Verdict, reason: str, reviewer: str) -> Decision:
    url, text_sha256 = _page(source)
    return Decision(
        question=question,
        url=url,
        text_sha256=text_sha256,
        state=state,
        reason=reason,
        reviewed_by=reviewer,
        reviewed_at=now(),
    )


def standing_decisions(sources: Iterable[Source], decisions: Iterable[Decision]) -> dict[str, Decision]:
    """By candidate id, the latest decision that was made on the very text that the page has now."""
    latest = {(each.url, each.text_sha256): each for each in decisions}
    if not latest:
        return {}
    return {source.candidate_id: decision for source in sources if (decision := latest.get(_page(source)))}


def decided(candidate: Candidate, decision: Decision) -> Candidate:
    return candidate.replace(
        review_state=decision.state,
        review_reason=decision.reason,
        cause=None,
        reviewed_by=decision.reviewed_by,
        reviewed_at=decision.reviewed_at,
    )


def _page(source: Source) -> tuple[str, str]:
    return source.retrieval.url, hashlib.sha256(source.document.text.encode()).hexdigest()
