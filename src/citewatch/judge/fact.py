"""Is this the same fact? For two sentences, two versions of one sentence, and two short answers."""

import re
from dataclasses import replace
from typing import Literal

from rapidfuzz.distance import Levenshtein

from citewatch.judge.disagreement import disagree
from citewatch.text.answer_names import answer_name
from citewatch.text.concepts import exclude_each_other, has_opposite
from citewatch.text.facts import (
    Value,
    agree,
    missing_facts,
    missing_names,
    read_names,
    read_values,
    supported_by,
)
from citewatch.text.negation import is_negated, negations
from citewatch.text.patterns import Pattern
from citewatch.text.questions import Question
from citewatch.text.scope import differ_in_scope, limits
from citewatch.text.statements import ParsedStatement
from citewatch.text.terms import content_terms, fold, terms
from citewatch.text.wording import wording
from citewatch.values.numerals import plain
from citewatch.values.quantities import Quantity

Relation = Literal["same", "differs", "unrelated"]

_MOST_OF_IT = 0.7
_HALF = 0.5
# Without its query, where sites put tokens that change on each visit.
_LINK = Pattern(r"https?://[\w./:@%~+=-]*\w", re.ASCII)
# `West Virginia` is not a fuller name of `Virginia`.
_MAKES_ANOTHER_PLACE = Pattern(r"\b(?:New|(?:North|South|East|West)(?:ern)?|Upper|Lower) \Z")
# They are too common to be terms, and `out of stock` is not `in stock`.
_PARTICLES = {"out", "off", "down"}
_OVERTURNING = {"#cancel", "#resign", "#old"}


def relation(
    a: ParsedStatement, b: ParsedStatement, question: Question, *, is_edit: bool = False
) -> Relation:
    """`same` if `a` gives the answer that `b` gives, and `differs` if they give two for one thing.

    With `is_edit`, `b` is a later version of `a` and so about the same thing. Figures are then compared
    exactly, and other words with the same facts are `unrelated`.
    """
    a, b = (one if one.asked == question else replace(one, asked=question) for one in (a, b))
    if not is_edit:
        return "same" if _gives_the_fact_of(a, b) else "differs" if disagree(a, b) else "unrelated"
    if is_respelled(a.text, b.text):
        return "same"
    if _facts_differ(a, b):
        return "differs"
    # Where a figure or a name is the answer, the words around it are free. Where words are, they count.
    return "same" if a.gives_a_value or _keeps_the_name(a, b) or a.terms == b.terms else "unrelated"


def same_answer(one: str, other: str, *, exactly: bool = False) -> bool:
    """`1.2 km` and `1,200 m` are, and so are `Messi` and `Lionel Messi`. Not `exactly`, so are 5% and 5.2%."""
    mine, theirs = read_values(one), read_values(other)
    if exactly and (mine or theirs):
        return len(mine) == len(theirs) and all(map(_is_same_value, mine, theirs))
    if mine and theirs:
        fewer, more = sorted((mine, theirs), key=len)
        return all(any(agree(value, given) for given in more) for value in fewer)
    my_terms, their_terms = set(content_terms(one)), set(content_terms(other))
    if not (my_terms and their_terms):
        return fold(one) == fold(other)
    shorter, longer = sorted((one, other), key=len)
    if _MAKES_ANOTHER_PLACE.search(longer.partition(shorter)[0]) and shorter in longer:
        return False
    # `Linux and Windows` has a name more than `Linux`, and is no fuller form of it.
    if exactly and is_enumeration(longer):
        return my_terms == their_terms
    return my_terms <= their_terms or their_terms <= my_terms


def is_enumeration(answer: str) -> bool:
    return answer.count(", ") > 1 or any(joint in answer for joint in (" and ", " or ", "、", "\n"))


def says_all_of(text: str, other: str, question: Question) -> bool:
    """Whether `text` can be cited for `other`. One figure, name or "not" apart, it cannot."""
    if is_negated(text) != is_negated(other) or missing_facts(other, text):
        return False
    statement = ParsedStatement(question, other)
    said = set(content_terms(statement.words))
    unsaid = said - set(terms(text))
    if statement.answers:
        return len(unsaid) <= _HALF * len(said)
    # If it also has the value that `other` lacks, it is no repeat.
    return not unsaid and not ParsedStatement(question, text).answers


def is_respelled(before: str, after: str) -> bool:
    """Whether only a spelling was mended. Words that begin otherwise, as `disabled` does, are other words."""
    old, new = wording(before).split(), wording(after).split()
    names = set(wording(" ".join(name.text for name in read_names(f"{before} {after}"))).split())
    return len(old) == len(new) and all(
        one == other
        or (
            (one + other).isalpha()
            and one[:3] == other[:3]
            and Levenshtein.distance(one, other) == 1
            and min(len(one), len(other)) > 4
            and names.isdisjoint((one, other))
        )
        for one, other in zip(old, new, strict=True)
    )


def is_qualified(statement: ParsedStatement) -> bool:
    """Whether it has a denial, or a word such as `cancelled`."""
    return bool(_denials(statement) or statement.terms & _OVERTURNING)


def is_overturned(before: ParsedStatement, after: ParsedStatement) -> bool:
    """Whether a denial, a market, a value that answers or a word such as `rose` or `cancelled` was changed."""
    if _denials(before) != _denials(after) or _markets(before) != _markets(after):
        return True
    dropped, added = before.terms - after.terms, after.terms - before.terms
    if exclude_each_other(dropped, added) or _OVERTURNING & (dropped | added):
        return True
    reworded = set(wording(before.text).split()) ^ set(wording(after.text).split())
    if before.asked.form == "yes_no" and _PARTICLES & reworded:
        return True
    kinds = {value.kind for value in before.answers}
    return before.gives_a_value and (
        not set(_values_lost(before, after)).isdisjoint(before.answers)
        or any(value.kind in kinds for value in _values_lost(after, before))
    )


def _facts_differ(before: ParsedStatement, after: ParsedStatement) -> bool:
    # Two cells of a row may trade their values.
    are_swapped = wording(before.words) == wording(after.words) and not all(
        map(_is_same_value, before.values, after.values)
    )
    holders = answer_name(before), answer_name(after)
    if are_swapped or is_overturned(before, after) or (all(holders) and holders[0].isdisjoint(holders[1])):
        return True
    lost, gained = _values_lost(before, after), _values_lost(after, before)
    names = [_has_a_name_of_its_own(before, after), _has_a_name_of_its_own(after, before)]
    if not before.gives_a_value:
        return bool(lost or gained or any(names)) or _LINK.findall(before.text) != _LINK.findall(after.text)
    # Beside the value that answers, a detail may come or go, but not turn into another.
    return all(names) or not {value.kind for value in lost}.isdisjoint(value.kind for value in gained)


def _keeps_the_name(before: ParsedStatement, after: ParsedStatement) -> bool:
    if holder := answer_name(before):
        return holder == answer_name(after) or (holder <= after.terms and before.matched <= after.matched)
    names = (before.terms_of(name.text) - before.asked.topic for name in before.names if name.sure)
    return before.asked.form == "name" and before.asked.text.isascii() and any(names)


def _gives_the_fact_of(one: ParsedStatement, other: ParsedStatement) -> bool:
    start, found, end = wording(other.text).partition(wording(one.text))
    rest = replace(other, text=f"{start} {end}")
    # It may be run together with words that say nothing to the question.
    if found and not (rest.matched or rest.values or is_qualified(rest)):
        return True
    if (
        one.denies != other.denies
        or differ_in_scope(one.text, other.text)
        or "#cancel" in one.terms ^ other.terms
    ):
        return False
    if other.gives_a_value and other.matched:
        return one.coverage >= min(_HALF, other.coverage) and all(
            any(_restates(value, known) for known in one.answers) for value in other.answers
        )
    if (mine := answer_name(one)) and (theirs := answer_name(other)):
        return not mine.isdisjoint(theirs)
    if (
        any(not any(agree(value, known) for known in one.values) for value in other.values)
        or _has_a_name_of_its_own(other, replace(one, text=f"{one.text}\n{one.asked.text}"))
        or exclude_each_other(one.terms - other.terms, other.terms - one.terms)
    ):
        return False
    # A question for a yes or a name has its answer in the denial or the names, which were just compared.
    form = one.asked.form
    is_settled = form == "yes_no" or (form == "name" and not missing_names(other.text, one.text))
    if is_settled and min(one.coverage, other.coverage) >= _MOST_OF_IT:
        return True
    return len(other.terms & (one.terms | one.context)) >= _MOST_OF_IT * len(other.terms)


def _has_a_name_of_its_own(one: ParsedStatement, other: ParsedStatement) -> bool:
    return any(name.sure for name in missing_names(one.text, f"{other.text}\n{other.title_and_heading}"))


def _denials(statement: ParsedStatement) -> int:
    return len(negations(statement.text)) + has_opposite(statement.text)


def _markets(statement: ParsedStatement) -> set[Value | str]:
    return {limit.value for limit in limits(statement.text) if limit.kind == "market"}


def _values_lost(one: ParsedStatement, other: ParsedStatement) -> list[Value]:
    return [value for value in one.values if not any(_is_same_value(value, kept) for kept in other.values)]


def _is_same_value(value: Value, other: Value) -> bool:
    """Stricter than agreeing: a page that goes from 5% to 5.2%, or from May to 3 May, has news."""
    if isinstance(value, Quantity) and isinstance(other, Quantity):
        if {value.hedge, other.hedge} == {"over", "under"}:
            return False
        if value.unit == other.unit:
            return f"{value.amount:.10g}" == f"{other.amount:.10g}"
        return bool(value.unit and other.unit) and agree(value, other)
    # 1905年(明治38年) gives its year twice, and only the first is read.
    if "(" in plain(value.text) and "(" in plain(other.text):
        return wording(value.text) == wording(other.text)
    return supported_by(value, other) and supported_by(other, value)


def _restates(value: Value, known: Value) -> bool:
    """Another page may round a known figure or give it more exactly. A new patch version is news."""
    return supported_by(value, known) if value.kind == "version" else agree(value, known)
