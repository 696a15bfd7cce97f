"""Ranking a run's passages, with a reranker where one can be had."""

from collections.abc import Iterable, Sequence
from copy import copy

from citewatch.inference import embedder as embedding
from citewatch.inference.errors import ModelError
from citewatch.inference.folder import local_folder
from citewatch.inference.hub import OnDownload
from citewatch.judge.owner import with_a_say
from citewatch.judge.sections import sections_by_page
from citewatch.models.document import Source
from citewatch.models.evidence import Passage, Ranking
from citewatch.settings.root import Settings
from citewatch.tasks.rank.bm25 import Hit, bm25, is_word_list
from citewatch.tasks.rank.copies import find_copies
from citewatch.tasks.rank.order import listing, shortlist, with_unmatched
from citewatch.tasks.rank.relevance import is_relevant
from citewatch.tasks.rank.reranker import ENGLISH, MULTILINGUAL, Reranker, in_context, load_reranker
from citewatch.tasks.rank.scale import as_score
from citewatch.tasks.rank.surroundings import in_surroundings
from citewatch.text.languages import is_english
from citewatch.text.questions import Question

RERANKED = 40
# What a perfect BM25 score adds to the model's log odds, and the span of odds that it stands for alone.
BM25_BESIDE_MODEL = 2.5
BM25_ALONE = 20.0


class Ranker:
    """BM25, and the model that follows it, if any. It serves one run; the models are shared."""

    def __init__(self, settings: Settings, on_download: OnDownload | None = None) -> None:
        self.model: Reranker | None = None
        self.notice: str | None = None
        """Why a model that `auto` chose is not in use."""
        self._settings = settings
        self._on_download = on_download
        self._embedders: dict[str, embedding.Embedder | None] = {"none": None}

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
        chosen = self._settings.rank
        name = chosen.embedder
        if name == "auto":
            usual = embedding.ENGLISH if is_english(question) else embedding.MULTILINGUAL
            name = usual if chosen.model == "auto" else "none"
        if name not in self._embedders:
            try:
                self._embedders[name] = embedding.load_embedder(name, self._settings, self._on_download)
            except ModelError as error:
                if chosen.embedder != "auto":
                    raise
                self._embedders[name], self.notice = None, f"Words were matched by spelling alone. {error}"
        return self._embedders[name]

    def use(self, name: str) -> None:
        try:
            self.model = load_reranker(name, self._settings, self._on_download)
        except ModelError as error:
            if self._settings.rank.model != "auto":
                raise
            self.model, self.notice = None, f"Ranked by BM25 alone. {error}"

    def suit(self, sources: Iterable[Source]) -> None:
        """An English question about pages that are mostly in other languages needs the multilingual model."""
        if self._settings.rank.model == "auto" and self.model and self.model.name == ENGLISH:
            foreign = [not is_english(source.document.text) for source in sources]
            if 2 * sum(foreign) > len(foreign):
                self.use(MULTILINGUAL)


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
    query = question.query
    if question.subject.is_given:
        sources = _narrowed(question, sources)
    sources = with_a_say((name.text for name in question.subject.names), sources)
    copies = find_copies(query, sources)
    sources = [source for source in sources if source.retrieval.retrieval_id not in copies]
    hits = _scored(
        question.text, with_unmatched(bm25(query, sources), sources, RERANKED), sources, ranker.model
    )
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


def _scored(question: str, hits: list[Hit], sources: Sequence[Source], model: Reranker | None) -> list[Hit]:
    """Best first, from 1 to 0. A passage that the model did not read, or that has no term, scores 0."""
    if model:
        judged = _judged(question, shortlist(hits, RERANKED), sources, model)
    else:
        judged = [hit._replace(score=BM25_ALONE * (hit.score - 0.5)) for hit in hits if hit.score]
    scored = [
        Hit(source, span, as_score(log_odds)) for source, span, log_odds in in_surroundings(judged, sources)
    ]
    taken = {hit[:2] for hit in scored}
    return scored + [hit._replace(score=0.0) for hit in hits if hit[:2] not in taken]


def _judged(question: str, hits: list[Hit], sources: Sequence[Source], model: Reranker) -> list[Hit]:
    texts = {}
    for hit in hits:
        passage, document = _passage(sources[hit.source], hit), sources[hit.source].document
        if not is_word_list(passage.text):
            texts[hit] = in_context(document.title, document.spans[hit.span].labels, passage.text)
    return [
        hit._replace(score=log_odds + BM25_BESIDE_MODEL * (hit.score - 0.5))
        for hit, log_odds in zip(texts, model.log_odds(question, list(texts.values())), strict=True)
    ]


def _passage(source: Source, hit: Hit) -> Passage:
    return Passage.of(source, source.document.spans[hit.span], round(hit.score, 4))
