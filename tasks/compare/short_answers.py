"""The short answer that a watch holds: when another replaces it, and when it has only been reworded."""

import re
from collections.abc import Collection
from typing import NamedTuple

from citewatch.models.changes import AnswerChange, Change, StandingAnswer
from citewatch.models.document import Source
from citewatch.models.report import Report
from citewatch.tasks.answer.quotes import quote_at
from citewatch.tasks.answer.short import same_answer, short_answer
from citewatch.tasks.compare.meaning import is_overturned, is_respelled, is_same_value
from citewatch.tasks.compare.news import was_there
from citewatch.tasks.compare.noise import wording
from citewatch.tasks.compare.rows import keeps_its_cells
from citewatch.tasks.compare.standing import Outcome, TrackedClaim, track
from citewatch.tasks.compare.versions import Versions
from citewatch.text.facts import read_values
from citewatch.text.statements import ROW
from citewatch.text.terms import content_terms

_LONGEST_SHOWN = 60
_ENUMERATION = re.compile(r", .+, | and | or |、")
_UNRELEASED = re.compile(r"unreleased|upcoming|planned|in development|\bTBD\b", re.IGNORECASE)
_NUMBER = re.compile(r"\d{1,18}(?:\.\d{1,18})*")


class Lead(NamedTuple):
    """This run's answer to one part, with the sentence that gives it."""

    answer: StandingAnswer
    tracked: TrackedClaim
    is_disputed: bool = False


def is_same_answer(one: str | None, other: str | None) -> bool:
    """Stricter than agreeing: 6.1 is not 6.1.2, nor 5% 5.2%."""
    if not (one and other):
        return False
    mine, theirs = read_values(one), read_values(other)
    if mine or theirs:
        return len(mine) == len(theirs) and all(map(is_same_value, mine, theirs))
    if is_enumeration(one) or is_enumeration(other):
        return set(content_terms(one)) == set(content_terms(other))
    return same_answer(one, other)


def is_enumeration(text: str | None) -> bool:
    return bool(_ENUMERATION.search(text or ""))


def follow(
    old: StandingAnswer, outcome: Outcome, lead: Lead | None, report: Report, versions: Versions
) -> Outcome:
    """What became of the claim that gave the answer, seen by whether the answer is still the same."""
    before, now, change = outcome
    if change and change.kind == "unreachable":
        # A page or file that is new to the watch may have taken its place.
        if not (lead and lead.answer.is_likely and lead.tracked.claim.url not in versions.before):
            return outcome
        now, change = None, change.replace(kind="withdrawn")
    if now and change and _keeps_the_answer(old, before, now, lead):
        change = None
    elif now and not change and _loses_the_answer(old, before, now, lead):
        change = versions.change("revised", old.claim.url, before=before.sentence, after=now.sentence)
    outcome = Outcome(before, now, change)
    if lead is None or (now and change):
        return outcome
    if is_same_answer(old.text, lead.answer.text):
        is_reworded = now is None and before.statement.denies == lead.tracked.statement.denies
        return Outcome(before, lead.tracked, None) if is_reworded else outcome
    if _replaces(lead, old, report, versions) if now else change and not was_there(lead.tracked, versions):
        new = lead.tracked.claim
        replaced = versions.change("revised", old.claim.url, before=before.sentence).replace(
            after=new.quote,
            after_link=new.link,
            url=versions.sources[new.url].retrieval.url,
            context=versions.now[new.url].labels_at(new.start),
        )
        return Outcome(before, lead.tracked, replaced)
    return outcome


def _loses_the_answer(
    old: StandingAnswer, before: TrackedClaim, now: TrackedClaim, lead: Lead | None
) -> bool:
    """Whether a sentence that reads much as it did gives another short answer."""
    if not old.text or is_respelled(before.statement.text, now.statement.text):
        return False
    if ROW.match(before.statement.text) and ROW.match(now.statement.text):
        return not keeps_its_cells(before.statement, now.statement, old.text)
    if not (lead and lead.tracked.claim == now.claim and lead.answer.text):
        return False
    if wording(lead.answer.text) in wording(before.claim.quote) or is_same_answer(old.text, lead.answer.text):
        return False
    return wording(old.text) not in wording(now.claim.quote) or is_enumeration(lead.answer.text)


def _keeps_the_answer(
    old: StandingAnswer, before: TrackedClaim, now: TrackedClaim, lead: Lead | None
) -> bool:
    if ROW.match(before.statement.text):
        return keeps_its_cells(before.statement, now.statement, old.text)
    is_given_again = bool(
        lead and lead.tracked.claim == now.claim and is_same_answer(old.text, lead.answer.text)
    )
    # `Linux` is still there in `Linux and Windows`, so only a figure is taken to be the whole answer.
    is_whole = (
        bool(read_values(old.text or ""))
        or is_enumeration(old.text)
        or (lead and wording(lead.answer.text or "") == wording(old.text or ""))
    )
    return is_given_again and bool(is_whole) and not is_overturned(before.statement, now.statement)


def newer_release(old: StandingAnswer, now: TrackedClaim, report: Report, versions: Versions) -> Lead | None:
    """For `the latest version`: a new heading, row or line like the answer's own, with a higher number.

    In a long changelog the run itself may pick an older one, or none.
    """
    url, asked, held = now.claim.url, now.statement.asked, _NUMBER.search(old.text or "")
    wants_latest = asked.timing.wants_latest and "version" in asked.kinds
    if not (held and wants_latest and url in versions.now and held[0] in now.claim.quote):
        return None
    # The question's own figures, as in `the latest 3.x`, and the words before the number must be the same.
    opening = now.claim.quote[: now.claim.quote.index(held[0])]
    like = re.compile(
        re.escape(opening) + r"(\d+(?:\.\d+)+|\d+)(?!\.?\d|[.-]?(?:a|b|rc|dev|alpha|beta|pre)\d*\b)"
    )
    series = tuple(each for each in _NUMBER.findall(asked.text) if held[0].startswith(f"{each}."))
    page, found = versions.now[url], {}
    for sentence in page.new_since(versions.before[url]):
        match = like.match(page.text_of(sentence))
        is_alike = (
            match
            and match[1].count(".") >= min(1, held[0].count("."))
            and (opening.strip() or "." in match[1])
        )
        if (
            match
            and is_alike
            and match[1].startswith(series or "")
            and not _UNRELEASED.search(page.text_of(sentence))
        ):
            found[match[1]] = sentence
    newest = max(found, key=_parts, default=None)
    if newest is None or _parts(newest) <= _parts(held[0]):
        return None
    tracked = track(url, versions.sources[url], page, found[newest], [asked])
    text = (old.text or "").replace(held[0], newest)
    return Lead(
        old.replace(text=text if text in tracked.claim.quote else newest, claim=tracked.claim), tracked
    )


def is_unreleased(tracked: TrackedClaim) -> bool:
    """`2.0 (unreleased)` is not yet the latest version."""
    asked = tracked.statement.asked
    return (
        "#latest" in asked.topic
        and "version" in asked.kinds
        and bool(_UNRELEASED.search(tracked.claim.quote))
    )


def _parts(version: str) -> list[int]:
    return [int(each) for each in version.split(".")]


def _replaces(lead: Lead, old: StandingAnswer, report: Report, versions: Versions) -> bool:
    """Whether it is the newer answer, though the old one's sentence still stands."""
    new, asked = lead.answer, lead.tracked.statement.asked
    if not (old.text and new.text) or new.claim.quote == old.claim.quote:
        return False
    wants_latest = asked.timing.wants_latest
    numbers = [_NUMBER.search(text) for text in (old.text, new.text)]
    if wants_latest and "version" in asked.kinds and numbers[0] and numbers[1]:
        return _parts(numbers[1][0]) > _parts(numbers[0][0])
    if was_there(lead.tracked, versions):
        return False
    published = [versions.now[each.claim.url].document.published_at or "" for each in (old, new)]
    is_later = new.claim.url == old.claim.url or published[1] > published[0] > ""
    if wants_latest:
        return is_later or not all(published)
    return (
        is_later
        and not lead.is_disputed
        and (new.is_likely or (new.confidence or 0) >= (old.confidence or 0))
    )


def settle(
    old: StandingAnswer | None,
    outcome: Outcome | None,
    lead: Lead | None,
    told: Collection[Change],
    versions: Versions,
) -> tuple[StandingAnswer | None, AnswerChange | None]:
    """The answer that stands after this run, and how it differs if that is among what is `told`."""
    new = lead.answer if lead else None
    if old is None or outcome is None:
        added = {each.after for each in told if each.kind == "added"}
        if new and versions.had_no_answer and new.claim.quote in added:
            return new, AnswerChange(question=new.question, before=None, after=_shown(new) or "an answer")
        return new, None
    _, now, change = outcome
    is_told = change in told and change.kind != "unreachable" if change else False
    if now and not (new and new.claim == now.claim and (is_told or is_same_answer(old.text, new.text))):
        # What a run picks from the same words may waver. Only a sure answer ousts a doubtful one.
        if not (new and not is_told and new.is_likely and not old.is_likely):
            new = old.replace(claim=now.claim, text=old.text)
            if is_told and old.text:
                new = new.replace(text=_short(now, versions.sources[now.claim.url]))
    elif now is None and new and is_told and not new.is_likely:
        new = None
    if not is_told:
        return new, None
    before, after = _shown(old), _shown(new) if new else None
    is_readable = before and (after or not new) and before != after
    return new, AnswerChange(question=old.question, before=before, after=after) if is_readable else None


def _short(tracked: TrackedClaim, source: Source) -> str | None:
    """By rule, for a sentence that this run did not pick."""
    return short_answer(quote_at(source, *tracked.sentence, score=0), tracked.statement, None)


def _shown(answer: StandingAnswer) -> str | None:
    """A few words, such as `In stock`, are their own short answer."""
    return answer.text or (answer.claim.quote if len(answer.claim.quote) <= _LONGEST_SHOWN else None)
