"""Judging a claim by its words, for when there is no model to judge its meaning. In doubt, it objects."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from citewatch.judge.support.attachment import misattached
from citewatch.judge.support.certainty import added_absolute, dropped_doubt
from citewatch.judge.support.overlap import coverage, is_on_topic, is_translated
from citewatch.judge.support.parts import parts_of
from citewatch.judge.support.polarity import denies
from citewatch.judge.support.premise import Judgement, Objection, Premise
from citewatch.judge.support.quotes import normalized
from citewatch.judge.support.rules import gravest, objections
from citewatch.judge.support.subject import wrong_subject
from citewatch.text.clauses import split_clauses
from citewatch.text.concepts import exclude_each_other, key_terms
from citewatch.text.facts import read_values, without_values
from citewatch.text.negation import is_negated
from citewatch.text.reference_marks import without_marks

# Shares of the claim's words. A figure that matches is evidence too, so fewer words will do beside one.
_ENOUGH, _ENOUGH_WITH_FIGURE = 0.8, 0.6
_LONGEST_SWAP = 3
_WORD = re.compile(r"[ァ-ー]+|[ぁ-ゖ]|[\u0e00-\u0eff\u3400-\u9fff]|[^\W\u0e00-\u0eff\u3041-\u9fff]+")


def is_verbatim(claim: str, premise: Premise) -> bool:
    return _bare(claim) == _bare(premise.text)


def judge_by_wording(claim: str, choices: Sequence[Premise]) -> Judgement:
    refusals = []
    for premise in choices:
        found = gravest(objections(claim, premise)) or _wording_objection(claim, premise)
        if not found:
            return Judgement("supported", "The source has its words, figures and names.", premise.sentences)
        refusals.append(found)
    place = next((place for place, each in enumerate(choices) if not wrong_subject(claim, each)), 0)
    found, nearest = refusals[place], choices[place]
    if found.contradicts and coverage(claim, nearest.labelled_text) >= _ENOUGH_WITH_FIGURE:
        return Judgement("contradicted", found.reason, nearest.sentences)
    return Judgement("not_found", found.reason)


def _wording_objection(claim: str, premise: Premise) -> Objection | None:
    text = premise.text
    if is_translated(claim, premise) and coverage(claim, text) < _ENOUGH_WITH_FIGURE:
        return Objection("The source is in another language, which only an entailment model can judge.")
    enough = _ENOUGH_WITH_FIGURE if read_values(claim) else _ENOUGH
    if (
        not is_on_topic(claim, premise)
        or coverage(claim, premise.labelled_text) < enough
        or exclude_each_other(key_terms(claim), key_terms(premise.labelled_text))
    ):
        return Objection("The source has too few of the claim's words to be judged without a model.")
    clauses = [*(claim[each.start : each.end] for each in parts_of(claim)), *split_clauses(claim)[1:]]
    if added := next((each for each in clauses if not coverage(each, premise.labelled_text)), None):
        return Objection(f"The source has no word of “{added.strip()}” there.")
    if is_negated(claim) and not denies(text):
        return Objection("The claim denies something, and the source does not.")
    if doubt := dropped_doubt(claim, text):
        return Objection(f"The claim drops the source's “{doubt}”.")
    if absolute := added_absolute(claim, text):
        return Objection(f"The claim adds “{absolute}”.")
    return _replaced(claim, premise) or misattached(claim, premise)


def _replaced(claim: str, premise: Premise) -> Objection | None:
    """Another word in the same place may be a synonym or the opposite. Only a model could tell."""
    nearest = premise.sentences[0].text
    mine, theirs = (list(_WORD.finditer(without_values(text).lower())) for text in (claim, nearest))
    matcher = SequenceMatcher(None, [word[0] for word in mine], [word[0] for word in theirs], autojunk=False)
    for kind, first, last, other_first, other_last in matcher.get_opcodes():
        if kind == "replace" and other_last - other_first <= _LONGEST_SWAP:
            put = claim[mine[first].start() : mine[last - 1].end()]
            was = nearest[theirs[other_first].start() : theirs[other_last - 1].end()]
            if coverage(put, f"{premise.labels}\n{nearest}") < 0.5 and coverage(was, claim) < 0.5:
                return Objection(f"The source has “{was}” where the claim has “{put}”.")
    return None


def _bare(text: str) -> str:
    # Spaces stay: a table's `1 2` is not 12.
    return " ".join(map(normalized, without_marks(text).split())).replace("`", "").rstrip(".。 ")
