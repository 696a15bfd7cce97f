"""One look of a language model's. It names words, titles and numbers, and never an address or a path."""

import re

from citewatch.models.answer import Step
from citewatch.models.conversation import Conversation, Look
from citewatch.models.document import Source
from citewatch.tasks.answer.generate import DraftLook
from citewatch.tasks.look.find import absent, find
from citewatch.tasks.look.outline import outline
from citewatch.tasks.look.read import Stretch, read, stretch_around, stretch_named
from citewatch.tasks.plan import allowed_query
from citewatch.tasks.rank.ranker import Ranker
from citewatch.text.questions import Question

_LONGEST_TEXT = 200
_MOST_SECTIONS = 120
_MOST_OUTLINED = 4
_PASSAGE = re.compile(r"passage ?(\d{1,5})", re.IGNORECASE)
_NOTHING = "Nothing was found. Try other words, or the outline."


def look(
    asked: DraftLook,
    question: Question,
    conversation: Conversation,
    *,
    may_search: bool,
    ranker: Ranker | None = None,
) -> Conversation:
    """The conversation with the look, and with what it found."""
    text = " ".join(str(asked.text or "").split())[:_LONGEST_TEXT]
    numbers = {str(number): source for number, source in enumerate(conversation.sources, 1)}
    named = numbers.get(str(asked.source))
    sources = [named] if named else conversation.sources
    step = Step(
        tool=asked.tool if asked.tool in ("outline", "read", "search") else "find",
        text=text,
        retrieval_id=named.retrieval.retrieval_id if named and asked.tool != "search" else None,
    )
    done = Look(step=step, source=int(str(asked.source)) if step.retrieval_id else None)
    if step.tool == "search":
        return _searching(done, question, conversation, is_offered=may_search)
    if step.tool == "outline":
        lines = _outline_lines(text, sources[:_MOST_OUTLINED], conversation)
        return _with(conversation, done.replace(outline=lines, note=None if lines else "It has no titles."))
    passages, note = [], None
    if step.tool == "find":
        passages = find(text, sources, ranker=ranker) if any(map(str.isalnum, text)) else []
        if passages and (missing := absent(text, sources)):
            note = f"These are only the nearest. Nowhere in the text, exactly so: {', '.join(missing)}."
    elif stretch := _stretch(text, sources, conversation):
        passages, is_cut = read(stretch)
        note = "It goes on. Read its last passage for more." if is_cut else None
    conversation, found = conversation.numbering(passages)
    return _with(conversation, done.replace(passages=found, note=note if found else _NOTHING))


def _with(conversation: Conversation, done: Look) -> Conversation:
    return conversation.replace(looks=[*conversation.looks, done])


def _stretch(text: str, sources: list[Source], conversation: Conversation) -> Stretch | None:
    if not (numbered := _PASSAGE.fullmatch(text)):
        return stretch_named(text, sources) if any(map(str.isalnum, text)) else None
    if not 1 <= int(numbered[1]) <= len(conversation.passages):
        return None
    passage = conversation.passages[int(numbered[1]) - 1]
    return stretch_around(conversation.by_id[passage.retrieval_id], passage.start, passage.end)


def _outline_lines(about: str, sources: list[Source], conversation: Conversation) -> list[str]:
    places = {key: number for number, key in enumerate(conversation.by_id, 1)}
    return [
        f"source {places[source.retrieval.retrieval_id]}: {section.line}"
        if len(sources) > 1
        else section.line
        for source in sources
        for section in outline(source.document, _MOST_SECTIONS // len(sources), about)
    ]


def _searching(
    done: Look, question: Question, conversation: Conversation, *, is_offered: bool
) -> Conversation:
    if not is_offered:
        return _with(conversation, done.replace(note="Search is not offered."))
    shown = [passage.text for passage in conversation.passages]
    query = allowed_query(done.step.text, question.text, shown, conversation.sources)
    if query is None:
        return _with(conversation, done.replace(note="Refused: use plain words of the question."))
    waiting = conversation.replace(searches=list(dict.fromkeys([*conversation.searches, query])))
    return _with(waiting, done.replace(note="Any new pages are now among the sources."))
