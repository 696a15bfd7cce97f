"""What must hold of every claim, whatever a model thinks: its figures, names and negation are the source's."""

import re

from citewatch.tasks.text.facts import Value, agree, missing_names, missing_values
from citewatch.tasks.text.languages import is_english, language_of
from citewatch.tasks.text.names import Mentions, Name
from citewatch.tasks.text.numerals import plain
from citewatch.tasks.text.quantities import Quantity
from citewatch.tasks.text.terms import is_unspaced
from citewatch.tasks.verify.grounds import Grounds, Objection
from citewatch.tasks.verify.polarity import reversal

_LATIN = re.compile("[A-Za-z]")


def objection(claim: str, grounds: Grounds) -> Objection | None:
    return _wrong_value(claim, grounds) or _wrong_name(claim, grounds) or reversal(claim, grounds)


def is_translated(claim: str, grounds: Grounds) -> bool:
    text = grounds.text
    if is_unspaced(claim) != is_unspaced(text):
        return is_english(claim) != is_english(text) or language_of(claim) != language_of(text)
    return language_of(claim) != language_of(text) and language_of(claim) != language_of(
        grounds.context + text
    )


def _wrong_value(claim: str, grounds: Grounds) -> Objection | None:
    spare = missing_values(grounds.sentences[0].text, claim)
    for value in missing_values(claim, grounds.text):
        rivals = [other for other in spare if _compete(value, other)]
        if rivals:
            reason = f"The source gives {rivals[0].text} where the claim has {value.text}."
            return Objection(reason, contradicts=True)
        # A title or heading may say which version or year its sentences are about.
        if isinstance(value, Quantity) or value in missing_values(claim, f"{grounds.labels}\n{grounds.text}"):
            return Objection(f"The quoted text does not give {value.text}.")
    return None


def _compete(value: Value, other: Value) -> bool:
    """Whether both could fill one place in a sentence, and differ."""
    return value.kind == other.kind and not agree(value, other)


def _wrong_name(claim: str, grounds: Grounds) -> Objection | None:
    translated = is_translated(claim, grounds)
    # A translation spells names its own way, except for Latin ones that it leaves in another script.
    if translated and not is_unspaced(claim):
        return None
    near = f"{grounds.context}\n{grounds.text}"
    for name in missing_names(claim, near):
        if name.sure and _LATIN.match(name.text) if translated else name.sure:
            if not _is_noun(name, claim) and not _is_shortened(name, near, grounds):
                return Objection(f"The quoted text does not name {name.text}.")
    return None


def _is_noun(name: Name, claim: str) -> bool:
    """German gives every noun a capital."""
    return len(name.words) == 1 and name.text.istitle() and language_of(claim) == "german"


def _is_shortened(name: Name, near: str, grounds: Grounds) -> bool:
    """Whether the quote has `Curie` for the `Marie Curie` whom its page names elsewhere."""
    if not any(map(Mentions(plain(near)).has_word, name.words)):
        return False
    words = name.text.casefold().split()
    return any(
        all(word in each.source.document.text.casefold() for word in words) for each in grounds.sentences
    )
