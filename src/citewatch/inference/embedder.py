"""A model that gives a text a vector, so that texts which mean the same lie close."""

from collections.abc import Sequence
from threading import Lock
from typing import TYPE_CHECKING

from citewatch.inference.classifier import PairClassifier, load_classifier
from citewatch.inference.errors import ModelError
from citewatch.inference.hub import OnDownload
from citewatch.settings.root import Settings

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_MOST_KEPT = 50_000


class Embedder:
    def __init__(self, name: str, model: PairClassifier) -> None:
        self.name, self._model = name, model
        self.graph_name = model.folder.name
        """It changes with the model's weights, which `name` need not."""
        self._kept: dict[str, NDArray[np.float32]] = {}

    def vectors(self, texts: Sequence[str]) -> "NDArray[np.float32]":
        """A row of length 1 for each text, so that the product of two is their cosine."""
        import numpy as np

        kept = self._kept if len(self._kept) < _MOST_KEPT else {}
        new = [text for text in dict.fromkeys(texts) if text not in kept]
        kept.update(zip(new, self._model.outputs(new), strict=True))
        self._kept = kept
        return np.array([kept[text] for text in texts])

    def similarities(self, text: str, others: Sequence[str]) -> list[float]:
        vectors = self.vectors([text, *others])
        return [float(cosine) for cosine in vectors[1:] @ vectors[0]]


class Embedders:
    """Those that one run uses. Each is loaded when it is first needed, on any thread."""

    def __init__(self, settings: Settings, on_download: OnDownload | None) -> None:
        self.failure: ModelError | None = None
        """Why one that `auto` chose is not in use."""
        self._settings, self._on_download, self._lock = settings, on_download, Lock()
        self._loaded: dict[str, Embedder | None] = {"none": None}

    def suited(self, *, is_english: bool) -> Embedder | None:
        """Raises ModelError only for one that the user named."""
        chosen = self._settings.rank
        name = chosen.embedder
        if name == "auto":
            name = "none" if chosen.model != "auto" else ENGLISH if is_english else MULTILINGUAL
        with self._lock:
            if name not in self._loaded:
                try:
                    self._loaded[name] = load_embedder(name, self._settings, self._on_download)
                except ModelError as error:
                    if chosen.embedder != "auto":
                        raise
                    self._loaded[name], self.failure = None, error
            return self._loaded[name]


def load_embedder(name: str, settings: Settings, on_download: OnDownload | None) -> Embedder:
    model = load_classifier(name, settings, on_download)
    if not model.is_embedder:
        raise ModelError(
            f'The model {name} is not an embedder. Set rank.embedder to "auto" or to one such as {ENGLISH}.'
        )
    return Embedder(name, model)
