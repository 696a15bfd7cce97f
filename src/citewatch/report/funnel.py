"""How the pages that a run found narrowed to its cited sources, and why each of the others was dropped."""

from typing import NamedTuple

from citewatch.models.report import Report
from citewatch.models.search import Candidate
from citewatch.report.candidates import CandidateWords
from citewatch.report.reasons import Reason

# Each stage's name, and what is said of the pages that did not reach it.
_STAGES = {
    "Found": "",
    "Chosen": "not chosen for reading",
    "Read": "could not be read",
    "Reviewed": "with no decision",
    "Relevant": "not relevant, or replaced",
    "Cited": "not needed for the answer",
}
_STAGE_MISSED = {"inaccessible": "Read", "needs_review": "Reviewed", "relevant": "Cited"}


class Drop(NamedTuple):
    title: str
    url: str
    reason: Reason


class Stage(NamedTuple):
    name: str
    kept: int
    loss: str
    dropped: list[Drop]


def funnel(report: Report) -> list[Stage]:
    words = CandidateWords(report)
    cited = {each.retrieval_id for claim in report.claims for each in claim.citations}
    standing = _one_for_each_page(report)
    dropped: dict[str, list[Drop]] = {name: [] for name in _STAGES}
    kept = 0
    for candidate in listed_candidates(report):
        first = standing.get(candidate.retrieval_id or "", candidate)
        kept += 1
        if first is not candidate:
            stage, reason = "Chosen", words.same_page(first)
        elif candidate.retrieval_id in cited:
            continue
        else:
            stage, reason = _stage_missed(candidate, words), words.reason(candidate)
        if stage == "Cited" and not candidate.reviewed_at and report.status != "awaiting_review":
            reason = Reason("It is relevant to the question, but the answer quotes nothing from it.")
        dropped[stage].append(Drop(words.title(candidate), words.url(candidate), reason))
    stages = []
    for name, loss in _STAGES.items():
        kept -= len(dropped[name])
        is_early = name == "Cited" and report.status == "awaiting_review"
        if dropped[name] or name != "Reviewed":
            stages.append(Stage(name, kept, "waiting for the answer" if is_early else loss, dropped[name]))
    return stages


def listed_candidates(report: Report) -> list[Candidate]:
    """A watch adds each page that it cited before. One that was also given, or found again, is listed once."""
    standing = _one_for_each_page(report)
    return [
        each
        for each in report.candidates
        if each.found_via != "standing_claim" or standing.get(each.retrieval_id or "", each) is each
    ]


def _one_for_each_page(report: Report) -> dict[str, Candidate]:
    """Of the candidates that share a retrieval: the cited one, else the first that was judged on its own."""
    cited = {each.candidate_id for claim in report.claims for each in claim.citations}
    best_first = sorted(
        report.candidates,
        key=lambda each: (each.candidate_id not in cited, each.review_state == "superseded"),
    )
    return {each.retrieval_id: each for each in reversed(best_first) if each.retrieval_id}


def _stage_missed(candidate: Candidate, words: CandidateWords) -> str:
    """The first that an uncited candidate did not reach."""
    page = words.page(candidate)
    if page is None or candidate.review_state == "excluded":
        return "Chosen"
    return "Read" if page.outcome != "ok" else _STAGE_MISSED.get(candidate.review_state, "Relevant")
