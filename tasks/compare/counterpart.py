"""Finding a sentence again in another version of its page, whether it has moved or been rewritten."""

import re
from collections.abc import Callable
from functools import cache
from itertools import islice, pairwise, takewhile

from rapidfuzz import fuzz, process

from citewatch.judge.fact import relation
from citewatch.tasks.compare.page import Labels, PageSentence, PageVersion, pattern_of
from citewatch.text.answer_names import answer_name
from citewatch.text.questions import Question
from citewatch.text.statements import ParsedStatement
from citewatch.text.wording import wording

_SHORTLIST = 12
_FEW_WORDS = 30
_ALIKE = 0.6
_ALIKE_IN_PLACE = 0.3


def counterpart(
    sentence: PageSentence, page: PageVersion, other: PageVersion, asked: Question
) -> PageSentence | None:
    """What `other` has for `sentence` of `page`: the same words if it can, else the most alike."""
    identical = other.wordings.get(sentence.wording, [])
    if not identical and sentence.wording not in page.wordings:  # A cell's quote may be several sentences.
        found = re.finditer(re.escape(page.text_of(sentence)) + r"(?!\w|[.,]\d)", other.document.text)
        identical = [other.sentence(*match.span()) for match in found]
    placed = [same for same in identical if same.labels == sentence.labels]
    if placed:
        return min(placed, key=lambda same: abs(same.start - sentence.start))
    is_taken = _taken_by_siblings(sentence, page)
    identical = [same for same in identical if not is_taken(same.labels)]
    fresh = [each for each in other.new_since(page) if not is_taken(each.labels)]
    if name := page.row_name(sentence.start):
        # A row is the same row by its first cell, however alike the others are.
        names = {each: other.row_name(each.start) for each in fresh}
        own = [each for each in fresh if names[each] == name]
        fresh = own or [each for each in fresh if names[each] not in page.row_names]
    statement = page.statement(sentence, asked)
    if identical:
        # `Price: $5` under another heading is another price, if its own heading now has a new one.
        alternatives = _shortlist(sentence, [each for each in fresh if each.labels == sentence.labels])
        words = wording(statement.words)
        return next(
            (each for each in alternatives if wording(other.statement(each, asked).words) == words),
            max(identical, key=lambda same: _shared_labels(same.labels, sentence.labels)),
        )
    # A converter may repeat the title in the text of a page that has become short.
    fresh = [each for each in fresh if each.wording != wording(page.document.title or "")]
    in_place = _in_place(sentence, page, other, set(fresh))
    scored = []
    for each in dict.fromkeys([*in_place, *_shortlist(sentence, fresh)]):
        candidate = other.statement(each, asked)
        likeness = _likeness(statement, candidate)
        if likeness >= (_ALIKE_IN_PLACE if each in in_place else _ALIKE):
            nearness = (each in in_place) + (each.labels == sentence.labels)
            is_same = relation(statement, candidate, asked, is_edit=True) == "same"
            scored.append((is_same, likeness + nearness / 10, each))
    if not scored and len(in_place) == 1 and max(map(_length, (sentence, in_place[0]))) <= _FEW_WORDS:
        # `Sold out` stands where `In stock` or a price was. A whole sentence there is about something else.
        is_prose = other.text_of(in_place[0]).endswith((".", "。"))
        return None if statement.answers and is_prose else in_place[0]
    joined = (each for each in fresh if sentence.wording in each.wording)
    return max(scored)[2] if scored else next(joined, None)


def _length(sentence: PageSentence) -> int:
    return sentence.end - sentence.start


def _taken_by_siblings(sentence: PageSentence, page: PageVersion) -> Callable[[Labels], bool]:
    """Whether a heading of the other version is that of another term or card with such a sentence of its own."""
    siblings = page.labels_by_pattern.get(pattern_of(sentence.wording), set()) - {sentence.labels}

    @cache
    def is_taken(labels: Labels) -> bool:
        own = _shared_labels(labels, sentence.labels)
        return labels in siblings or any(_shared_labels(labels, each) > own for each in siblings)

    return is_taken


def _shared_labels(one: Labels, other: Labels) -> float:
    """From 0 to 1. A section is still itself when a heading above it is reworded."""
    return len({*one} & {*other}) / len({*one, *other}) if one or other else 1.0


def _shortlist(sentence: PageSentence, candidates: list[PageSentence]) -> list[PageSentence]:
    wordings = [each.wording for each in candidates]
    best = process.extract(sentence.wording, wordings, scorer=fuzz.token_sort_ratio, limit=_SHORTLIST)
    return [candidates[index] for _, _, index in best]


def _likeness(one: ParsedStatement, other: ParsedStatement) -> float:
    """From 0 to 1, by words alone: it is the values that are expected to differ."""
    if wording(one.words) == wording(other.words):
        return 1.0
    shared = 2 * len(one.terms & other.terms) / max(1, len(one.terms) + len(other.terms))
    if one.answers and other.answers and one.matched & other.matched:
        return max(shared, _ALIKE if other.matched >= one.matched else _ALIKE_IN_PLACE)
    return max(shared, _ALIKE) if answer_name(one) and answer_name(other) else shared


def _in_place(
    sentence: PageSentence, page: PageVersion, other: PageVersion, fresh: set[PageSentence]
) -> list[PageSentence]:
    """The new sentences that follow what `sentence` followed, and the pairs that it may be split into."""
    kept = [each for each in page.sentences if each.end <= sentence.start and each.wording in other.wordings]
    identical = other.wordings[kept[-1].wording] if kept else []
    start = min(identical, key=lambda same: abs(same.start - kept[-1].start)).end if identical else 0
    following = (each for each in other.sentences if each.start >= start)
    run = list(islice(takewhile(fresh.__contains__, following), _SHORTLIST))
    pairs = [other.sentence(first.start, second.end) for first, second in pairwise(run)]
    return run + [pair for pair in pairs if sentence.wording in pair.wording]
