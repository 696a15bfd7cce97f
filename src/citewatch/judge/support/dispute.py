"""Whether a page offers another reading than a claim's. A model's doubt is forgiven only if it does not."""

from collections.abc import Callable, Iterator
from itertools import islice, product

from citewatch.judge.support.entailment import Probabilities
from citewatch.judge.support.figures import alternatives_to
from citewatch.judge.support.premise import Premise
from citewatch.text.clauses import states_one_fact
from citewatch.text.concepts import key_terms
from citewatch.text.facts import missing_names, read_names, read_values, without_values

# The share of the claim's words that makes a sentence close to it.
_CLOSE = 0.4
_MOST_VARIANTS = 4
_SURE, _CLEAR_LEAD = 0.9, 1.0


def is_said_elsewhere(claim: str, premise: Premise) -> bool:
    """A close sentence has a word of the claim that the premise lacks, so it was no mere paraphrase."""
    wanted = key_terms(without_values(claim))
    lacking = wanted - key_terms(premise.labelled_text)
    return any(
        lacking & key_terms(other.text)
        and len(wanted & key_terms(Premise([other]).labelled_text)) >= _CLOSE * len(wanted)
        for other in premise.others
    )


def has_better_variant(claim: str, premise: Premise, predict: Callable[[str], Probabilities]) -> bool:
    """Whether the model is much surer of the claim with another figure or name from the same sentences."""
    to_beat = predict(claim).log_odds + _CLEAR_LEAD
    variants = islice(dict.fromkeys(_variants(claim, premise)), _MOST_VARIANTS)
    return any(each.entails >= _SURE and each.log_odds >= to_beat for each in map(predict, variants))


def _variants(claim: str, premise: Premise) -> Iterator[str]:
    for sentence in premise.sentences:
        for value in read_values(claim):
            for alternative in alternatives_to(value, claim, sentence.text):
                yield claim[: value.start] + alternative.text + claim[value.end :]
    if states_one_fact(claim):
        nearest = premise.sentences[0].text
        # A name that only the title gives has no place in the sentence for another to take.
        placed = [name for name in read_names(claim) if name not in missing_names(claim, nearest)]
        for other, name in product(missing_names(nearest, claim), placed):
            if name.sure and other.sure:
                yield claim[: name.start] + other.text + claim[name.end :]
