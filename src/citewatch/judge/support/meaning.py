"""Judging a claim by its meaning: an entailment model within a fitted score."""

from citewatch.judge.support.about import may_be_of_another
from citewatch.judge.support.doubts import doubts
from citewatch.judge.support.features import LIKELY, Reading
from citewatch.judge.support.figures import has_only_other_figures, unsupported_values
from citewatch.judge.support.overlap import coverage, is_translated
from citewatch.judge.support.premise import Judgement, Objection, Premise
from citewatch.judge.support.score import Weights
from citewatch.text.clauses import states_one_fact

_SUPPORTED = "The source's words support it."
_NOT_SUPPORTED = "The source's words do not support it."
_OTHERWISE = Objection("The source says otherwise.")
_SAME_SUBJECT = 0.5
# With this much to spare, no other sentences are tried, and no second opinion is wanted.
_CLEAR_MARGIN = 1.0


def judge_by_meaning(reading: Reading, weights: Weights) -> Judgement:
    close = None
    for premise, features in reading.candidates(lambda so_far: weights.margin(so_far) >= 0):
        if (margin := weights.margin(features)) >= _CLEAR_MARGIN:
            return Judgement("supported", _SUPPORTED, premise.sentences)
        if margin >= 0 and not close:
            close = Judgement("supported", _SUPPORTED, premise.sentences, is_close=True)
    return close or _contradiction(reading) or _shortfall(reading, weights).as_judgement()


def _shortfall(reading: Reading, weights: Weights) -> Objection:
    """Of the widest premise, which lacks only what the source lacks: its veto, or a doubt that weighs much."""
    widest, vetoed = max(
        zip(reading.choices, reading.vetoes, strict=True), key=lambda it: len(it[0].sentences)
    )
    grave = (
        doubt for name, doubt in doubts(reading.claim, widest) if weights.of.get(name, 0) <= -_CLEAR_MARGIN
    )
    return vetoed or next(grave, Objection(_NOT_SUPPORTED))


def _contradiction(reading: Reading) -> Judgement | None:
    claim, choices = reading.claim, reading.choices
    if reading.other_value:
        return _OTHERWISE.as_judgement([reading.other_value])
    # One sentence cannot hold all the figures of several facts, so lacking one is no denial.
    is_spread = not states_one_fact(claim) and any(
        not unsupported_values(claim, each.text) for each in choices
    )
    for premise, vetoed in zip(choices, reading.vetoes, strict=True):
        if is_spread and unsupported_values(claim, premise.text):
            continue
        found = vetoed or next((doubt for _, doubt in doubts(claim, premise) if doubt.contradicts), None)
        denial = found if found and found.contradicts else None
        # One sentence denies it, alone or with the nearest to say what it speaks of.
        is_narrow = premise.sentences[1:] in ([], choices[0].sentences)
        if (premise is choices[0] or (denial and is_narrow)) and _says_otherwise(reading, premise):
            return (denial or _OTHERWISE).as_judgement(premise.sentences)
    return None


def _says_otherwise(reading: Reading, premise: Premise) -> bool:
    claim = reading.claim
    return _is_on_the_same_thing(claim, premise) and reading.predict(premise, claim).contradicts >= LIKELY


def _is_on_the_same_thing(claim: str, premise: Premise) -> bool:
    """A model also sees contradictions between texts that speak of different things."""
    if may_be_of_another(claim, premise) or has_only_other_figures(claim, premise.sentences[0].text):
        return False
    shared = coverage(claim, premise.labelled_text)
    # A translation shares at most names and figures with its source.
    return shared > 0 if is_translated(claim, premise) else shared >= _SAME_SUBJECT
