"""What each run of a watch read of its answer, which is less than it holds while a page is down."""

from citewatch.models.changes import StandingAnswer, StandingClaim, sides_of
from citewatch.models.report import Report
from citewatch.models.urls import page_url
from citewatch.report.outages import pages_down


def each_side(answer: StandingAnswer) -> list[StandingAnswer]:
    """What each source of a dispute says, as an answer of its own. Any other answer is its only side."""
    return [answer.replace(text=side.text, claim=side.claim, sides=()) for side in answer.sides] or [answer]


def answers_read(report: Report) -> list[StandingAnswer]:
    """Side by side, and without those that only stand because a page of theirs could not be read."""
    if report.changes is None or report.status == "failed":
        return []
    down = set(pages_down(report))
    sides = (side for answer in report.changes.answers for side in each_side(answer))
    return [side for side in sides if down.isdisjoint(claim.url for claim in side.claims)]


def with_own_findings(report: Report) -> Report:
    """A stored run may hold less than it found: one side of its dispute, or only the words of a page that was down."""
    if report.changes is None or report.sections or not report.answers:
        return report
    urls = {page.retrieval_id: page_url(page.requested_url) for page in report.retrievals}
    found, down = {answer.question: answer for answer in report.answers}, pages_down(report)

    def as_found(held: StandingAnswer) -> StandingAnswer:
        own = found.get(held.question)
        if own is None or held.sides or held.working or held.items is not None:
            return held
        conflicts = [conflict for conflict in report.conflicts if set(conflict.claims) & set(own.claims)]
        if sides := sides_of(conflicts, report.claims, urls):
            return held.replace(text=None, lead=None, claim=sides[0].claim, sides=sides)
        best = report.claims[own.claims[0]]
        if held.claim.url not in down or best.premises or not own.text:
            return held
        cited = best.citations[0]
        claim = StandingClaim(
            url=urls[cited.retrieval_id], quote=cited.quote, start=cited.start, link=cited.link
        )
        read = held.replace(
            text=own.text, lead=claim.lead_to(own.span), confidence=own.confidence, claim=claim
        )
        return read if read.is_likely else held

    return report.replace(changes=report.changes.replace(answers=list(map(as_found, report.changes.answers))))
