"""An answer: claims with their receipts, and what could not be claimed."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, Self

from citewatch.causes import Cause
from citewatch.models.base import Record

ClaimKind = Literal["stated", "calculated", "concluded"]


class Citation(Record):
    """`quote` is `text[start:end]` of the retrieval's stored text."""

    candidate_id: str
    retrieval_id: str
    passage_id: str
    quote: str
    start: int
    end: int
    link: str
    context: list[str] = []
    """The labels that the quote stands under, outermost first, in the page's own words."""
    scanned: bool = False
    """OCR read the quote from a picture, so a character may be wrong."""


class Input(Record):
    """A figure that a calculation starts from."""

    name: str
    number: float
    """Full size and signed. A date is the number of its day or its year, and `unit` says which."""
    unit: str | None = None
    claim: int
    """The one that states it."""


class Calculation(Record):
    formula: str
    inputs: list[Input]
    result: float
    """By our own arithmetic. A comparison that holds gives 1."""


class Claim(Record):
    text: str
    scope: str | None = None
    kind: ClaimKind = "stated"
    """By a source, by our code from stated figures, or by a language model."""
    premises: list[int] = []
    """The claims that it rests on, if it is not stated. Its citations are theirs."""
    calculation: Calculation | None = None
    citations: list[Citation]

    def renumbered(self, places: Mapping[int, int]) -> Self:
        """For a list in which each claim has moved to its place in `places`."""
        worked = self.calculation
        if worked:
            worked = worked.replace(inputs=[each.replace(claim=places[each.claim]) for each in worked.inputs])
        premises = list(dict.fromkeys(places[number] for number in self.premises))
        return self.replace(premises=premises, calculation=worked)


def with_premises(indexes: Iterable[int], claims: Sequence[Claim] | Mapping[int, Claim]) -> list[int]:
    """These claims, and all that they rest on."""
    found = list(dict.fromkeys(indexes))
    for index in found:
        found += [premise for premise in claims[index].premises if premise not in found]
    return found


class Step(Record):
    """Where a language model looked."""

    tool: Literal["find", "outline", "read", "search"]
    text: str
    retrieval_id: str | None = None
    """None if it looked in all the sources, or on the web."""


class Rejected(Record):
    """What a language model said and the evidence did not support."""

    text: str
    reason: str


class Conflict(Record):
    topic: str
    claims: list[int]
    answers: list[str] = []
    """The rival short answers, where the claims give any."""


class FigureValue(Record):
    """An answer that is one figure."""

    number: float
    """Full size and signed: 6140000000 for `$6,140` under "In millions"."""
    unit: str | None = None
    """`%`, a currency's code or a unit of measure."""
    period: str | None = None
    """In the page's words."""


class PartAnswer(Record):
    """The answer to one part of the question."""

    question: str
    text: str | None = None
    """A few words of its first claim, or its figure whole. None where the answer is a passage, a list or steps."""
    value: FigureValue | None = None
    span: tuple[int, int] | None = None
    """Where it was picked, in the stored text that the first claim cites. None for a language model's."""
    confidence: float | None = None
    """The measured chance, from 0 to 1, that an answer with this score is right. None for a language model's."""
    claims: list[int]
    complete: bool = True
    """False if a list was cut. A gap then says by how much."""
    sources: int = 1
    """How many independent sources give it. Copies, and the pages of one site, count once."""


class NearestText(Record):
    """What came nearest to answering. `text` is `text[start:end]` of the retrieval's stored text."""

    retrieval_id: str
    start: int
    end: int
    text: str
    context: list[str] = []


LIMITS = ("search_limit", "time_limit", "token_limit", "llm_failed")
"""The gaps that a quota or a limit leaves. The limit on pages is met by most runs, and stops none."""


class Gap(Record):
    reason: str
    """A short snake_case code, for programs."""
    detail: str
    cause: Cause | None = None

    @classmethod
    def of(cls, code: str, /, *because: Cause | None, **args: int | str) -> "Gap":
        cause = Cause.of(code, *because, **args)
        return cls(reason=cause.kind, detail=cause.detail, cause=cause)


class Section(Record):
    """One part of a brief."""

    heading: str
    question: str
    claims: list[int] = []
    """In the order in which they read."""
    layout: Literal["prose", "list"] = "prose"
    gaps: list[Gap] = []
    confidence: float | None = None
    """That of its least sure picked answer. None for a language model's."""
    code: list[str] = []
    """The lines of its claims that their pages set as code."""


class Answer(Record):
    answers: list[PartAnswer] = []
    nearest: list[NearestText] = []
    claims: list[Claim] = []
    rejected: list[Rejected] = []
    conflicts: list[Conflict] = []
    gaps: list[Gap] = []
    steps: list[Step] = []
    layout: Literal["prose", "list"] | None = None
    """As a language model chose it for a brief's section."""
