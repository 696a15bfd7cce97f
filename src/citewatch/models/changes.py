"""What a watch remembers between runs, and what it tells its owner."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Literal

from citewatch.models.answer import Claim, ClaimKind, Conflict
from citewatch.models.base import Record

NoticeKind = Literal["change", "failing", "review", "doubt"]
ChangeKind = Literal["added", "revised", "withdrawn", "unreachable"]
Subject = Literal["claim", "item", "entry", "cell", "conclusion"]
Doubt = Literal["no_answer", "unsure"]
_LIKELY = 0.55


class ChangedRow(Record):
    """Each cell is written after its headers."""

    name: str
    """Its first cell."""
    before: list[str] = []
    after: list[str] = []
    """Of a row that is in both versions, the cells that differ."""


class Change(Record):
    kind: ChangeKind
    before: str | None = None
    after: str | None = None
    url: str
    before_link: str | None = None
    after_link: str | None = None
    context: list[str] = []
    """The labels that the latest wording stands under, outermost first, without the page's title."""
    of: Subject = "claim"
    """A sentence, an item or row of a list, an entry of news, a cell of a watched table, or a model's words."""
    before_retrieval_id: str | None = None
    """The stored text that `before` is from."""
    before_passage: str | None = None
    """`before` with the stored text around it."""
    row: ChangedRow | None = None
    """Where the item is a table's row."""
    section: str | None = None
    """In a watched brief, the heading that it is cited under."""
    turned_down: bool = False
    """It is withdrawn because a reviewer did not approve its page, which may still say so."""


class StandingClaim(Record):
    """Words on a page that a watch holds to be part of the answer."""

    url: str
    """As it was requested, so that a redirect is followed afresh in each run."""
    quote: str
    start: int
    """Where the quote lies in the version of the page that the baseline names."""
    link: str
    stands_for: Literal["list", "rows"] | None = None
    """The whole list or table that it is in, or those of its rows that the question singles out."""

    def lead_to(self, span: tuple[int, int] | None) -> str | None:
        """The words of the quote before this span of its page. None if the span lies outside it."""
        is_inside = span and self.start <= span[0] < self.start + len(self.quote)
        return self.quote[: span[0] - self.start] if span and is_inside else None


class Ground(Record):
    """A stated premise of an answer that is worked out."""

    claim: StandingClaim
    figure: str | None = None
    """As the model wrote it."""
    name: str | None = None
    number: float | None = None
    """These two only if it is a formula's input."""


class Working(Record):
    text: str | None
    """The model's sentence. None once a ground has changed, until a run works the answer out anew."""
    formula: str | None = None
    grounds: tuple[Ground, ...]


class Side(Record):
    """What one source says in a dispute."""

    text: str | None = None
    """Its short answer, if it has one."""
    claim: StandingClaim


def sides_of(
    conflicts: Iterable[Conflict], claims: Sequence[Claim], urls: Mapping[str, str]
) -> tuple[Side, ...]:
    """One for each rival answer, or none if fewer than two can be quoted. `urls` are by retrieval."""
    sides: dict[str, Side] = {}
    for conflict in conflicts:
        for place, number in enumerate(conflict.claims):
            cited = next((each for each in claims[number].citations if each.retrieval_id in urls), None)
            if cited is None:
                continue
            said = [it for it in conflict.answers if re.search(rf"(?<!\d){re.escape(it)}(?!\d)", cited.quote)]
            # A figure that was given its sign and scale is not in its quote word for word.
            if not said and len(conflict.answers) == len(conflict.claims):
                said = [conflict.answers[place]]
            text = min(said, key=sides.__contains__, default=None)
            claim = StandingClaim(
                url=urls[cited.retrieval_id], quote=cited.quote, start=cited.start, link=cited.link
            )
            sides.setdefault(text or cited.quote, Side(text=text, claim=claim))
    return tuple(sides.values()) if len(sides) > 1 else ()


class StandingAnswer(Record):
    """What a watch holds to be the answer to one part of its question, or to one cell."""

    question: str
    text: str | None = None
    """The short answer. None where the answer is a passage or a list, or is disputed."""
    lead: str | None = None
    """What its quote had before it when it was picked. Unlike an offset, it shows when it no longer fits."""
    confidence: float | None
    """None for a list, and for a language model's answer."""
    claim: StandingClaim
    items: int | None = None
    """How many items its list has."""
    cell: str | None = None
    """In a watched table, the row and the column."""
    kind: ClaimKind = "stated"
    working: Working | None = None
    """Unless it is stated. `claim` is then that of its first ground."""
    section: str | None = None
    """In a watched brief, its heading. `text` is then the sentence that rests on `claim`, unless it is the quote."""
    sides: tuple[Side, ...] = ()
    """While its sources disagree, what each says. `claim` is then that of the first."""

    @property
    def rivals(self) -> str:
        """`$58 or $62`. Empty unless it is disputed."""
        return " or ".join(side.text or f"“{side.claim.quote}”" for side in self.sides)

    @property
    def dispute(self) -> str:
        return self.rivals and f"disputed: {self.rivals}"

    @property
    def claims(self) -> list[StandingClaim]:
        """All that it stands on."""
        grounds = self.working.grounds if self.working else ()
        others = [*(ground.claim for ground in grounds), *(side.claim for side in self.sides)]
        return list(dict.fromkeys([self.claim, *others]))

    @property
    def has_lapsed(self) -> bool:
        return self.working is not None and self.working.text is None

    @property
    def is_likely(self) -> bool:
        return self.confidence is None or self.confidence >= _LIKELY


class InputChange(Record):
    name: str
    before: str | None
    after: str


class AnswerChange(Record):
    """None on one side means that there was no answer."""

    question: str
    before: str | None
    after: str | None
    cell: str | None = None
    kind: ClaimKind = "stated"
    formula: str | None = None
    """These two are of `after`."""
    inputs: tuple[InputChange, ...] = ()
    """Those that moved."""
    section: str | None = None
    """In a watched brief, its heading. The two sides are then its sentences whose evidence changed."""


class Outage(Record):
    """Runs in a row that could not read pages which the watch cannot do without."""

    first_run_id: str
    runs: int


def outage_after(earlier: Outage | None, run_id: str) -> Outage:
    """When this run could not read them either."""
    return earlier.replace(runs=earlier.runs + 1) if earlier else Outage(first_run_id=run_id, runs=1)


class PageOutage(Outage):
    """Runs in a row that could not read one page, whatever became of the others."""

    url: str
    last_read_run_id: str | None = None
    last_read_at: datetime | None = None
    """These two only if the answer stands on the page."""


class RowChange(Record):
    """A row that the owner of a watched table has put in or taken out."""

    kind: Literal["added", "removed"]
    name: str
    row: int
    """Its number from 0, in this run's table or, if it was removed, in the one before."""
    answers: dict[str, str] = {}
    """By column: those that it starts with, or that it had last."""


class Changes(Record):
    previous_run_id: str | None
    """None in the run that sets the baseline."""
    changed: bool
    items: list[Change] = []
    answer_changes: list[AnswerChange] = []
    answers: list[StandingAnswer] = []
    """Those that stand after this run, even if it could not read their pages."""
    doubt: Doubt | None = None
    outage: Outage | None = None
    page_outages: list[PageOutage] = []
    """One for each page that the watch names or stands on, and that this run could not read."""
    row_changes: list[RowChange] = []
    """No evidence has changed by these, so `changed` does not count them."""

    @property
    def news(self) -> list[Change]:
        return [item for item in self.items if item.kind != "unreachable"]


def distinct_changes(changes: Iterable[Change]) -> list[Change]:
    """Each once, in order."""
    return list({change.model_dump_json(): change for change in changes}.values())


def changes_since(previous_run_id: str | None, items: list[Change]) -> Changes:
    """Each item once. A page that is merely unreachable is no change."""
    changed = any(item.kind != "unreachable" for item in items)
    return Changes(previous_run_id=previous_run_id, changed=changed, items=distinct_changes(items))


class Baseline(Record):
    """What a watch knew after a run. Stored as JSON, so a new field needs a default."""

    run_id: str
    claims: list[StandingClaim] = []
    pages: dict[str, str] = {}
    """Each URL read, to the document id of the version that was read last."""
    retrievals: dict[str, str] = {}
    """The same URLs, to the retrieval that read that version."""
    answers: list[StandingAnswer] = []
    listed: dict[str, list[str]] = {}
    """For each part of the question that a list answers, its first items, for the history to show."""
    followed: list[str] = []
    """Pages that are read for their news, though no claim stands on them."""
    told: list[str] = []
    """Fingerprints of the entries that were told, oldest first."""
    empty_cells: list[str] = []
    """Those of a watched table that were asked and have no answer, each with its question."""
    sections: list[str] = []
    """The questions of a watched brief."""
    doubt: Doubt | None = None
    outage: Outage | None = None
    page_outages: list[PageOutage] = []

    @property
    def cited_urls(self) -> list[str]:
        grounds = (
            claim for answer in self.answers if answer.working or answer.sides for claim in answer.claims
        )
        return list(dict.fromkeys([*(claim.url for claim in (*self.claims, *grounds)), *self.followed]))


class Notice(Record):
    """A notification, kept until each of its watch's targets has taken it."""

    notice_id: str
    watch: str
    kind: NoticeKind
    title: str
    body: str
    created_at: datetime
    delivered_to: list[str] = []
    """Fingerprints of the targets; their URLs are secrets."""
