"""Ranking a run's passages, with a reranker where one can be had."""

import math
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from heapq import nlargest

from citewatch.inference import embedder as embedding
from citewatch.inference.errors import ModelError
from citewatch.inference.folder import local_folder
from citewatch.inference.hub import OnDownload
from citewatch.judge.owner import with_a_say
from citewatch.judge.sections import sections_by_page
from citewatch.models.document import Source
from citewatch.models.evidence import Passage, Ranking
from citewatch.settings.root import Settings
from citewatch.tasks.rank.bm25 import Hit, bm25
from citewatch.tasks.rank.copies import find_copies
from citewatch.tasks.rank.meaning import Place, passage_in_context, similarities
from citewatch.tasks.rank.order import listing, shortlist, with_unmatched
from citewatch.tasks.rank.relevance import is_relevant
from citewatch.tasks.rank.reranker import ENGLISH, JUDGE, MULTILINGUAL, Reranker, load_reranker
from citewatch.tasks.rank.scale import as_score
from citewatch.tasks.rank.surroundings import in_surroundings
from citewatch.text.languages import is_english
from citewatch.text.questions import Question

RERANKED = 40
# What a perfect BM25 score adds to the model's log odds, and the span of odds that it stands for alone.
BM25_BESIDE_MODEL = 2.5
BM25_ALONE = 20.0
# If no passage reaches these log odds, the question may be in other words than its answer.
SURE_BY_WORDS = -1.0
# The model then also reads so many of the nearest in meaning, and the cosine has a say.
BY_MEANING = 20
MEANING_SHARE = 0.5
COSINE_AS_LOG_ODDS = 30.0
# A passage with this cosine is on the question's subject, whatever the model says.
NEAR = 0.25
NEAR_LOG_ODDS = -3.0


class Ranker:
    """BM25, and the model that follows it, if any. It serves one run; the models are shared."""

    def __init__(self, settings: Settings, on_download: OnDownload | None = None) -> None:
        self.model: Reranker | None = None
        self.notice: str | None = None
        """Why a model that `auto` chose is not in use."""
        self.seconds_left: Callable[[], float] = lambda: math.inf
        """At 0, no more passages are embedded."""
        self.has_foreign_pages = False
        """Where there is no reranker to show it."""
        self._settings = settings
        self._on_download = on_download
        self._has_judge = True
        self._embedders = embedding.Embedders(settings, on_download)

    @property
    def name(self) -> str:
        return f"bm25+{self.model.name}" if self.model else "bm25"

    def without_model(self) -> "Ranker":
        """It keeps the embedder, which costs little."""
        plain = copy(self)
        plain.model = None
        return plain

    def embedder_for(self, question: str) -> embedding.Embedder | None:
        """Loaded when it is first needed."""
        is_foreign = not is_english(question) or (self.model and self.model.name == MULTILINGUAL)
        embedder = self._embedders.suited(is_english=not (is_foreign or self.has_foreign_pages))
        if not embedder and self._embedders.failure:
            self.notice = f"Words were matched by spelling alone. {self._embedders.failure}"
        return embedder

    def judge(self) -> Reranker | None:
        """A reranker that sees through other words. The English one is slower, and is loaded when first needed."""
        if self._settings.rank.model != "auto" or not self.model:
            return None
        if self.model.name != ENGLISH:
            return self.model
        try:
            return load_reranker(JUDGE, self._settings, self._on_download) if self._has_judge else None
        except ModelError as error:
            self._has_judge, self.notice = False, f"A passage in other words may have been missed. {error}"
            return None

    def nearness(self, question: str, hits: list[Hit], sources: Sequence[Source]) -> dict[Place, float]:
        """Empty without an embedder, or without time."""
        embedder = self.embedder_for(question) if self.seconds_left() > 0 else None
        if not embedder:
            return {}
        return similarities(question, hits, sources, embedder, self._settings.home, self.seconds_left)

    def use(self, name: str) -> None:
        try:
            self.model = load_reranker(name, self._settings, self._on_download)
        except ModelError as error:
            if self._settings.rank.model != "auto":
                raise
            self.model, self.notice = None, f"Ranked by BM25 alone. {error}"

    def suit(self, sources: Iterable[Source]) -> None:
        """An English question about pages that are mostly in other languages needs the multilingual model."""
        is_english_model = self._settings.rank.model == "auto" and self.model and self.model.name == ENGLISH
        if is_english_model and are_mostly_foreign(sources):
            self.use(MULTILINGUAL)


def are_mostly_foreign(sources: Iterable[Source]) -> bool:
    foreign = [not is_english(source.document.text) for source in sources]
    return 2 * sum(foreign) > len(foreign)


def check_ranker_settings(settings: Settings) -> None:
    for name in (settings.rank.model, settings.rank.embedder):
        if name not in ("auto", "none"):
            local_folder(name)


def load_ranker(settings: Settings, question: str, *, on_download: OnDownload | None = None) -> Ranker:
    """Raises InputError only for a model that the user named."""
    ranker = Ranker(settings, on_download)
    if settings.rank.model == "auto":
        ranker.use(ENGLISH if is_english(question) else MULTILINGUAL)
    elif settings.rank.model != "none":
        ranker.use(settings.rank.model)
    return ranker


def rank(question: Question, sources: Sequence[Source], ranker: Ranker) -> Ranking:
    """Where a table's row gives the subject, only the sections about that have passages."""
    if question.subject.is_given:
        sources = _narrowed(question, sources)
    query = question.query
    sources = with_a_say((name.text for name in question.subject.names), sources)
    copies = find_copies(query, sources)
    sources = [source for source in sources if source.retrieval.retrieval_id not in copies]
    hits = _scored(question.text, with_unmatched(bm25(query, sources), sources, RERANKED), sources, ranker)
    listed = [(sources[hit.source], _passage(sources[hit.source], hit)) for hit in listing(hits)]
    first: dict[str, Passage] = {}
    for source, passage in listed:
        if source.preferred and is_relevant(query, source, passage, by_model=bool(ranker.model)):
            first.setdefault(passage.retrieval_id, passage)
    others = [passage for _, passage in listed if first.get(passage.retrieval_id) is not passage]
    return Ranking(passages=[*first.values(), *others], copies=copies)


def _narrowed(question: Question, sources: Sequence[Source]) -> list[Source]:
    sections = sections_by_page(question.subject, sources)
    return [
        source.replace(document=source.document.replace(spans=own.spans))
        for source in sources
        if (own := sections.get(source.retrieval.retrieval_id))
    ]


def _scored(question: str, hits: list[Hit], sources: Sequence[Source], ranker: Ranker) -> list[Hit]:
    """Best first, from 1 to 0. A passage that the model did not read, or that has no term, scores 0."""
    if ranker.model:
        read = _read(question, shortlist(hits, RERANKED), sources, ranker.model)
        judged = _with_words(read)
        if read and max(read.values()) < SURE_BY_WORDS and (near := ranker.nearness(question, hits, sources)):
            known = {hit[:2]: hit for hit in hits}
            nearest = [
                known.get(place, Hit(*place, 0.0)) for place in nlargest(BY_MEANING, near, near.__getitem__)
            ]
            read |= _read(question, [hit for hit in nearest if hit not in read], sources, ranker.model)
            judged = _with_meaning(_with_words(read), near)
    else:
        judged = [hit._replace(score=BM25_ALONE * (hit.score - 0.5)) for hit in hits if hit.score]
    scored = [
        Hit(source, span, as_score(log_odds)) for source, span, log_odds in in_surroundings(judged, sources)
    ]
    taken = {hit[:2] for hit in scored}
    return scored + [hit._replace(score=0.0) for hit in hits if hit[:2] not in taken]


def _read(question: str, hits: list[Hit], sources: Sequence[Source], model: Reranker) -> dict[Hit, float]:
    texts = {hit: text for hit in hits if (text := passage_in_context(sources[hit.source], hit.span))}
    return dict(zip(texts, model.log_odds(question, list(texts.values())), strict=True))


def _with_words(read: dict[Hit, float]) -> list[Hit]:
    return [
        hit._replace(score=log_odds + BM25_BESIDE_MODEL * (hit.score - 0.5)) for hit, log_odds in read.items()
    ]


def _with_meaning(judged: list[Hit], near: dict[Place, float]) -> list[Hit]:
    """Meaning changes the order. The best score stays, or rises so far that the review keeps a page that is near."""
    least = min(near.values())
    joined = [
        (1 - MEANING_SHARE) * hit.score + MEANING_SHARE * COSINE_AS_LOG_ODDS * near.get(hit[:2], least)
        for hit in judged
    ]
    best = max(hit.score for hit in judged)
    if max(near.values()) >= NEAR:
        best = max(best, NEAR_LOG_ODDS)
    shift = best - max(joined)
    return [hit._replace(score=score + shift) for hit, score in zip(judged, joined, strict=True)]


def _passage(source: Source, hit: Hit) -> Passage:
    return Passage.of(source, source.document.spans[hit.span], round(hit.score, 4))
