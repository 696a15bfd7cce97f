"""Claims that have all of their source's words, and join them up wrongly."""

import re
from itertools import pairwise

from citewatch.judge.support.premise import Objection, Premise
from citewatch.text.clauses import split_clauses
from citewatch.text.concepts import exclude_each_other, key_terms
from citewatch.text.facts import Value, agree, read_names, read_values, without_values
from citewatch.text.names import Name

_CONTRAST = re.compile(r"\b(?:but|while|whereas)\b|(?<=[でが])、")
_PASSIVE = re.compile(r"\bby\b")


def misattached(claim: str, premise: Premise) -> Objection | None:
    text = premise.text
    by_sentence, by_clause = (
        _misattached_value(claim, parts) for parts in (text.split("\n"), split_clauses(text))
    )
    return (
        by_sentence
        or by_clause
        or _other_side(claim, text)
        or _misattached_name(claim, text)
        or _swapped_names(claim, text)
    )


def _misattached_value(claim: str, clauses: list[str]) -> Objection | None:
    """`Basic costs $7`, from `Basic costs $5 and Pro costs $7`."""
    for value in read_values(claim):
        own = [clause for clause in clauses if any(agree(value, other) for other in read_values(clause))]
        for clause in clauses:
            alternative = next((other for other in read_values(clause) if other.kind == value.kind), None)
            if (
                alternative
                and own
                and clause not in own
                and all(_fits_better(claim, value, clause, it) for it in own)
            ):
                return Objection(
                    f"The source gives {alternative.text} for this, and {value.text} for something else.",
                    contradicts=True,
                )
    return None


def _fits_better(claim: str, value: Value, alternative: str, own: str) -> bool:
    mine, theirs = _said(claim, value, own), _said(claim, value, alternative)
    wanted = _said(claim, value, claim)
    if exclude_each_other(mine, wanted) and not exclude_each_other(theirs, wanted):
        return True
    return mine & wanted < theirs & wanted and bool(mine - wanted - theirs)


def _said(claim: str, value: Value, clause: str) -> frozenset[str]:
    """The clause's words, and its values of other kinds, spelled as in the claim if that has them."""
    others = [other for other in read_values(clause) if other.kind != value.kind]
    spelled = {
        next((each.text for each in read_values(claim) if agree(each, other)), other.text) for other in others
    }
    return key_terms(without_values(clause)) | spelled


def _other_side(claim: str, text: str) -> Objection | None:
    """`Bikes pay $4`, from `Cars pay $4, while bikes are free`."""
    sides, wanted = _CONTRAST.split(text), key_terms(without_values(claim))
    for value in read_values(claim):
        own = [side for side in sides if any(agree(value, other) for other in read_values(side))]
        others = [side for side in sides if side not in own]
        beside, elsewhere = (key_terms(without_values(" ".join(each))) for each in (own, others))
        if own and (wanted & elsewhere) - beside and beside - wanted:
            return Objection(f"The source gives {value.text} for something else.")
    return None


def _misattached_name(claim: str, text: str) -> Objection | None:
    """`Designed by Acme`, from `designed by Jane Roe and built by Acme`."""
    given = [(name, _done_by(text, name)) for name in read_names(text)]
    for name in read_names(claim):
        action = _done_by(claim, name)
        own = [its for other, its in given if other.words == name.words]
        if action and own and all(its and its != action for its in own):
            return Objection(f"The source gives {name.text} another part in it.")
    return None


def _done_by(text: str, name: Name) -> frozenset[str]:
    verb = re.search(r"(\w+) by $", text[max(0, name.start - 30) : name.start])
    return key_terms(verb[1]) if verb else frozenset()


def _swapped_names(claim: str, text: str) -> Objection | None:
    """`Acme bought Globex`, from `Globex bought Acme`."""
    for one, other in pairwise(read_names(claim)):
        between = claim[one.end : other.start]
        for first, second in pairwise(read_names(text)):
            if {first.words, second.words} != {one.words, other.words} or not key_terms(between):
                continue
            theirs = text[first.end : second.start]
            turned = (first.words != one.words) != (
                bool(_PASSIVE.search(between)) != bool(_PASSIVE.search(theirs))
            )
            if turned and key_terms(between) == key_terms(theirs):
                return Objection(f"The source has {one.text} and {other.text} the other way round.")
    return None
