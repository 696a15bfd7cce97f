"""Claims that another sentence of the page fits better than the one which seems to support them."""

from citewatch.judge.support.figures import alternatives_to, unsupported_values
from citewatch.judge.support.premise import Objection, Premise, SourceSpan
from citewatch.text.clauses import fact_around
from citewatch.text.concepts import key_terms
from citewatch.text.facts import read_names, read_values, without_values
from citewatch.text.languages import PRONOUN

# The share of the claim's words that another sentence needs.
_AS_GOOD = 0.7


def better_match_elsewhere(claim: str, premise: Premise) -> Objection | None:
    """`The Pro plan has 5 seats`, from the Basic plan's row, when the Pro plan's row has 20."""
    for value in read_values(claim):
        giving = [each for each in premise.sentences if value not in unsupported_values(claim, each.text)]
        if not giving:
            continue
        clause = fact_around(claim, value.start, value.end)
        wanted = _shared(clause, clause) - {value.text}
        own = max((wanted & _shared(clause, _with_its_subject(each)) for each in giving), key=len)
        for other in premise.others:
            theirs = wanted & _shared(clause, Premise([other]).labelled_text)
            fits_better = own < theirs and len(theirs) >= _AS_GOOD * len(wanted)
            if not fits_better or value not in unsupported_values(claim, other.text):
                continue
            if alternatives_to(value, claim, other.text):
                return Objection(f"The source gives {value.text} for something else.")
    return None


def _with_its_subject(sentence: SourceSpan) -> str:
    """A `she` may be anyone named just before."""
    named = read_names(sentence.lead_in) if PRONOUN.search(sentence.text) else []
    return "\n".join([*(name.text for name in named), Premise([sentence]).labelled_text])


def _shared(clause: str, text: str) -> frozenset[str]:
    """The clause's words and values that `text` has."""
    missing = unsupported_values(clause, text)
    values = {value.text for value in read_values(clause) if value not in missing}
    return key_terms(without_values(clause)) & key_terms(without_values(text)) | values
