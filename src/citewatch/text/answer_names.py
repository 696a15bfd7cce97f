"""The name that a sentence gives for `who`, `where` or `what is the`, among all the names that it has."""

import re

from citewatch import lang
from citewatch.text.concepts import FAMILY
from citewatch.text.names import Name
from citewatch.text.patterns import Pattern
from citewatch.text.scripts import HIRAGANA_BLOCK, has_kana
from citewatch.text.statements import ParsedStatement
from citewatch.text.terms import terms

_WHERE = lang.pattern("<asks.place>", re.IGNORECASE)
_ONE_THING = lang.pattern("<asks.one_thing>", re.IGNORECASE)
_PLACE_BEFORE = lang.pattern(r"\b<names.before_place> (?:the )?(?:(?:city|town) of )?$", re.IGNORECASE)
# `, a maker of sensors,` and `is a novel by` describe the subject, and leave the role as it is.
_DESCRIPTION = Pattern(
    r", (?:an?|which|who) [^,]{1,80},|\b(?:is|was) an? (?:[\w-]+ ){1,3}(?=by\b|\w+(?:ed|en)\b)"
)
_HONOURS = Pattern(r"\b(?:Dr|Mr|Mrs|Ms|Prof|Sir|(?:led|headed) by|first(?= \w+ed\b))\b")
_WORD = Pattern(r"[\w'’-]+")
_NOUN = Pattern(rf"[^\W\d{HIRAGANA_BLOCK}]{{2,}}(?:[・= ][^\W\d{HIRAGANA_BLOCK}]+)*")
_TITLE = lang.pattern("<names.titles_after>$")
_JAPANESE_ROLE = lang.pattern("<ja names.role_after>")


def answer_name(statement: ParsedStatement) -> frozenset[str]:
    """The terms of the name that answers. Empty unless the sentence says just that of one name."""
    asked = statement.asked
    if asked.kinds or not (asked.form == "name" or (asked.form == "any" and _ONE_THING.search(asked.text))):
        return frozenset()
    if statement.coverage < 1 or not statement.matched:
        return frozenset()
    holders = _in_japanese(statement) if has_kana(statement.words) else []
    holders = holders or [name.text for name in statement.names if _is_the_answer(statement, name)]
    return statement.terms_of(holders[0]) if len(holders) == 1 else frozenset()


def _is_new(statement: ParsedStatement, text: str) -> bool:
    return any(len(term) > 1 for term in statement.terms_of(text) - statement.asked.topic - FAMILY.keys())


def _is_the_answer(statement: ParsedStatement, name: Name) -> bool:
    words, topic = statement.words, statement.asked.topic
    if not _is_new(statement, name.text):
        return False
    is_place = bool(_PLACE_BEFORE.before(words, name.start, 24))
    if statement.asked.form == "name" and is_place != bool(_WHERE.search(statement.asked.text)):
        return False
    # From the name to the farthest word of the question, nothing else is said: no `deputy`, no `met`.
    asked_at = [word.span() for word in _WORD.finditer(words) if statement.terms_of(word[0]) & topic]
    start = min([name.start, *(start for start, _ in asked_at)])
    end = max([name.end, *(end for _, end in asked_at)])
    between = f"{words[start : name.start]} {words[name.end : end]}"
    between = _HONOURS.sub(" ", _DESCRIPTION.sub(" ", between))
    said = statement.terms_of(between).union(terms(between, statement.asked.language))
    return said & statement.terms <= topic and "co-" not in between


def _in_japanese(statement: ParsedStatement) -> list[str]:
    """No letter shows a name here, so it is the only noun that the question lacks."""
    for start, end in statement.clauses:
        clause = statement.words[start:end]
        nouns = [noun for noun in _NOUN.finditer(clause) if _is_new(statement, noun[0])]
        says_it = statement.terms_of(clause) & statement.matched - statement.context
        if says_it and len(nouns) == 1 and _JAPANESE_ROLE.match(clause, nouns[0].end()):
            return [_TITLE.sub("", nouns[0][0])]
    return []
