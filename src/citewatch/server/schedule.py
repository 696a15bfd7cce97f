"""When a watch is next due."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from cronsim import CronSim

from citewatch.settings.watch import WatchSettings

# Intervals count from a fixed Monday, so that a restart never shifts them.
ANCHOR = datetime(2024, 1, 1, tzinfo=UTC)


def next_run(watch: WatchSettings, after: datetime) -> datetime | None:
    """In the watch's own time zone."""
    zone = ZoneInfo(watch.timezone)
    if interval := watch.interval:
        return (ANCHOR + ((after - ANCHOR) // interval + 1) * interval).astimezone(zone)
    return next(CronSim(watch.schedule, after.astimezone(zone))) if watch.schedule else None
