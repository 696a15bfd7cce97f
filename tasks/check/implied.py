"""Sentences with no mark of their own, which a later mark in their paragraph covers."""

from collections.abc import Sequence

from citewatch.models.check import Sentence


def covering_sentences(sentences: Sequence[Sentence]) -> dict[int, Sentence]:
    """By the index of each such sentence, the next one of its paragraph or list item that cites."""
    covered: dict[int, Sentence] = {}
    citing = None
    for index, sentence in reversed(list(enumerate(sentences))):
        if sentence.cites:
            citing = sentence
        elif citing and citing.block == sentence.block and not sentence.text.endswith(("?", "？")):
            covered[index] = citing
    return dict(reversed(covered.items()))
