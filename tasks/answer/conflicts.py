"""Sources that disagree are shown disagreeing, whichever of them the answer happened to quote."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from citewatch.models.answer import Answer, Claim, Conflict
from citewatch.models.document import Source
from citewatch.models.evidence import Evidence
from citewatch.tasks.answer import short
from citewatch.tasks.answer.disagreement import can_be_disputed, disagree, states_same_answer
from citewatch.tasks.answer.quotes import quote_at
from citewatch.tasks.cite import cite
from citewatch.text.concepts import key_terms
from citewatch.text.facts import agree, read_values, without_values
from citewatch.text.negation import is_negated
from citewatch.text.quantities import Quantity
from citewatch.text.questions import Question
from citewatch.text.scope import differ_in_scope, scope_of
from citewatch.text.statements import ParsedStatement, statement_at, whole_sentences

MOST_SOURCES = 30
PASSAGES_PER_SOURCE = 8
MOST_SIDES = 5


class _SourceSentence(NamedTuple):
    """A sentence of one source, and the claim that quotes it, if any does."""

    statement: ParsedStatement
    source: Source
    span: tuple[int, int]
    claim: int | None


def find_conflicts(question: Question, answer: Answer, evidence: Evidence) -> Answer:
    """`answer` with each claim's scope, the sentences that dispute its claims, and only real conflicts."""
    claims = [claim.replace(scope=claim.scope or scope_of(claim.text)) for claim in answer.claims]
    parts = question.parts
    conflicts = [conflict for conflict in answer.conflicts if _is_real(conflict, claims, parts)]
    for asked in parts:
        quoted = [
            sentence for sentence in _quoted(asked, claims, evidence) if can_be_disputed(sentence.statement)
        ]
        unquoted = list(_unquoted(asked, evidence)) if quoted and len(evidence.sources) > 1 else []
        for sentence in quoted:
            if any(sentence.claim in conflict.claims for conflict in conflicts):
                continue
            sides = _sides(sentence, quoted + unquoted)
            if len(sides) > 1:
                numbers = sorted({_claim_for(side, claims) for side in sides})
                conflicts = _joined(conflicts, Conflict(topic=asked.text, claims=numbers))
    conflicts = [
        each.replace(answers=each.answers or _rival_answers(each, parts, claims, evidence))
        for each in conflicts
    ]
    return answer.replace(claims=claims, conflicts=conflicts)


def _rival_answers(
    conflict: Conflict, parts: list[Question], claims: list[Claim], evidence: Evidence
) -> list[str]:
    """What each side's quote answers, for the first part on which they differ."""
    sides = [claims[number] for number in conflict.claims]
    for asked in [part for part in parts if part.text == conflict.topic] or parts:
        by_side: dict[int | None, str] = {}
        for each in _quoted(asked, sides, evidence):
            if words := short.short_answer(
                quote_at(each.source, *each.span, score=0.0), each.statement, None
            ):
                by_side.setdefault(each.claim, words)
        found: list[str] = []
        for words in by_side.values():
            found += [words] * (not any(short.same_answer(words, other) for other in found))
        if len(found) > 1:
            return found
    return []


def _quoted(asked: Question, claims: list[Claim], evidence: Evidence) -> Iterator[_SourceSentence]:
    for number, claim in enumerate(claims):
        for citation in claim.citations:
            source = evidence.sources[citation.retrieval_id]
            for span in whole_sentences(source.document.text, citation.start, citation.end):
                yield _SourceSentence(statement_at(asked, source.document, *span), source, span, number)


def _unquoted(asked: Question, evidence: Evidence) -> Iterator[_SourceSentence]:
    leading = list(dict.fromkeys(passage.retrieval_id for passage in evidence.passages))[:MOST_SOURCES]
    for retrieval_id, source in evidence.sources.items():
        if retrieval_id not in leading:
            continue
        passages = [passage for passage in evidence.passages if passage.retrieval_id == retrieval_id]
        for passage in passages[:PASSAGES_PER_SOURCE]:
            for span in whole_sentences(source.document.text, passage.start, passage.end):
                yield _SourceSentence(statement_at(asked, source.document, *span), source, span, None)


def _sides(first: _SourceSentence, sentences: list[_SourceSentence]) -> list[_SourceSentence]:
    """`first`, and one voice for each other answer."""
    sentences = [sentence for sentence in sentences if sentence.source is not first.source]
    # A page that also gives the first answer knows of both, and means something else by the other.
    agreeing = {
        sentence.source.candidate_id
        for sentence in sentences
        if _confirms(sentence.statement, first.statement)
    }
    sides = [first]
    for sentence in sentences:
        if sentence.source.candidate_id in agreeing:
            continue
        if disagree(first.statement, sentence.statement) and not any(
            sentence.source is side.source or not _differ(side.statement, sentence.statement)
            for side in sides[1:]
        ):
            sides.append(sentence)
    return sides[:MOST_SIDES]


def _confirms(one: ParsedStatement, other: ParsedStatement) -> bool:
    return one.covered >= other.covered and states_same_answer(one, other)


def _differ(one: ParsedStatement, other: ParsedStatement) -> bool:
    return not states_same_answer(one, other) if one.answers else disagree(one, other)


def _claim_for(sentence: _SourceSentence, claims: list[Claim]) -> int:
    """The number of the claim that quotes `voice`. It is added to `claims` if none does."""
    if sentence.claim is not None:
        return sentence.claim
    citation = cite(sentence.source, *sentence.span)
    claim = Claim(text=citation.quote, scope=scope_of(citation.quote), citations=[citation])
    if claim not in claims:
        claims.append(claim)
    return claims.index(claim)


def _joined(conflicts: list[Conflict], new: Conflict) -> list[Conflict]:
    """A second claim on one side of a dispute makes no second dispute."""
    for index, conflict in enumerate(conflicts):
        if set(conflict.claims) & set(new.claims):
            joined = conflict.replace(claims=sorted({*conflict.claims, *new.claims}))
            return [*conflicts[:index], joined, *conflicts[index + 1 :]]
    return [*conflicts, new]


def _is_real(conflict: Conflict, claims: list[Claim], parts: list[Question]) -> bool:
    """A language model sees disputes that rules cannot, so its word stands unless they explain it away."""
    pairs = combinations([claims[number] for number in conflict.claims], 2)
    return any(not _only_scopes_differ(*pair) and not _only_units_differ(*pair, parts) for pair in pairs)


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


def _only_units_differ(one: Claim, other: Claim, parts: list[Question]) -> bool:
    pairs = [(a, b) for a in read_values(one.text) for b in read_values(other.text) if a.kind == b.kind]
    agreed = [(a, b) for a, b in pairs if agree(a, b)]
    converted = any(isinstance(a, Quantity) and a.text != b.text for a, b in agreed)
    settled = all(any(a is x or b is y for x, y in agreed) for a, b in pairs)
    # If the figure is not what was asked, the dispute may be over the other words: steel, or concrete.
    mine, theirs = (key_terms(without_values(claim.text)) for claim in (one, other))
    is_the_point = (
        mine <= theirs
        or theirs <= mine
        or any((part.form == "value" or part.kinds) and part.takes(a) for part in parts for a, _ in agreed)
    )
    return converted and settled and is_the_point and is_negated(one.text) == is_negated(other.text)
