"""Which candidates dispute the best one: those that give another answer for the same thing and time."""

from collections.abc import Sequence

from citewatch.tasks.answer.candidates import AnswerCandidate
from citewatch.tasks.answer.disagreement import disagree
from citewatch.tasks.answer.features import agrees
from citewatch.tasks.answer.score import Scored
from citewatch.text.questions import Question
from citewatch.text.timing import FRESH_DAYS, speaks_of_its_day

MOST_RIVALS = 4


def find_rivals(part: Question, best: Scored, others: Sequence[Scored]) -> list[Scored]:
    """One for each other answer. `others` are those that would be answers if they stood alone."""
    first = best.candidate
    # A page that also gives the first answer knows of both, and means something else by the other.
    spoken_for = {first.page} | {each.candidate.page for each in others if agrees(first, each.candidate)}
    rivals: list[Scored] = []
    for each in others:
        other = each.candidate
        if other.page in spoken_for or any(agrees(other, rival.candidate) for rival in rivals):
            continue
        if _has_another_answer(part, first, other) and not is_of_another_time(part, first, other):
            rivals.append(each)
            spoken_for.add(other.page)
    return rivals[:MOST_RIVALS]


def is_of_another_time(part: Question, one: AnswerCandidate, other: AnswerCandidate) -> bool:
    """Whether two pages of different dates each report their own day, as this year's final and last year's do."""
    if one.age is None or other.age is None or abs(one.age - other.age) <= FRESH_DAYS:
        return False
    if part.timing.window is not None:
        return True
    return not part.given and all(
        speaks_of_its_day(each.quote.text, each.quote.source.document) for each in (one, other)
    )


def _has_another_answer(part: Question, one: AnswerCandidate, other: AnswerCandidate) -> bool:
    if one.quote.labelled and other.quote.labelled:
        return not agrees(one, other)
    mine, theirs = one.words.statement, other.words.statement
    can_differ = part.shape == "yes_no" or mine.denies != theirs.denies or bool(one.short and other.short)
    return can_differ and (mine.denies != theirs.denies or not agrees(one, other)) and disagree(mine, theirs)
