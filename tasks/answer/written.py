"""A language model's verified answers, scored as picked ones are, and put in the order of the report."""

from collections.abc import Sequence

from citewatch.judge.fact import same_answer
from citewatch.models.answer import Answer, Citation, Claim, Conflict, PartAnswer
from citewatch.models.evidence import Evidence
from citewatch.tasks.answer.assemble import nearest_texts
from citewatch.tasks.answer.candidates import AnswerCandidate
from citewatch.tasks.answer.independent import count_sources
from citewatch.tasks.answer.pick import scored_candidates
from citewatch.tasks.answer.reader import Reader
from citewatch.tasks.answer.score import confidence_in
from citewatch.tasks.rank.ranker import Ranker
from citewatch.text.marks import find_whole
from citewatch.text.questions import Question


def score_answers(
    question: Question, written: Answer, evidence: Evidence, ranker: Ranker, reader: Reader | None
) -> Answer:
    """`written` with each answer's confidence and sources, and the text nearest to any part left open."""

    parts = {part.text: part for part in question.parts}

    def scored(answer: PartAnswer) -> PartAnswer:
        part, cited = parts.get(answer.question, question), written.claims[answer.claims[0]].citations
        candidates, weights = scored_candidates(part, question, evidence, ranker, reader)
        # Each is judged alone: the model chose among them, so its rivals' scores say nothing against it.
        confidences = (
            confidence_in(each, part, [each], weights)
            for each in candidates
            if any(_overlaps(each.candidate, citation) for citation in cited)
        )
        quotes = (
            (evidence.sources[each.retrieval_id].retrieval.url, each.quote)
            for claim in _agreeing(answer, written)
            for each in claim.citations
        )
        confidence = round(max(confidences, default=weights.floor), 3)
        return answer.replace(confidence=confidence, sources=count_sources(quotes))

    answered = {each.question for each in written.answers}
    open_parts = (
        [] if question.text in answered else [part for part in question.parts if part.text not in answered]
    )
    near = (
        each.candidate.quote
        for part in open_parts
        for each in scored_candidates(part, question, evidence, ranker, reader)[0]
    )
    return _best_first(
        written.replace(
            answers=[scored(each) for each in written.answers],
            nearest=written.nearest or nearest_texts((each.source, each.start, each.end) for each in near),
            conflicts=[_in_the_answers_words(each, written.answers) for each in written.conflicts],
        )
    )


def _overlaps(candidate: AnswerCandidate, citation: Citation) -> bool:
    quote = candidate.quote
    # A sentence before the quote's own only names its subject, and was not what was scored.
    return (
        candidate.page == citation.retrieval_id
        and quote.sentence_start < citation.end
        and citation.start < quote.end
    )


def _agreeing(answer: PartAnswer, written: Answer) -> list[Claim]:
    """Its first claim, and those others that give its short answer and do not dispute it."""
    first, *others = answer.claims
    rivals = {side for each in written.conflicts if first in each.claims for side in each.claims}
    undisputing = (written.claims[number] for number in others if number not in rivals)
    return [
        written.claims[first],
        *(each for each in undisputing if find_whole(answer.text or "", each.text)),
    ]


def _in_the_answers_words(conflict: Conflict, answers: Sequence[PartAnswer]) -> Conflict:
    """The model's `1.2 km` must not seem to be disputed by its own quote's `1,200 m`."""
    own = [each.text for each in answers if each.text and each.claims[0] in conflict.claims]
    rivals = [next((text for text in own if same_answer(text, each)), each) for each in conflict.answers]
    return conflict.replace(answers=list(dict.fromkeys(rivals)))


def _best_first(answer: Answer) -> Answer:
    """The first answer's best claim becomes the first of all."""
    order = list(dict.fromkeys([answer.answers[0].claims[0], *range(len(answer.claims))]))
    return answer.replace(
        claims=[answer.claims[number] for number in order],
        answers=[each.replace(claims=list(map(order.index, each.claims))) for each in answer.answers],
        conflicts=[each.replace(claims=sorted(map(order.index, each.claims))) for each in answer.conflicts],
    )
