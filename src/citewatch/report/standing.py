"""The answer that a watch holds now. What stands on a page that is down is dated when that was last read."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from citewatch.models.changes import StandingAnswer
from citewatch.models.report import Report
from citewatch.report import wording
from citewatch.report.changes import doubt_and_advice, short
from citewatch.report.figures import Mark, standing_marks
from citewatch.report.outages import LastRead, last_read, pages_down
from citewatch.report.readings import each_side
from citewatch.report.sources import Sources
from citewatch.report.timeline import Beyond, has_news, moment, of_latest_question
from citewatch.report.working import KINDS


class HeldQuote(NamedTuple):
    """A part of the answer that stands."""

    answer: str
    """Empty where the quote is all there is to say."""
    quote: str
    label: str
    link: str
    marks: Sequence[Mark] = ()
    age: str = ""
    """If its page is down, when that was last read."""
    items: Sequence[str] = ()
    """Those of a list, in place of a quote."""

    @property
    def url(self) -> str:
        return self.link.partition(":~:")[0].removesuffix("#")


class Standing(NamedTuple):
    report: Report
    """The last run that looked for the answer."""
    down: Mapping[str, LastRead | None]
    """The pages that it could not read."""
    shown_since: datetime
    listed: Mapping[str, Sequence[str]]

    @property
    def answers(self) -> list[StandingAnswer]:
        return self.report.changes.answers if self.report.changes else []

    @property
    def doubt(self) -> str:
        return doubt_and_advice(self.report) if self.report.changes and self.report.changes.doubt else ""

    @property
    def as_read(self) -> str:
        """`as read on …`, which is true of all that has no date of its own."""
        urls = {claim.url for answer in self.answers for claim in answer.claims}
        if urls and urls <= self.down.keys():
            dates = {self.read_on(url) for url in urls}
            return f"as read {dates.pop()}" if len(dates) == 1 else "as each page was last read"
        told = f"as read on {moment(self.report.started_at)}"
        return f"{told} unless noted" if urls & self.down.keys() else told

    def read_on(self, url: str) -> str:
        """Of a page that is down: `on …`, or `before …`."""
        read = self.down[url]
        return f"on {moment(read.at)}" if read else f"before {moment(self.shown_since)}"

    @property
    def quotes(self) -> list[HeldQuote]:
        ages = {url: f"Its page is down. Last read {self.read_on(url)}." for url in self.down}
        return held_quotes(self.report, ages, self.listed)

    @property
    def is_told_by_its_report(self) -> bool:
        """A run may pick other words than those that the watch holds on to, a part of a list, or lack a page."""
        report = self.report
        picked = {answer.text for answer in report.answers}
        quoted = "\n".join(citation.quote for claim in report.claims for citation in claim.citations)
        is_alike = all(
            answer.items is None
            and not answer.sides
            and (answer.text in picked if answer.text else answer.claim.quote in quoted)
            for answer in self.answers
        )
        return bool(report.claims) and is_alike and not (self.down or report.sections or report.conflicts)


def standing(reports: Sequence[Report], beyond: Beyond) -> Standing | None:
    """The answer to today's question, which an outage leaves as it was."""
    runs, earlier = of_latest_question(reports), beyond.last_compared
    if runs and earlier and earlier.started_at < runs[0].started_at:
        runs = [earlier, *runs] if earlier.question == runs[0].question else runs
    # A table holds its empty cells too.
    while runs and _says_nothing(runs[-1]) and not (beyond.tables and runs[-1].changes):
        runs = runs[:-1]
    if not runs:
        return None
    listed = beyond.listed if earlier and earlier.run_id == runs[-1].run_id else {}
    return Standing(runs[-1], last_read(runs), runs[0].started_at, listed)


def _says_nothing(report: Report) -> bool:
    if report.claims or has_news(report) or (report.changes and report.changes.answers):
        return False
    is_baseline = report.changes is not None and report.changes.previous_run_id is None
    return report.status in ("failed", "awaiting_review") or bool(pages_down(report) and not is_baseline)


def held_quotes(
    report: Report, ages: Mapping[str, str] | None = None, listed: Mapping[str, Sequence[str]] | None = None
) -> list[HeldQuote]:
    """`ages` are by URL, and the items that are `listed` by the part of the question."""
    if report.changes and report.changes.answers:
        return [
            quote
            for answer in report.changes.answers
            for quote in _quotes_of(answer, ages or {}, (listed or {}).get(answer.question, ()))
        ]
    sources, cited = Sources(report), [(claim, claim.citations[0]) for claim in report.claims]
    return [
        HeldQuote("", claim.text, wording.innermost(first.context, sources.of(first).retrieval), first.link)
        for claim, first in cited
    ]


def _quotes_of(answer: StandingAnswer, ages: Mapping[str, str], items: Sequence[str]) -> list[HeldQuote]:
    """The answer stands beside the first."""
    if answer.sides:
        first, *others = (quote for side in each_side(answer) for quote in _quotes_of(side, ages, ()))
        return [first._replace(answer=short(answer)), *(quote._replace(answer="") for quote in others)]
    told = short(answer) if answer.text or answer.items or answer.working else ""
    if answer.items:
        items, claim = items or [answer.claim.quote], answer.claim
        if len(items) < answer.items:
            told += f", of which the first {f'{len(items)} are' if items[1:] else 'is'} shown"
        return [HeldQuote(told, "", "", claim.link, age=ages.get(claim.url, ""), items=items)]
    if answer.working and not answer.has_lapsed:
        told += f" ({KINDS[answer.kind]}, from what follows)"
    label, marks = answer.cell or answer.section or "", standing_marks(answer)
    return [
        HeldQuote("" if place else told, claim.quote, label, claim.link, marks, ages.get(claim.url, ""))
        for place, claim in enumerate(answer.claims)
    ]
