"""Whether the sentences that give a claim's facts are about its subject, as `judge.subject` sees it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from citewatch.judge.subject import About
from citewatch.judge.support.names import lacking_names
from citewatch.judge.support.premise import Objection, Premise, SourceSpan
from citewatch.models.document import Source
from citewatch.text.clauses import part_at
from citewatch.text.facts import missing_values, read_values
from citewatch.text.subject import subject_of_claim


@dataclass(frozen=True)
class _Pair:
    claim: str
    source_id: int
    source: Source = field(compare=False)


@lru_cache(maxsize=16)
def _about(pair: _Pair) -> About:
    return About(subject_of_claim(pair.claim, pair.source.document.text), pair.source)


def about(claim: str, sentence: SourceSpan) -> About:
    """The claim's subject on the sentence's page. It is worked out once for all the sentences that are tried."""
    return _about(_Pair(claim, id(sentence.source), sentence.source))


def other_subjects(claim: str, premise: Premise) -> Iterator[tuple[str, Objection]]:
    """Each doubt that holds for all the sentences which give some fact of the claim."""
    for fact, sentences in _facts(claim, premise):
        places = [(about(fact, sentence), sentence.start, sentence.end) for sentence in sentences]
        labels = [subject.label_named_instead(start, end) for subject, start, end in places]
        if labels[0] and all(labels):
            reason = "The source says this under “{}”, and not under “{}”.".format(*labels[0])
            yield "other_label", Objection(reason)
        if all(subject.names_another_row(start, end) for subject, start, end in places):
            yield "other_row", Objection("The source says this in another row.")
        if all(subject.is_known and subject.is_said_of_another(start, end) for subject, start, end in places):
            yield "other_subject", Objection("The source says this of something else.")


def may_be_of_another(claim: str, premise: Premise) -> bool:
    """Whether the sentences may be speaking of something else, so that they contradict nothing."""
    nearest = premise.sentences[0]
    is_renamed = about(claim, nearest).is_said_of_another(nearest.start, nearest.end) and any(
        doubt == "name_lacking" for doubt, _ in lacking_names(claim, premise)
    )
    return is_renamed or any(other_subjects(claim, premise))


def _facts(claim: str, premise: Premise) -> list[tuple[str, list[SourceSpan]]]:
    """Each part that has a figure, with the sentences that give it. Else the whole claim, with the nearest."""
    facts = []
    for value in read_values(claim):
        if giving := [each for each in premise.sentences if value not in missing_values(claim, each.text)]:
            facts.append((part_at(claim, value.start), giving))
    return facts or [(claim, [premise.sentences[0]])]
