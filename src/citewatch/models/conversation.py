"""What a language model has been shown for one question, and where it has looked."""

from collections.abc import Iterable, Sequence
from typing import Self

from citewatch.models.answer import Step
from citewatch.models.base import Record
from citewatch.models.document import Source
from citewatch.models.evidence import Passage


class Look(Record):
    step: Step
    source: int | None = None
    """The number by which the model named it."""
    passages: list[int] = []
    outline: list[str] = []
    note: str | None = None
    """Why it gave nothing, or not all."""


class Conversation(Record):
    """Sources and passages are numbered from 1, and keep their numbers."""

    sources: list[Source] = []
    passages: list[Passage] = []
    ranked: list[int] = []
    """The passages that were ranked for the question itself, best first."""
    looks: list[Look] = []
    turns: int = 0
    """How many replies asked to look."""
    searches: list[str] = []
    """The queries that it is waiting for."""

    @property
    def by_id(self) -> dict[str, Source]:
        return {source.retrieval.retrieval_id: source for source in self.sources}

    @property
    def steps(self) -> list[Step]:
        return [look.step for look in self.looks]

    def with_sources(self, sources: Iterable[Source]) -> Self:
        known = self.by_id
        new = (source for source in sources if source.retrieval.retrieval_id not in known)
        return self.replace(sources=[*self.sources, *new])

    def numbering(self, passages: Sequence[Passage]) -> tuple[Self, list[int]]:
        """With these passages, and their numbers."""
        known = {(each.passage_id, each.start, each.end): each for each in self.passages}
        keys = [(each.passage_id, each.start, each.end) for each in passages]
        for key, passage in zip(keys, passages, strict=True):
            known.setdefault(key, passage)
        numbers = {key: number for number, key in enumerate(known, 1)}
        return self.replace(passages=list(known.values())), [numbers[key] for key in dict.fromkeys(keys)]
