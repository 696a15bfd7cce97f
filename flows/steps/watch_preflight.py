"""The checks of a watch, which is a question, a table or a brief, before it runs."""

from citewatch.errors import InputError
from citewatch.flows.steps.brief.request import check_brief, watched_brief
from citewatch.flows.steps.preflight import check_inquiry
from citewatch.flows.steps.table.plan import plan_watched_table
from citewatch.settings import Settings
from citewatch.settings.watch import WatchSettings


def check_watch(watch: WatchSettings, settings: Settings) -> list[str]:
    """Returns the engines to search."""
    if watch.notify:
        from citewatch.tasks.notify.targets import check_targets

        check_targets(watch)
    try:
        if watch.brief:
            return check_brief(watched_brief(watch), settings)
        return plan_watched_table(watch, settings).engines if watch.rows else check_inquiry(watch, settings)
    except InputError as error:
        raise InputError(f"The watch {watch.name} cannot run. {error}") from None
