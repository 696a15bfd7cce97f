"""The parts of a question that an answer leaves open."""

from citewatch.models.answer import Answer, Gap
from citewatch.tasks.text.asked import Asked, read_question
from citewatch.tasks.text.parts import question_parts
from citewatch.tasks.text.statements import Statement


def find_gaps(question: str, answer: Answer) -> list[Gap]:
    """A gap for each part of a several-part question that no claim supports, unless `answer` has it."""
    parts = [read_question(part) for part in question_parts(question)]
    texts = [claim.text for claim in answer.claims]
    # Claims that share no word with the question are in another language, and cannot be judged.
    if len(parts) < 2 or not any(Statement(part, text).said for part in parts for text in texts):
        return []
    gaps = []
    for index, part in enumerate(parts):
        elsewhere = frozenset[str]().union(*(other.topic for other in parts[:index] + parts[index + 1 :]))
        own, foreign = part.topic - elsewhere, elsewhere - part.topic - _subject(parts[0], index)
        supported = any(_supports(Statement(part, text), own, foreign) for text in texts)
        if not supported and not any(own and own <= Statement(part, gap.detail).terms for gap in answer.gaps):
            gaps.append(Gap(reason="unanswered_part", detail=f"No source that was read answers: {part.text}"))
    return gaps


def _subject(first: Asked, index: int) -> frozenset[str]:
    """The names that a later part takes over from the first when it says `it`."""
    return first.names if index else frozenset()


def _supports(statement: Statement, own: frozenset[str], foreign: frozenset[str]) -> bool:
    """`own` are the terms of this part alone, and `foreign` those of the other parts alone."""
    asked = statement.asked
    wanted = own - asked.names or own
    speaks_of_it = 2 * len(statement.said & wanted) >= len(wanted)
    if asked.form == "value":
        # In other words than the question's, a date that no other part accounts for will do.
        spare = any(statement.terms_around(value).isdisjoint(foreign) for value in statement.answers)
        return bool(statement.answers) and (speaks_of_it or (spare and bool(asked.kinds - {"count"})))
    if asked.form == "name" and not wanted:
        return any(not statement.gist_of(name.text) <= asked.topic | foreign for name in statement.names)
    return speaks_of_it
