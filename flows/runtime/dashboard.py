"""Posting artifacts to the Prefect UI, off the run's own thread and never at its cost."""

import json
import logging
import re
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from hashlib import sha256
from typing import Any, Self
from uuid import UUID

from prefect import State
from prefect.client.schemas.actions import ArtifactCreate, ArtifactUpdate, LogCreate
from prefect.context import FlowRunContext

from citewatch.models.base import now
from citewatch.models.progress import Progress
from citewatch.orchestration.flow import remove_artifacts
from citewatch.orchestration.withholding import WITHHELD, is_withheld
from citewatch.report.escape import inert

_log = logging.getLogger(__name__)
_PROGRESS_SECONDS = 2.0


def this_flow_run() -> FlowRunContext:
    context = FlowRunContext.get()
    if context is None or context.flow_run is None:
        raise RuntimeError("This step must be called inside a flow.")
    return context


def this_flow_run_id() -> UUID:
    flow_run = this_flow_run().flow_run
    assert flow_run
    return flow_run.id


def is_deployed() -> bool:
    flow_run = this_flow_run().flow_run
    return bool(flow_run and flow_run.deployment_id)


def is_retried() -> bool:
    flow_run = this_flow_run().flow_run
    return bool(flow_run and flow_run.run_count > 1)


class Dashboard:
    def __init__(self, watch: str | None, flow_run_id: UUID | None = None) -> None:
        """By default, of the flow run in progress."""
        self._watch = watch
        # The flow's own client: Prefect's helpers would open a new one, TLS context and all, for each artifact.
        self._client: Any = this_flow_run().client
        self._flow_run_id = flow_run_id or this_flow_run_id()
        self._other_run_id = flow_run_id
        self._poster = ThreadPoolExecutor(1, "artifacts")
        # Without it, the event that Prefect emits for an artifact would start a server of its own.
        self._context = copy_context()
        self._changing: dict[str | None, UUID] = {}
        self._progress_due = time.monotonic() + _PROGRESS_SECONDS
        self._is_reachable = True
        self._has_explained = False
        self._has_stopped = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        self._poster.shutdown(wait=error is None, cancel_futures=error is not None)

    def rename_run(self, name: str) -> None:
        if not is_withheld():
            self._post(lambda: self._client.update_flow_run(self._flow_run_id, name=name))

    def clear(self) -> None:
        self._post(lambda: remove_artifacts(self._client, self._flow_run_id))

    def end_again(self, name: str, state: State, level: int, entry: str) -> None:
        """For a flow run that has ended: a new name and state, and an entry in its log. The caller withholds."""
        self._post(lambda: self._client.update_flow_run(self._flow_run_id, name=name))
        log = LogCreate(
            name=__name__, level=level, message=entry, timestamp=now(), flow_run_id=self._flow_run_id
        )
        self._post(lambda: self._client.create_logs([log]))
        self._post(lambda: self._client.set_flow_run_state(self._flow_run_id, state, force=True))

    def table(self, name: str, description: str, rows: list[dict[str, Any]]) -> None:
        cells = [
            {column: inert(cell) if isinstance(cell, str) else cell for column, cell in row.items()}
            for row in rows
        ]
        if cells:
            self._create("table", name, description, json.dumps(cells, ensure_ascii=False))

    def markdown(self, name: str, description: str, text: str) -> None:
        self._create("markdown", name, description, text)

    def changing_markdown(self, name: str, description: str, text: str) -> None:
        """Each call replaces what the last one showed."""
        if is_withheld():
            self._explain_withholding()
        else:
            self._post(lambda: self._put("markdown", self._key(name), description, text))

    def show_progress(self, progress: Progress) -> None:
        if self._has_stopped:
            return
        if progress.step == "done" or time.monotonic() >= self._progress_due:
            self._progress_due = time.monotonic() + _PROGRESS_SECONDS
            self._post(lambda: self._put_progress(progress))

    def stop_progress(self, percent: float) -> None:
        """It stays there, short of the end."""
        self._has_stopped = True
        self._post(lambda: self._put("progress", None, "Progress: stopped before the end", percent))

    def _create(self, kind: str, name: str, description: str, data: str) -> None:
        if is_withheld():
            self._explain_withholding()
            return
        owner = self._other_run_id or this_flow_run_id()  # Inside a subflow, that is the subflow.
        artifact = ArtifactCreate(
            type=kind, key=self._key(name), description=description, data=data, flow_run_id=owner
        )
        self._post(lambda: self._client.create_artifact(artifact))

    def _explain_withholding(self) -> None:
        if not self._has_explained:
            self._has_explained = True
            text = (
                f"{WITHHELD} `citewatch show` prints them there. To see them here, set `prefect.share_files`."
            )
            self._post(lambda: self._put("markdown", self._key("withheld"), "Withheld", text))

    def _put_progress(self, progress: Progress) -> None:
        done = f"{progress.cells_done} of {progress.cells} cells" if progress.cells else None
        if progress.sections:
            done = f"{progress.sections_done} of {progress.sections} sections"
        done = done or f"{progress.pages_done} of {progress.pages} pages"
        self._put("progress", None, f"Progress: {progress.step}, {done}", progress.percent)

    def _put(self, kind: str, key: str | None, description: str, data: str | float) -> None:
        """Creates the artifact the first time, and changes it after that."""
        if known := self._changing.get(key):
            self._client.update_artifact(known, ArtifactUpdate(description=description, data=data))
        else:
            artifact = ArtifactCreate(
                type=kind, key=key, description=description, data=data, flow_run_id=self._flow_run_id
            )
            self._changing[key] = self._client.create_artifact(artifact).id

    def _key(self, name: str) -> str:
        """A watch's artifacts keep their keys from run to run, so the UI shows their history."""
        if self._watch is None:
            return name
        slug = re.sub("[^a-z0-9]+", "-", self._watch.lower()).strip("-")
        if slug != self._watch:
            slug = f"{slug}-{sha256(self._watch.encode()).hexdigest()[:6]}".lstrip("-")
        return f"watch-{slug}-{name}"

    def _post(self, request: Callable[[], object]) -> None:
        def attempt() -> None:
            try:
                if self._is_reachable:
                    request()
            except Exception as error:
                self._is_reachable = False
                _log.warning("No more artifacts are posted for this run: %s", error)

        with suppress(RuntimeError):  # A download may report its progress after the run has ended.
            self._poster.submit(self._context.run, attempt)
