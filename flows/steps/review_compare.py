"""A page that a reviewer did not let stand takes no part in a watch's comparison, and what stood on it is withdrawn."""

from citewatch.models.changes import Baseline, Change, Changes, changes_since
from citewatch.models.report import Report
from citewatch.models.urls import page_url
from citewatch.tasks.compare.answers import answer_change


class TurnedDown:
    """The pages of a run that a person turned down, or left undecided."""

    def __init__(self, report: Report) -> None:
        ids = {each.retrieval_id for each in report.candidates if each.is_turned_down}
        ends = {page.url for page in report.retrievals if page.retrieval_id in ids}
        self.others = [page for page in report.retrievals if page.url not in ends]
        self._urls = {
            page_url(url)
            for page in report.retrievals
            if page.url in ends
            for url in (page.requested_url, page.url, *page.redirects)
        }

    def left_out_of(self, before: Baseline | None) -> Baseline | None:
        """As if they had never been read, so that one which is approved later is news again."""
        if before is None:
            return None
        urls = self._urls
        return before.replace(
            claims=[claim for claim in before.claims if claim.url not in urls],
            answers=[each for each in before.answers if urls.isdisjoint(claim.url for claim in each.claims)],
            pages={url: key for url, key in before.pages.items() if url not in urls},
            followed=[url for url in before.followed if url not in urls],
        )

    def with_withdrawals(self, changes: Changes, before: Baseline | None) -> Changes:
        if before is None:
            return changes
        lost = [each for each in before.answers if any(claim.url in self._urls for claim in each.claims)]
        items = [
            Change(
                kind="withdrawn",
                url=claim.url,
                before=claim.quote,
                before_link=claim.link,
                before_retrieval_id=before.retrievals.get(claim.url),
                turned_down=True,
            )
            for claim in (*before.claims, *(claim for answer in lost for claim in answer.claims))
            if claim.url in self._urls
        ]
        if not items:
            return changes
        # A brief's section has many sentences, and no one answer.
        held = {answer.question: answer for answer in lost if not answer.section}
        now = {answer.question: answer for answer in changes.answers}
        told = [
            *filter(None, (answer_change(answer, now.get(part)) for part, answer in held.items())),
            *(each for each in changes.answer_changes if each.question not in held),
        ]
        both = changes_since(changes.previous_run_id, [*items, *changes.items])
        return changes.replace(items=both.items, changed=True, answer_changes=told)
