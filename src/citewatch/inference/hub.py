"""Getting a model's files from the Hugging Face hub, without ever hanging on it."""

import io
import logging
import os
from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import TIMEOUT_MAX, Thread
from typing import Any, NamedTuple

from citewatch.causes.wording import CERTIFICATE_CURE
from citewatch.http.tls import is_untrusted
from citewatch.inference.errors import ModelError
from citewatch.inference.folder import FILES, is_whole, read_config
from citewatch.inference.revisions import REVISIONS

OnDownload = Callable[[str, int, int], None]
"""Told the model's name, the bytes done and the bytes in all."""

STALL_SECONDS = 90.0
_WAIT_LONGER = "On a slow link, set HF_HUB_ETAG_TIMEOUT to more seconds"
_WITHOUT_XET = (
    "The hub answers, but sends this file through its Xet hosts (xethub.hf.co), which your network may block. "
    "Allow them, or set HF_HUB_DISABLE_XET=1"
)


class _Progress(NamedTuple):
    done: int = 0
    total: int = 0
    through_xet: bool = False
    """The file in hand comes that way."""


# Then the folder, or what went wrong.
_Events = SimpleQueue[_Progress | Path | Exception]


def download(name: str, on_download: OnDownload | None) -> Path:
    """The folder of the model's files in the hub's own cache."""
    cached = cached_files(name)
    damaged = [path.name for path in cached if not is_whole(path)]
    if len(cached) == len(FILES) and not damaged:
        return cached[0].parent
    from huggingface_hub import is_offline_mode

    if is_offline_mode():
        variable = "HF_HUB_OFFLINE" if os.environ.get("HF_HUB_OFFLINE") else "TRANSFORMERS_OFFLINE"
        raise _unavailable(name, f"{variable} is set, which forbids downloads. Unset it")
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
    last = _Progress()
    with suppress(Empty):
        while isinstance(event := events.get(timeout=min(patience, TIMEOUT_MAX)), _Progress):
            patience = max(STALL_SECONDS, HF_HUB_ETAG_TIMEOUT, HF_HUB_DOWNLOAD_TIMEOUT)
            # Xet counts on two bars, what has arrived and what is written, and a retry may start again.
            last = event._replace(done=max(event.done, last.done))
            if on_download and last.total:
                on_download(name, last.done, last.total)
        if isinstance(event, Path):
            return event
        raise event if isinstance(event, ModelError) else _unavailable(name, _cause(event, last))
    if last.through_xet:
        raise _unavailable(name, f"nothing came for {patience:g} s. {_WITHOUT_XET}")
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
            # The whole is told only once the last file is in place.
            events.put(_Progress(min(total - 1, done + min(size, int(self.n))), total, through_xet))

    has_xet = not constants.HF_HUB_DISABLE_XET and find_spec("hf_xet") is not None
    try:
        files, revision = [], REVISIONS.get(name)
        for file in FILES:
            # Unlike a download, this is not retried, so being offline shows at once.
            url = hf_hub_url(name, file, revision=revision)
            files.append(get_hf_file_metadata(url, timeout=constants.HF_HUB_ETAG_TIMEOUT))
            events.put(_Progress())
        done, total = 0, sum(metadata.size or 0 for metadata in files)
        for file, metadata in zip(FILES, files, strict=True):
            size, through_xet = metadata.size or 0, bool(metadata.xet_file_data) and has_xet
            events.put(_Progress(done, total, through_xet))
            again = file in damaged
            path = hf_hub_download(name, file, revision=revision, force_download=again, tqdm_class=Progress)
            folder = Path(path).parent
            # The config comes first: a model that cannot run is refused before its weights are fetched.
            read_config(folder, name)
            done += size
            events.put(_Progress(done, total))
        events.put(folder)
    except Exception as error:
        events.put(error)


def _cause(error: Exception, last: _Progress) -> str:
    """In our own words, since the client's may hold a signed URL or a proxy's password."""
    is_the_disks = isinstance(error, OSError) and error.errno and not isinstance(error, ConnectionError)
    if last.through_xet and not is_the_disks:
        return f"the transfer failed ({type(error).__name__}). {_WITHOUT_XET}"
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
