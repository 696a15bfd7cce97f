"""Each page's outage, which begins and ends with the fetches of that page alone."""

from citewatch.models.changes import Baseline, Outage, PageOutage, outage_after
from citewatch.tasks.compare.versions import Versions


def outage_of_the_watch(new: Baseline, versions: Versions) -> Outage | None:
    """It cannot do without a page that the user named, nor without every one that its answer stands on."""
    old, read = versions.baseline, versions.read.keys()
    is_blind = old and old.cited_urls and read.isdisjoint(old.cited_urls) and set(new.cited_urls) - read
    if is_blind or versions.named - read:
        return outage_after(old.outage if old else None, new.run_id)
    return None


def page_outages(new: Baseline, versions: Versions) -> list[PageOutage]:
    """One for each page that the user named or `new` stands on, and that was not read."""
    old = versions.baseline or new
    going_on = {outage.url: outage for outage in old.page_outages}
    cited = dict.fromkeys([*new.cited_urls, *(answer.claim.url for answer in new.answers)])
    # A run that an earlier release stored has only its unreachable claims to say what it missed.
    earlier = versions.earlier
    items = earlier.changes.items if earlier and earlier.changes else []
    missed = {item.url for item in items if item.kind == "unreachable"}

    def outage(url: str) -> PageOutage:
        if known := going_on.get(url):
            is_resumed = old.run_id == new.run_id
            return known if is_resumed else known.replace(runs=known.runs + 1)
        begun = PageOutage(url=url, first_run_id=new.run_id, runs=1)
        if earlier and url in cited and url not in missed:
            return begun.replace(last_read_run_id=earlier.run_id, last_read_at=earlier.started_at)
        return begun

    needed = dict.fromkeys([*cited, *sorted(versions.named)])
    return [outage(url) for url in needed if url not in versions.read]
