"""The verdict on a claim: rules first, then a model or, without one, the claim's words."""

from collections.abc import Sequence
from functools import partial
from threading import Lock

from citewatch.inference import embedder as embedding
from citewatch.inference.errors import ModelError
from citewatch.inference.folder import local_folder
from citewatch.inference.hub import OnDownload
from citewatch.judge.support.entailment import ENGLISH, MULTILINGUAL, Entailment
from citewatch.judge.support.features import Reading
from citewatch.judge.support.index import SentenceIndex
from citewatch.judge.support.meaning import judge_by_meaning
from citewatch.judge.support.overlap import coverage, is_all_english
from citewatch.judge.support.premise import Judgement, Premise, SourceSpan, sentences_in
from citewatch.judge.support.replies import overruled
from citewatch.judge.support.rows import RowReading, is_row
from citewatch.judge.support.score import fitted_weights
from citewatch.judge.support.wording import is_verbatim, judge_by_wording
from citewatch.models.document import Source
from citewatch.settings.root import Settings
from citewatch.text.concepts import key_terms
from citewatch.text.facts import read_values
from citewatch.text.languages import is_english

MAX_CLAIM_LENGTH = 1000
# A plain sentence has the claim's figure, owner and period whatever its row, which sways a model towards yes.
_SAME_ROW = 0.5
# With less of a claim's words than this, the nearest sentence may be the wrong one.
_FEW_WORDS = 0.5
_OTHER_CELL = "The source gives this figure for something else."
_VERBATIM = "The source says so in these words."


class Verifier:
    """Serves one run, on any thread. A model that `auto` chooses is loaded when a claim first needs it."""

    def __init__(self, settings: Settings, english: bool, on_download: OnDownload | None) -> None:
        self.notice: str | None = None
        """Why a model that `auto` chose is not in use."""
        self._settings, self._english, self._on_download = settings, english, on_download
        self._models: dict[str, Entailment | None] = {"none": None}
        self._embedders = embedding.Embedders(settings, on_download)
        self._indexes: dict[str, SentenceIndex] = {}
        self._lock = Lock()
        if (name := settings.verify.model) not in ("auto", "none"):
            self._models[name] = Entailment(name, settings, on_download)

    @property
    def name(self) -> str:
        """`rules`, and each model that has been loaded."""
        return "+".join(["rules", *(name for name, model in self._models.items() if model)])

    def index_of(self, source: Source) -> SentenceIndex:
        """Of the whole document, which is indexed once however many statements cite it."""
        key = source.document.document_id
        with self._lock:
            if key not in self._indexes:
                self._indexes[key] = SentenceIndex(
                    sentences_in(SourceSpan(source, 0, len(source.document.text)))
                )
            return self._indexes[key]

    def judge(self, claim: str, index: SentenceIndex) -> Judgement:
        if len(claim) > MAX_CLAIM_LENGTH:
            return Judgement("not_found", f"Over {MAX_CLAIM_LENGTH:,} characters is too long to be checked.")
        choices = self.choices(claim, index)
        if not choices:
            return Judgement("not_found", "The source has no text.")
        return _unless_overruled(claim, self._verdict(claim, index, choices), choices[0])

    def _verdict(self, claim: str, index: SentenceIndex, choices: Sequence[Premise]) -> Judgement:
        for premise in choices:
            if is_verbatim(claim, premise):
                return Judgement("supported", _VERBATIM, premise.sentences, is_verbatim=True)
        if not key_terms(claim) and not read_values(claim):
            return Judgement("not_found", "It states nothing that can be checked.")
        rows = RowReading(claim, index, partial(self._judge_plain, claim))
        if by_rows := rows.support():
            return by_rows
        standing = [premise for premise in choices if not rows.refuses(premise)]
        judgement = self._judge(claim, standing) if standing else None
        if judgement and judgement.verdict == "supported":
            return judgement
        # Of a row, the table tells more than its printed line does.
        if not judgement or (judgement.verdict == "not_found" and is_row(choices[0].sentences[0])):
            judgement = rows.shortfall() or judgement
        return rows.refusal() or judgement or Judgement("not_found", _OTHER_CELL)

    def in_other_words(self, claim: str, index: SentenceIndex) -> tuple[Judgement, SourceSpan] | None:
        """The verdict by the sentences nearest in meaning, and the nearest. None if words found their own."""
        choices = self.choices(claim, index) if len(claim) <= MAX_CLAIM_LENGTH and key_terms(claim) else []
        if not choices or coverage(claim, choices[0].labelled_text) >= _FEW_WORDS:
            return None
        embedder = self._embedder_for(claim, choices[0])
        alike = index.alike(claim, embedder) if embedder else []
        if not alike or alike[0].sentences[0].start == choices[0].sentences[0].start:
            return None
        alike = [premise._replace(others=choices[0].others) for premise in alike]
        return _unless_overruled(claim, self._judge(claim, alike), alike[0]), alike[0].sentences[0]

    def _embedder_for(self, claim: str, premise: Premise) -> embedding.Embedder | None:
        """None without an entailment model, since only that can judge a sentence in other words."""
        has_judge = self.model_for(claim, premise)
        return self._embedders.suited(is_english=is_all_english(claim, premise)) if has_judge else None

    def _judge_plain(self, claim: str, premise: Premise, is_named: bool) -> Judgement:
        """Against a row's plain sentence. Words alone cannot tell what the rest of a row's name changes."""
        model = self.model_for(claim, premise)
        if not model:
            return judge_by_wording(claim, [premise]) if is_named else Judgement("not_found", _OTHER_CELL)
        reading = Reading(claim, [premise], model)
        if reading.vetoes[0] or reading.predict(premise, claim).entails < _SAME_ROW:
            return Judgement("not_found", _OTHER_CELL)
        return judge_by_meaning(reading, fitted_weights(model.name))

    def _judge(self, claim: str, choices: Sequence[Premise]) -> Judgement:
        model = self.model_for(claim, choices[0])
        if not model:
            return judge_by_wording(claim, choices)
        return judge_by_meaning(Reading(claim, choices, model), fitted_weights(model.name))

    def choices(self, claim: str, index: SentenceIndex) -> list[Premise]:
        """The sets of sentences to try. A language model may quote the wrong row, so the whole page has its say."""
        choices = index.premises_for(claim)
        pages = {each.source.candidate_id: each.source for premise in choices for each in premise.sentences}
        others = [each for page in pages.values() for each in self.index_of(page).near(claim)]
        return [premise._replace(others=others) for premise in choices]

    def model_for(self, claim: str, premise: Premise) -> Entailment | None:
        name = self._settings.verify.model
        if name == "auto":
            name = ENGLISH if self._english and is_all_english(claim, premise) else MULTILINGUAL
        with self._lock:
            if name not in self._models:
                try:
                    self._models[name] = Entailment(name, self._settings, self._on_download)
                except ModelError as error:
                    self._models[name], self.notice = None, f"Claims were checked by rules alone. {error}"
            return self._models[name]


def _unless_overruled(claim: str, judgement: Judgement, nearest: Premise) -> Judgement:
    if judgement.verdict != "supported":
        return judgement
    return overruled(claim, judgement.sentences, nearest.others) or judgement


def check_verifier_settings(settings: Settings) -> None:
    if settings.verify.model not in ("auto", "none"):
        local_folder(settings.verify.model)


def load_verifier(settings: Settings, text: str, *, on_download: OnDownload | None = None) -> Verifier:
    """`text` is the question or the audited text. Raises InputError only for a model that the user named."""
    return Verifier(settings, is_english(text), on_download)
