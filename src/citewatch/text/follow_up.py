"""A follow-up question worded to stand alone, with no language model."""

import re

from citewatch import lang
from citewatch.text.facts import read_names
from citewatch.text.languages import FUNCTION_WORDS, PRONOUN, language_of
from citewatch.text.question_parts import JAPANESE_TOPIC, has_own_subject, names_in, with_subject
from citewatch.text.scripts import has_kana
from citewatch.text.terms import is_unspaced

_WHAT_ABOUT = lang.pattern(
    r"(?:<spaced words.what_about>,? (?:the )?|<unspaced words.what_about>、?)"
    r"(?P<thing>.{1,80}?)<words.after_what_about>?[?？]?",
    re.IGNORECASE,
)
_PERSONAL = lang.pattern("<whole words.personal_pronouns>", re.IGNORECASE)
_POINTING_BACK = lang.pattern("<whole words.pointing_back>", re.IGNORECASE)
_OPENING = lang.pattern("^<unspaced words.what_about>、")
[_POSSESSIVE], [_TOPIC_MARK] = (lang.words(f"grammar.{name}", "ja") for name in ("possessive", "topic_mark"))
_YEAR = re.compile(r"(?<!\d)(?:1[6-9]|20)\d\d(?!\d)")
_ENDING = re.compile(r"[\s?.!]*\Z")


def read_after(question: str, earlier: str, short_answer: str | None = None) -> str:
    """`question` with what it points back at: a name of the `earlier` question, or the person who was its answer."""
    if (asked := _WHAT_ABOUT.fullmatch(question)) and (same := _asked_of(asked["thing"], earlier)):
        return same
    if short_answer and _is_a_name(short_answer) and (pronoun := _PERSONAL.search(question)):
        return question[: pronoun.start()] + short_answer + question[pronoun.end() :]
    if is_unspaced(question):
        return _with_topic(question, earlier)
    # A topic, unlike a question, may open with its name.
    opening = earlier.split()[0].lower()
    earlier = earlier if opening in FUNCTION_WORDS[language_of(earlier)] else f"About {earlier}"
    names = names_in(earlier)
    if names and names in question:
        return question
    if (read := with_subject(question, earlier)) != question:
        return read
    points_back = PRONOUN.search(question) or _POINTING_BACK.search(question)
    if names and (points_back or not names_in(question)):
        return _ENDING.sub(lambda ending: f" ({names}){ending[0]}", question, count=1)
    return question


def _asked_of(thing: str, earlier: str) -> str | None:
    """The earlier question with another year or name in the place of its own, if it has just one."""
    if _YEAR.fullmatch(thing):
        years = _YEAR.findall(earlier)
        return earlier.replace(years[0], thing) if len(years) == 1 else None
    if is_unspaced(thing):
        # Japanese has no capitals, but names of a kind end alike.
        topic = _topic_of(earlier)
        return earlier.replace(topic, thing) if topic[-1:] == thing[-1] else None
    names = [name.text for name in read_names(earlier) if name.sure]
    return earlier.replace(names[0], thing) if len(names) == 1 and _is_a_name(thing) else None


def _is_a_name(text: str) -> bool:
    return any(name.text == text for name in read_names(f"of {text}"))


def _topic_of(earlier: str) -> str:
    found = JAPANESE_TOPIC.match(earlier)
    return found[1] if found else earlier.rstrip("?？。")


def _with_topic(question: str, earlier: str) -> str:
    topic, question = _topic_of(earlier), _OPENING.sub("", question)
    if topic in question:
        return question
    if pointing := _POINTING_BACK.search(question):
        return question[: pointing.start()] + topic + question[pointing.end() :]
    if any(name.sure for name in read_names(question)):
        return question
    if not has_kana(question):
        return f"{topic} {question}"
    if _TOPIC_MARK in question:
        return topic + _POSSESSIVE + question
    # With no question word, as in `建設費を教えて`, its object is what is asked of the topic.
    is_whole = has_own_subject(question) and question.endswith(("?", "？"))
    return question if is_whole else topic + _TOPIC_MARK + question
