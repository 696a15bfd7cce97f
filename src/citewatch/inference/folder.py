"""What a model's name means, and what its folder must hold."""

import json
import re
from pathlib import Path
from typing import Any

from citewatch.inference.errors import ModelError
from citewatch.models.paths import expanded

FILES = ("config.json", "tokenizer.json", "model.safetensors")

# From `model_type` to the module whose `build(config, weights)` returns the graph.
BUILDERS = {
    "bert": "citewatch.inference.bert",
    "roberta": "citewatch.inference.bert",
    "xlm-roberta": "citewatch.inference.bert",
    "deberta-v2": "citewatch.inference.deberta",
}

_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)


def local_folder(name: str) -> Path | None:
    """The model folder that `name` is, or None if it is a name on the hub. Quick, and offline."""
    folder = expanded(name)
    if name.strip() and folder.is_dir():
        if missing := [file for file in FILES if not (folder / file).is_file()]:
            raise ModelError(
                f"The folder {name} is not a model: it has no {' and no '.join(missing)}. "
                f"Name a folder that holds {', '.join(FILES)}."
            )
        read_config(folder, name)
        return folder.resolve()
    if not _HUB_NAME.fullmatch(name):
        raise ModelError(
            f"The model {name!r} is neither a folder nor a name on the Hugging Face hub. "
            'Use "auto", "none", a name such as "owner/model", or the path of a model\'s folder.'
        )
    return None


def is_whole(file: Path) -> bool:
    """False if it was cut short. The header of the weights says how long they are."""
    from safetensors import SafetensorError, safe_open

    try:
        if file.suffix == ".json":
            json.loads(file.read_bytes())
        else:
            safe_open(file, framework="np")
    except (OSError, ValueError, SafetensorError):
        return False
    return True


def is_reader(config: dict[str, Any]) -> bool:
    """Whether it gives a start and an end logit for each token, where a classifier gives one for each label."""
    return any(str(name).endswith("ForQuestionAnswering") for name in config.get("architectures") or ())


def is_embedder(config: dict[str, Any]) -> bool:
    """Whether it has no head, and so gives a text's vector."""
    return any(str(name).endswith("Model") for name in config.get("architectures") or ())


def read_config(folder: Path, name: str) -> dict[str, Any]:
    try:
        config = json.loads((folder / "config.json").read_bytes())
    except (OSError, ValueError) as error:
        raise ModelError(f"The config.json of {name} cannot be read ({error}). Copy it again.") from error
    kind = config.get("model_type") if isinstance(config, dict) else None
    if not isinstance(kind, str) or kind not in BUILDERS:
        raise ModelError(f"The model {name} is of type {kind}. Choose one of type {', '.join(BUILDERS)}.")
    return dict(config)
