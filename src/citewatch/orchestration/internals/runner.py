"""Prefect's internals in the process of `serve`."""

import asyncio
from contextlib import suppress
from uuid import UUID

import psutil
from prefect.runner import Runner

SHUTTING_DOWN = "Runner is shutting down."


class PromptRunner(Runner):
    async def cancel_all(self) -> None:
        """All at once. Prefect takes them in turn, and waits at least three seconds for each."""

        async def cancel(flow_run_id: UUID) -> None:
            await self._cancel_run(await self._client.read_flow_run(flow_run_id), SHUTTING_DOWN)

        await asyncio.gather(*map(cancel, self._process_manager.flow_run_ids()), return_exceptions=True)


def flow_run_processes(parent: psutil.Process) -> dict[UUID, psutil.Process]:
    """Returns the processes that its runners have started, by the flow run that each carries out."""
    found = {}
    for child in parent.children():
        with suppress(psutil.Error, KeyError):
            if "prefect.engine" in child.cmdline():
                found[UUID(child.environ()["PREFECT__FLOW_RUN_ID"])] = child
    return found
