"""Whether a sentence is about the thing that a question names, and not about one like it."""

import re
from functools import lru_cache
from typing import Literal

from citewatch.tasks.answer.quotes import Quote
from citewatch.tasks.text.asked import Asked
from citewatch.tasks.text.concepts import FAMILY, gist
from citewatch.tasks.text.facts import Value, agree, read_names, read_values
from citewatch.tasks.text.statements import Statement
from citewatch.tasks.text.terms import fold, terms

# A page names its subject within this many characters.
_PAGE_TOP = 300
# Japanese has no capitals, but opens with its subject, whose first characters tell it from others of its kind.
_JAPANESE_SUBJECT = re.compile(r"([一-鿿ァ-ヺ][一-鿿ァ-ヺー])[一-鿿ァ-ヺー]{1,20}[のはをが]")


Subject = Literal["same", "unnamed", "other"]


def subject_in(statement: Statement, quote: Quote) -> Subject:
    """`unnamed` if a name of the question is missing, which may be only its spelling."""
    if not _has_version(statement, quote) or _is_of_another_time(statement):
        return "other"
    return _by_names(statement, quote) if _has_japanese_subject(statement.asked, quote) else "other"


def wants_figure(asked: Asked) -> bool:
    return asked.form == "value" or bool(asked.kinds)


def subject_of(asked: Asked) -> frozenset[str]:
    """The terms by which the question names its subject, if it does."""
    japanese = _JAPANESE_SUBJECT.match(asked.text)
    return (_names_in(asked) | gist(japanese[0] if japanese else "")).difference(FAMILY)


def _names_in(asked: Asked) -> frozenset[str]:
    """Capitals show no names in German, or In A Title."""
    is_title = all(word[0].isupper() for word in asked.text.split() if word[0].isalpha())
    return frozenset() if asked.language == "german" or is_title else asked.names


def _by_names(statement: Statement, quote: Quote) -> Subject:
    names = _names_in(statement.asked)
    if not names:
        return "same"
    around = (statement.setting, quote.passage.text, quote.source.document.text[:_PAGE_TOP])
    found = names & frozenset[str]().union(*map(statement.gist_of, around))
    if found == names:
        return "same"
    asked = statement.asked
    named = [statement.gist_of(name.text) for name in read_names(asked.text) if name.sure]
    own = [statement.gist_of(name.text) for name in read_names(f"{quote.setting}\n{quote.text}") if name.sure]
    others = [name for name in own if not name <= asked.topic]
    if any(
        len(name) == len(other) == len(name & other) + 1 > 1
        for name in named
        if not name <= found
        for other in others
    ):
        return "other"  # The Alder Bridge, for the Cedar Bridge.
    if 2 * len(found) > len(names) and all(_mentions(quote, each) for each in _openings(asked.text)):
        return "same"
    # `the Zorb Tower in Norway` is the Zorb Tower of a page that says all else, and names no other place.
    says_all_else = asked.topic - names <= statement.covered and any(name and name <= found for name in named)
    return "same" if says_all_else and not others and asked.form != "yes_no" else "unnamed"


@lru_cache(maxsize=16)
def _openings(question: str) -> list[list[str]]:
    """The openings of the words of each name. An acronym is left out, since a page may spell it in full."""
    names = [name.text.split() for name in read_names(question) if name.sure and name.text.isascii()]
    return [[word[:4] for word in words] for words in names if not "".join(words).isupper()]


def _mentions(quote: Quote, openings: list[str]) -> bool:
    texts = (quote.setting, fold(quote.passage.text), quote.source.document.text)
    return any(
        form in text for text in texts for word in openings for form in (word, word.lower(), word.upper())
    )


def _has_japanese_subject(asked: Asked, quote: Quote) -> bool:
    subject = _JAPANESE_SUBJECT.match(asked.text)
    document = quote.source.document
    return (
        not subject or subject[1] in document.text or subject[1] in fold(quote.setting + quote.passage.text)
    )


def _has_version(statement: Statement, quote: Quote) -> bool:
    versions = _of_kind("version", statement.asked.given)
    if not versions or statement.asked.language == "german":
        return True
    around = f"{statement.setting}\n{quote.text}"
    # A sentence with versions of its own is about those; one without takes its passage's.
    if not _of_kind("version", statement.values):
        around += f"\n{quote.passage.text}"
    written = [f"{term.removeprefix('v')}." for term in terms(around)]
    wanted = [f"{terms(version.text)[-1].removeprefix('v')}." for version in versions]
    return any(term.startswith(number) for number in wanted for term in written)


def _is_of_another_time(statement: Statement) -> bool:
    """Last year's figure does not answer for this year. It does answer whether something happened then."""
    asked = statement.asked
    wanted = _of_kind("date", asked.given)
    if not wanted or not wants_figure(asked) or "date" in asked.kinds:
        return False
    dates = _of_kind("date", statement.values)
    titled = _of_kind("date", read_values(statement.setting))
    return bool(dates or titled) and not any(agree(one, other) for one in wanted for other in dates + titled)


def _of_kind(kind: str, values: tuple[Value, ...]) -> list[Value]:
    return [value for value in values if value.kind == kind]
