"""An answer that several pages give: their dispute from its start to its end, and one standing in for another."""

from collections.abc import Collection, Sequence

from citewatch.judge.fact import same_answer
from citewatch.models.changes import Change, Side, StandingAnswer
from citewatch.tasks.compare.answers import Found
from citewatch.tasks.compare.claims import (
    TrackedClaim,
    arrival,
    follow,
    given_up,
    is_known,
    parsed,
    recall,
    was_there,
)
from citewatch.tasks.compare.versions import Versions
from citewatch.text.questions import Question
from citewatch.text.wording import wording


def across_pages(
    held: StandingAnswer,
    settled: StandingAnswer | None,
    found: Found | None,
    parts: Sequence[Question],
    versions: Versions,
    dropped_urls: Collection[str] = (),
) -> tuple[StandingAnswer | None, list[Change]]:
    """The answer that stands, given that `held` has become `settled` on its own page, and the edits that moved it.

    A run's pick may waver, so a dispute lasts while its sentences do, and is news only if a page has news.
    """
    reported = found.answer.sides if found else ()
    if not (held.sides or reported):
        return _from_a_page_that_is_up(held, settled, found, parts, versions)
    before = held.sides or (Side(text=held.text, claim=held.claim),)
    known, standing, edits = [], [], []
    for side in before:
        if (tracked := recall(side.claim, parts, versions)) is None:
            continue
        known.append(tracked)
        outcome = follow(tracked, versions, words_count=False, short=side.text)
        _, now, change = given_up(outcome) if side.claim.url in dropped_urls else outcome
        if change and change.kind != "unreachable":
            edits.append(change)
        elif now:
            standing.append(side.replace(claim=now.claim))
    unread = [side for side in standing if held.sides and side.claim.url not in versions.read]
    sure = found if found and found.answer.is_likely and not reported else None
    if reported:
        sides = _distinct([*reported, *unread])
    elif sure and not was_there(sure.tracked, versions):
        own = Side(text=sure.answer.text, claim=sure.answer.claim)
        sides = _distinct([own, *(standing if _is_among(own, standing) and not edits else unread)])
    else:
        sides = _distinct(standing)
    sides.sort(key=lambda side: next((n for n, old in enumerate(before) if _agree(side, old)), len(before)))

    new = [side for side in sides if not _is_among(side, before)]
    edits += _arrivals(new, known, edits, parts, versions)
    has_moved = bool(new) or not all(_is_among(side, sides) for side in before)
    return _answer_with(sides, settled or held, sure), edits if has_moved else []


def _answer_with(sides: Sequence[Side], answer: StandingAnswer, sure: Found | None) -> StandingAnswer | None:
    if len(sides) > 1:
        return answer.replace(text=None, lead=None, claim=sides[0].claim, sides=tuple(sides))
    if sure and all(_agree(side, Side(text=sure.answer.text, claim=sure.answer.claim)) for side in sides):
        return sure.answer
    return answer.replace(text=sides[0].text, lead=None, claim=sides[0].claim, sides=()) if sides else None


def _arrivals(
    sides: Sequence[Side],
    known: Sequence[TrackedClaim],
    told: Sequence[Change],
    parts: Sequence[Question],
    versions: Versions,
) -> list[Change]:
    """A page that is back from an outage may dispute, in its old words, an answer that moved meanwhile."""
    were_down = {outage.url for outage in versions.baseline.page_outages} if versions.baseline else set()
    found = []
    for side in sides:
        tracked = parsed(side.claim, versions.now[side.claim.url], parts)
        if side.claim.url in were_down or not was_there(tracked, versions):
            found.append(arrival(tracked, known, versions))
    return [change for change in found if not any(is_same_edit(change, other) for other in told)]


def _from_a_page_that_is_up(
    held: StandingAnswer,
    settled: StandingAnswer | None,
    found: Found | None,
    parts: Sequence[Question],
    versions: Versions,
) -> tuple[StandingAnswer | None, list[Change]]:
    """While its own page is down, the answer is that of another page which gives it, or gave it until now."""
    if not (settled and settled.claim.url not in versions.read and found and found.answer.is_likely):
        return settled, []
    if (tracked := recall(held.claim, parts, versions)) is None:
        return settled, []
    new = found.answer
    if (
        same_answer(held.text, new.text, exactly=True)
        if held.text and new.text
        else is_known(found.tracked, [tracked])
    ):
        return new, []
    change = arrival(found.tracked, [tracked], versions)
    return (new, [change]) if change.kind == "revised" else (settled, [])


def is_same_edit(one: Change, other: Change) -> bool:
    shares_a_side = (one.before and one.before == other.before) or (one.after and one.after == other.after)
    return one.url == other.url and bool(shares_a_side)


def _agree(one: Side, other: Side) -> bool:
    if one.text and other.text:
        return same_answer(one.text, other.text, exactly=True)
    return wording(one.claim.quote) == wording(other.claim.quote)


def _is_among(side: Side, others: Sequence[Side]) -> bool:
    return any(_agree(side, other) for other in others)


def _distinct(sides: Sequence[Side]) -> list[Side]:
    return [side for number, side in enumerate(sides) if not _is_among(side, sides[:number])]
