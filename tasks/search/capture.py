"""Captures as files: saving them, reading them back, and the review queue that they give."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import Any

from citewatch.causes import Cause
from citewatch.errors import InputError
from citewatch.models.paths import expanded
from citewatch.models.search import Capture, Discovery, Search
from citewatch.tasks.search.catalog import load_engine
from citewatch.tasks.search.engine import dig
from citewatch.tasks.search.parse import parse_capture
from citewatch.tasks.search.rows import rows_from
from citewatch.tasks.search.scrub import Redactor, scrub, without_surrogates

MAX_BYTES = 50_000_000
_SHAPE = "A capture is one JSON object with request, http_status, response, run_id and received_at."
_ROW_FIELDS = (
    *("candidate_id", "ordinal", "position", "title", "url", "hostname", "snippet"),
    *("review_state", "exclusion_reason", "evidence_state"),
)
_CREDENTIAL = re.compile(r"(x[-_])?(api[-_]?(key|token)|subscription-token)|authorization|key|token", re.I)


def read_capture(path: Path | str) -> Capture:
    try:
        with expanded(path).open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(
            f"Cannot read {path}: {error.strerror}. Give the path of a saved capture."
        ) from error
    if len(data) > MAX_BYTES:
        raise InputError(f"{path} is over {MAX_BYTES // 10**6} MB, too large for a capture. {_SHAPE}")
    try:
        saved = json.loads(data)
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 or UTF-16 text. Save it again as UTF-8.") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not JSON: {error}. {_SHAPE}") from error
    if not isinstance(saved, dict):
        raise InputError(f"{path} is not a JSON object. {_SHAPE}")
    saved = scrub(saved, without_surrogates)
    engine = str(saved.get("engine") or "scrapeless").strip().lower()
    load_engine(engine)
    return Capture.model_validate({**saved, "engine": engine})


def review_queue(capture: Capture) -> dict[str, Any]:
    engine = load_engine(capture.engine)
    parsed = parse_capture(capture, engine)
    return {
        "run_id": capture.run_id,
        "request": capture.request,
        "received_at": capture.received_at,
        "state": parsed.state,
        **({"task_id": parsed.task_id} if parsed.state == "pending" else {}),
        "candidates": [
            {name: getattr(row, name) for name in _ROW_FIELDS} for row in rows_from(parsed.leads, engine)
        ],
    }


def discovery_from_capture(capture: Capture, search_id: str, secrets: Iterable[str] = ()) -> Discovery:
    """A saved capture as a search of this run. `Searcher.collect` finishes what needs the network."""
    redactor = Redactor([*secrets, *_credentials_in(capture.request)])
    capture = Capture(**scrub(dict(capture), redactor.clean) | {"engine": capture.engine})
    engine = load_engine(capture.engine)
    parsed = parse_capture(capture, engine)
    search = Search(
        search_id=search_id,
        engine=capture.engine,
        query=_query_in(capture.request),
        request=capture.request,
        state=parsed.state,
        http_status=parsed.status,
        task_id=None if parsed.task_id is None else str(parsed.task_id),
    ).with_cause(Cause.of("saved_early") if parsed.state == "pending" else parsed.cause)
    rows = [row.replace(search_id=search_id, found_via="capture") for row in rows_from(parsed.leads, engine)]
    return Discovery(search=search, captures=[capture], candidates=rows)


def save_capture(capture: Capture, directory: Path | str, name: str) -> Path:
    """Write `name.json`, or `name-2.json` and so on if that is taken."""
    stem = re.sub(r"[^\w-]+", "-", name.removesuffix(".json")).strip("-")[:60] or "capture"
    folder = expanded(directory)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        paths = (folder / f"{stem}{f'-{number}' if number > 1 else ''}.json" for number in count(1))
        return next(path for path in paths if _create(path, capture.model_dump_json(indent=2) + "\n"))
    except OSError as error:
        raise InputError(
            f"Cannot save a capture in {directory}: {error.strerror}. Choose another folder."
        ) from error


def _create(path: Path, text: str) -> bool:
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        return False
    return True


def _query_in(request: Any) -> str | None:
    places = (dig(request, "input"), request)
    found = (
        dig(place, name) for place in places for name in ("q", "query", "srsearch", "search_query", "url")
    )
    return next((text for text in found if isinstance(text, str)), None)


def _credentials_in(request: Any) -> Iterator[str]:
    """A capture made by someone's own script may have kept the key, and this one goes into the store."""
    for name, value in request.items() if isinstance(request, dict) else ():
        if isinstance(value, str) and _CREDENTIAL.fullmatch(name):
            yield value.removeprefix("Bearer ")
        yield from _credentials_in(value)
