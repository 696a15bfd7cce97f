"""A model that reads two texts together and gives a logit for each label or token, or one text and its vector."""

import os
import shutil
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from citewatch.inference.errors import ModelError
from citewatch.inference.folder import FILES, is_embedder, is_reader, is_whole, local_folder, read_config
from citewatch.inference.hub import OnDownload, cached_files
from citewatch.inference.prepare import graph_folder, prepare
from citewatch.settings.root import Settings

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

MAX_TOKENS = 512
MAX_THREADS = 8

_loaded: dict[Path, "PairClassifier"] = {}
_locks: dict[Path, Lock] = {}


class PairClassifier:
    """Each pair runs alone, so its logits never depend on the pairs beside it. Safe between threads."""

    def __init__(self, folder: Path) -> None:
        # onnxruntime reports to its makers unless this is set before it is imported.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        from onnxruntime import InferenceSession, SessionOptions  # type: ignore[attr-defined]  # No __all__.
        from tokenizers import Tokenizer, Truncation

        self.folder = folder
        config = read_config(folder, str(folder))
        labels = config.get("id2label", {"0": "LABEL_0", "1": "LABEL_1"})
        self.labels: list[str] = [labels[number] for number in sorted(labels, key=int)]
        self.is_reader, self.is_embedder = is_reader(config), is_embedder(config)
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        tokenizer.padding = None
        # RoBERTa's table of positions has two rows that no token uses.
        positions = config.get("max_position_embeddings", MAX_TOKENS) - 2 * (
            "roberta" in config["model_type"]
        )
        tokenizer.truncation = Truncation(max_length=min(MAX_TOKENS, positions))
        self._tokenizer = tokenizer.compile()
        options = SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        self._session = InferenceSession(
            str(folder / "model.onnx"), options, providers=["CPUExecutionProvider"]
        )
        self._inputs = [each.name for each in self._session.get_inputs()]

    def logits(self, pairs: Sequence[tuple[str, str]]) -> "NDArray[np.float32]":
        """A row for each pair, a column for each label. Of too long a pair, the longer text is cut."""
        import numpy as np

        return np.array(self.outputs(pairs), dtype=np.float32).reshape(len(pairs), len(self.labels))

    def outputs(self, pairs: Sequence[tuple[str, str] | str]) -> "list[NDArray[np.float32]]":
        """All that the model gives for each pair or lone text, flat."""
        with ThreadPoolExecutor(min(MAX_THREADS, _cores())) as pool:
            return list(pool.map(self._run, pairs))

    def count_tokens(self, text: str | tuple[str, str]) -> int:
        """A pair's count includes the marks that the model puts round and between its texts."""
        is_pair = isinstance(text, tuple)
        return len(self._tokenizer.encode(text, add_special_tokens=is_pair, encode_special_tokens=True).ids)

    def _run(self, pair: tuple[str, str] | str) -> "NDArray[np.float32]":
        import numpy as np

        # A page that spells out [SEP] is still only text.
        encoded = self._tokenizer.encode(pair, encode_special_tokens=True)
        given = {"input_ids": encoded.ids, "token_type_ids": encoded.type_ids}
        feed = {name: np.array([given[name]], dtype=np.int64) for name in self._inputs}
        return np.asarray(self._session.run(None, feed)[0], dtype=np.float32).ravel()


def load_classifier(name: str, settings: Settings, on_download: OnDownload | None = None) -> PairClassifier:
    """The model in the folder `name`, or of that name on the hub, loaded once. Raises ModelError."""
    folder = graph_folder(name, settings.home)
    with _locks.setdefault(folder, Lock()):
        if folder not in _loaded:
            _loaded[folder] = open_classifier(name, folder, on_download)
        return _loaded[folder]


def open_classifier(name: str, folder: Path, on_download: OnDownload | None) -> PairClassifier:
    """From the graph in `folder`, which is built if it is missing or does not run."""
    require_runtime()
    return _open_kept(name, folder) or _open_new(name, folder, on_download)


def require_runtime() -> None:
    if not find_spec("onnxruntime"):
        raise ModelError(
            "Models need onnxruntime, which is left out where it has no wheel. "
            "Try `pip install onnxruntime`, or install citewatch with Python 3.13."
        )


def is_at_hand(name: str, home: Path) -> bool:
    """Whether it loads with no download. It changes nothing, and raises ModelError for a damaged model."""
    graph, local = graph_folder(name, home), local_folder(name)
    with suppress(Exception):  # onnxruntime's errors have no narrower base.
        if graph.is_dir() and PairClassifier(graph):
            return True
    files = [local / file for file in FILES] if local else cached_files(name)
    damaged = [path for path in files if not is_whole(path)]
    if len(files) == len(FILES) and not damaged:
        return True
    if damaged or graph.is_dir():
        cure = "Copy it again" if local else "`citewatch models` fetches it again, as the next run would"
        raise ModelError(f"The model {name} is damaged: {(damaged or [graph])[0]} cannot be read. {cure}.")
    return False


def _open_kept(name: str, folder: Path) -> PairClassifier | None:
    with suppress(ModelError):
        return _open(name, folder) if folder.is_dir() else None
    return None


def _open_new(name: str, folder: Path, on_download: OnDownload | None) -> PairClassifier:
    prepare(name, folder, on_download)
    return _open(name, folder)


def _open(name: str, folder: Path) -> PairClassifier:
    try:
        classifier = PairClassifier(folder)
        classifier.outputs([("a", "b")])
    except Exception as error:  # onnxruntime's errors have no narrower base.
        shutil.rmtree(folder, ignore_errors=True)
        raise ModelError(
            f"The model {name} does not run ({error}). Copy it again, or choose another."
        ) from error
    return classifier


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
