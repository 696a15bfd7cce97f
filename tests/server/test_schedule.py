import asyncio
from datetime import UTC, datetime

import pytest
from prefect.server.schemas.schedules import CronSchedule, IntervalSchedule

from citewatch.server.deployments import watch_deployment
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
