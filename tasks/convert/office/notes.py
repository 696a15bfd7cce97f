"""Tie a footnote to the clause or sentence that has its mark."""

import re
from collections.abc import Iterator

from citewatch.tasks.convert.clean import single_spaced
from citewatch.text.sentences import sentence_spans

_MARK = re.compile("\ue0fd(\\d+)\ue0fe")
_CLAUSE_NUMBER = re.compile(r"(\d+(?:\.\d+)+|\d{1,3}(?=\.))\.?\s+(?=[^a-z\s])")
_LONGEST = 135


def mark(number: int) -> str:
    """Returns what stands for a note's mark in a line that `note_labels` is given."""
    return f"\ue0fd{number}\ue0fe"


def note_labels(line: str) -> Iterator[tuple[int, str]]:
    """Yields the number of each mark in the line, with the label that its note stands under."""
    text = _MARK.sub("", line)
    if clause := _CLAUSE_NUMBER.match(text):
        # Under the clause's own words, an exception in a note could pass for the rule.
        yield from ((int(number), f"Note to clause {clause[1]}") for number in _MARK.findall(line))
        return
    sentences = iter(sentence_spans(text))
    sentence, marks_length = next(sentences, None), 0
    for found in _MARK.finditer(line):
        while sentence and sentence[1] < len(text[: found.start() - marks_length].rstrip()):
            sentence = next(sentences, None)
        marks_length += len(found[0])
        if sentence:
            words = single_spaced(text[slice(*sentence)])
            shown = words if len(words) <= _LONGEST else f"{words[:_LONGEST].rsplit(' ', 1)[0]}…"
            yield int(found[1]), f"Note to “{shown}”"
