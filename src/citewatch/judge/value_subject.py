"""Whose value a sentence gives: the bridge's, its approach road's, or another bridge's."""

import re

from citewatch import lang
from citewatch.judge.subject import Signs
from citewatch.text.concepts import FAMILY
from citewatch.text.facts import Value
from citewatch.text.names import are_namesakes
from citewatch.text.patterns import Pattern
from citewatch.text.scripts import UP_TO_KATAKANA
from citewatch.text.statements import ParsedStatement
from citewatch.values.quantities import Quantity

_ATTRIBUTION = lang.pattern("<owners.attribution>")
_VERB, _PREPOSITION = "<owners.verbs>", "<owners.prepositions>"
_WORDS = rf"((?:(?!(?:{_VERB}|{_PREPOSITION})\b)[\w'’-]+ ){{1,5}})"
_SUBJECT = lang.pattern(rf"\s*{_WORDS}(?:(?P<verb>{_VERB})|{_PREPOSITION})\b", re.IGNORECASE)
_OBJECT = lang.pattern(rf"\b(?:opened|built|founded|established|launched|released) an? {_WORDS}")
_ACTS_ON = lang.pattern(rf"(?:will|has|have) (?:(?!(?:{_PREPOSITION}|an?) )[a-z]+ ){{1,3}}[A-Z]")
_ARTICLE = lang.pattern("<owners.articles> ", re.IGNORECASE)
_PAST_VERB = Pattern(r"\w+ed $")
_FRONTED = Pattern(r"(?:On|In|For|With|Under) ([^,\0]{2,40}),")
_JAPANESE_TOPIC = lang.pattern("<ja owners.topic>")
_WORD_PAIR = Pattern(r"(?<![\w'’-])(?=([\w-]{1,30}) ([\w-]{1,30}))")
_COMPOUND = Pattern(rf"[^\W{UP_TO_KATAKANA}]{{3,20}}")
_FOR_WHOM = Pattern(r"\bfor ((?:[^\W\d]+ ?){1,3})")
# To pay for a subscription to a thing is to pay for the thing.
_WAYS_TO_BUY = "subscription licence license plan ticket admission entry pass"
# Limits and time spans are often changed severalfold.
_ANY_SIZE = ("data", "duration")
_REACH = 200
_FRACTION = 3
_LARGE, _NEAR = 10, 1.5


def owner_signs(one: ParsedStatement, mine: Value, other: ParsedStatement, theirs: Value) -> Signs:
    """That the two values belong to different things."""
    pairs = (one, mine, other), (other, theirs, one)
    # Where a sentence leaves its subject unsaid, it is the page's.
    unsaid = (one.covered - one.matched) | (other.covered - other.matched)
    left, right = _qualifiers(one, mine, unsaid), _qualifiers(other, theirs, unsaid)
    return {
        "other_owner": not _count_alike(one, mine, other, theirs)
        and any(_has_another_owner(*pair) for pair in pairs),
        "fraction": _is_a_part(one, mine, other, theirs) or _is_a_part(other, theirs, one, mine),
        "namesake": _names_a_namesake(one, other) or _names_a_namesake(other, one),
        "narrowed_otherwise": any(
            left[key] - other.terms - other.context and right[key] - one.terms - one.context
            for key in left.keys() & right.keys()
            if left[key] != right[key]
        ),
    }


def _count_alike(one: ParsedStatement, mine: Value, other: ParsedStatement, theirs: Value) -> bool:
    """Two large, near counts of the very thing asked for conflict, however the sentences are built."""
    if not (isinstance(mine, Quantity) and isinstance(theirs, Quantity)):
        return False
    low, high = sorted((mine.amount, theirs.amount))
    return (
        low >= _LARGE
        and high <= _NEAR * low
        and bool(one.counted(mine) & other.counted(theirs) & one.asked.topic)
    )


def _is_a_part(statement: ParsedStatement, value: Value, other: ParsedStatement, whole: Value) -> bool:
    """A small fraction of the other figure, with a word of its own: `12 meeting rooms` among 240 rooms."""
    if not (isinstance(value, Quantity) and isinstance(whole, Quantity)) or value.kind in _ANY_SIZE:
        return False
    known = _known(statement, other)
    return 0 < _FRACTION * value.amount < whole.amount and bool(statement.terms_around(value) - known)


def _known(statement: ParsedStatement, other: ParsedStatement) -> frozenset[str]:
    ways = statement.terms_of(_WAYS_TO_BUY) if "#price" in statement.asked.topic else ()
    return statement.asked.topic.union(other.terms, other.context, FAMILY, ways)


def _has_another_owner(statement: ParsedStatement, value: Value, other: ParsedStatement) -> bool:
    """Whether the words before the value are about something that the question and `other` are not."""
    start = max(statement.clause_of(value.start)[0], value.start - _REACH)
    lead = _ATTRIBUTION.sub("", statement.words[start : value.start])
    owners = [statement.terms_of(phrase) & statement.terms for phrase in _owners(statement, lead)]
    # In `Ships up to 250 m long can pass under the bridge`, the bridge comes too late to be the subject.
    named_before = statement.terms_of(statement.words[: value.start]) & statement.asked.topic
    if statement.asked.kinds & {"length", "mass"} and not named_before:
        owners.append(statement.terms_of(lead) - FAMILY.keys())
    return any(owner and owner.isdisjoint(_known(statement, other)) for owner in owners)


def _owners(statement: ParsedStatement, lead: str) -> list[str]:
    """The nouns that the words before a value make it a property of."""
    owners = [match[1] for match in _OBJECT.finditer(lead)]
    if subject := _SUBJECT.match(lead):
        # In `The vendor will stop supporting Kite in May`, what is asked about is the object.
        if _ACTS_ON.match(lead, subject.end(1)) and not statement.terms_of(lead).isdisjoint(
            statement.asked.subject.terms
        ):
            return owners
        if subject["verb"]:
            owners.append(subject[1].split()[-1])
        elif _ARTICLE.match(subject[1]):
            owners.append(_PAST_VERB.sub("", subject[1]))
    if topic := _JAPANESE_TOPIC.search(lead):
        is_property = statement.terms_of(topic[2]) <= FAMILY.keys()
        owners.append(topic[1] or "" if is_property else topic[2])
    return owners


def _names_a_namesake(statement: ParsedStatement, other: ParsedStatement) -> bool:
    """`the Sumida Bridge` or `the Zephyr X2 Pro`, as the first thing of the asked kind that is named."""
    topic = statement.asked.topic
    names = (statement.terms_of(name.text) for name in statement.names if name.sure)
    return are_namesakes(next((terms for terms in names if terms & topic), ()), _known(statement, other))


def _qualifiers(
    statement: ParsedStatement, value: Value, unsaid: frozenset[str]
) -> dict[str, frozenset[str]]:
    """Each word, to those that narrow it: `Basic` for `plan`, and what the value is said to be `for`."""
    topic = statement.asked.topic
    found: dict[str, frozenset[str]] = {}
    for text, nouns in (
        (statement.title_and_heading, unsaid),
        (statement.words, statement.terms - statement.asked.subject.terms),
    ):
        pairs = [(match[1], match[2]) for match in _WORD_PAIR.finditer(text)]
        pairs += [
            (word[:cut], word[cut : cut + 2])
            for word in _COMPOUND.findall(text)
            for cut in range(2, len(word))
        ]
        for before, noun in pairs:
            narrowing = statement.terms_of(before) - topic - FAMILY.keys()
            if narrowing and statement.terms_of(before[-2:]).isdisjoint(topic):
                found |= {
                    term: narrowing for term in statement.terms_of(noun) & nouns if not FAMILY.get(term)
                }
    if fronted := _FRONTED.match(statement.words):
        found[","] = statement.terms_of(fronted[1]) - topic
    if whom := _FOR_WHOM.search(statement.words, *statement.clause_of(value.start)):
        found["for"] = statement.terms_of(whom[1]) - topic
    return found
