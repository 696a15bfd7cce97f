"""Whether two sentences give different answers about the same thing.

Figures and dates say whether the answers differ. Whether they are of `the same thing` is a fitted score, in which
each sign is a way for both to be true. `python -m benchmarks.fit_conflicts` writes the weights.
"""

import json
import re
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from itertools import pairwise

from citewatch import lang
from citewatch.judge.subject import Signs
from citewatch.judge.value_subject import owner_signs
from citewatch.text.answer_names import answer_name
from citewatch.text.concepts import FAMILY, exclude_each_other, of_family
from citewatch.text.facts import Value, agree
from citewatch.text.markets import find_markets
from citewatch.text.scope import differ_in_scope, limits
from citewatch.text.statements import ParsedStatement
from citewatch.values.quantities import Quantity

_FIXED = {"#length", "#width", "#height", "#depth", "#area", "#population", "#found", "#build"}
_BEGINNINGS = {"#found", "#start", "#open"}
_LIFE = {"#birth", "#death"}
_OTHER_EVENTS = {"#found", "#release", "#announce", "#update", "#cancel", *_LIFE}
_LEAVING_OUT = lang.pattern("<whole conflicts.leaving_out>", re.IGNORECASE)
_PAST = lang.pattern("<whole conflicts.past>")
_BETWEEN_ENDS = lang.pattern(" ?(?:[-–—~〜～]|<conflicts.between_ends>) ?")


@cache
def fitted_weights() -> Mapping[str, float]:
    weights: dict[str, float] = json.loads(files(__package__).joinpath("weights.json").read_bytes())
    return weights


def disagree(one: ParsedStatement, other: ParsedStatement) -> bool:
    # No sign speaks for a dispute, so most pairs are settled by the cheapest.
    return _is_likely(_topic_signs(one, other)) and any(map(_is_likely, disputes(one, other)))


def _is_likely(signs: Signs) -> bool:
    return sum(fitted_weights()[name] * value for name, value in signs.items()) > 0


def disputes(one: ParsedStatement, other: ParsedStatement) -> list[Signs]:
    """The signs for each pair of answers that differ. Empty if none do, or if their scopes keep them apart."""
    differences = list(_differences(one, other)) if one.matched and other.matched else []
    if not differences or differ_in_scope(_scope(one), _scope(other)):
        return []
    shared = _topic_signs(one, other) | _scope_signs(one, other)
    return [shared | own for own in differences]


def _differences(one: ParsedStatement, other: ParsedStatement) -> Iterator[Signs]:
    if one.denies != other.denies:
        if not (one.answers or other.answers) or any(agree(a, b) for a in one.answers for b in other.answers):
            yield _denial_signs(one, other) if one.denies else _denial_signs(other, one)
        return
    if one.denies:
        return
    own, others = one.answers, other.answers
    if not (own or others):
        own, others = [*one.measured], [*other.measured]
    if not (_is_among(own, other) or _is_among(others, one)):
        yield from (_value_signs(one, a, other, b) for a in own for b in others if a.kind == b.kind)
    mine, theirs = answer_name(one), answer_name(other)
    if mine and theirs and not (mine & (other.terms | other.context) or theirs & (one.terms | one.context)):
        yield _name_signs(one, other)


def _is_among(values: list[Value], statement: ParsedStatement) -> bool:
    """Whether `statement` gives one of these, or a range or a lower bound that holds it."""
    given = statement.values
    if any(agree(value, known) for value in values for known in statement.answers or given):
        return True
    ranges = [
        (low.kind, low.amount, high.amount)
        for low, high in pairwise(given)
        if isinstance(low, Quantity) and isinstance(high, Quantity) and low.kind == high.kind
        if _BETWEEN_ENDS.fullmatch(statement.text, low.end, high.start)
    ]
    floors = (low for low in statement.answers if isinstance(low, Quantity) and low.hedge == "over")
    ranges += [(low.kind, low.amount, 1.99 * low.amount) for low in floors]
    figures = [value for value in values if isinstance(value, Quantity)]
    return any(
        kind == value.kind and low <= value.amount <= high for value in figures for kind, low, high in ranges
    )


def _topic_signs(one: ParsedStatement, other: ParsedStatement) -> Signs:
    asked, shared, either = one.asked, one.covered & other.covered, one.covered | other.covered
    # A question typed in lower case shows no names, but the pages do.
    shown = (one.terms_of(name.text) for name in one.names + other.names if name.sure)
    names = asked.subject.terms.union(*shown)
    concepts = of_family(asked.topic, "event") | of_family(either, "measure") | of_family(either, "")
    # One may use another verb, as long as both say what of the subject is meant.
    but_for_a_word = len(either - shared) == 1 and all(
        (shared - names, asked.subject.terms, either - shared - FAMILY.keys())
    )
    # The answer to `how long` may be `30 days`, with no word for length.
    wanted = either | asked.topic - {"#length"}
    return {
        "constant": 1.0,
        "off_topic": len(shared) < 0.6 * len(wanted),
        "lacks_a_name": not names & either <= shared,
        "lacks_a_concept": not concepts <= shared,
        "other_words": not but_for_a_word and len(shared) < 0.75 * len(either),
        "no_shared_subject": not asked.topic - FAMILY.keys() and _share_no_name(one, other),
    }


def _share_no_name(one: ParsedStatement, other: ParsedStatement) -> bool:
    """If the question names nothing, as `What is the price?` does not, the pages must name one thing."""

    def named(side: ParsedStatement) -> frozenset[str]:
        names = [side.title_and_heading.partition("\n")[0], *(name.text for name in side.names if name.sure)]
        return side.terms_of("\n".join(names)).difference(FAMILY, answer_name(side))

    mine, theirs = named(one), named(other)
    return bool(mine or theirs) and not (
        mine & (other.terms | other.context) or theirs & (one.terms | one.context)
    )


def _is_fixed(statement: ParsedStatement) -> bool:
    """Whether its answer is the same in every market, as a bridge's length is and a warranty's is not."""
    is_a_period = any(value.kind == "duration" for value in statement.answers)
    return bool(statement.asked.topic & (_FIXED | _LIFE)) and not is_a_period


def _scope(statement: ParsedStatement) -> str:
    """The words that may limit it."""
    # Any year or country may be mentioned beside a height.
    if _is_fixed(statement):
        return "\n".join(
            limit.text for limit in limits(statement.text) if limit.value not in statement.answers
        )
    return _without_answers(statement)


def _without_answers(statement: ParsedStatement) -> str:
    text = statement.text
    for value in statement.values:
        if statement.asked.kinds and statement.asked.takes(value):
            text = text[: value.start] + "\0" * len(value.text) + text[value.end :]
    return text


def _scope_signs(one: ParsedStatement, other: ParsedStatement) -> Signs:
    question, pairs = one.asked.text, ((one, other), (other, one))
    mine, theirs = (f"{_scope(side)}\n{side.title_and_heading}" for side in (one, other))
    kinds = ("version",) if _is_fixed(one) else ("version", "market")
    return {
        "headed_otherwise": differ_in_scope(mine, theirs),
        # `In the EU it is two years` does not dispute `It is one year`.
        "exception": any(
            limit.kind in kinds
            and a.terms_of(limit.text) - a.terms_of(f"{question}\n{b.text}\n{b.title_and_heading}")
            for a, b in pairs
            for limit in limits(_without_answers(a))
        ),
        "leaves_out": any(
            _LEAVING_OUT.search(a.text) and not _LEAVING_OUT.search(f"{question}\n{b.text}") for a, b in pairs
        ),
    }


def _value_signs(one: ParsedStatement, mine: Value, other: ParsedStatement, theirs: Value) -> Signs:
    asked, near, far = one.asked, one.terms_around(mine), other.terms_around(theirs)
    pairs = (one, mine, other), (other, theirs, one)
    return owner_signs(one, mine, other, theirs) | {
        "opposites": exclude_each_other(near, far),
        "names_a_part": bool(of_family(near ^ far, "part") - asked.topic),
        "other_event": any(_is_another_event(*pair) for pair in pairs),
        "other_ordinal": any(_has_another_ordinal(*pair) for pair in pairs),
    }


def _is_another_event(statement: ParsedStatement, value: Value, other: ParsedStatement) -> bool:
    """A festival was `announced` before it was held."""
    topic = statement.asked.topic
    events = of_family(statement.terms_around(value), "event") - other.terms - topic
    if value.kind == "date" and not of_family(topic, "event"):
        return bool(events & _OTHER_EVENTS)
    return bool(events & (_LIFE | _BEGINNINGS if value.kind == "count" else _LIFE))


def _has_another_ordinal(statement: ParsedStatement, value: Value, other: ParsedStatement) -> bool:
    """`the second tunnel` opened later, and a festival was `first held` before this one."""
    asked, (start, end) = statement.asked, statement.clause_of(value.start)
    is_any_event = value.kind == "date" and not of_family(asked.topic, "event")
    return any(
        (is_any_event if place.amount == 1 else bool(statement.terms_of(place.noun) & asked.topic))
        and not any(agree(place, known) for known in (*asked.given, *other.values))
        for place in statement.values
        if isinstance(place, Quantity) and place.ordinal and start <= place.start < end
    )


def _denial_signs(denial: ParsedStatement, assertion: ParsedStatement) -> Signs:
    asked = denial.asked
    if asked.form != "yes_no":
        denies_the_value = asked.kinds and denial.answers and len(denial.matched) > 1
        unshared = (denial.terms ^ assertion.terms) - asked.topic - (denial.context & assertion.context)
        return {"denies_another": bool(unshared) and not denies_the_value}
    known = asked.topic | assertion.terms | assertion.context
    unshared = (assertion.matched - denial.covered) | (denial.matched - assertion.covered)
    return {
        "denies_another": len(unshared) > len(asked.topic) // 6,
        # `does not support it on Windows` denies less than was asked.
        "denies_less": len(denial.terms_of(denial.main_clause) - known) > 1,
    }


def _name_signs(one: ParsedStatement, other: ParsedStatement) -> Signs:
    topic = one.asked.topic
    countries = {
        any(
            side.terms_of(side.text[start:end]) == answer_name(side)
            for _, start, end in find_markets(side.text)
        )
        for side in (one, other)
    }
    return {
        "names_a_part": bool(of_family(one.terms ^ other.terms, "part") - topic),
        # A city and its country are both where something is.
        "city_and_country": len(countries) > 1,
        # An office changes hands, where a bridge keeps its designer.
        "former_holder": topic & FAMILY.keys() <= {"#chief"}
        and bool(_PAST.search(one.text)) != bool(_PAST.search(other.text)),
    }
