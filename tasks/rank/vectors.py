"""Passages' vectors, in a file for each document and model. They are derived, so a lost file costs only time."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from citewatch.inference.embedder import Embedder
from citewatch.models.document import Document

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

FOLDER = "vectors"


class KeptVectors:
    """Those of one document, by the digest of the text that was embedded."""

    def __init__(self, home: Path, embedder: Embedder, document: Document) -> None:
        import numpy as np

        self._embedder = embedder
        self._path = home / FOLDER / f"{_digest(embedder.graph_name + document.text)}.npz"
        self._vectors: dict[str, NDArray[np.float32]] = {}
        # The archive's checksums show damage, and numpy's errors for it have no narrower base.
        with suppress(Exception), self._path.open("rb") as file, np.load(file) as kept:
            self._vectors = dict(zip(kept["texts"].tolist(), kept["vectors"], strict=True))
        self._saved = len(self._vectors)

    def of(self, texts: Sequence[str]) -> "list[NDArray[np.float32]]":
        new = [text for text in texts if _digest(text) not in self._vectors]
        self._vectors.update(zip(map(_digest, new), self._embedder.vectors(new), strict=True))
        return [self._vectors[_digest(text)] for text in texts]

    def save(self) -> None:
        """Whole or not at all, and only for the owner to read, since a vector tells of its text."""
        import numpy as np

        if len(self._vectors) == self._saved:
            return
        with suppress(OSError):
            self._path.parent.mkdir(mode=0o700, exist_ok=True)
            with TemporaryDirectory(dir=self._path.parent) as scratch:
                draft = Path(scratch, self._path.name)
                draft.touch(mode=0o600)
                np.savez(draft, texts=list(self._vectors), vectors=list(self._vectors.values()))
                draft.replace(self._path)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:24]
