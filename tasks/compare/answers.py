"""The answer that a run found, against the one that the watch holds: for a part of a question, or a cell."""

from typing import NamedTuple

from citewatch.judge.fact import is_overturned, same_answer
from citewatch.models.changes import AnswerChange, Change, StandingAnswer
from citewatch.tasks.compare.claims import Outcome, TrackedClaim, has_digits_of, was_there
from citewatch.tasks.compare.page import pattern_of
from citewatch.tasks.compare.versions import Versions
from citewatch.text.facts import read_values
from citewatch.text.wording import wording

_LONGEST_SHOWN = 60


class Found(NamedTuple):
    """This run's answer, with the sentence that gives it."""

    answer: StandingAnswer
    tracked: TrackedClaim
    is_disputed: bool = False


def settle(
    held: StandingAnswer, outcome: Outcome, found: Found | None, versions: Versions
) -> tuple[StandingAnswer | None, Outcome]:
    """The answer that stands after this run, and what became of the one that was held.

    `outcome` is what its page shows. What a run picks from the same words may waver, so that has the last word.
    """
    before, now, change = outcome
    if change and change.kind == "unreachable":
        # A page or file that is new to the watch may have taken its place.
        if not (found and found.answer.is_likely and found.answer.claim.url not in versions.before):
            return held.replace(claim=before.claim), outcome
        now, change = None, change.replace(kind="withdrawn")
    if found is None:
        return held.replace(claim=now.claim, text=None if change else held.text) if now else None, outcome
    new, tracked, _ = found
    if now is not None:
        return _settle_standing(held, before, now, change, found, versions)
    if _is_same(held, new) and before.statement.denies == tracked.statement.denies:
        return new, Outcome(before, tracked, None)
    if change and not was_there(tracked, versions):
        return new, _replaced(before, tracked, versions)
    return new if new.is_likely or not change else None, Outcome(before, None, change)


def _settle_standing(
    held: StandingAnswer,
    before: TrackedClaim,
    now: TrackedClaim,
    change: Change | None,
    found: Found,
    versions: Versions,
) -> tuple[StandingAnswer, Outcome]:
    """Where the page still has the sentence that gave the answer, edited or not."""
    new, is_same = found.answer, _is_same(held, found.answer)
    if _overlap(now, found.tracked):
        if is_same and _is_whole(held, new) and not is_overturned(before.statement, now.statement):
            change = None
        elif not (is_same or change) and _has_new_words(held, new, before, versions):
            return new, _replaced(before, found.tracked, versions)
        if change or is_same or not held.text or _is_made_whole(held, new):
            return new, Outcome(before, now, change)
    elif not (is_same or change) and _supersedes(found, held, versions):
        return new, _replaced(before, found.tracked, versions)
    if change:
        text = new.text if new.text and new.text in now.claim.quote else None
        return held.replace(claim=now.claim, text=text), Outcome(before, now, change)
    # Only a sure answer ousts a doubtful one.
    return new if new.is_likely and not held.is_likely else held.replace(claim=now.claim), Outcome(
        before, now, None
    )


def _is_same(held: StandingAnswer, new: StandingAnswer) -> bool:
    return bool(held.text and new.text and same_answer(held.text, new.text, exactly=True))


def _is_made_whole(held: StandingAnswer, new: StandingAnswer) -> bool:
    """Whether `new` only adds the sign and scale to a figure that was held as its row has it: `2025: $6,140`."""
    if not (held.text and new.text and held.text in held.claim.quote):
        return False
    return has_digits_of(held.text.rpartition(": ")[2], new.text)


def answer_change(before: StandingAnswer | None, after: StandingAnswer | None) -> AnswerChange | None:
    """None if the two read the same, or if one is too long to show."""
    latest, was, now = after or before, _shown(before), _shown(after)
    if latest is None or (before and (was == now or not was or (after and not now))):
        return None
    return AnswerChange(
        question=latest.question, cell=latest.cell, before=was, after=now if before else now or "an answer"
    )


def _shown(answer: StandingAnswer | None) -> str | None:
    """A few words, such as `In stock`, are their own short answer."""
    if answer is None:
        return None
    quote = answer.claim.quote
    return answer.dispute or answer.text or (quote if answer.cell or len(quote) <= _LONGEST_SHOWN else None)


def _overlap(one: TrackedClaim, other: TrackedClaim) -> bool:
    mine, theirs = one.sentence, other.sentence
    return one.claim.url == other.claim.url and mine.start < theirs.end and theirs.start < mine.end


def _is_whole(held: StandingAnswer, new: StandingAnswer) -> bool:
    """`Linux` is still there in `Linux and Windows`, so other words are the same answer only if they are a figure."""
    mine, theirs = (sorted(wording(answer.text or "").split()) for answer in (held, new))
    return mine == theirs or bool(read_values(held.text or ""))


def _has_new_words(
    held: StandingAnswer, new: StandingAnswer, before: TrackedClaim, versions: Versions
) -> bool:
    """Whether the same place gives an answer that it did not have, though it reads much as it did."""
    if not (held.text and new.text) or before.statement.is_row:
        return False
    is_edited = new.claim.quote not in versions.before[new.claim.url].document.text
    return is_edited and wording(new.text) not in before.sentence.wording


def _supersedes(found: Found, held: StandingAnswer, versions: Versions) -> bool:
    """Whether it is the newer answer, though the old one's sentence still stands."""
    new, asked = found.answer, found.tracked.statement.asked
    has_words = bool(held.text and new.text)
    numbers = [_first_number(answer.text or answer.claim.quote) for answer in (held, new)]
    if asked.wants_latest_version and all(numbers):
        # Without a short answer, a heading or row like the old one still gives the number.
        are_alike = pattern_of(wording(held.claim.quote)) == pattern_of(found.tracked.sentence.wording)
        return (has_words or are_alike) and numbers[1] > numbers[0]
    if not has_words or was_there(found.tracked, versions):
        return False
    published = [versions.now[answer.claim.url].document.published_at or "" for answer in (held, new)]
    is_later = new.claim.url == held.claim.url or published[1] > published[0] > ""
    if asked.timing.wants_latest:
        return is_later or not all(published)
    is_sure_enough = new.is_likely or (new.confidence or 0) >= (held.confidence or 0)
    return is_later and is_sure_enough and not found.is_disputed


def _first_number(text: str) -> list[int]:
    """In its parts, so that 1.10 is after 1.9."""
    number = next((word for word in wording(text).split() if word[0].isdecimal()), "")
    return [int(part[:18]) for part in number.split(".") if part.isdecimal()]


def _replaced(before: TrackedClaim, now: TrackedClaim, versions: Versions) -> Outcome:
    gone = versions.change("withdrawn", before.claim.url, before=before.sentence)
    was = gone.model_dump(include={"before", "before_passage", "before_retrieval_id"})
    change = versions.change("revised", now.claim.url, after=now.sentence)
    return Outcome(before, now, change.replace(before_link=before.claim.link, **was))
