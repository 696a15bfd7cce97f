"""Whether a claim affirms what its source denies, or the reverse."""

import re

from citewatch.tasks.text.concepts import gist, has_opposite, of_family
from citewatch.tasks.text.negation import negations
from citewatch.tasks.text.terms import is_unspaced
from citewatch.tasks.verify.grounds import Grounds, Objection

_CLAUSE_ENDS = re.compile(
    r"[,;:.!?()—、。，；（）\n](?!\d)|\b(?:but|and|although|though|because|while|whereas|who|which)\b"
)
_KANA = re.compile("[ぁ-ヺ]")
_REACH_WORDS = 4
_REACH_CHARACTERS = 8


def reversal(claim: str, grounds: Grounds) -> Objection | None:
    """A negation counts only if it bears on words that both have: `not A but B` does support `B`."""
    text = grounds.text
    if has_opposite(claim) != has_opposite(text):
        return None
    mine, theirs = denied(claim), denied(text)
    if not mine and (theirs - affirmed(text)) & gist(claim):
        return Objection("The source denies what the claim affirms.", contradicts=True)
    if not theirs and mine and mine <= gist(text):
        return Objection("The claim denies what the source affirms.", contradicts=True)
    trends = [of_family(gist(each), "trend") for each in (claim, text)]
    if all(trends) and trends[0].isdisjoint(trends[1]):
        return Objection("The source has the change going the other way.", contradicts=True)
    return None


def denied(text: str) -> frozenset[str]:
    return frozenset[str]().union(*(gist(text[start:end]) for start, end in _reaches(text)))


def affirmed(text: str) -> frozenset[str]:
    for start, end in _reaches(text):
        text = text[:start] + " " * (end - start) + text[end:]
    return gist(text)


def _reaches(text: str) -> list[tuple[int, int]]:
    """The words that each negation bears on: those after it or, where it ends its clause, those before."""
    reaches = []
    for start, end in negations(text):
        before, after = _CLAUSE_ENDS.split(text[:start])[-1], _CLAUSE_ENDS.split(text[end:])[0]
        if is_unspaced(text[start:end]):
            before, after = before[-_REACH_CHARACTERS:], after[:_REACH_CHARACTERS]
        else:
            after = " ".join(after.split(" ")[: _REACH_WORDS + 1])
        looks_back = _KANA.search(text) or not gist(after)
        reaches.append((start - len(before), start) if looks_back else (end, end + len(after)))
    return reaches
