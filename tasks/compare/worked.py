"""An answer that was calculated or concluded. It stands as long as what it rests on does, however it is worded."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from citewatch import lang
from citewatch.judge.fact import same_answer
from citewatch.models.answer import Claim, Gap, PartAnswer, with_premises
from citewatch.models.changes import AnswerChange, Change, Ground, InputChange, StandingAnswer, Working
from citewatch.models.table import Cell
from citewatch.tasks.compare.claims import Outcome, follow, given_up, parsed, recall, track, was_there
from citewatch.tasks.compare.versions import Versions
from citewatch.text.marks import find_whole
from citewatch.text.questions import Question
from citewatch.text.statements import whole_sentences
from citewatch.values.inputs import as_written, countable_values
from citewatch.values.quantities import Quantity

_YES_OR_NO = lang.pattern(r"(<answers.yes_or_no>)(?:$|\s*[^\w\s])", re.IGNORECASE)


class Settled(NamedTuple):
    answer: StandingAnswer | None
    items: Sequence[Change] = ()
    told: AnswerChange | None = None


def is_a_stand_in(gaps: Iterable[Gap]) -> bool:
    """Whether the picker answered for a model that failed. It works nothing out, so it gives no new result."""
    return any(gap.cause and gap.cause.code == "picked_instead" for gap in gaps)


def standing_answer(
    answer: PartAnswer | Cell,
    claims: Sequence[Claim],
    indexes: Sequence[int],
    question: Question,
    versions: Versions,
) -> StandingAnswer | None:
    """With all that its claims at `indexes` rest on. None if a page of that is lost."""
    result = claims[indexes[0]]
    beneath = with_premises([indexes[0], *(index for index in indexes if claims[index].premises)], claims)
    worked = (calculation for number in beneath if (calculation := claims[number].calculation))
    inputs = [given for calculation in worked for given in calculation.inputs]
    grounds = []
    for number in (number for number in beneath if claims[number].kind == "stated"):
        premise, cited = claims[number], claims[number].citations[0]
        if (url := versions.urls.get(cited.retrieval_id)) is None:
            return None
        page = versions.now[url]
        text, values = page.document.text, countable_values(premise.text)
        own: list[tuple[str | None, str | None, float | None]] = [
            (each.name, as_written(each, premise), each.number) for each in inputs if each.claim == number
        ]
        first = next((value.text for value in values if isinstance(value, Quantity)), None)
        for name, figure, amount in own or [(None, first, None)]:
            spans = list(whole_sentences(text, cited.start, cited.end)) or [(cited.start, cited.end)]
            giving = [span for span in spans if _digits(figure or "") in _digits(text[span[0] : span[1]])]
            for span in giving or spans:
                claim = track(url, page, span, [question], versions).claim
                grounds.append(Ground(claim=claim, name=name, figure=figure, number=amount))
    formula = result.calculation.formula if result.calculation else None
    working = Working(text=result.text, formula=formula, grounds=tuple(dict.fromkeys(grounds)))
    return StandingAnswer(
        question=answer.question,
        text=answer.text,
        confidence=answer.confidence,
        claim=grounds[0].claim,
        kind=result.kind,
        working=working if result.premises else None,
    )


def settle_worked(
    held: StandingAnswer | None,
    new: StandingAnswer | None,
    question: Question,
    versions: Versions,
    *,
    is_given_up: bool = False,
) -> Settled:
    """Where either is worked out. `is_given_up` if the pages that could not be read are no longer wanted."""
    if not versions.baseline:
        return Settled(new)
    fresh = [ground for ground in _grounds(new) if _is_fresh(ground, held, question, versions)]
    if held is None:
        return _told(None, new, [_added(ground, versions) for ground in fresh])
    followed = _followed(held, question, versions)
    if new and (held.has_lapsed or not followed):
        items = [_added(ground, versions) for ground in _grounds(new)]
        return _told(None, new, items) if held.has_lapsed else Settled(new)
    if not followed:
        return Settled(None)
    if is_given_up:
        followed = [(ground, given_up(outcome)) for ground, outcome in followed]
    changes = [outcome.change for _, outcome in followed if outcome.change]
    lost = [change for change in changes if change.kind == "unreachable"]
    moved = [change for change in changes if change not in lost]
    if new is None:
        standing = _relocated(held, followed)
        if not moved or held.has_lapsed:
            return Settled(standing, changes)
        lapsed = standing and standing.replace(text=None, confidence=0, working=_without_result(standing))
        return Settled(lapsed, changes, _answer_change(held, None))
    if _has_flipped(held, new, question):
        items = _evidence(followed, moved, fresh, versions) or [_revised_conclusion(held, new, versions)]
        return _told(held, new, items)
    if _has_same_inputs(held, new) or not (moved or (fresh and _gives_another(held, new))):
        if held.confidence is not None or moved or _has_same_inputs(held, new):
            return Settled(new)
        return Settled(_relocated(held, followed) or new, lost)
    return _told(held, new, _evidence(followed, moved, fresh, versions))


def _grounds(answer: StandingAnswer | None) -> Sequence[Ground]:
    if answer is None:
        return ()
    return answer.working.grounds if answer.working else [Ground(claim=answer.claim, figure=answer.text)]


def _followed(held: StandingAnswer, question: Question, versions: Versions) -> list[tuple[Ground, Outcome]]:
    """What became of each ground on its page. One that a new converter leaves out is dropped."""
    return [
        (ground, follow(tracked, versions, words_count=not ground.figure, short=ground.figure))
        for ground in _grounds(held)
        if (tracked := recall(ground.claim, [question], versions))
    ]


def _relocated(held: StandingAnswer, followed: Sequence[tuple[Ground, Outcome]]) -> StandingAnswer | None:
    """With each ground where its page has it now. None if none is left."""
    grounds = tuple(ground.replace(claim=outcome.now.claim) for ground, outcome in followed if outcome.now)
    if not grounds:
        return None
    return held.replace(
        claim=grounds[0].claim, working=held.working and held.working.replace(grounds=grounds)
    )


def _without_result(answer: StandingAnswer) -> Working | None:
    return answer.working and answer.working.replace(text=None)


def _is_fresh(ground: Ground, held: StandingAnswer | None, question: Question, versions: Versions) -> bool:
    """Whether the pages say it only now. Another choice among what they said before is the model's wavering."""
    if any(_is_same_figure(ground, known) for known in _grounds(held)):
        return False
    claim, old = ground.claim, versions.earlier_version(ground.claim.url)
    # A row that gains a year's column reads much as it did.
    if old and ground.figure and claim.quote not in old.document.text:
        digits = _digits(ground.figure)
        if digits in _digits(claim.quote) and digits not in map(_digits, old.document.text.split()):
            return True
    return not was_there(parsed(claim, versions.now[claim.url], [question]), versions)


def _is_same_figure(one: Ground, other: Ground) -> bool:
    if one.number is not None and other.number is not None and math.isclose(one.number, other.number):
        return True
    return bool(one.figure and other.figure and same_answer(one.figure, other.figure, exactly=True))


def _has_same_inputs(held: StandingAnswer, new: StandingAnswer) -> bool:
    """Under any names. Two that trade places give another result."""
    mine, theirs = ([each for each in _grounds(answer) if each.name] for answer in (held, new))
    if not (mine and held.kind == new.kind == "calculated") or _gives_another(held, new):
        return False
    return all(
        any(_is_same_figure(ground, other) for other in others)
        for grounds, others in ((mine, theirs), (theirs, mine))
        for ground in grounds
    )


def _gives_another(held: StandingAnswer, new: StandingAnswer) -> bool:
    verdicts = _verdict(held), _verdict(new)
    if all(verdicts):
        return verdicts[0] != verdicts[1]
    return not same_answer(_shown(held), _shown(new), exactly=True)


def _has_flipped(held: StandingAnswer, new: StandingAnswer, question: Question) -> bool:
    """From yes to no, or from one of the question's choices to another."""
    if "concluded" not in (held.kind, new.kind) or held.confidence is not None:
        return False
    are_choices = question.form != "yes_no" or " or " in question.text
    are_choices &= all(answer.text and find_whole(answer.text, question.text) for answer in (held, new))
    return bool((_verdict(held) and _verdict(new)) or are_choices) and _gives_another(held, new)


def _verdict(answer: StandingAnswer) -> str | None:
    said = (answer.text, answer.working.text if answer.working else None)
    return next((found[1].lower() for text in said if text and (found := _YES_OR_NO.match(text))), None)


def _evidence(
    followed: Sequence[tuple[Ground, Outcome]],
    moved: list[Change],
    fresh: Sequence[Ground],
    versions: Versions,
) -> list[Change]:
    """The grounds that changed, and then those that are new."""
    items = list(moved)
    for ground in fresh:
        change = _added(ground, versions)
        if all(item.after != change.after for item in items):
            earlier = (was for _, (was, now, _) in followed if now and now.claim == ground.claim)
            if (before := next(earlier, None)) and before.claim.quote != ground.claim.quote:
                span = ground.claim.start, ground.claim.start + len(ground.claim.quote)
                change = versions.change("revised", ground.claim.url, before=before.sentence, after=span)
            items.append(change)
    return items


def _added(ground: Ground, versions: Versions) -> Change:
    claim = ground.claim
    return versions.change("added", claim.url, after=(claim.start, claim.start + len(claim.quote)))


def _revised_conclusion(held: StandingAnswer, new: StandingAnswer, versions: Versions) -> Change:
    """No quote moved, as when only the day did, so the two sentences are the model's."""
    was, now = (answer.working.text if answer.working else answer.claim.quote for answer in (held, new))
    return versions.change("revised", new.claim.url).replace(before=was, after=now, of="conclusion")


def _told(held: StandingAnswer | None, new: StandingAnswer | None, items: Sequence[Change]) -> Settled:
    is_news = new and items and (held is None or _gives_another(held, new))
    return Settled(new, items, _answer_change(held, new) if is_news else None)


def _answer_change(held: StandingAnswer | None, new: StandingAnswer | None) -> AnswerChange:
    latest = new or held
    assert latest
    return AnswerChange(
        question=latest.question,
        cell=latest.cell,
        before=held and _shown(held),
        after=new and _shown(new),
        kind=new.kind if new else "stated",
        formula=new.working.formula if new and new.working else None,
        inputs=_moved_inputs(held, new) if new else (),
    )


def _moved_inputs(held: StandingAnswer | None, new: StandingAnswer) -> tuple[InputChange, ...]:
    """Paired by name, unless only one moved: a model may rename its inputs."""
    was, now = ([each for each in _grounds(answer) if each.name and each.figure] for answer in (held, new))
    gone, came = (
        list(
            {each.name: each for each in own if not any(_is_same_figure(each, it) for it in others)}.values()
        )
        for own, others in ((was, now), (now, was))
    )
    before = {ground.name: ground.figure for ground in was}
    if len(gone) == len(came) == 1:
        before[came[0].name] = gone[0].figure
    return tuple(
        InputChange(name=ground.name or "", before=before.get(ground.name), after=ground.figure or "")
        for ground in came
    )


def _shown(answer: StandingAnswer) -> str:
    return answer.text or (answer.working and answer.working.text) or answer.claim.quote


def _digits(text: str) -> str:
    return "".join(filter(str.isdecimal, text))
