"""Judging a claim by its meaning: the rules, then an entailment model within a fitted score."""

from citewatch.judge.support.features import Reading
from citewatch.judge.support.figures import has_only_other_figures, unsupported_values
from citewatch.judge.support.overlap import coverage, is_translated
from citewatch.judge.support.premise import Judgement, Objection, Premise
from citewatch.judge.support.rows import row_named_instead
from citewatch.judge.support.rules import gravest
from citewatch.judge.support.score import Features, Weights
from citewatch.judge.support.subject import wrong_subject
from citewatch.text.clauses import states_one_fact

_SUPPORTED = "The source's words support it."
_NOT_SUPPORTED = "The source's words do not support it."
_OF_SOMETHING_ELSE = "The source has its words, but may be saying them of something else."
_RIVAL_READINGS = ("better_variant", "said_elsewhere")
_LIKELY = 0.7
_SAME_SUBJECT = 0.5
# With this much to spare, no other sentences are tried, and no second opinion is wanted.
_CLEAR_MARGIN = 1.0


def judge_by_meaning(reading: Reading, weights: Weights) -> Judgement:
    scored: list[tuple[float, Premise, Features]] = []
    for premise, features in reading.candidates():
        if (margin := weights.margin(features)) >= _CLEAR_MARGIN:
            return Judgement("supported", _SUPPORTED, premise.sentences)
        scored.append((margin, premise, features))
    for margin, premise, _ in scored:
        if margin >= 0:
            return Judgement("supported", _SUPPORTED, premise.sentences, is_close=True)
    if contradiction := _contradiction(reading):
        return contradiction
    if any(own["entails"] > 0 and any(map(own.get, _RIVAL_READINGS)) for _, _, own in scored):
        return Judgement("not_found", _OF_SOMETHING_ELSE)
    # The widest premise lacks only what the source lacks.
    widest = max(range(len(reading.choices)), key=lambda n: len(reading.choices[n].sentences))
    lacking = gravest(reading.objections[widest])
    return Judgement("not_found", lacking.reason if lacking and lacking.firm else _NOT_SUPPORTED)


def _contradiction(reading: Reading) -> Judgement | None:
    claim, choices = reading.claim, reading.choices
    # One sentence cannot hold all the figures of several facts, so lacking one is no denial.
    is_spread = not states_one_fact(claim) and any(
        not unsupported_values(claim, each.text) for each in choices
    )
    for premise, found in zip(choices, map(gravest, reading.objections), strict=True):
        if is_spread and unsupported_values(claim, premise.text):
            continue
        if (
            _may_contradict(claim, premise, found, premise is choices[0])
            and reading.predict(premise, claim).contradicts >= _LIKELY
        ):
            reason = found.reason if found and found.contradicts else "The source says otherwise."
            return Judgement("contradicted", reason, premise.sentences)
    return None


def _may_contradict(claim: str, premise: Premise, found: Objection | None, is_nearest: bool) -> bool:
    """A model also sees contradictions between texts that speak of different things."""
    has_alternative = found is not None and found.contradicts and len(premise.sentences) == 1
    if not (is_nearest or has_alternative) or wrong_subject(claim, premise):
        return False
    nearest = premise.sentences[0]
    if row_named_instead(claim, nearest, premise.others) or has_only_other_figures(claim, nearest.text):
        return False
    shared = coverage(claim, premise.labelled_text)
    # A translation shares at most names and figures with its source.
    return shared > 0 if is_translated(claim, premise) else shared >= _SAME_SUBJECT
