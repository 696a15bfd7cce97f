"""What the fitted score weighs: a model's view of a claim and of its parts, and what the rules only suspect."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, partial

from citewatch.judge.support.certainty import added_absolute, dropped_doubt
from citewatch.judge.support.dispute import has_better_variant, is_said_elsewhere
from citewatch.judge.support.entailment import Entailment, Probabilities
from citewatch.judge.support.overlap import coverage, is_on_topic, is_translated
from citewatch.judge.support.parts import Part, parts_of
from citewatch.judge.support.premise import Objection, Premise
from citewatch.judge.support.rules import objections
from citewatch.judge.support.score import Features
from citewatch.text.clauses import states_one_fact
from citewatch.text.facts import read_values
from citewatch.text.quantities import Quantity

_DIGITS = re.compile(r"\d+")
# Beyond these log odds, a model is no more often right.
_SUREST = 6.0
_UNLIKELY, _SURE, _CERTAIN = 0.02, 0.9, 0.98
# Sentences with this much less of the claim's words than others have are not worth the model's time.
_FAR_FEWER_WORDS = 0.3


class Reading:
    """One claim against the sets of sentences that may support it. The model reads each pair once."""

    def __init__(self, claim: str, choices: Sequence[Premise], model: Entailment) -> None:
        self.claim, self.choices = claim, choices
        self.objections = [objections(claim, each) for each in choices]
        self._predict = cache(lambda text, said: model.predict(text, _in_figures_of(text, said)))

    def predict(self, premise: Premise, said: str) -> Probabilities:
        return self._predict(premise.labelled_text, said)

    def candidates(self) -> Iterator[tuple[Premise, Features]]:
        """Those that the rules pass, one by one, so that the model need not read on after a sure one."""
        passed = [
            (premise, found, coverage(self.claim, premise.labelled_text))
            for premise, found in zip(self.choices, self.objections, strict=True)
            if not any(each.firm for each in found)
            and (is_on_topic(self.claim, premise) or is_translated(self.claim, premise))
        ]
        most = max((shared for _, _, shared in passed), default=0.0)
        for premise, found, shared in passed:
            if shared >= most - _FAR_FEWER_WORDS or states_one_fact(self.claim):
                yield premise, self._features(premise, found, shared)

    def _unsaid(self, part: Part, premise: Premise) -> float:
        """Near 1 if the source has none of the part's own words, and the model does not find it said in others."""
        own = self.claim[part.start : part.end]
        lacking = 1 - coverage(own, premise.labelled_text)
        if not lacking:
            return 0.0
        nearest = max(
            premise.sentences, key=lambda it: (coverage(own, it.text), coverage(part.text, it.text))
        )
        entails = self.predict(Premise([nearest]), part.text).entails
        if entails < _SURE:
            entails = max(entails, self.predict(premise, part.text).entails)
        return lacking * (1 - entails)

    def _features(self, premise: Premise, found: Sequence[Objection], shared: float) -> Features:
        claim, nearest = self.claim, self.choices[0]
        whole, parts, is_wide = self.predict(premise, claim), parts_of(claim), len(premise.sentences) > 1
        features = {
            "constant": 1.0,
            "entails": max(-_SUREST, min(_SUREST, whole.log_odds)) / _SUREST,
            "contradicts": whole.contradicts,
            "words": shared,
            "has_figures": bool(read_values(claim)),
            "has_parts": bool(parts),
            "part_unsaid": max((self._unsaid(each, premise) for each in parts), default=0.0),
            "drops_doubt": bool(dropped_doubt(claim, premise.sentences[0].text)),
            "adds_absolute": bool(added_absolute(claim, premise.text)),
            # Any added text sways the model a little.
            "padded": is_wide and shared <= coverage(claim, nearest.labelled_text),
            **{each.doubt: 1.0 for each in found if each.doubt},
        }
        if _UNLIKELY < whole.entails < _CERTAIN:
            features["better_variant"] = has_better_variant(claim, premise, partial(self.predict, premise))
        if whole.entails < (_CERTAIN if is_wide else _SURE) and states_one_fact(claim):
            features["said_elsewhere"] = is_said_elsewhere(claim, premise)
        if premise is not nearest and whole.entails < _CERTAIN and states_one_fact(claim):
            features["nearest_denies"] = self.predict(nearest, claim).contradicts
        return {name: float(value) for name, value in features.items()}


def _in_figures_of(premise: str, claim: str) -> str:
    """A model cannot convert or round, so it reads 1,200 m for 1.2 km. The rules have compared them."""
    given = [value for value in read_values(premise) if isinstance(value, Quantity)]
    for value in reversed(read_values(claim)):
        if isinstance(value, Quantity) and value.hedge in ("", "about"):
            same = [other.text for other in given if other.kind == value.kind and value.supported_by(other)]
            if same and _DIGITS.findall(value.text) not in map(_DIGITS.findall, same):
                claim = claim[: value.start] + same[0] + claim[value.end :]
    return claim
