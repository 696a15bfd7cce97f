"""What changes on a page without meaning anything: stamps, counters, marks, case and spacing."""

import re

from citewatch import lang
from citewatch.text.concepts import key_terms
from citewatch.text.facts import Value, read_values
from citewatch.text.patterns import Pattern
from citewatch.text.questions import Question
from citewatch.values.dates import Date, Time
from citewatch.values.numerals import plain

_STAMP_BEFORE = lang.pattern(
    r"(?:\b<spaced watches.stamp_before>|©|<unspaced watches.stamp_before>)(?: <watches.stamp_prepositions>)?"
    r"[ :]*(?:[A-Z][a-z]{2,8},? )?$",
    re.IGNORECASE,
)
# Whatever its verb: `(posted 3 May)`, `· revised on 3 May`, or such a line of its own.
_SET_OFF = lang.pattern(
    r"(?:^|[(\[·|•—–] ?)(?:last |first )?(?P<verb><watches.stamp_verbs>)<watches.after_stamp_verb>?[ :]*"
    r"(?:[A-Z][a-z]{2,8},? )?$",
    re.IGNORECASE,
)
_STAMP_AFTER = lang.pattern(" ?<watches.stamp_after>")
_WITHIN_STAMP = lang.pattern(r"[ ,T-]*(?:<watches.before_time> |\(.\) ?)?")
_ZONE = Pattern(r" ?(?:Z\b|(?:UTC|GMT|[A-Z]{1,2}[SD]T|CET)\b|[+-]\d\d:?\d\d)")
_TO_THE_SECOND = Pattern(r"\d:\d\d:\d\d")
_FLEETING = lang.pattern(r"<watches.just_now>|\[(?:\d{1,3}|[a-z]|edit|citation needed)\]", re.IGNORECASE)
_COUNTER = Pattern(
    r"\b\d[\d,.]{0,12}[km]? (?:page )?(views|comments|likes|shares|replies|reads|downloads)\b"
    r"|\b(views|comments|likes|visitors?|(?:request|session|trace) id) ?[:#] ?[\w,-]{1,40}",
    re.IGNORECASE,
)
_OUTAGE = lang.pattern("<watches.outage>", re.IGNORECASE)
_ADVERT = lang.pattern(r"\W{0,3}<watches.advert> ?[:|·–—)\]】]", re.IGNORECASE)
_LONGEST_NOTICE = 400


def without_noise(sentence: str, asked: Question) -> str:
    """`sentence` without its stamps and counters, unless the question asks for those."""
    text = plain(sentence)
    for start, end in reversed([] if "#update" in asked.topic and asked.kinds else _stamps(text, asked)):
        text = f"{text[:start]} {text[end:]}"
    text = _COUNTER.sub(lambda match: match[0] if (match[1] or match[2]) in asked.text else " ", text)
    return _FLEETING.sub(" ", text)


def is_in_advert(text: str, at: int) -> bool:
    """Whether the paragraph at this offset is labelled as paid for."""
    line = text.rfind("\n", 0, at) + 1
    return bool(_ADVERT.match(plain(text[line : line + 40])))


def is_outage_notice(text: str, before: str) -> bool:
    """Whether a server that answered 200 sent an apology in place of the page that `before` was."""
    return not text.strip() or (
        len(text) <= _LONGEST_NOTICE
        and bool(_OUTAGE.search(text))
        and not _OUTAGE.search(before[:_LONGEST_NOTICE])
        # A short page that says `Currently unavailable` and keeps the rest is still the page.
        and 2 * sum(len(line) for line in before.split("\n") if line in text) <= len(before)
    )


def _is_beside_the_point(verb: str, asked: Question, dates: int) -> bool:
    return not key_terms(verb, asked.language) & asked.topic and ("date" not in asked.kinds or dates > 1)


def _stamps(text: str, asked: Question) -> list[tuple[int, int]]:
    runs: list[list[Value]] = []
    for value in read_values(text):
        if isinstance(value, Date | Time):
            if runs and _WITHIN_STAMP.fullmatch(text, runs[-1][-1].end, value.start):
                runs[-1].append(value)
            else:
                runs.append([value])
    stamps = []
    for run in runs:
        start, end = run[0].start, run[-1].end
        before, after = _STAMP_BEFORE.before(text, start, 50), _STAMP_AFTER.match(text, end)
        is_clock = len(run) > 1 and _TO_THE_SECOND.search(text, start, end) and "date" not in asked.kinds
        # `It takes effect as of 1 May` answers a question about when.
        is_answer = "date" in asked.kinds and before and before[0].lower().startswith("as ") and start > 8
        if (before or after or is_clock) and not is_answer:
            closing = after or _ZONE.match(text, end)
            stamps.append((before.start() if before else start, closing.end() if closing else end))
        elif (label := _SET_OFF.before(text, start, 50)) and _is_beside_the_point(
            label["verb"], asked, len(runs)
        ):
            # The verb stays, so that `(deprecated 3 May)` is still news when it appears.
            stamps.append((start, zone.end() if (zone := _ZONE.match(text, end)) else end))
    return stamps
