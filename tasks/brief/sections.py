"""What a brief's sections are to be, before any is written."""

from citewatch.models.answer import Gap
from citewatch.models.base import Record
from citewatch.text.questions import read_question

MOST_PLANNED = 6


class PlannedLook(Record):
    tool: str
    text: str
    url: str | None = None
    """Of the source to look in. None is all of them."""


class PlannedSection(Record):
    heading: str
    question: str
    query: str | None = None
    """What is searched for it, beside the topic."""
    looks: list[PlannedLook] = []
    """Where its writer is to start."""


class BriefPlan(Record):
    sections: list[PlannedSection]
    is_by_model: bool = False
    gaps: list[Gap] = []


def outlined(topic: str, questions: list[str]) -> BriefPlan:
    sections = [PlannedSection(heading=text, question=text, query=_query(topic, text)) for text in questions]
    return BriefPlan(sections=sections)


def _query(topic: str, question: str) -> str:
    """An engine knows nothing of the topic, so `What was removed?` goes out with the topic's names, or its words."""
    whole, own = read_question(topic), read_question(question)
    if names := [name.text for name in whole.subject.names]:
        return " ".join([question, *(name for name in names if name.casefold() not in question.casefold())])
    return question if whole.topic & own.topic else f"{topic} {question}"
