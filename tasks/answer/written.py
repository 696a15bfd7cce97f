"""The start and the end of a language model's answer: what it is shown first, and the order of its report."""

from collections.abc import Mapping, Sequence

from citewatch.judge.support.overlap import coverage
from citewatch.models.answer import Answer, Claim, PartAnswer
from citewatch.models.conversation import Conversation
from citewatch.models.document import Source
from citewatch.models.evidence import Passage
from citewatch.tasks.answer.figures.pick import FigurePicks
from citewatch.tasks.answer.gaps import find_gaps
from citewatch.tasks.answer.independent import count_sources
from citewatch.tasks.answer.prompt import FIRST_PASSAGES_TOKENS, within_budget
from citewatch.tasks.look.outline import statements_named
from citewatch.tasks.look.read import Stretch, read
from citewatch.tasks.rank.ranker import Ranker
from citewatch.text.marks import find_whole
from citewatch.text.questions import Question

_ROWS_SHOWN = 3
_IS_REWORDED = 0.6


def open_conversation(
    question: Question,
    earlier: Conversation,
    sources: Sequence[Source],
    ranked: Sequence[Passage],
    ranker: Ranker,
    figures: FigurePicks,
    tokens: int = FIRST_PASSAGES_TOKENS,
) -> Conversation:
    """With this round's sources and best passages. The rows that the question names go first, its statements last."""
    by_id = {source.retrieval.retrieval_id: source for source in sources}
    picks = [pick for part in question.parts if (pick := figures.of(part, sources, ranker))]
    named = [each for pick in picks for each in ([pick.best] if pick.answers else pick.inputs[:_ROWS_SHOWN])]
    rows = [Passage.of(each.source, each.source.document.span_at(each.row.start), 1.0) for each in named]
    passages = {each.passage_id: each for each in (*rows, *ranked) if each.retrieval_id in by_id}
    leading = (by_id[each.retrieval_id] for each in passages.values())
    conversation = earlier.with_sources({id(each): each for each in (*leading, *sources)}.values())
    best = within_budget(list(passages.values()), conversation, tokens)
    conversation, numbers = conversation.numbering([*best, *_statements(question, conversation.sources)])
    return conversation.replace(ranked=numbers, searches=[])


def _statements(question: Question, sources: Sequence[Source]) -> list[Passage]:
    """All of each that the question names, from the first source that has any."""
    for source in sources:
        if named := statements_named(question.text, source.document):
            readings = (read(Stretch(source, section.start, section.end)) for section in named)
            return [passage for reading in readings for passage in reading.passages]
    return []


def mended(first: Answer, second: Answer) -> Answer:
    """The second reply's answer, unless it answers less. What the model gave up is still told as rejected."""
    if not second.claims or len(second.answers) < len(first.answers):
        return first.replace(rejected=list(dict.fromkeys([*first.rejected, *second.rejected])))
    restated = [claim.text for claim in second.claims] + [each.text for each in second.rejected]
    restated = [text for text in restated if all(text != claim.text for claim in first.claims)]
    dropped = [
        each for each in first.rejected if all(coverage(each.text, text) < _IS_REWORDED for text in restated)
    ]
    return second.replace(rejected=[*dropped, *second.rejected])


def finished(question: Question, written: Answer, sources: Mapping[str, Source]) -> Answer:
    """With each answer's sources counted, its best claim first, and a gap for any part left open."""

    def counted(answer: PartAnswer) -> PartAnswer:
        # The inputs of one result do not confirm each other.
        stated = [claim for claim in _agreeing(answer, written) if claim.kind == "stated"]
        quotes = (
            (sources[each.retrieval_id].retrieval.url, each.quote) for it in stated for each in it.citations
        )
        return answer.replace(sources=max(1, count_sources(quotes)))

    found = written.replace(
        answers=[counted(each) for each in written.answers],
    )
    answered = {each.question for each in found.answers if found.claims[each.claims[0]].kind != "stated"}
    gaps = [
        gap for gap in find_gaps(question, found) if not (gap.cause and gap.cause.args["part"] in answered)
    ]
    return _best_first(found.replace(gaps=[*found.gaps, *gaps]))


def _agreeing(answer: PartAnswer, written: Answer) -> list[Claim]:
    """Its first claim, and those others that give its short answer and do not dispute it."""
    first, *others = answer.claims
    rivals = {side for each in written.conflicts if first in each.claims for side in each.claims}
    undisputing = (written.claims[number] for number in others if number not in rivals)
    return [
        written.claims[first],
        *(each for each in undisputing if find_whole(answer.text or "", each.text)),
    ]


def _best_first(answer: Answer) -> Answer:
    """The first answer's best claim becomes the first of all."""
    order = list(dict.fromkeys([answer.answers[0].claims[0], *range(len(answer.claims))]))
    places = {number: place for place, number in enumerate(order)}
    return answer.replace(
        claims=[answer.claims[number].renumbered(places) for number in order],
        answers=[each.replace(claims=list(map(order.index, each.claims))) for each in answer.answers],
        conflicts=[each.replace(claims=sorted(map(order.index, each.claims))) for each in answer.conflicts],
    )
