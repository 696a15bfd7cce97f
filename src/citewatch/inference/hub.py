"""Getting a model's files from the Hugging Face hub, without ever hanging on it."""

import io
import logging
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import TIMEOUT_MAX, Thread
from typing import Any

from citewatch.causes.wording import CERTIFICATE_CURE
from citewatch.http.tls import is_untrusted
from citewatch.inference.errors import ModelError
from citewatch.inference.folder import FILES, is_whole, read_config
from citewatch.inference.revisions import REVISIONS

OnDownload = Callable[[str, int, int], None]
"""Told the model's name, the bytes done and the bytes in all."""

STALL_SECONDS = 90.0
_WAIT_LONGER = "On a slow link, set HF_HUB_ETAG_TIMEOUT to more seconds"

# Bytes done and in all, then the folder or what went wrong.
_Events = SimpleQueue[tuple[int, int] | Path | Exception]


def download(name: str, on_download: OnDownload | None) -> Path:
    """The folder of the model's files in the hub's own cache."""
    cached = cached_files(name)
    damaged = [path.name for path in cached if not is_whole(path)]
    if len(cached) == len(FILES) and not damaged:
        return cached[0].parent
    # It would write its retries over the progress display.
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    events: _Events = SimpleQueue()
    # No timeout of the client covers a name lookup, so the work goes to a thread that can be left behind.
    Thread(target=_download, args=(name, damaged, events), daemon=True).start()
    return _wait(name, events, on_download)


def cached_files(name: str) -> list[Path]:
    """Those that were downloaded before, whole or not."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import try_to_load_from_cache

    found = (try_to_load_from_cache(name, file, revision=REVISIONS.get(name)) for file in FILES)
    return [Path(path) for path in found if isinstance(path, str)]


def _wait(name: str, events: _Events, on_download: OnDownload | None) -> Path:
    from huggingface_hub.constants import HF_HUB_DOWNLOAD_TIMEOUT, HF_HUB_ETAG_TIMEOUT

    patience: float = HF_HUB_ETAG_TIMEOUT
    with suppress(Empty):
        while isinstance(event := events.get(timeout=min(patience, TIMEOUT_MAX)), tuple):
            patience = max(STALL_SECONDS, HF_HUB_ETAG_TIMEOUT, HF_HUB_DOWNLOAD_TIMEOUT)
            if on_download and event[1]:
                on_download(name, *event)
        if isinstance(event, Path):
            return event
        raise event if isinstance(event, ModelError) else _unavailable(name, _cause(event))
    raise _unavailable(name, f"the hub was silent for {patience:g} s. {_WAIT_LONGER}")


def _download(name: str, damaged: list[str], events: _Events) -> None:
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url
    from tqdm import tqdm

    class Progress(tqdm):  # type: ignore[type-arg]  # It is generic only in its stubs.
        def __init__(self, **options: Any) -> None:
            options.update(file=io.StringIO(), disable=False)
            super().__init__(**options)

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            events.put((min(total, done + int(self.n)), total))

    try:
        sizes, revision = [], REVISIONS.get(name)
        for file in FILES:
            # Unlike a download, this is not retried, so being offline shows at once.
            url = hf_hub_url(name, file, revision=revision)
            sizes.append(get_hf_file_metadata(url, timeout=constants.HF_HUB_ETAG_TIMEOUT).size or 0)
            events.put((0, 0))
        done, total = 0, sum(sizes)
        for file, size in zip(FILES, sizes, strict=True):
            again = file in damaged
            path = hf_hub_download(name, file, revision=revision, force_download=again, tqdm_class=Progress)
            folder = Path(path).parent
            # The config comes first: a model that cannot run is refused before its weights are fetched.
            read_config(folder, name)
            done += size
            events.put((done, total))
        events.put(folder)
    except Exception as error:
        events.put(error)


def _cause(error: Exception) -> str:
    """In our own words, since the client's may hold a signed URL or a proxy's password."""
    status = getattr(getattr(error, "response", None), "status_code", None)
    if status in (401, 403, 404):
        return f"the hub has no such model with {', '.join(FILES)}, or refuses it (HTTP {status})"
    if status:
        return f"the hub answered HTTP {status}"
    if "Timeout" in type(error).__name__:
        return f"the hub was silent. {_WAIT_LONGER}"
    if is_untrusted(error):
        return f"the hub's certificate is not trusted. {CERTIFICATE_CURE}"
    if isinstance(error, OSError) and error.strerror:
        return error.strerror.lower()
    return f"the hub cannot be reached ({type(error).__name__})"


def _unavailable(name: str, cause: str) -> ModelError:
    return ModelError(
        f"The model {name} could not be downloaded: {cause}. "
        'Run `citewatch models` when online, name a folder that holds it, or set the model to "none".'
    )
