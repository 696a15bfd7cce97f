"""Whether two quotes say the same."""

from citewatch.text.facts import missing_facts, read_values
from citewatch.text.negation import is_negated
from citewatch.text.questions import Question
from citewatch.text.statements import ParsedStatement
from citewatch.text.terms import content_terms, terms

# Where both give the value that was asked for, this share of the other words is enough.
_SHARED_BESIDE_A_VALUE = 0.5


def says_all_of(text: str, other: str, asked: Question) -> bool:
    """Whether `text` says everything that `other` does. One figure, name or "not" apart, it does not."""
    if is_negated(text) != is_negated(other) or missing_facts(other, text):
        return False
    words = other
    for value in read_values(other):
        words = words.replace(value.text, " ")
    said = set(content_terms(words))
    unsaid = said - set(terms(text))
    if ParsedStatement(asked, other).answers:
        return len(unsaid) <= (1 - _SHARED_BESIDE_A_VALUE) * len(said)
    # If it also has the value that `other` lacks, it is no repeat.
    return not unsaid and not ParsedStatement(asked, text).answers
