"""Whether a claim affirms what its source denies, or the reverse."""

import re

from citewatch.judge.support.premise import Objection, Premise, SourceSpan
from citewatch.text.clauses import split_clauses
from citewatch.text.concepts import has_opposite, key_terms, of_family
from citewatch.text.lists import count_denials, denied_in_line, denies_its_items
from citewatch.text.negation import is_negated, negations
from citewatch.text.scripts import has_kana
from citewatch.text.terms import is_unspaced

# Within a clause, a negation does not reach past these.
_SCOPE_END = re.compile(r"[:.!?](?!\w)|[()—。（）]|\b(?:though|who)\b")
# These deny with no `not`. Which words they bear on is for a model to say.
_IMPLIED = re.compile(
    r"\b(?:(?:declin|refus|fail|ceas|stopp?|lack|avoid|exclud|remov|dropp?)(?:es?|s|ed|ing)?|yet to"
    r"|instead of|rather than|incapable|unavailable|impossible|absent|free of)\b",
    re.IGNORECASE,
)
_REACH_WORDS = 4
_REACH_CHARACTERS = 8


def denies(text: str) -> bool:
    return is_negated(text) or has_opposite(text) or bool(_IMPLIED.search(text))


def denied_item(claim: str, premise: Premise) -> Objection | None:
    """The claim affirms what it takes from a list of things that are forbidden, or are not so."""
    listed = list(map(_as_denied, premise.sentences))
    if not any(listed) or _keeps_denial(claim, "\n".join(listed)):
        return None
    others = "\n".join(each.text for each, item in zip(premise.sentences, listed, strict=True) if not item)
    if others and not key_terms(claim) & key_terms("\n".join(listed)) - key_terms(others):
        return None
    return Objection("The source lists this under a line that denies or forbids it.", contradicts=True)


def _as_denied(sentence: SourceSpan) -> str:
    return sentence.text if sentence.item.is_denied else denied_in_line(sentence.text)


def _keeps_denial(claim: str, item: str) -> bool:
    """A `not` or a `remove` that it took from the item is not the introduction's."""
    if denies_its_items(claim) or count_denials(claim) > count_denials(item):
        return True
    added = (word for word in claim.split() if key_terms(word) - key_terms(item))
    return any(has_opposite(word) or _IMPLIED.search(word) for word in added)


def reversal(claim: str, premise: Premise) -> Objection | None:
    """A negation counts only if it bears on words that both have: `not A but B` does support `B`."""
    nearest = premise.sentences[0].statement
    # An introduction's denial reaches further than the few words that another does.
    listed = _as_denied(premise.sentences[0])
    if listed and _keeps_denial(claim, listed):
        return None
    for sentence in premise.sentences:
        if _reverses(claim, sentence.statement, nearest):
            return Objection("The source denies what the claim affirms.", contradicts=True)
    if _reverses(nearest, claim, claim):
        return Objection("The claim denies what the source affirms.", contradicts=True)
    trends = [of_family(key_terms(each), "trend") for each in (claim, nearest)]
    if all(trends) and trends[0].isdisjoint(trends[1]):
        return Objection("The source has the change going the other way.", contradicts=True)
    return None


def _reverses(affirming: str, denying: str, beside: str) -> bool:
    """Whether `denying` denies words that `affirming` affirms, and that `beside` does not affirm too."""
    if has_opposite(denying) and not denies(affirming) and not is_negated(denying):
        opposed = frozenset[str]().union(*(key_terms(word) for word in denying.split() if has_opposite(word)))
        return any(term.startswith("#") for term in opposed & key_terms(affirming))
    if has_opposite(affirming) != has_opposite(denying) or _IMPLIED.search(affirming):
        return False
    at_stake = _affirmed(affirming) - _affirmed(beside)
    also_denied = [key_terms(affirming[start:end]) for start, end in _negation_scopes(affirming)]
    for start, end in _negation_scopes(denying):
        denied = key_terms(denying[start:end])
        if denied & at_stake and not any(denied & it for it in also_denied):
            return True
    return False


def _affirmed(text: str) -> frozenset[str]:
    for start, end in _negation_scopes(text):
        text = text[:start] + " " * (end - start) + text[end:]
    return key_terms(text)


def _negation_scopes(text: str) -> list[tuple[int, int]]:
    """The words that each negation bears on: those after it or, where it ends its clause, those before."""
    scopes = []
    for start, end in negations(text):
        before = _SCOPE_END.split(split_clauses(text[:start])[-1])[-1]
        after = _SCOPE_END.split(split_clauses(text[end:])[0])[0]
        if is_unspaced(text[start:end]):
            before, after = before[-_REACH_CHARACTERS:], after[:_REACH_CHARACTERS]
        elif " that " not in after:
            after = " ".join(after.split(" ")[: _REACH_WORDS + 1])
        looks_back = has_kana(text) or not key_terms(after)
        scopes.append((start - len(before), start) if looks_back else (end, end + len(after)))
    return scopes
