"""What each candidate is called, and why it stands where it does."""

from dataclasses import replace

from citewatch.causes import Cause
from citewatch.causes.candidates import STATES
from citewatch.models.report import Report
from citewatch.models.retrieval import Retrieval
from citewatch.models.search import Candidate
from citewatch.report.addresses import readable
from citewatch.report.escape import clip, plain
from citewatch.report.reasons import LONGEST_REASON, Reason, full_stop, page_reason, reason, worded

LONGEST_TITLE = 120
NO_REASON = "no reason given"
_DECISIONS = {
    "relevant": "Approved",
    "irrelevant": "Turned down",
    "superseded": "Set aside for a better page",
}


class CandidateWords:
    def __init__(self, report: Report) -> None:
        self._candidates = {each.candidate_id: each for each in report.candidates}
        self._pages = {each.retrieval_id: each for each in report.retrievals}
        self._titles = {each.url: each.title for each in report.retrievals if each.outcome == "ok"}

    def page(self, candidate: Candidate) -> Retrieval | None:
        return self._pages.get(candidate.retrieval_id or "")

    def url(self, candidate: Candidate) -> str:
        return plain(candidate.resolved_url or candidate.url)

    def title(self, candidate: Candidate) -> str:
        """The page's own, else the search result's. A wall's title says nothing of the page."""
        page = self.page(candidate)
        own = page.title if page and page.outcome == "ok" else None
        return clip(own, LONGEST_TITLE) or clip(candidate.title, LONGEST_TITLE)

    def name(self, candidate: Candidate) -> str:
        address = clip(readable(self.url(candidate)), LONGEST_TITLE)
        return self.title(candidate) or address or "A result with no title or address"

    def reason(self, candidate: Candidate) -> Reason:
        page, state, code = self.page(candidate), candidate.review_state, candidate.exclusion_reason
        if candidate.reviewed_at:  # Only a person's decision has a time.
            return decision_reason(candidate)
        if state == "excluded":
            detail = candidate.selection_reason or code
            return worded(candidate.cause or Cause(code or ""), detail) or reason(STATES[state], detail)
        if page and page.outcome != "ok":
            return page_reason(page)
        detail = candidate.review_reason if page else candidate.selection_reason
        otherwise = STATES[state] if page else "It was not chosen for reading."
        return worded(candidate.cause and self._named(candidate.cause), detail) or reason(otherwise, detail)

    def same_page(self, other: Candidate) -> Reason:
        return reason(self._named(Cause.of("same_page", candidate=other.candidate_id)).sentence)

    def _named(self, cause: Cause) -> Cause:
        """With the name of any other page that it points to."""
        if other := self._candidates.get(str(cause.args.get("candidate"))):
            name = self.name(other)
        else:
            name = clip(self._titles.get(str(cause.args.get("url"))), LONGEST_TITLE)
        return replace(cause, args={**cause.args, "other": f"“{name}”" if name else "another page"})


def decision_reason(candidate: Candidate) -> Reason:
    """A person's own words are never reworded."""
    decided = f"{_DECISIONS.get(candidate.review_state, 'Decided')} by {clip(candidate.reviewed_by, 80)}"
    why = clip(candidate.review_reason, LONGEST_REASON)
    return reason(full_stop(f"{decided}: {why}" if why and why != NO_REASON else decided))
