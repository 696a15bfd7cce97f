"""What an answer's own page says against it. That is no dispute, but it is shown and lowers the confidence."""

from collections.abc import Sequence
from typing import NamedTuple

from citewatch.judge.fact import same_answer
from citewatch.judge.sections import sections_about
from citewatch.tasks.answer.candidates import AnswerCandidate
from citewatch.tasks.answer.fields import labelled_facts
from citewatch.tasks.answer.quotes import Quote, quote_at
from citewatch.text.facts import read_values
from citewatch.text.questions import Question
from citewatch.text.scope import differ_in_scope

# Not fitted: under "sure", and under "likely".
_BESIDE_ANOTHER_FIELD = 0.79
_BESIDE_THE_DEFAULT = 0.5


class Doubt(NamedTuple):
    quotes: Sequence[Quote] = ()
    most: float = 1.0
    """The highest confidence that the answer can have."""


def doubt_about(part: Question, first: AnswerCandidate, others: Sequence[AnswerCandidate]) -> Doubt:
    """Only a short answer that is a figure can be doubted."""
    if part.shape != "fact" or not read_values(first.short or ""):
        return Doubt()
    if default := _stated_default(part, first, others):
        return Doubt([default], _BESIDE_THE_DEFAULT)
    if field := _other_field(part, first):
        return Doubt([field], _BESIDE_ANOTHER_FIELD)
    return Doubt()


def _stated_default(
    part: Question, first: AnswerCandidate, others: Sequence[AnswerCandidate]
) -> Quote | None:
    """A default is asked for and `first` gives none, where a sentence under its heading gives another figure as one."""
    statement = first.words.statement
    said = statement.terms_of("\n".join([first.quote.text, *first.quote.labels]))
    if "#default" not in part.topic - said:
        return None
    return next(
        (
            each.quote
            for each in others
            if (each.page, each.quote.labels) == (first.page, first.quote.labels)
            and "#default" in each.words.statement.terms
            and read_values(each.short or "")
            and not same_answer(first.short or "", each.short or "")
            # `The default timeout` says nothing of the default port, unless both stand under `Port`.
            and each.words.statement.coverage > 0.5
        ),
        None,
    )


def _other_field(part: Question, first: AnswerCandidate) -> Quote | None:
    """One that is labelled as the question asks, and has another value of the same kind."""
    quote, short = first.quote, first.short or ""
    document, sections = quote.source.document, sections_about(part.subject, quote.source)
    kinds = [value.kind for value in read_values(short)]
    # The other lines of its own table or list are of other things.
    own = document.group_at(quote.sentence_start) or quote
    for start, end, field in labelled_facts(part, document, sections) if sections else ():
        if (
            (end <= own.start or own.end <= start)
            and [value.kind for value in read_values(field.value)] == kinds
            and not same_answer(short, field.value)
            and not differ_in_scope(quote.sentence, document.text[start:end])
        ):
            return quote_at(quote.source, start, end, score=quote.passage.score)
    return None
