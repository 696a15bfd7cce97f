"""What an answer may draw on, once a question's pages are ranked and reviewed."""

from pydantic import Field, InstanceOf

from citewatch.models.base import Record
from citewatch.models.document import Source
from citewatch.models.evidence import Decision, Passage, Review
from citewatch.tasks.answer.figures.pick import FigurePicks


class Evidence(Record):
    """All that an answer may draw on: the sources judged relevant, and their passages, best first."""

    sources: dict[str, Source]
    """By retrieval id."""
    passages: list[Passage]
    figures: InstanceOf[FigurePicks] = Field(default_factory=FigurePicks)


class ReviewedPages(Record):
    """A question's pages, ranked and reviewed."""

    sources: list[Source] = []
    """All that were read, each once."""
    reviews: list[Review | Decision] = []
    """The one that stands for each."""
    passages: list[Passage] = []
    """Best first, of relevant and irrelevant pages alike."""
    evidence: Evidence = Field(default_factory=lambda: Evidence(sources={}, passages=[]))
    needs_models: bool = True
    """False where each page about the subject labels what is asked. They were then ranked by words alone."""
