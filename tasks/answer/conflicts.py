"""Sources that disagree are shown disagreeing, whichever of them the answer happened to quote."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from citewatch.judge.fact import relation, same_answer
from citewatch.models.answer import Answer, Claim, Conflict
from citewatch.models.document import Source
from citewatch.models.evidence import Passage
from citewatch.tasks.answer.amendments import amending_spans, amends, gives_another_answer, new_value
from citewatch.tasks.answer.assemble import PartResult, without_winners
from citewatch.tasks.answer.candidates import AnswerCandidate
from citewatch.tasks.answer.evidence import Evidence
from citewatch.tasks.answer.quotes import Quote, quote_at
from citewatch.tasks.answer.short import short_answer
from citewatch.tasks.cite import cite
from citewatch.text.concepts import key_terms
from citewatch.text.facts import missing_values, read_values
from citewatch.text.lists import CLAUSE_NUMBER
from citewatch.text.questions import Question
from citewatch.text.scope import differ_in_scope, scope_of
from citewatch.text.statements import ParsedStatement, statement_at, whole_sentences
from citewatch.text.timing import FRESH_DAYS, speaks_of_its_day

MOST_SOURCES = 30
PASSAGES_PER_SOURCE = 8
MOST_RIVALS = 4


class Side(NamedTuple):
    """What one quote answers."""

    quote: Quote
    statement: ParsedStatement
    short: str | None
    age: int | None


def side_of(candidate: AnswerCandidate) -> Side:
    return Side(candidate.quote, candidate.words.statement, candidate.short, candidate.age)


def find_rivals(part: Question, first: Side, others: Sequence[Side]) -> list[Side]:
    """Of `others`, one for each other answer to the same thing and time."""
    # A page that also gives the first answer knows of both, and means something else by the other.
    spoken_for = {first.quote.page} | {
        other.quote.page
        for other in others
        if first.short
        and other.short
        and other.statement.covered >= first.statement.covered
        and _agree(first, other)
    }
    rivals: list[Side] = []
    for other in others:
        if other.quote.page in spoken_for or any(_agree(known, other) for known in (first, *rivals)):
            continue
        are_labelled = first.quote.labelled and other.quote.labelled
        differs = are_labelled or relation(first.statement, other.statement, part) == "differs"
        if differs and not is_of_another_time(part, first, other):
            rivals.append(other)
            spoken_for.add(other.quote.page)
    return rivals[:MOST_RIVALS]


def with_amendments(result: PartResult, evidence: Evidence) -> PartResult:
    """With what its own document says in an amendment, or said before one, as rivals."""
    part = result.part
    if not result.quotes or part.shape not in ("fact", "yes_no"):
        return result
    quote = result.quotes[0]
    own = _sides(part, quote.source, quote.sentence_start, quote.end)
    first = max(own, key=lambda side: len(side.statement.matched), default=None)
    if first is None:
        return result
    rivals = _amended(part, first, evidence, both_ways=True)
    if not rivals:
        return result
    return result._replace(
        short=result.short._replace(text=result.short.text or _value_of(first)),
        rivals=[*((rival.quote, rival.short) for rival in rivals), *result.rivals],
    )


def _amended(part: Question, first: Side, evidence: Evidence, *, both_ways: bool = False) -> list[Side]:
    """The other answers in its own document that amend `first`, or `both_ways` that it amends. The last come first."""
    source = first.quote.source
    ranked = [(each.start, each.end) for each in evidence.passages if each.retrieval_id == first.quote.page]
    amending = [(span.start, span.end) for span in amending_spans(source.document)]
    sentences = {
        span
        for passage in (*ranked[:PASSAGES_PER_SOURCE], *amending[-PASSAGES_PER_SOURCE:])
        for span in whole_sentences(source.document.text, *passage)
    }
    rivals: list[Side] = []
    for span in sorted(sentences, reverse=True):
        quote = quote_at(source, *span, score=0.0)
        is_amending = amends(quote, first.quote)
        if not (is_amending or (both_ways and amends(first.quote, quote))):
            continue
        other = _side(part, quote)
        new = new_value(first.statement, other.statement) if is_amending else None
        other = other._replace(short=new.text if new else _value_of(other))
        is_known = any(_agree(known, other) for known in rivals)
        if not is_known and (new or gives_another_answer(first.statement, other.statement)):
            rivals.append(other)
    return rivals[:MOST_RIVALS]


def _value_of(side: Side) -> str | None:
    """Its short answer, or else its one value. Beside a sum, the `1` of `clause 1` is none."""
    values = side.statement.answers
    values = [value for value in values if value.kind != "count"] or values
    return side.short or (values[0].text if len(values) == 1 else None)


def _agree(one: Side, other: Side) -> bool:
    if one.short and other.short:
        return one.statement.denies == other.statement.denies and same_answer(one.short, other.short)
    return relation(other.statement, one.statement, one.statement.asked) == "same"


def gives_its_answer(first: Side, other: Side) -> bool:
    """More than not disputing it: `1998` does not give `5 April 1998`, nor `Linux` give `Linux and macOS`."""
    if not (first.short and other.short and _agree(first, other)):
        return False
    if read_values(first.short):
        return not missing_values(first.short, other.short)
    return same_answer(first.short, other.short, exactly=True)


def is_of_another_time(part: Question, one: Side | AnswerCandidate, other: Side | AnswerCandidate) -> bool:
    """Whether two pages of different dates each report their own day, as this year's final and last year's do."""
    if one.age is None or other.age is None or abs(one.age - other.age) <= FRESH_DAYS:
        return False
    if part.timing.window is not None:
        return True
    return not part.given and all(
        speaks_of_its_day(quote.text, quote.source.document) for quote in (one.quote, other.quote)
    )


def find_conflicts(question: Question, answer: Answer, evidence: Evidence) -> Answer:
    """A language model's `answer` with each claim's scope, the sentences that dispute it, and only real conflicts."""
    claims = [claim.replace(scope=claim.scope or scope_of(claim.text)) for claim in answer.claims]
    conflicts = [conflict for conflict in answer.conflicts if _is_real(conflict, claims, question)]
    # The inputs of a result answer other questions than this one.
    inputs = {number for claim in claims for number in claim.premises}
    for part in question.parts:
        quoted = [
            (number, side)
            for number, claim in enumerate(claims)
            if claim.kind == "stated" and number not in inputs
            for cited in claim.citations
            for side in _sides(part, evidence.sources[cited.retrieval_id], cited.start, cited.end)
        ]
        others = [side for _, side in quoted]
        for passage in _best_passages(evidence) if quoted and len(evidence.sources) > 1 else ():
            others += _sides(part, evidence.sources[passage.retrieval_id], passage.start, passage.end)
        for number, side in quoted:
            if any(number in conflict.claims for conflict in conflicts):
                continue
            if rivals := [*_amended(part, side, evidence), *find_rivals(part, side, others)]:
                numbers = {number, *(_claim_for(rival, quoted, claims) for rival in rivals)}
                answers = [short for rival in (side, *rivals) if (short := _value_of(rival))]
                conflicts = _joined(conflicts, Conflict(topic=part.text, claims=sorted(numbers)), answers)
        for index, conflict in enumerate(conflicts):
            shorts = (side.short for number, side in quoted if number in conflict.claims and side.short)
            conflicts[index] = conflict.replace(answers=conflict.answers or _different(shorts))
    return without_winners(answer.replace(claims=claims, conflicts=conflicts))


def _sides(part: Question, source: Source, start: int, end: int) -> Iterator[Side]:
    for span in whole_sentences(source.document.text, start, end):
        side = _side(part, quote_at(source, *span, score=0.0))
        if side.statement.matched and (side.statement.answers or part.form != "value"):
            yield side


def _side(part: Question, quote: Quote) -> Side:
    document, number = quote.source.document, CLAUSE_NUMBER.match(quote.text)
    statement = statement_at(part, document, quote.start + (number.end() if number else 0), quote.end)
    return Side(
        quote, statement, short_answer(quote, statement, None), part.timing.age(document, statement.values)
    )


def _best_passages(evidence: Evidence) -> list[Passage]:
    by_page = defaultdict(list)
    for passage in evidence.passages:
        by_page[passage.retrieval_id].append(passage)
    return [passage for own in list(by_page.values())[:MOST_SOURCES] for passage in own[:PASSAGES_PER_SOURCE]]


def _different(answers: Iterable[str]) -> list[str]:
    """Each once. Empty if they are all the same."""
    found: list[str] = []
    for answer in answers:
        if not any(same_answer(answer, known) for known in found):
            found.append(answer)
    return found if len(found) > 1 else []


def _claim_for(side: Side, quoted: Sequence[tuple[int, Side]], claims: list[Claim]) -> int:
    """The number of the claim that quotes `side`. It is added to `claims` if none does."""
    for number, known in quoted:
        if (known.quote.page, known.quote.start) == (side.quote.page, side.quote.start):
            return number
    citation = cite(side.quote.source, side.quote.start, side.quote.end)
    claim = Claim(text=citation.quote, scope=scope_of(citation.quote), citations=[citation])
    if claim not in claims:
        claims.append(claim)
    return claims.index(claim)


def _joined(conflicts: list[Conflict], new: Conflict, answers: list[str]) -> list[Conflict]:
    """A second claim on one side of a dispute makes no second dispute."""
    for index, conflict in enumerate(conflicts):
        if set(conflict.claims) & set(new.claims):
            joined = conflict.replace(claims=sorted({*conflict.claims, *new.claims}))
            return [*conflicts[:index], joined, *conflicts[index + 1 :]]
    return [*conflicts, new.replace(answers=_different(answers))]


def _is_real(conflict: Conflict, claims: list[Claim], question: Question) -> bool:
    """A language model sees disputes that rules cannot, so its word stands unless they explain it away."""
    pairs = combinations([claims[number] for number in conflict.claims], 2)
    return any(not _only_scopes_differ(*pair) and not _only_units_differ(*pair, question) for pair in pairs)


def _only_scopes_differ(one: Claim, other: Claim) -> bool:
    if not (one.scope and other.scope):
        return False
    if differ_in_scope(one.scope, other.scope):
        return True
    # `Pro plan` is a scope if the page says so; `according to the city` is none.
    mine, theirs = key_terms(one.scope), key_terms(other.scope)
    quoted = [key_terms(" ".join(citation.quote for citation in claim.citations)) for claim in (one, other)]
    return (
        bool(mine & theirs and mine - quoted[1] and theirs - quoted[0])
        and mine <= quoted[0]
        and theirs <= quoted[1]
    )


def _only_units_differ(one: Claim, other: Claim, question: Question) -> bool:
    mine, theirs = (ParsedStatement(question, claim.text) for claim in (one, other))
    is_converted = {value.text for value in mine.values} != {value.text for value in theirs.values}
    return is_converted and any(
        relation(mine, theirs, part, is_edit=True) == "same" for part in question.parts
    )
