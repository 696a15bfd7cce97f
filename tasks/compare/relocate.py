"""Finding a quote again in the text that another converter made of the same bytes."""

import math
from collections import Counter

from citewatch.tasks.compare.page import PageSentence, PageVersion
from citewatch.text.questions import Question

# The share of the shorter one's words, weighed by rarity, that both must have.
_SAME_WORDS = 0.75


def relocate(
    sentence: PageSentence, old: PageVersion, new: PageVersion, asked: Question
) -> PageSentence | None:
    """Labels are no guide, since they differ too. A row may have gained headers, or a run of rows been cut up."""
    place = sentence.start / len(old.document.text)

    def nearness(each: PageSentence) -> float:
        return -abs(each.start / len(new.document.text) - place)

    twins, identical = old.wordings.get(sentence.wording, []), new.wordings.get(sentence.wording, [])
    if sentence in twins and len(twins) == len(identical):
        return identical[twins.index(sentence)]
    if identical:
        return max(identical, key=nearness)

    def fit(found: tuple[PageSentence, float]) -> tuple[bool, float, float, float]:
        statement = new.statement(found[0], asked)
        return bool(statement.answers), statement.coverage, found[1], nearness(found[0])

    return max(_overlapping(sentence, old, new).items(), key=fit, default=(None,))[0]


def _overlapping(sentence: PageSentence, old: PageVersion, new: PageVersion) -> dict[PageSentence, float]:
    """The sentences that only `new` has, and that are part of this one or it of them, with the weight of that part."""
    holders = Counter(word for each in new.sentences for word in set(each.wording.split()))

    def weight(words: set[str]) -> float:
        # A word that is no longer anywhere, such as a struck price, weighs nothing.
        return math.fsum(
            math.log(1 + len(new.sentences) / holders[word]) for word in words if word in holders
        )

    mine, found = set(sentence.wording.split()), {}
    for each in new.sentences:
        if each.wording not in old.wordings or each.wording in sentence.wording:
            theirs = set(each.wording.split())
            shared = weight(mine & theirs)
            if shared and shared >= _SAME_WORDS * min(weight(mine), weight(theirs)):
                found[each] = shared
    return found
