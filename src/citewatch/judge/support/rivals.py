"""Claims that another clause or sentence fits better than the one which has their figure or value."""

from collections.abc import Iterable

from citewatch.judge.support.figures import alternatives_to, unsupported_values
from citewatch.judge.support.premise import Objection, Premise, SourceSpan
from citewatch.text.clauses import part_at, split_clauses, states_one_fact
from citewatch.text.concepts import key_terms
from citewatch.text.facts import Value, read_names, read_values, without_values
from citewatch.text.grammar import subject_span
from citewatch.text.languages import PRONOUN

# The share of the claim's words that another clause or sentence needs.
_AS_GOOD = 0.7
_MOST_OTHER_WORDS, _MOST_CLAUSES = 2, 3


def misplaced_figure(claim: str, premise: Premise) -> Objection | None:
    """`Basic costs $7`, when another clause or sentence has more of those words, with another figure."""
    for value in read_values(claim):
        giving = [each for each in premise.sentences if value not in unsupported_values(claim, each.text)]
        if not giving:
            continue
        reason = f"The source gives {value.text} for something else."
        clauses = [(clause, clause) for sentence in giving for clause in split_clauses(sentence.text)]
        own = [clause for clause, _ in clauses if value not in unsupported_values(claim, clause)]
        if own and _has_rival(value, claim, own, clauses):
            return Objection(reason, contradicts=True)
        others = [(other.text, Premise([other]).labelled_text) for other in premise.others]
        if _has_rival(value, claim, map(_with_its_subject, giving), others):
            return Objection(reason)
    return None


def with_another_word(claim: str, premise: Premise) -> list[tuple[str, SourceSpan]]:
    """The short clauses that have all but one word of a claim about their entry, each with its sentence.

    For `The default level is high`, one is `The default is low`. There are none if a clause has every word.
    """
    first = premise.sentences[0]
    labels, terms = first.own_labels, key_terms(claim)
    if (
        not labels
        or first.item.needs_them
        or terms.isdisjoint(key_terms(labels[-1]))
        or read_values(claim)
        or not states_one_fact(claim)
    ):
        return []
    named = key_terms(" ".join(first.labels))
    said = terms - named
    clauses = [
        (clause.strip(), key_terms(clause) - named, other)
        for other in premise.others
        if other.source is first.source and other.own_labels == labels and not other.is_in_row
        for clause in split_clauses(other.text)
    ]
    if len(said) < 2 or any(said <= own for _, own, _ in clauses):
        return []
    return [
        (clause, sentence)
        for clause, own, sentence in clauses
        if len(said - own) == 1 and 0 < len(own - said) <= _MOST_OTHER_WORDS and subject_span(clause)
    ][:_MOST_CLAUSES]


def _has_rival(value: Value, claim: str, own: Iterable[str], others: Iterable[tuple[str, str]]) -> bool:
    """`own` are the texts that give the value. Each of `others` is a text, and that with its labels."""
    fact = part_at(claim, value.start)
    wanted = _shared(fact, fact) - {value.text}
    held = max((wanted & _shared(fact, text) for text in own), key=len)
    return any(
        held < (theirs := wanted & _shared(fact, labelled))
        and len(theirs) >= _AS_GOOD * len(wanted)
        and value in unsupported_values(claim, text)
        and alternatives_to(value, claim, text)
        for text, labelled in others
    )


def _with_its_subject(sentence: SourceSpan) -> str:
    """A `she` may be anyone named just before."""
    named = read_names(sentence.lead_in) if PRONOUN.search(sentence.text) else []
    return "\n".join([*(name.text for name in named), Premise([sentence]).labelled_text])


def _shared(fact: str, text: str) -> frozenset[str]:
    """The fact's words and values that `text` has."""
    missing = unsupported_values(fact, text)
    values = {value.text for value in read_values(fact) if value not in missing}
    return key_terms(without_values(fact)) & key_terms(without_values(text)) | values
