"""Finding the sentences of a text that speak of a claim."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby, islice, takewhile

from citewatch.inference.embedder import Embedder
from citewatch.judge.support.about import about
from citewatch.judge.support.figures import alternatives_to, unsupported_values
from citewatch.judge.support.premise import Premise, SourceSpan
from citewatch.text.clauses import states_one_fact
from citewatch.text.facts import read_values
from citewatch.text.terms import content_terms, terms

_SHORTLIST = 20
_MOST_SENTENCES = 7
_MOST_CHARACTERS = 1200
_WIDEST = 1600
_NEARBY = 6
_ONE_PLACE = 3
# Embedding takes a few milliseconds a sentence, so only so many are read.
_MOST_EMBEDDED = 3000
_ALIKE = 0.35
# A sentence may leave its page's subject unsaid, so the title's words tell less about which one is meant.
_TITLE_WEIGHT = 0.3


class SentenceIndex:
    def __init__(self, sentences: Sequence[SourceSpan]) -> None:
        self._sentences = sentences
        self.sources = list({each.source.candidate_id: each.source for each in sentences}.values())
        self._places = sorted((each.source.candidate_id, each.start, each.end) for each in sentences)
        self._title = {term for each in sentences[:1] for term in terms(each.source.document.title or "")}
        self._holders: dict[str, set[int]] = defaultdict(set)
        for number, sentence in enumerate(sentences):
            for term in terms(sentence.text):
                self._holders[term].add(number)
        self._under: dict[str, set[int]] = defaultdict(set)
        for labels, run in groupby(range(len(sentences)), lambda n: sentences[n].own_labels):
            numbers = list(run)
            for term in set(terms("\n".join(labels))) - self._title:
                self._under[term].update(numbers)

    def premises_for(self, claim: str) -> list[Premise]:
        """The few sets of sentences most likely to support the claim, the nearest sentence alone first."""
        shares = self._shares(claim)
        ranked = list(shares)
        if not ranked:
            return []
        best = ranked[0]
        in_one_place = len(self._sentences) > _SHORTLIST and states_one_fact(claim)
        if in_one_place:
            # A fact is said in one place. Its words, gathered from all over a long page, fool a model.
            shares = {number: share for number, share in shares.items() if abs(number - best) <= _ONE_PLACE}
        cover = self._cover(best, shares)
        before, after = (self._beside(best, step, claim) for step in (-1, 1))
        after_its_lead = [best, *before] if before else []
        related = [n for n in ranked[:_MOST_SENTENCES] if n in shares and _belongs(n, cover, shares)]
        widest = self._widened(cover, [*before, *after, *related])
        with_figures = [n for n in ranked if not unsupported_values(claim, self._sentences[n].text)][:1]
        last = with_figures if in_one_place else widest
        choices = [[best], cover, after_its_lead, ranked[1:2], last, self._with_its_value(best, claim)]
        distinct = {frozenset(choice): choice for choice in choices if choice}
        return [Premise([self._sentences[number] for number in choice]) for choice in distinct.values()]

    def nearest(self, claim: str) -> list[SourceSpan]:
        """What to show where nothing supports the claim: the sentence that gives its value, and the one nearest it."""
        stating = [number for number in self._shares(claim) if not self._sentences[number].is_label][:1]
        found = self._with_its_value(stating[0], claim) if stating else []
        return [self._sentences[number] for number in found or stating] or self.near(claim)[:1]

    def alike(self, claim: str, embedder: Embedder) -> list[Premise]:
        """The two sentences that are nearest in meaning, whatever their words, if they are near at all."""
        stating = [each for each in self._sentences[:_MOST_EMBEDDED] if not (each.is_label or each.is_in_row)]
        cosines = embedder.similarities(claim, [each.text for each in stating])
        ranked = sorted(zip(cosines, stating, strict=True), key=lambda pair: -pair[0])
        return [Premise([sentence]) for cosine, sentence in ranked[:2] if cosine >= _ALIKE]

    def has(self, span: SourceSpan) -> bool:
        """Whether one of its sentences overlaps `span`."""
        page = span.source.candidate_id
        before = bisect_left(self._places, (page, span.end, 0))
        return before > 0 and self._places[before - 1][0] == page and self._places[before - 1][2] > span.start

    def near(self, claim: str) -> list[SourceSpan]:
        """The sentences that have most of the claim, the nearest first."""
        return [self._sentences[number] for number in self._shares(claim)]

    def _with_its_value(self, best: int, claim: str) -> list[int]:
        """An entry says what a thing is, and then gives its figure in a sentence with few of the claim's words.

        Empty unless `best` has no such figure and a later one has. Another figure than the claim's comes first.
        """
        opening = self._sentences[best]
        lacking = unsupported_values(claim, opening.text)

        def has_another(text: str) -> bool:
            return any(alternatives_to(value, claim, text) for value in lacking)

        if not lacking or opening.is_in_row or has_another(opening.text):
            return []
        later = range(best + 1, min(len(self._sentences), best + 1 + _NEARBY))
        entry = takewhile(lambda number: _are_one_entry(opening, self._sentences[number]), later)
        texts = {number: self._sentences[number].text for number in entry}
        giving = [n for n, text in texts.items() if not set(lacking) <= set(unsupported_values(claim, text))]
        others = [number for number, text in texts.items() if has_another(text)]
        unsaid = set(content_terms(claim)) - set(terms(opening.text))
        found = max(giving + others, key=lambda n: len(unsaid.intersection(terms(texts[n]))), default=None)
        if found is None:
            return []
        return [best, found] if found in giving else [found, best]

    def _beside(self, number: int, step: int, claim: str) -> list[int]:
        other = number + step
        return [other] if 0 <= other < len(self._sentences) and not self._is_elsewhere(other, claim) else []

    def _is_elsewhere(self, number: int, claim: str) -> bool:
        """Whether it stands under another label than the one that the claim names."""
        sentence = self._sentences[number]
        return bool(about(claim, sentence).label_named_instead(sentence.start, sentence.end))

    def _shares(self, claim: str) -> dict[int, dict[str, float]]:
        """For each shortlisted sentence, nearest first, its share of the claim's words and values, by rarity."""
        count = len(self._sentences)
        shares: dict[int, dict[str, float]] = defaultdict(
            dict, {n: {} for n in range(min(count, _SHORTLIST))}
        )
        from_labels: dict[int, float] = defaultdict(float)
        for term in dict.fromkeys(content_terms(claim)):
            holders = self._holders.get(term, set())
            weight = _TITLE_WEIGHT if term in self._title else 1
            for number in holders:
                shares[number][term] = weight * math.log(1 + count / len(holders))
            for number in (under := self._under.get(term, set()) - holders):
                from_labels[number] += math.log(1 + count / (len(holders) + len(under)))

        def nearness(number: int) -> float:
            return sum(shares[number].values()) + from_labels[number]

        shortlist = self._shortlist(
            claim, sorted(sorted({*shares, *from_labels}), key=nearness, reverse=True)
        )
        for number in shortlist:
            # Words do not show that 1.2 km is 1,200 m.
            missing = unsupported_values(claim, self._sentences[number].text)
            shares[number] |= {f"={each.text}": 1.0 for each in read_values(claim) if each not in missing}
        # Of two that hold as much of the claim, the shorter is more about it.
        shortlist.sort(key=lambda n: (-nearness(n), len(self._sentences[n].text), n))
        listed = {number: self._sentences[number] for number in shortlist}
        shortlist.sort(
            key=lambda n: about(claim, listed[n]).names_another_row(listed[n].start, listed[n].end)
        )
        return {number: shares[number] for number in shortlist}

    def _shortlist(self, claim: str, ranked: list[int]) -> list[int]:
        """Without those under another label than the claim names, unless there are no others to refuse."""
        fitting = (number for number in ranked if not self._is_elsewhere(number, claim))
        return list(islice(fitting, _SHORTLIST)) or ranked[:_SHORTLIST]

    def _cover(self, best: int, shares: dict[int, dict[str, float]]) -> list[int]:
        """`best`, and the sentences that add most of what it lacks."""
        chosen, held = [best], set(shares[best])
        room = _MOST_CHARACTERS - len(self._sentences[best].text)
        while len(chosen) < _MOST_SENTENCES:
            gains = {
                number: sum(weight for term, weight in share.items() if term not in held)
                for number, share in shares.items()
                if len(self._sentences[number].text) <= room and _belongs(number, chosen, shares)
            }
            number = max(gains, key=lambda n: (gains[n], -abs(n - best)), default=best)
            if not gains.get(number):
                break
            chosen.append(number)
            held |= set(shares[number])
            room -= len(self._sentences[number].text)
        return chosen

    def _widened(self, chosen: list[int], others: list[int]) -> list[int]:
        """With sentences that add no word of the claim, but may say a part of it in other words."""
        wider = dict.fromkeys(chosen)
        for number in others:
            length = sum(len(self._sentences[each].text) for each in {*wider, number})
            wider |= {number: None} if length <= _WIDEST else {}
        return list(wider)


def _are_one_entry(first: SourceSpan, later: SourceSpan) -> bool:
    """Under the same labels or, where the page has none, in one paragraph."""
    if later.source is not first.source or later.is_in_row or later.own_labels != first.own_labels:
        return False
    return bool(first.own_labels) or "\n" not in first.source.document.text[first.end : later.start]


def _belongs(number: int, chosen: list[int], shares: dict[int, dict[str, float]]) -> bool:
    """A long page has any word somewhere. To lend just one, a sentence must be near."""
    return len(shares[number]) > 1 or any(abs(number - other) <= _NEARBY for other in chosen)
