"""A flow run that waits for a person. It has no process: Prefect starts a new one when it is resumed."""

import json
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from functools import partial
from typing import NoReturn, cast
from uuid import UUID

from prefect import get_run_logger
from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.actions import ArtifactUpdate
from prefect.client.schemas.filters import ArtifactFilter, ArtifactFilterFlowRunId
from prefect.client.schemas.objects import Artifact, FlowRun, FlowRunInput, State
from prefect.exceptions import ObjectNotFound, Pause
from prefect.input import keyset_from_base_key
from prefect.states import Completed, Paused, Scheduled

from citewatch.errors import ServerError
from citewatch.flows.runtime.artifacts import ANSWER, REVIEW_QUEUE, queue_description, queue_rows
from citewatch.flows.runtime.privacy import has_files, may_share
from citewatch.flows.runtime.review_form import form_introduction, form_schema, page_links
from citewatch.models.base import now
from citewatch.models.report import Report
from citewatch.report.escape import inert
from citewatch.report.formats import render
from citewatch.settings import Settings

AWAITING_REVIEW = "AwaitingReview"
_PREFIX = "paused-"
_MOST_INPUTS = 100


class ReviewPause:
    def __init__(self, client: SyncPrefectClient, flow_run_id: UUID, settings: Settings) -> None:
        self._client, self._id, self._settings = client, flow_run_id, settings

    def begin(self, report: Report) -> NoReturn:
        """As `suspend_flow_run` does, which cannot name its state or say what it waits for."""
        self._remove_artifacts(["progress"])
        if not self._withholds(report) and (links := page_links(report)):
            get_run_logger().info(f"The pages to review:\n{links}")
        # Prefect refuses a key that this flow run has used.
        key = str(len(self._client.read_flow_run(self._id).empirical_policy.pause_keys or ()) + 1)
        message = (
            "It waits for a person to review its pages. Choose Resume in this run's menu, "
            f"or run: citewatch review {report.run_id}"
        )
        proposed: State[None] = Paused(name=AWAITING_REVIEW, message=message, reschedule=True, pause_key=key)
        proposed.state_details.run_input_keyset = cast(dict[str, str], keyset_from_base_key(_PREFIX + key))
        state = self._client.set_flow_run_state(self._id, proposed).state
        if state is None or not state.is_paused():
            raise ServerError(f"Prefect did not pause the run. `citewatch review {report.run_id}` goes on.")
        self._put_form(state, report)
        raise Pause(state=state)

    def update(self, report: Report) -> None:
        """Shows what was decided elsewhere, or ends the wait if the run was finished there."""
        flow_run = self.flow_run()
        if not (flow_run and flow_run.state and is_waiting(flow_run)):
            return
        if report.status == "awaiting_review":
            self._put_form(flow_run.state, report)
            self._update_artifacts(report)
            return
        self.end(f"It was finished with `citewatch resume`. `citewatch show {report.run_id}` prints it.")
        self._update_artifacts(report)

    def end(self, message: str) -> None:
        self._client.set_flow_run_state(self._id, Completed(message=message))
        self.remove_forms()
        self._remove_artifacts([REVIEW_QUEUE])

    def resume_in(self, delay: timedelta) -> None:
        """Whatever its state is."""
        state: State[None] = Scheduled(name="Resuming", scheduled_time=now() + delay)
        self._client.set_flow_run_state(self._id, state, force=True)

    def flow_run(self) -> FlowRun | None:
        """None if it ran on another server."""
        try:
            return self._client.read_flow_run(self._id)
        except ObjectNotFound:
            return None

    def filled_forms(self) -> list[FlowRunInput]:
        return [each for each in self._inputs() if each.key.endswith("-response")]

    def remove_forms(self) -> None:
        for each in self._inputs():
            self._client.delete_flow_run_input(self._id, each.key)

    def remove_artifacts(self) -> None:
        """A run that goes on posts them all anew."""
        for each in self._artifacts():
            self._client.delete_artifact(each.id)

    def _withholds(self, report: Report) -> bool:
        """From the report, since a form is also kept up from outside any flow."""
        return has_files(report) and not may_share(self._settings, self._client.api_url)

    def _put_form(self, state: State[None], report: Report) -> None:
        keys = state.state_details.run_input_keyset or {}
        known = {each.key for each in self._inputs()}
        withheld = self._withholds(report)
        introduction, schema = (
            form_introduction(report, withheld=withheld),
            form_schema(report, withheld=withheld),
        )
        # The schema comes last, since the form can be sent once it is there.
        for part, value in (("description", introduction), ("schema", schema)):
            if keys[part] in known:
                self._client.delete_flow_run_input(self._id, keys[part])
            self._client.create_flow_run_input(self._id, keys[part], json.dumps(value))

    def _update_artifacts(self, report: Report) -> None:
        if self._withholds(report):
            return
        rows = [{column: inert(cell) for column, cell in row.items()} for row in queue_rows(report)]
        updates = {
            REVIEW_QUEUE: ArtifactUpdate(description=queue_description(report), data=json.dumps(rows)),
            ANSWER: ArtifactUpdate(data=render(report, "markdown")),
        }
        for each in self._artifacts():
            for name in filter(partial(_is_named, each), updates):
                self._client.update_artifact(each.id, updates[name])

    def _remove_artifacts(self, names: Sequence[str]) -> None:
        for each in self._artifacts():
            if any(_is_named(each, name) for name in names):
                with suppress(ObjectNotFound):
                    self._client.delete_artifact(each.id)

    def _inputs(self) -> list[FlowRunInput]:
        return self._client.filter_flow_run_input(self._id, _PREFIX, _MOST_INPUTS, set())

    def _artifacts(self) -> list[Artifact]:
        own = ArtifactFilter(flow_run_id=ArtifactFilterFlowRunId(any_=[self._id]))
        return self._client.read_artifacts(artifact_filter=own)


def _is_named(artifact: Artifact, name: str) -> bool:
    """A watch's keys begin with its own name."""
    return f"-{artifact.key or artifact.type}".endswith(f"-{name}")


def is_waiting(flow_run: FlowRun) -> bool:
    return flow_run.state_name == AWAITING_REVIEW
