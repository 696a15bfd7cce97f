"""What a question or a claim is about."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from citewatch import lang
from citewatch.text.concepts import FAMILY, key_terms
from citewatch.text.facts import read_names
from citewatch.text.grammar import subject_of
from citewatch.text.identifiers import identifiers
from citewatch.text.languages import language_of
from citewatch.text.names import capitals_show_names, is_name_on
from citewatch.text.scripts import HAN, KATAKANA, LONG_VOWEL
from citewatch.text.subject_names import KnownNames, SubjectName

# Japanese has no capitals, but opens with its subject.
_JAPANESE_SUBJECT = lang.pattern(
    f"([{HAN}{KATAKANA}][{HAN}{KATAKANA}{LONG_VOWEL}]{{2,21}})<ja grammar.after_subject>"
)


@dataclass(frozen=True)
class Subject:
    text: str
    """All of the question or claim, which may name a row or a heading in ordinary words."""
    names: tuple[SubjectName, ...] = field(default=(), compare=False)
    """The most telling first."""
    is_given: bool = False
    """A table's row gave the names, so it is sure that they are what is meant."""
    own_urls: frozenset[str] = frozenset()
    """The pages that its row gives, and no row about something else does."""

    @cached_property
    def terms(self) -> frozenset[str]:
        """Those of its names, apart from such words as `length`."""
        return key_terms(" ".join(name.text for name in self.names), language_of(self.text)).difference(
            FAMILY
        )

    def left_out_of(self, text: str) -> str:
        """`text` with `it` in the place of each name."""
        for name in self.names:
            text = re.sub(rf"(?i)(?<![a-z]){re.escape(name.text)}(?:['’]s)?(?![a-z])", "it", text)
        return text


def subject_in(text: str) -> Subject:
    """By the terms of code that it has, and the names that its letters show."""
    terms = [term for term in identifiers(text) if not term.isalnum()]
    names = [name.text for name in read_names(text) if name.sure] if capitals_show_names(text) else []
    names = [name for name in names if not any(name in term for term in terms)]
    if japanese := _JAPANESE_SUBJECT.match(text):
        names.append(japanese[1])
    found = dict.fromkeys([*terms, *names])
    return Subject(text, tuple(SubjectName(name, KnownNames(())) for name in found))


def names_of_subject(sentence: str, page: str) -> list[str]:
    """Those in the sentence's own subject. Its other names are part of what is said of that."""
    return [name.text for name in read_names(subject_of(sentence)) if is_name_on(name, page)]


def subject_of_claim(claim: str, page: str) -> Subject:
    return Subject(claim, tuple(SubjectName(name, KnownNames(())) for name in names_of_subject(claim, page)))
