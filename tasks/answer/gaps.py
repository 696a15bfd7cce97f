"""The parts of a question that an answer leaves open."""

from citewatch.models.answer import Answer, Claim, Gap
from citewatch.text.questions import Question
from citewatch.text.statements import ParsedStatement


def find_gaps(question: Question, answer: Answer) -> list[Gap]:
    """A gap for each part of a several-part question that no claim supports, unless `answer` has it."""
    parts = question.parts
    if len(parts) < 2:
        return []
    # Claims that share no word with the question are in another language, and cannot be judged.
    if not any(ParsedStatement(part, claim.text).matched for part in parts for claim in answer.claims):
        return []
    spare = [claim for claim in answer.claims if _is_spare(claim, parts)]
    return [
        Gap.of("unanswered_part", part=part.text)
        for part in parts
        if not any(_supports(claim, part, parts) for claim in answer.claims)
        and not any(_has_the_form(ParsedStatement(part, claim.text), parts) for claim in spare)
        and not any(_names_it(gap, part, parts) for gap in answer.gaps)
    ]


def parts_answered(question: Question, claim: Claim) -> list[int]:
    """The positions of the parts that `claim` speaks to, by its words."""
    parts = question.parts
    return [index for index, part in enumerate(parts) if len(parts) == 1 or _supports(claim, part, parts)]


def _elsewhere(part: Question, parts: list[Question]) -> frozenset[str]:
    return frozenset[str]().union(*(other.topic for other in parts if other is not part))


def _supports(claim: Claim, part: Question, parts: list[Question]) -> bool:
    statement, elsewhere = ParsedStatement(part, claim.text), _elsewhere(part, parts)
    own = part.topic - elsewhere
    # Of two things asked about, the claim names the other.
    if (names := own & part.subject.terms) and names.isdisjoint(statement.terms) and part is not parts[0]:
        other_names = parts[0].subject.terms - part.topic
        if other_names & statement.terms:
            return False
    wanted = own - part.subject.terms or own
    speaks_of_it = 2 * len(statement.matched & wanted) >= len(wanted)
    if part.form == "value":
        # In other words than the question's, a date that no other part accounts for will do.
        foreign = elsewhere - part.topic - parts[0].subject.terms
        free = any(statement.terms_around(value).isdisjoint(foreign) for value in statement.answers)
        gives_one = bool(statement.answers) or statement.answers_in_words
        return gives_one and (speaks_of_it or (free and bool(part.kinds - {"count"})))
    return speaks_of_it if wanted else _has_the_form(statement, parts)


def _is_spare(claim: Claim, parts: list[Question]) -> bool:
    """A model wrote it for this question, so it may answer a part in words that the part lacks."""
    is_picked = any(citation.quote == claim.text for citation in claim.citations)
    return not is_picked and not any(_supports(claim, part, parts) for part in parts)


def _has_the_form(statement: ParsedStatement, parts: list[Question]) -> bool:
    if statement.asked.form == "name":
        known = frozenset[str]().union(*(part.topic for part in parts))
        return any(name.sure and not statement.terms_of(name.text) <= known for name in statement.names)
    return statement.asked.form != "value" and not statement.asked.kinds


def _names_it(gap: Gap, part: Question, parts: list[Question]) -> bool:
    own = part.topic - _elsewhere(part, parts)
    named = str(gap.cause.args.get("part", "")) if gap.cause else ""
    return bool(own) and own <= ParsedStatement(part, named).terms
