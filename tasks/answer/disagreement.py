"""Whether two sentences give different answers about the same thing.

The hard half is `the same thing`. Each rule here is a way in which two sentences with the question's
words and different figures can both be true.
"""

import re
from itertools import pairwise

from citewatch.tasks.answer.value_subject import same_subject
from citewatch.text.answer_names import answer_name
from citewatch.text.concepts import FAMILY, exclude_each_other, of_family
from citewatch.text.facts import Value, agree
from citewatch.text.markets import find_markets
from citewatch.text.names import Mentions, Name
from citewatch.text.patterns import Pattern
from citewatch.text.quantities import Quantity
from citewatch.text.questions import PEOPLE, Question
from citewatch.text.scope import differ_in_scope, limits
from citewatch.text.statements import ParsedStatement
from citewatch.text.terms import is_unspaced

_NEAR_ENOUGH = 0.5
_LEAST_COVERAGE = 0.6
_WORDS_PER_SLIP = 6
_LEAST_SHARED = 0.75
_FIXED = (
    "#length",
    "#width",
    "#height",
    "#depth",
    "#area",
    "#population",
    "#found",
    "#build",
    "#birth",
    "#death",
)
_BEGINNINGS = {"#found", "#start", "#open"}
_LIFE = {"#birth", "#death"}
_OTHER_EVENTS = {"#found", "#release", "#announce", "#update", "#cancel", *_LIFE}
_LEAVING_OUT = Pattern(r"\b(?:without|excluding|not counting)\b|を除", re.IGNORECASE)
_PAST = Pattern(r"\b(?:was|were|served|formerly)\b(?! \w+ by\b)|だった|であった|でした|務めた")
_BETWEEN_ENDS = Pattern(r" ?(?:[-–—~〜～]|to|and|bis|から|至|到) ?")


def disagree(one: ParsedStatement, other: ParsedStatement) -> bool:
    if not _on_one_topic(one, other) or _share_no_subject(one, other) or _scopes_differ(one, other):
        return False
    if one.denies != other.denies:
        return _one_denies_the_other(one, other)
    if one.denies:
        return False
    return _values_differ(one, other) or _names_differ(one, other)


def can_be_disputed(statement: ParsedStatement) -> bool:
    """Whether `statement` is near enough to the question for a disagreement with it to matter."""
    return statement.coverage >= _NEAR_ENOUGH and (bool(statement.answers) or statement.asked.form != "value")


def states_same_answer(one: ParsedStatement, other: ParsedStatement) -> bool:
    """Whether both give one name or one value for what is asked, in whatever units."""
    return one.denies == other.denies and (
        any(agree(a, b) for a in one.answers for b in other.answers)
        or bool(answer_name(one) & answer_name(other))
    )


def _on_one_topic(one: ParsedStatement, other: ParsedStatement) -> bool:
    asked, shared = one.asked, one.covered & other.covered
    either = one.covered | other.covered
    # The answer to `how long` may be `30 days`, with no word for length.
    wanted = either | asked.topic - {"#length"}
    if not (one.matched and other.matched) or len(shared) < _LEAST_COVERAGE * len(wanted):
        return False
    # A question typed in lower case shows no names, but the pages do.
    names = (name.text for name in one.names + other.names if name.sure or is_unspaced(name.text))
    titles = (one.terms_of(each.title_and_heading.partition("\n")[0]) for each in (one, other))
    essential = asked.names.union(
        *map(one.terms_of, names), *(each for each in titles if each <= asked.topic)
    )
    concepts = of_family(asked.topic, "event") | of_family(either, "measure") | of_family(either, "")
    # One may use another verb, as long as both say what of the subject is meant.
    but_for_a_word = len(either - shared) == 1 and all(
        (shared - essential, asked.names, either - shared - FAMILY.keys())
    )
    return (essential & either | concepts) <= shared and (
        but_for_a_word or len(shared) >= _LEAST_SHARED * len(either)
    )


def _share_no_subject(one: ParsedStatement, other: ParsedStatement) -> bool:
    """If the question names nothing, as `What is the price?` does not, the pages must name one thing."""
    if one.asked.topic - FAMILY.keys():
        return False
    mine, theirs = _named(one), _named(other)
    return bool(mine or theirs) and not (
        mine & (other.terms | other.context) or theirs & (one.terms | one.context)
    )


def _named(statement: ParsedStatement) -> frozenset[str]:
    """The terms of the page's title and of the sentence's names, apart from the name that answers."""
    names = [
        statement.title_and_heading.partition("\n")[0],
        *(name.text for name in statement.names if name.sure),
    ]
    return statement.terms_of("\n".join(names)).difference(FAMILY, answer_name(statement))


def _scopes_differ(one: ParsedStatement, other: ParsedStatement) -> bool:
    question = one.asked.text
    mine, theirs = (_without_answers(each) for each in (one, other))
    if _is_fixed(one.asked):
        # Any year or country may be mentioned beside a height. Only those that limit the sentence count.
        mine, theirs = (
            "\n".join(limit.text for limit in limits(each.text) if limit.value not in each.answers)
            for each in (one, other)
        )
    if differ_in_scope(mine, theirs) or differ_in_scope(
        f"{mine}\n{one.title_and_heading}", f"{theirs}\n{other.title_and_heading}"
    ):
        return True
    if any(
        differ_in_scope(question, f"{text}\n{each.title_and_heading}")
        for text, each in ((mine, one), (theirs, other))
    ):
        return True
    return _is_an_exception(one, other) or _is_an_exception(other, one)


def _is_fixed(asked: Question) -> bool:
    """Whether the answer is the same in every market."""
    return not asked.topic.isdisjoint(_FIXED)


def _without_answers(statement: ParsedStatement) -> str:
    text = statement.text
    for value in statement.values:
        if statement.asked.kinds and statement.asked.takes(value):
            text = text[: value.start] + "\0" * len(value.text) + text[value.end :]
    return text


def _is_an_exception(one: ParsedStatement, other: ParsedStatement) -> bool:
    """`In the EU it is two years` does not dispute `It is one year`."""
    known = one.terms_of(f"{one.asked.text}\n{other.text}\n{other.title_and_heading}")
    if _LEAVING_OUT.search(one.text) and not _LEAVING_OUT.search(f"{one.asked.text}\n{other.text}"):
        return True
    kinds = ("version",) if _is_fixed(one.asked) else ("version", "market")
    return any(
        limit.kind in kinds and not one.terms_of(limit.text) <= known
        for limit in limits(_without_answers(one))
    )


def _values_differ(one: ParsedStatement, other: ParsedStatement) -> bool:
    own, others = one.answers, other.answers
    if not (own or others):
        own, others = [*one.measured], [*other.measured]
    if _is_among(own, other) or _is_among(others, one):
        return False
    return any(
        mine.kind == theirs.kind and _measure_one_thing(one, mine, other, theirs)
        for mine in own
        for theirs in others
    )


def _is_among(values: list[Value], statement: ParsedStatement) -> bool:
    """Whether `statement` gives one of these, or a range or a lower bound that holds it."""
    given = statement.values
    if any(agree(value, each) for value in values for each in statement.answers or given):
        return True
    ranges = [
        (low, high)
        for low, high in pairwise(given)
        if isinstance(low, Quantity) and isinstance(high, Quantity) and low.kind == high.kind
        if _BETWEEN_ENDS.fullmatch(statement.text, low.end, high.start)
    ]
    floors = [each for each in statement.answers if isinstance(each, Quantity) and each.hedge == "over"]
    return any(
        any(low.kind == value.kind and low.amount <= value.amount <= high.amount for low, high in ranges)
        or any(low.kind == value.kind and low.amount <= value.amount < 2 * low.amount for low in floors)
        for value in values
        if isinstance(value, Quantity)
    )


def _measure_one_thing(one: ParsedStatement, mine: Value, other: ParsedStatement, theirs: Value) -> bool:
    topic = one.asked.topic
    near, far = one.terms_around(mine), other.terms_around(theirs)
    if exclude_each_other(near, far) or of_family(near ^ far, "part") - topic:
        return False
    if _is_another_event(one, mine, other) or _is_another_event(other, theirs, one):
        return False
    counted = one.counted(mine), other.counted(theirs)
    counters = {letter for letter in one.asked.text if is_unspaced(letter)}  # 席 counts 座席
    if (
        "#seat" not in topic
        and counted[0].isdisjoint(counted[1])
        and any(each and each.isdisjoint(topic | PEOPLE | counters) for each in counted)
    ):
        return False
    # Without a kind of value to look for, the question does not say which figure it means.
    if (
        one.asked.form == "any"
        and not one.asked.kinds
        and _unshared_terms(one, other) > len(one.matched & other.matched)
    ):
        return False
    return same_subject(one, mine, other, theirs)


def _is_another_event(statement: ParsedStatement, value: Value, other: ParsedStatement) -> bool:
    """`the second tunnel` opened later, and a festival was `first held` or `announced` before this one."""
    asked, (start, end) = statement.asked, statement.clause_of(value.start)
    unnamed = value.kind == "date" and not of_family(asked.topic, "event")
    events = of_family(statement.terms_around(value), "event") - other.terms
    if value.kind == "count" and events & _BEGINNINGS - asked.topic:
        return True
    return bool(events & (_OTHER_EVENTS if unnamed else _LIFE) - asked.topic) or any(
        (unnamed if each.amount == 1 else bool(statement.terms_of(each.noun) & asked.topic))
        and not any(agree(each, known) for known in (*asked.given, *other.values))
        for each in statement.values
        if isinstance(each, Quantity) and each.ordinal and start <= each.start < end
    )


def _unshared_terms(one: ParsedStatement, other: ParsedStatement) -> int:
    """How many terms only one of the two has, that neither the question nor a title explains."""
    return len((one.terms ^ other.terms) - one.asked.topic - (one.context & other.context))


def _one_denies_the_other(one: ParsedStatement, other: ParsedStatement) -> bool:
    if (one.answers or other.answers) and not any(agree(a, b) for a in one.answers for b in other.answers):
        return False
    if one.asked.form != "yes_no":
        return _unshared_terms(one, other) == 0 or bool(
            one.asked.kinds and one.answers and len(one.matched) > 1
        )
    denial, assertion = (one, other) if one.denies else (other, one)
    # `does not support it on Windows` denies less than was asked.
    narrowed = denial.terms_of(denial.main_clause) - (one.asked.topic | assertion.terms | assertion.context)
    unshared = (assertion.matched - denial.covered) | (denial.matched - assertion.covered)
    return (
        len(unshared) <= len(one.asked.topic) // _WORDS_PER_SLIP
        and len(narrowed) <= 1
        and not _new_names(denial, assertion)
    )


def _names_differ(one: ParsedStatement, other: ParsedStatement) -> bool:
    mine, theirs = answer_name(one), answer_name(other)
    if not (mine and theirs) or mine & (other.terms | other.context) or theirs & (one.terms | one.context):
        return False
    if of_family(one.terms ^ other.terms, "part") - one.asked.topic:
        return False
    # A city and its country are both where something is.
    if _is_a_country(mine, one) != _is_a_country(theirs, other):
        return False
    # An office changes hands, where a bridge keeps its designer.
    is_office = (one.asked.topic & FAMILY.keys()) <= {"#chief"}
    return not (is_office and bool(_PAST.search(one.text)) != bool(_PAST.search(other.text)))


def _is_a_country(name: frozenset[str], statement: ParsedStatement) -> bool:
    text = statement.text
    return any(statement.terms_of(text[start:end]) == name for _, start, end in find_markets(text))


def _new_names(one: ParsedStatement, other: ParsedStatement) -> list[Name]:
    known = Mentions(f"{one.asked.text}\n{other.text}\n{other.title_and_heading}\n{other.previous}")
    return [
        name
        for name in one.names
        if not any(map(known.has_word, name.words)) and one.terms_of(name.text) - FAMILY.keys()
    ]
