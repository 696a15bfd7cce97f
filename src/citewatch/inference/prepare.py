"""Turning a model's weights into a graph, once."""

import hashlib
import shutil
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

from citewatch.inference.errors import ModelError
from citewatch.inference.folder import BUILDERS, FILES, local_folder, read_config
from citewatch.inference.hub import OnDownload, download

# Raise it whenever a builder's graph changes, so that kept graphs are built again.
GRAPH_VERSION = 1


def hub_graphs() -> Path:
    return user_cache_path("citewatch") / "models"


def graph_folder(name: str, home: Path) -> Path:
    """Where the model's graph is kept. Hub models are shared by every home, as their downloads are."""
    folder = local_folder(name)
    if folder is None:
        return hub_graphs() / f"{name.replace('/', '--')}-{GRAPH_VERSION}"
    stamps = [(stat.st_size, stat.st_mtime_ns) for stat in ((folder / file).stat() for file in FILES)]
    digest = hashlib.sha256(repr((folder, stamps)).encode()).hexdigest()[:16]
    return home / "models" / f"{digest}-{GRAPH_VERSION}"


def prepare(name: str, target: Path, on_download: OnDownload | None) -> None:
    """Fills `target` with model.onnx, config.json and tokenizer.json: all of them or none."""
    source = local_folder(name) or download(name, on_download)
    graph = _build(source, name)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=target.parent) as scratch:
            draft = Path(scratch, "model")
            draft.mkdir()
            (draft / "model.onnx").write_bytes(graph)
            for file in ("config.json", "tokenizer.json"):
                shutil.copyfile(source / file, draft / file)
            draft.rename(target)
    except OSError as error:
        # If it is there, another process was quicker.
        if not (target / "model.onnx").exists():
            raise ModelError(
                f"The model {name} cannot be kept in {target.parent}: {error.strerror}. "
                "Make that folder writable, with room for the model."
            ) from error


def _build(source: Path, name: str) -> bytes:
    from safetensors import SafetensorError, safe_open

    config = read_config(source, name)
    builder = import_module(BUILDERS[config["model_type"]])
    try:
        with safe_open(source / "model.safetensors", framework="np") as tensors:
            return bytes(builder.build(config, tensors.get_tensor).SerializeToString())
    except (SafetensorError, OSError, KeyError, TypeError, ValueError) as error:
        raise ModelError(
            f"The model {name} cannot be used ({error}). "
            "It must be a complete cross-encoder or other sequence classifier, an extractive reader or an embedder."
        ) from error
