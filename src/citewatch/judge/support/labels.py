"""Claims about one term, card or version of a page, which what stands under another cannot support."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from citewatch.judge.support.premise import Objection, Premise, SourceSpan
from citewatch.models.document import Document
from citewatch.models.parts import LABEL_SEPARATOR
from citewatch.text.clauses import fact_around, states_one_fact
from citewatch.text.facts import Value, missing_values, read_names, read_values, supported_by
from citewatch.text.numerals import plain

_WORD = re.compile(r"(?:(?<![\w-])--?)?[A-Za-z_]\w*(?:[.-]\w+)*", re.ASCII)
_IDENTIFIER = re.compile(r"^-|_|[a-z][A-Z]|\w\w\.[A-Za-z]\w")
# Parameters, a type or a default, after the term itself.
_DETAILS = re.compile(r"[(\[=].*|: .*")
_LONGEST_NAME = 4


class _Subject(NamedTuple):
    """What a label can be about: an identifier, a figure of some kind, or a name."""

    kind: str
    key: str | Value


class NamedLabels:
    """The labels that one claim names, on each page that it is tried against."""

    def __init__(self, claim: str) -> None:
        self._claim = claim
        self._named: dict[str, list[tuple[str, _Subject]]] = {}

    def mismatch(self, sentence: SourceSpan) -> tuple[str, str] | None:
        """The sentence's own label and another of its kind, if the claim names that one instead."""
        claim, document = self._claim, sentence.source.document
        key = document.document_id
        if key not in self._named:
            self._named[key] = [(each, it) for each in _labels(document) for it in _named_in(claim, each)]
        for other, subject in self._named[key]:
            if own := _instead_of(subject, other, claim, sentence):
                return own, other
        return None


def wrong_label(claim: str, premise: Premise) -> Objection | None:
    """`max_connections is 3 by default`, from a sentence under the next term."""
    facts = [
        (
            fact_around(claim, value.start, value.end),
            [each for each in premise.sentences if value not in missing_values(claim, each.text)],
        )
        for value in read_values(claim)
    ]
    for fact, sentences in [each for each in facts if each[1]] or [(claim, list(premise.sentences))]:
        found = list(map(NamedLabels(fact).mismatch, sentences))
        if found[0] and all(found):
            return Objection("The source says this under “{}”, and not under “{}”.".format(*found[0]))
    return None


def _labels(document: Document) -> list[str]:
    paths = {span.heading for span in document.spans} | {group.label for group in document.groups}
    labels = {label for path in paths if path for label in path.split(LABEL_SEPARATOR)}
    return sorted(labels)


def _instead_of(subject: _Subject, other: str, claim: str, sentence: SourceSpan) -> str | None:
    near = "\n".join([*sentence.labels, sentence.text])
    if subject.kind == "name":
        # Any heading has capitals, and prose may name its subject a sentence earlier.
        if not states_one_fact(claim):
            return None
        near += "\n" + sentence.lead_in.rpartition(f"{sentence.labels[-1]}\n")[2] if sentence.labels else ""
    if _has(near, subject):
        return None
    for own in reversed(sentence.own_labels):
        alike = [each for each in _subjects(own) if each.kind == subject.kind and not _has(other, each)]
        if alike:
            return None if any(_has(claim, each) for each in alike) else own
    return None


def _named_in(claim: str, label: str) -> Iterator[_Subject]:
    for subject in _subjects(label):
        if _has(claim, subject) and (subject.kind != "name" or subject.key in _names(claim)):
            yield subject


@lru_cache(maxsize=16384)
def _subjects(label: str) -> tuple[_Subject, ...]:
    term = _DETAILS.sub("", plain(label)).strip()
    words = _WORD.findall(term)
    identifiers = [word for word in words if _IDENTIFIER.search(word) or (word == term and word.islower())]
    # `Client.send_all` is `send_all` for short.
    identifiers += [last for each in identifiers if _IDENTIFIER.search(last := each.rpartition(".")[2])]
    found = [_Subject("identifier", each.lower()) for each in dict.fromkeys(identifiers)]
    found += [_Subject(value.kind, value) for value in read_values(label)]
    if not found and 0 < len(words) <= _LONGEST_NAME and words[0].istitle():
        name = " ".join(word.lower() for word in words if not word.islower())
        found.append(_Subject("name", name))
    return tuple(found)


def _has(text: str, subject: _Subject) -> bool:
    key = subject.key
    if isinstance(key, str):
        return f" {key} " in _words(text)
    return any(each.kind == key.kind and supported_by(key, each) for each in read_values(text))


@lru_cache(maxsize=4096)
def _words(text: str) -> str:
    words = _WORD.findall(plain(text).lower())
    return f" {' '.join([*words, *(word.rpartition('.')[2] for word in words if '.' in word)])} "


@lru_cache(maxsize=256)
def _names(claim: str) -> frozenset[str]:
    return frozenset(name.text.lower() for name in read_names(claim) if name.sure)
