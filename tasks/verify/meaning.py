"""Judging a claim by its meaning: the rules, then an entailment model."""

import math
import re
from collections.abc import Sequence
from functools import cache

from citewatch.tasks.text.facts import read_values
from citewatch.tasks.text.quantities import Quantity
from citewatch.tasks.verify.entailment import Entailment, Odds
from citewatch.tasks.verify.grounds import Grounds, Judgement, Objection
from citewatch.tasks.verify.overlap import ON_TOPIC, coverage, is_translated
from citewatch.tasks.verify.rules import objection
from citewatch.tasks.verify.subject import wrong_subject

_DIGITS = re.compile(r"\d+")
_NOT_BORNE = "The source's words do not bear it out."
_LIKELY, _SURE = 0.7, 0.9
_SAME_SUBJECT = 0.5
# Any added text sways the model a little, so sentences that add none of the claim's words must sway it more.
_PADDING = 2.0
# What it adds to the model's log-odds that the source has all of the claim's words, rather than none.
_WEIGHT_OF_WORDS = 4.0


def judge_by_meaning(claim: str, choices: Sequence[Grounds], model: Entailment) -> Judgement:
    """The model is slow, so it reads only what the rules pass, and no further than the first support."""
    odds = cache(lambda premise: model.odds(premise, _in_figures_of(premise, claim)))
    nearest, objections = choices[0], []
    for grounds in choices:
        objections.append(found := objection(claim, grounds))
        if (found and found.firm) or not (
            coverage(claim, grounds.text) >= ON_TOPIC or is_translated(claim, grounds)
        ):
            continue
        shared = coverage(claim, grounds.premise)
        is_padded = len(grounds.sentences) > 1 and shared <= coverage(claim, nearest.premise)
        if _bears(odds(grounds.premise), shared, model.bar + _PADDING * is_padded, found):
            return Judgement("supported", "The source's words bear it out.", grounds.sentences)
    for grounds, found in zip(choices, objections, strict=True):
        if (
            _may_contradict(claim, grounds, found, grounds is nearest)
            and odds(grounds.premise).contradicts >= _LIKELY
        ):
            reason = found.reason if found and found.contradicts else "The source says otherwise."
            return Judgement("contradicted", reason, grounds.sentences)
    # The widest grounds lack only what the source lacks.
    lacking = objections[-1]
    return Judgement("not_found", lacking.reason if lacking and lacking.firm else _NOT_BORNE)


def _in_figures_of(premise: str, claim: str) -> str:
    """A model cannot convert or round, so it reads 1,200 m for 1.2 km. The rules have compared them."""
    given = [value for value in read_values(premise) if isinstance(value, Quantity)]
    for value in reversed(read_values(claim)):
        if isinstance(value, Quantity) and value.hedge in ("", "about"):
            same = [other.text for other in given if other.kind == value.kind and value.borne_by(other)]
            if same and _DIGITS.findall(value.text) not in map(_DIGITS.findall, same):
                claim = claim[: value.start] + same[0] + claim[value.end :]
    return claim


def _may_contradict(claim: str, grounds: Grounds, found: Objection | None, is_nearest: bool) -> bool:
    """A model also sees contradictions between texts that speak of different things."""
    has_rival = found is not None and found.contradicts and len(grounds.sentences) == 1
    if not (is_nearest or has_rival) or wrong_subject(claim, grounds):
        return False
    shared = coverage(claim, grounds.premise)
    # A translation shares at most names and figures with its source.
    return shared > 0 if is_translated(claim, grounds) else shared >= _SAME_SUBJECT


def _bears(odds: Odds, shared: float, bar: float, doubt: Objection | None) -> bool:
    if odds.follows <= odds.contradicts or (doubt and odds.follows < _SURE):
        return False
    log_odds = math.log(odds.follows / max(1 - odds.follows, 1e-9))
    return log_odds + _WEIGHT_OF_WORDS * shared >= bar
