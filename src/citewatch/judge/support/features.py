"""What the fitted score weighs: a model's view of a claim and of its parts, and what the words let one suspect."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property

from citewatch.judge.support.doubts import doubts
from citewatch.judge.support.entailment import Entailment, Probabilities
from citewatch.judge.support.names import understood_names
from citewatch.judge.support.overlap import coverage, is_on_topic, is_translated
from citewatch.judge.support.polarity import reversal
from citewatch.judge.support.premise import Premise, SourceSpan
from citewatch.judge.support.rivals import with_another_word
from citewatch.judge.support.score import Features
from citewatch.judge.support.veto import veto
from citewatch.models.parts import LABEL_SEPARATOR
from citewatch.text.clauses import Part, parts_of, states_one_fact
from citewatch.text.facts import read_values
from citewatch.values.quantities import Quantity

_DIGITS = re.compile(r"\d+")
# Beyond these log odds, a model is no more often right.
_SUREST = 6.0
_EVEN, LIKELY, _SURE, _CERTAIN = 0.5, 0.7, 0.9, 0.98
# Sentences with this much less of the claim's words than others have are not worth the model's time.
_FAR_FEWER_WORDS = 0.3


class Reading:
    """One claim against the sets of sentences that may support it. The model reads each pair once."""

    def __init__(self, claim: str, choices: Sequence[Premise], model: Entailment) -> None:
        self.claim, self.choices = claim, choices
        self.vetoes = [veto(claim, premise) for premise in choices]
        self._predict = cache(lambda text, said: model.predict(text, _in_figures_of(text, said)))

    def predict(self, premise: Premise, said: str) -> Probabilities:
        labelled = LABEL_SEPARATOR.join([*understood_names(self.claim, premise), premise.labelled_text])
        return self._predict(labelled, said)

    @cached_property
    def other_value(self) -> SourceSpan | None:
        """The entry's sentence that gives another word for the claim's. Read whole, a model may miss that."""
        clauses = with_another_word(self.claim, self.choices[0])
        denying = (each for clause, each in clauses if self._predict(clause, self.claim).contradicts > _EVEN)
        return next(denying, None)

    def candidates(self, has_hope: Callable[[Features], bool]) -> Iterator[tuple[Premise, Features]]:
        """Those that no figure vetoes, one by one. The model reads no further in one that has lost hope."""
        for premise, features in () if self.other_value else self._worth_reading():
            # Until the model has read it, it may be as sure as can be.
            features["entails"] = 1.0
            views = self._of_model(premise)
            while has_hope(features) and (view := next(views, None)):
                features |= view
            yield premise, features

    def _worth_reading(self) -> Iterator[tuple[Premise, Features]]:
        """Of the sets that lack a name or most words, the model reads only those with most of the claim."""
        claim = self.claim
        passed = [
            (premise, coverage(claim, premise.labelled_text))
            for premise, vetoed in zip(self.choices, self.vetoes, strict=True)
            if not vetoed
        ]
        most = max((shared for _, shared in passed), default=0.0)
        for premise, shared in passed:
            if self._is_denied_nearer(shared):
                continue
            if shared >= most - _FAR_FEWER_WORDS or states_one_fact(claim):
                features = self._of_words(premise, shared)
                is_near = is_on_topic(claim, premise) and "name_lacking" not in features
                if is_near or shared == most or is_translated(claim, premise):
                    yield premise, features

    def _is_denied_nearer(self, shared: float) -> bool:
        """Whether a sentence with more of the claim than this share denies it, to the rules and the model both."""
        claim, nearest = self.claim, self.choices[0]
        return (
            shared < coverage(claim, nearest.labelled_text)
            and reversal(claim, nearest) is not None
            and self.predict(nearest, claim).contradicts >= LIKELY
        )

    def _of_words(self, premise: Premise, shared: float) -> Features:
        claim, is_wide = self.claim, len(premise.sentences) > 1
        return {
            "constant": 1.0,
            "words": shared,
            "has_figures": float(bool(read_values(claim))),
            "has_parts": float(bool(parts_of(claim))),
            # Any added text sways the model a little.
            "padded": float(is_wide and shared <= coverage(claim, self.choices[0].labelled_text)),
            **{name: 1.0 for name, _ in doubts(claim, premise)},
        }

    def _of_model(self, premise: Premise) -> Iterator[Features]:
        """Its view of the whole claim, and then others, each of which can only lower the score."""
        claim, nearest = self.claim, self.choices[0]
        whole = self.predict(premise, claim)
        entails = max(-_SUREST, min(_SUREST, whole.log_odds)) / _SUREST
        yield {"entails": entails, "contradicts": whole.contradicts}
        if premise is not nearest and whole.entails < _CERTAIN and states_one_fact(claim):
            yield {"nearest_denies": self.predict(nearest, claim).contradicts}
        unsaid = 0.0
        for part in parts_of(claim):
            unsaid = max(unsaid, self._unsaid(part, premise))
            yield {"part_unsaid": unsaid}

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


def _in_figures_of(premise: str, claim: str) -> str:
    """A model cannot convert or round, so it reads 1,200 m for 1.2 km. The rules have compared them."""
    given = [value for value in read_values(premise) if isinstance(value, Quantity)]
    for value in reversed(read_values(claim)):
        if isinstance(value, Quantity) and value.hedge in ("", "about"):
            same = [other.text for other in given if other.kind == value.kind and value.supported_by(other)]
            if same and _DIGITS.findall(value.text) not in map(_DIGITS.findall, same):
                claim = claim[: value.start] + same[0] + claim[value.end :]
    return claim
