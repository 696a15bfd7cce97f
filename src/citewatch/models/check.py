"""An audit of someone else's cited text."""

from datetime import datetime
from typing import Literal

from pydantic import computed_field

from citewatch.models.answer import Gap
from citewatch.models.base import Record
from citewatch.models.draft import BlockKind
from citewatch.models.retrieval import Retrieval

CheckVerdict = Literal["supported", "contradicted", "not_found", "inaccessible"]


class Sentence(Record):
    """A sentence of the audited text, as plain words without its citation marks."""

    text: str
    block: int
    """The paragraph, heading, list item or table row that it stands in, from 0."""
    kind: BlockKind = "paragraph"
    urls: list[str] = []
    unresolved: list[str] = []
    """Marks such as `[7]` that the text's own list does not explain."""
    local_links: list[str] = []
    """Those to files that the user did not name, as they are written. They are never read."""
    quotes: list[str] = []
    """What its footnotes quote."""
    claim: str | None = None
    """What was judged, if not `text`: without an `according to`, or with the subject that an `it` stands for."""

    @property
    def cites(self) -> bool:
        return bool(self.urls or self.unresolved or self.local_links)


class NearestInSource(Record):
    """What came nearest to a statement. `text` is `text[start:end]` of the source's stored text."""

    start: int
    end: int
    text: str
    context: list[str] = []
    link: str


class CheckedCitation(Record):
    """What one source says about one statement. `quote` is `text[start:end]` of its stored text."""

    url: str
    verdict: CheckVerdict
    reason: str
    retrieval_id: str | None = None
    quote: str | None = None
    start: int | None = None
    end: int | None = None
    link: str | None = None
    context: list[str] = []
    """The labels that the quote stands under, outermost first."""
    scanned: bool = False
    """OCR read the quote from a picture."""
    nearest: NearestInSource | None = None
    """Where the source was read, and there is no quote."""
    unsupported: list[str] = []
    """The words of the statement that the source does not support, where they can be told from the rest."""
    judged_by: str | None = None
    """The language model whose second opinion this is."""
    full_text: str | None = None
    """If `url` is a paper's landing page, the address of the whole text that was judged in its place."""


class Statement(Record):
    text: str
    verdict: CheckVerdict
    citations: list[CheckedCitation]
    sentence: int
    """Its index in the report's `sentences`."""
    disputed: bool = False
    """It is supported, and another of its sources contradicts it."""

    @property
    def passed(self) -> bool:
        return self.verdict == "supported" and not self.disputed


class CheckReport(Record):
    """Each cited sentence of a text with its verdict."""

    schema_version: Literal[1] = 1
    run_id: str
    started_at: datetime
    finished_at: datetime
    statements: list[Statement]
    implied: list[Statement] = []
    """Sentences with no mark of their own, which a later mark in their paragraph or list item covers."""
    uncited: int
    """How many sentences have no mark of their own."""
    sentences: list[Sentence]
    retrievals: list[Retrieval]
    verifier: str
    gaps: list[Gap] = []
    name: str | None = None
    """Of the file or page that was checked."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def passed(self) -> bool:
        """Whether every cited sentence is supported, and contradicted by none of its sources."""
        return all(statement.passed for statement in self.statements)
