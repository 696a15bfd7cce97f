"""What the models make of the leads: they know that "slow" asks for a profiler, which no count of words does."""

from collections.abc import Iterator
from heapq import nlargest
from itertools import islice, zip_longest

from citewatch.tasks.crawl.leads import Lead
from citewatch.tasks.rank.ranker import NEAR, Ranker

# The reranker reads so many of the best, and each unit of its log odds adds this to a score.
RERANKED = 40
MODEL_WEIGHT = 0.1
# Words are enough once some lead has had this share of the question, or these log odds.
SURE_FIT = 0.75
SURE_LOG_ODDS = 2.0
# Otherwise the reranker also reads so many of the nearest in meaning, and each unit of the cosine adds this.
BY_MEANING = 10
MEANING_WEIGHT = 3.0
MOST_COMPARED = 1500
"""Texts in one crawl."""
_MOST_IN_A_TURN = 600
_AT_ONCE = 64


class LeadModels:
    def __init__(self, question: str, ranker: Ranker) -> None:
        self._question, self._ranker = question, ranker
        self._log_odds: dict[str, float] = {}
        self._cosines: dict[str, float] = {}
        self._is_sure = False

    def reordered(self, ranked: list[Lead], *, can_wait: bool) -> list[Lead]:
        """Meaning `can_wait` while lists of pages are still to be read, or there is room for every lead."""
        best = ranked[:RERANKED]
        odds = self._read(best)
        self._is_sure = self._is_sure or any(
            lead.fit >= SURE_FIT or own >= SURE_LOG_ODDS for lead, own in zip(best, odds, strict=True)
        )
        if not (self._is_sure or can_wait) and (near := self._nearness(ranked)):
            nearest = nlargest(BY_MEANING, range(len(near)), near.__getitem__)
            for place, lead in enumerate(ranked):
                lead.score += MEANING_WEIGHT * near[place]
                lead.is_near = place in nearest and near[place] >= NEAR
            best += [ranked[place] for place in nearest if place >= RERANKED]
            odds = self._read(best)
        lowest = min(odds, default=0.0)
        for lead, own in zip(best, odds, strict=True):
            lead.score += MODEL_WEIGHT * (own - lowest)
        return sorted(ranked, key=lambda lead: -lead.score)

    def _read(self, leads: list[Lead]) -> list[float]:
        model, texts = self._ranker.model, [lead.description for lead in leads]
        if model and (new := [text for text in dict.fromkeys(texts) if text not in self._log_odds]):
            self._log_odds.update(zip(new, model.log_odds(self._question, new), strict=True))
        return [self._log_odds.get(text, 0.0) for text in texts]

    def _nearness(self, leads: list[Lead]) -> list[float]:
        """For each, the best cosine of its texts that there was room and time for. Empty without an embedder."""
        ranker = self._ranker
        embedder = ranker.embedder_for(self._question) if leads and ranker.seconds_left() > 0 else None
        if not embedder:
            return []
        texts = [list(_texts(lead)) for lead in leads]
        # Every lead's first text comes before any lead's second.
        in_turns = dict.fromkeys(text for turn in zip_longest(*texts) for text in turn if text)
        room = min(_MOST_IN_A_TURN, MOST_COMPARED - len(self._cosines))
        new = islice((text for text in in_turns if text not in self._cosines), room)
        while ranker.seconds_left() > 0 and (batch := list(islice(new, _AT_ONCE))):
            self._cosines.update(zip(batch, embedder.similarities(self._question, batch), strict=True))
        return [max(self._cosines.get(text, 0.0) for text in own) for own in texts]


def _texts(lead: Lead) -> Iterator[str]:
    first, *others = lead.wordings or [""]
    yield f"{lead.name}. {first}".strip(". ")
    yield from others
