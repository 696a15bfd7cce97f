"""Judging a claim by its words, for when there is no model to judge its meaning. In doubt, it objects."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import pairwise

from citewatch.judge.support.about import may_be_of_another
from citewatch.judge.support.certainty import added_absolute
from citewatch.judge.support.doubts import doubts
from citewatch.judge.support.overlap import coverage, is_on_topic, is_translated
from citewatch.judge.support.polarity import denies
from citewatch.judge.support.premise import Judgement, Objection, Premise
from citewatch.judge.support.quotes import normalized
from citewatch.judge.support.rivals import with_another_word
from citewatch.judge.support.veto import veto
from citewatch.text.clauses import part_at, parts_of, split_clauses
from citewatch.text.concepts import exclude_each_other, key_terms
from citewatch.text.facts import missing_values, read_names, read_values, without_values
from citewatch.text.negation import is_negated
from citewatch.text.reference_marks import without_marks
from citewatch.text.scripts import ALL_HAN, HIRAGANA, HIRAGANA_TO_HAN, KATAKANA_AND_MARKS, THAI_AND_LAO

# Shares of the claim's words. A figure that matches is evidence too, so fewer words will do beside one.
_ENOUGH, _ENOUGH_WITH_FIGURE = 0.8, 0.6
_LONGEST_SWAP = 3
_WORD = re.compile(
    f"[{KATAKANA_AND_MARKS}]+|[{HIRAGANA}{THAI_AND_LAO}{ALL_HAN}]|[^\\W{THAI_AND_LAO}{HIRAGANA_TO_HAN}]+"
)


def is_verbatim(claim: str, premise: Premise) -> bool:
    return _bare(claim) == _bare(premise.text)


def judge_by_wording(claim: str, choices: Sequence[Premise]) -> Judgement:
    if others := with_another_word(claim, choices[0]):
        return Objection(f"The source has “{others[0][0]}”.").as_judgement()
    refusals = []
    for premise in choices:
        doubted = (doubt for _, doubt in doubts(claim, premise))
        found = veto(claim, premise) or next(doubted, None) or _wording_objection(claim, premise)
        if not found:
            return Judgement("supported", "The source has its words, figures and names.", premise.sentences)
        refusals.append(found)
    on_subject = [n for n, premise in enumerate(choices) if not may_be_of_another(claim, premise)]
    found, nearest = refusals[min(on_subject, default=0)], choices[min(on_subject, default=0)]
    if on_subject and found.contradicts and coverage(claim, nearest.labelled_text) >= _ENOUGH_WITH_FIGURE:
        return found.as_judgement(nearest.sentences)
    return found.as_judgement()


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
    if absolute := added_absolute(claim, text):
        return Objection(f"The claim adds “{absolute}”.")
    return _replaced(claim, premise) or _in_a_later_clause(claim, premise) or _swapped_names(claim, text)


def _replaced(claim: str, premise: Premise) -> Objection | None:
    """Another word in the same place may be a synonym or the opposite. Only a model could tell."""
    nearest = premise.sentences[0].statement
    mine, theirs = (list(_WORD.finditer(without_values(text).lower())) for text in (claim, nearest))
    matcher = SequenceMatcher(None, [word[0] for word in mine], [word[0] for word in theirs], autojunk=False)
    for kind, first, last, other_first, other_last in matcher.get_opcodes():
        if kind == "replace" and other_last - other_first <= _LONGEST_SWAP:
            put = claim[mine[first].start() : mine[last - 1].end()]
            was = nearest[theirs[other_first].start() : theirs[other_last - 1].end()]
            if coverage(put, f"{premise.labels}\n{nearest}") < 0.5 and coverage(was, claim) < 0.5:
                return Objection(f"The source has “{was}” where the claim has “{put}”.")
    return None


def _in_a_later_clause(claim: str, premise: Premise) -> Objection | None:
    """`Bikes pay $4`, from `Cars pay $4, while bikes are free`."""
    clauses = split_clauses(premise.sentences[0].text)
    terms = [key_terms(without_values(clause)) for clause in clauses]
    for value in read_values(claim):
        wanted = key_terms(without_values(part_at(claim, value.start)))
        own = max((n for n, it in enumerate(clauses) if value not in missing_values(claim, it)), default=None)
        if own is not None and terms[own] - wanted:
            unsaid = wanted.difference(key_terms(premise.labels), *terms[: own + 1])
            if any(unsaid & later for later in terms[own + 1 :]):
                return Objection(f"The source gives {value.text} for something else.")
    return None


def _swapped_names(claim: str, text: str) -> Objection | None:
    """`Acme bought Globex`, from `Globex bought Acme`; `designed by Acme`, from `built by Acme`."""
    given = read_names(text)
    for one, other in pairwise(read_names(claim)):
        turned = f"{other.text}{claim[one.end : other.start]}{one.text}"
        if key_terms(claim[one.end : other.start]) and turned in text:
            return Objection(f"The source has {one.text} and {other.text} the other way round.")
    for name in read_names(claim):
        own = [_done_by(text, other.start) for other in given if other.words == name.words]
        if (action := _done_by(claim, name.start)) and own and all(own) and action not in own:
            return Objection(f"The source gives {name.text} another part in it.")
    return None


def _done_by(text: str, name_start: int) -> frozenset[str]:
    before = text[:name_start].split()[-2:]
    return key_terms(before[0]) if before[1:] == ["by"] else frozenset()


def _bare(text: str) -> str:
    # Spaces stay: a table's `1 2` is not 12.
    return " ".join(map(normalized, without_marks(text).split())).replace("`", "").rstrip(".。 ")
