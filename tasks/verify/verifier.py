"""The verdict on a claim: rules first, then a model or, without one, the claim's words."""

from collections.abc import Sequence
from threading import Lock

from citewatch.models.document import Source
from citewatch.settings.root import Settings
from citewatch.tasks.inference.errors import ModelError
from citewatch.tasks.inference.folder import local_folder
from citewatch.tasks.inference.hub import OnDownload
from citewatch.tasks.text.languages import is_english
from citewatch.tasks.verify.entailment import ENGLISH, MULTILINGUAL, Entailment
from citewatch.tasks.verify.grounds import Grounds, Judgement, Stretch, sentences_in
from citewatch.tasks.verify.index import SentenceIndex
from citewatch.tasks.verify.rules import is_translated, objection
from citewatch.tasks.verify.wording import coverage, is_verbatim, wording_objection

MAX_CLAIM_LENGTH = 1000
FOLLOWS = 0.5
CONTRADICTS = 0.9
# Shares of the claim's words. Under the first, a text is about something else, whatever a model makes of it.
ON_TOPIC = 0.2
SAME_MATTER = 0.6


class Verifier:
    """Serves one run, on any thread. A model that `auto` chooses is loaded when a claim first needs it."""

    def __init__(self, settings: Settings, english: bool, on_download: OnDownload | None) -> None:
        self.notice: str | None = None
        """Why a model that `auto` chose is not in use."""
        self._settings, self._english, self._on_download = settings, english, on_download
        self._models: dict[str, Entailment | None] = {"none": None}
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
                    sentences_in(Stretch(source, 0, len(source.document.text)))
                )
            return self._indexes[key]

    def judge(self, claim: str, index: SentenceIndex) -> Judgement:
        if len(claim) > MAX_CLAIM_LENGTH:
            return Judgement("not_found", f"Over {MAX_CLAIM_LENGTH:,} characters is too long to be checked.")
        choices = index.grounds_for(claim)
        if not choices:
            return Judgement("not_found", "The source has no text.")
        for grounds in choices:
            if is_verbatim(claim, grounds):
                return Judgement("supported", "The source says so in these words.", grounds.sentences)
        model = self._model_for(claim, choices[0])
        return _by_model(claim, choices, model) if model else _by_wording(claim, choices)

    def _model_for(self, claim: str, grounds: Grounds) -> Entailment | None:
        name = self._settings.verify.model
        if name == "auto":
            english = self._english and is_english(claim) and is_english(f"{grounds.text} {grounds.context}")
            name = ENGLISH if english else MULTILINGUAL
        with self._lock:
            if name not in self._models:
                try:
                    self._models[name] = Entailment(name, self._settings, self._on_download)
                except ModelError as error:
                    self._models[name], self.notice = None, f"Claims were checked by rules alone. {error}"
            return self._models[name]


def check_verifier_settings(settings: Settings) -> None:
    if settings.verify.model not in ("auto", "none"):
        local_folder(settings.verify.model)


def load_verifier(settings: Settings, text: str, *, on_download: OnDownload | None = None) -> Verifier:
    """`text` is the question or the audited text. Raises InputError only for a model that the user named."""
    return Verifier(settings, is_english(text), on_download)


def _by_model(claim: str, choices: Sequence[Grounds], model: Entailment) -> Judgement:
    passed = [each for each in choices if not objection(claim, each) and _is_about(claim, each, ON_TOPIC)]
    for grounds, odds in zip(passed, model.odds([each.premise for each in passed], claim), strict=True):
        if odds.follows >= FOLLOWS:
            return Judgement("supported", "The source's words bear it out.", grounds.sentences)
    nearest = choices[0]
    if (
        _is_about(claim, nearest, SAME_MATTER)
        and model.odds([nearest.premise], claim)[0].contradicts >= CONTRADICTS
    ):
        found = objection(claim, nearest)
        return Judgement(
            "contradicted", found.reason if found else "The source says otherwise.", nearest.sentences
        )
    found = objection(claim, nearest)
    return Judgement("not_found", found.reason if found else "The source's words do not bear it out.")


def _by_wording(claim: str, choices: Sequence[Grounds]) -> Judgement:
    objections = [objection(claim, each) or wording_objection(claim, each) for each in choices]
    for grounds, found in zip(choices, objections, strict=True):
        if not found:
            return Judgement("supported", "The source has its words, figures and names.", grounds.sentences)
    found, nearest = objections[0], choices[0]
    assert found
    if found.contradicts and coverage(claim, nearest.premise) >= SAME_MATTER:
        return Judgement("contradicted", found.reason, nearest.sentences)
    return Judgement("not_found", found.reason)


def _is_about(claim: str, grounds: Grounds, share: float) -> bool:
    return coverage(claim, grounds.text) >= share or is_translated(claim, grounds)
