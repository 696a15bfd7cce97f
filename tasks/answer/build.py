"""The answer that is left of a language model's draft once everything in it has been checked."""

import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal

from citewatch import lang
from citewatch.judge.support.quotes import find_quote
from citewatch.judge.support.verifier import Verifier
from citewatch.models.answer import Answer, Claim, Conflict, FigureValue, Gap, PartAnswer, Rejected
from citewatch.models.document import Source
from citewatch.tasks.answer.assemble import nearest_texts
from citewatch.tasks.answer.checking import Locate, check_claims
from citewatch.tasks.answer.figures.value import value_in
from citewatch.tasks.answer.gaps import parts_answered
from citewatch.tasks.answer.generate import MAX_GAPS, Draft, DraftAnswer
from citewatch.tasks.answer.short import MOST_WORDS
from citewatch.text.facts import missing_facts, read_values
from citewatch.text.marks import find_whole
from citewatch.text.questions import Question
from citewatch.text.reference_marks import without_marks
from citewatch.values.inputs import rounds_to
from citewatch.values.quantities import Quantity

_LONGEST_NOTE = 240
_LONGEST_SHORT_ANSWER = 100
# Models write this where they should leave the list empty.
_NO_GAP = lang.pattern("<answers.no_gap>[.。]?", re.IGNORECASE)


def build_answer(
    question: Question, draft: Draft, locate: Locate, sources: Mapping[str, Source], verifier: Verifier
) -> Answer:
    """`sources` are by retrieval id. Its answers have yet to have their sources counted, by `finished`."""
    parts = question.parts
    drafts = [_drafted_for(index, len(parts), draft) for index in range(len(parts))]
    outcomes = check_claims(question, draft.claims, locate, list(sources.values()), verifier)
    idle = _idle_premises(draft, outcomes)
    members: list[list[int]] = [[] for _ in parts]
    outdated: dict[int, Claim] = {}
    claims: list[Claim] = []
    rejected: list[Rejected] = []
    places: dict[int, int] = {}
    for number, outcome in outcomes.items():
        own: list[int] = []
        if isinstance(outcome, Claim):
            own = [index for index, each in enumerate(drafts) if number in each.claims]
            own = own or parts_answered(question, outcome)
            judged = own or range(len(parts))
            stale = [index for index in judged if _is_outdated(outcome, parts[index], sources)]
            outdated = dict.fromkeys(stale, outcome) | outdated
            own = [index for index in own if index not in stale]
            if len(stale) == len(judged):
                outcome = Rejected(text=outcome.text, reason=_why_outdated(outcome, question, sources).detail)
            elif not places.keys() >= set(outcome.premises):
                outcome = Rejected(text=outcome.text, reason="It rests on a claim that is out of date.")
        if isinstance(outcome, Rejected):
            rejected += [] if outcome in rejected else [outcome]
        elif number not in idle:
            places[number] = _add(claims, outcome.renumbered(places))
            for index in own:
                members[index].append(places[number])
    known = "\n".join([question.text, *(f"{claim.text} {claim.scope or ''}" for claim in claims)])
    answers = []
    for part, stated, own in zip(parts, drafts, members, strict=True):
        named = [places[number] for number in stated.claims if places.get(number) in own]
        if own:
            answers.append(_part_answer(part.text, stated, named, own, claims))
    if claims and not answers:
        # Claims in another language than the question's match no part by their words.
        answers = [PartAnswer(question=question.text, claims=_results_first(range(len(claims)), claims))]
    too_old = [claim for index, claim in outdated.items() if not members[index]]
    unused = [claim for number in sorted(idle) if isinstance(claim := outcomes[number], Claim)]
    cited = (claim.citations[0] for claim in (*too_old, *unused))
    outdated_gaps = dict.fromkeys(_why_outdated(claim, question, sources) for claim in too_old)
    return Answer(
        answers=answers,
        nearest=nearest_texts((sources[each.retrieval_id], each.start, each.end) for each in cited),
        claims=claims,
        rejected=rejected,
        conflicts=list(_conflicts(question.text, draft, places, known)),
        gaps=[*outdated_gaps, *_gaps(draft, known)],
    )


def _idle_premises(draft: Draft, outcomes: Mapping[int, Claim | Rejected]) -> set[int]:
    """Those that passed, and served only a result that did not. An input must not stand in for the answer."""
    leading = {each.claims[0] for each in draft.answers if each.claims}
    idle: set[int] = set()
    used: set[int] = set()
    needed: set[int] = set()
    for number, outcome in reversed(list(outcomes.items())):
        if isinstance(outcome, Rejected):
            used.update(draft.claims[number].rests_on)
        elif number in used and number not in needed and number not in leading:
            idle.add(number)
            used.update(outcome.premises)
        else:
            needed.update(outcome.premises)
    return idle


def _drafted_for(index: int, parts: int, draft: Draft) -> DraftAnswer:
    """With the claims of all that the model gave for this part, since it may see more parts than we do."""
    own = [each for each in draft.answers if parts == 1 or str(each.part) == str(index + 1)]
    return own[0].replace(claims=[number for each in own for number in each.claims]) if own else DraftAnswer()


def _part_answer(
    question: str, drafted: DraftAnswer, named: Sequence[int], own: Sequence[int], claims: Sequence[Claim]
) -> PartAnswer:
    """`own` are the verified claims about this part, and `named` those of them that the model gave for it."""
    own = _results_first(own, claims)
    for place in [*named, *own]:
        if text := _short_answer(drafted, claims[place]):
            numbers = list(dict.fromkeys([place, *(named or own)]))
            return PartAnswer(question=question, text=text, value=_value(text, claims[place]), claims=numbers)
    return PartAnswer(question=question, claims=list(dict.fromkeys(named or own)))


def _value(short: str, claim: Claim) -> FigureValue | None:
    """`Fell by $5` has the sign of its result."""
    value, result = value_in(short, claim.text), claim.calculation.result if claim.calculation else 0
    if (
        value
        and result < 0 < value.number
        and any(
            isinstance(figure, Quantity) and rounds_to(Decimal(repr(-result)) * factor, figure)
            for figure in read_values(short)
            for factor in (1, 100)
        )
    ):
        return value.replace(number=-value.number)
    return value


def _results_first(numbers: Sequence[int], claims: Sequence[Claim]) -> list[int]:
    premises = {number for claim in claims for number in claim.premises}
    return sorted(numbers, key=premises.__contains__)


def _short_answer(drafted: DraftAnswer, claim: Claim) -> str | None:
    """In the claim's own characters, if it stands there as whole words. A figure keeps its sign and scale."""
    words = "" if drafted.text is None else str(drafted.text).strip().rstrip(".。").strip("`")
    start, end = find_whole(words, claim.text) or find_quote(words, claim.text) or (0, 0)
    if not find_whole(claim.text[start:end], claim.text):
        return None
    for value in read_values(claim.text):
        if isinstance(value, Quantity) and value.start < end and start < value.end:
            start, end = min(start, value.start), max(end, value.end)
    text = _with_whole_code(claim.text, start, end)
    is_short = len(text.split()) <= MOST_WORDS and len(text) <= _LONGEST_SHORT_ANSWER
    return text if is_short and _has_words(text) else None


def _with_whole_code(claim: str, start: int, end: int) -> str:
    """A term alone needs no backticks. Among other words, it keeps both."""
    if "`" in claim[start:end]:
        if claim.count("`", 0, start) % 2:
            start = claim.rindex("`", 0, start)
        if claim.count("`", 0, end) % 2:
            end = claim.find("`", end) + 1 or end
    return claim[start:end]


def _is_outdated(claim: Claim, part: Question, sources: Mapping[str, Source]) -> bool:
    ages = (
        part.timing.age(sources[each.retrieval_id].document, tuple(read_values(each.quote)))
        for each in claim.citations
    )
    return all(map(part.timing.is_too_old, ages))


def _why_outdated(claim: Claim, question: Question, sources: Mapping[str, Source]) -> Gap:
    newest = max(sources[each.retrieval_id].document.published_at or "" for each in claim.citations)
    return Gap.of("only_old_pages", as_of=str(question.timing.as_of), day=newest)


def _add(claims: list[Claim], new: Claim) -> int:
    """The place of `new` in `claims`. A repeat only adds its citations."""
    for place, claim in enumerate(claims):
        if (claim.text, claim.scope, claim.premises) == (new.text, new.scope, new.premises):
            further = [citation for citation in new.citations if citation not in claim.citations]
            claims[place] = claim.replace(citations=[*claim.citations, *further])
            return place
    claims.append(new)
    return len(claims) - 1


def _conflicts(question: str, draft: Draft, places: dict[int, int], known: str) -> Iterator[Conflict]:
    seen = []
    for conflict in draft.conflicts:
        sides = sorted({places[number] for number in conflict.claims if number in places})
        if len(sides) > 1 and sides not in seen:
            seen.append(sides)
            yield Conflict(topic=_note(conflict.topic, known) or question, claims=sides)


def _gaps(draft: Draft, known: str) -> list[Gap]:
    stated = [gap for gap in draft.gaps[:MAX_GAPS] if _has_words(gap) and not _NO_GAP.fullmatch(gap.strip())]
    notes = [_note(gap, known) or "a part of the question." for gap in stated]
    return [Gap.of("unanswered_by_model", part=note) for note in dict.fromkeys(notes)]


def _note(text: str, known: str) -> str | None:
    """A gap or topic has no quote, so it may bring in no figure or name of its own."""
    note = without_marks(text.replace("`", ""))
    return (
        note if _has_words(note) and len(note) <= _LONGEST_NOTE and not missing_facts(note, known) else None
    )


def _has_words(text: str) -> bool:
    return any(map(str.isalnum, text))
