import asyncio
from datetime import UTC, datetime, timedelta
from uuid import UUID, uuid4

import pytest
from prefect import get_client
from prefect.server.schemas.schedules import CronSchedule, IntervalSchedule

from citewatch.server.deployments import drop_missed_runs, watch_deployment
from citewatch.server.schedule import next_run
from citewatch.settings import Settings
from citewatch.settings.watch import WatchSettings

START = datetime(2026, 10, 30, 20, 7, tzinfo=UTC)


def run_times(schedule):
    """Ours, and those that Prefect's server works out from the deployment."""
    watch = WatchSettings(name="w", question="Why?", schedule=schedule, timezone="America/New_York")
    ours = [next_run(watch, START)]
    while len(ours) < 4:
        ours.append(next_run(watch, ours[-1]))
    kind = IntervalSchedule if watch.interval else CronSchedule
    deployed = kind(**watch_deployment(watch, Settings()).schedules[0].schedule.model_dump())
    return ours, asyncio.run(deployed.get_dates(4, start=START))


@pytest.mark.parametrize(("schedule", "clock"), [("0 9 * * *", "09:00"), ("30 1 * * *", "01:30")])
def test_one_run_a_day_at_the_local_time_across_a_clock_change(schedule, clock):
    for times in run_times(schedule):
        assert [f"{each:%d %H:%M}" for each in times] == [
            f"{day} {clock}" for day in ("31", "01", "02", "03")
        ]


@pytest.mark.parametrize("schedule", ["6h", "1d", "50m", "0 8 * * MON"])
def test_the_next_run_that_is_listed_is_the_one_that_fires(schedule):
    ours, prefects = run_times(schedule)
    assert [each.timestamp() for each in ours] == [each.timestamp() for each in prefects]


def test_missed_runs_are_dropped_but_not_one_that_waits_to_go_on_after_review(prefect_api):
    flow = prefect_api.post("/flows/", name=f"missed-{uuid4()}")
    deployment = prefect_api.post("/deployments/", name="w", flow_id=flow["id"])["id"]

    def due(hours_ago):
        time = (datetime.now(UTC) - timedelta(hours=hours_ago)).isoformat()
        return {"type": "SCHEDULED", "state_details": {"scheduled_time": time}}

    reviewed, _, latest = (
        prefect_api.post(f"/deployments/{deployment}/create_flow_run", state=due(hours))["id"]
        for hours in (3, 2, 1)
    )
    for state in ({"type": "RUNNING"}, due(3)):
        prefect_api.post(f"/flow_runs/{reviewed}/set_state", state=state, force=True)

    async def drop():
        async with get_client() as client:
            await drop_missed_runs(client, UUID(deployment))

    with prefect_api.named():
        asyncio.run(drop())
    left = prefect_api.flow_runs(deployment_id={"any_": [deployment]})
    prefect_api.delete(f"/deployments/{deployment}")
    assert {each["id"] for each in left} == {reviewed, latest}
