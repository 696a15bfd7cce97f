"""The mapped convert task: route, convert, join and split each body of a batch."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from citewatch.models.page_load import PageBatch, PageLoad
from citewatch.models.parts import Body
from citewatch.models.retrieval import Fetched
from citewatch.models.urls import web_url
from citewatch.orchestration.per_process import PerProcess
from citewatch.orchestration.task import task
from citewatch.settings.convert import ConvertSettings
from citewatch.tasks.convert.pool import ConverterPool
from citewatch.tasks.convert.recipe import document_id, recipe

# More than there are processes, so that each finds its next body unpacked.
CONVERSIONS_AT_ONCE = 6

Render = Callable[[str], Fetched]


class Converters:
    """What a run's convert tasks share."""

    def __init__(self, settings: ConvertSettings, processes: int | None, deadline: float) -> None:
        self.settings = settings
        self.threads = ThreadPoolExecutor(CONVERSIONS_AT_ONCE, "convert")
        self.processes = ConverterPool(processes, deadline)

    def close(self) -> None:
        self.threads.shutdown(wait=False)
        self.processes.close()


@task("convert", "convert {batch.label}", failure=PageBatch.conversion_failure)
def convert(batch: PageBatch, converters: PerProcess[Converters], render: Render | None) -> PageBatch:
    """`render` fetches a page again in a browser, if it turns out to need one."""
    pool = converters.get()
    return PageBatch(list(pool.threads.map(partial(_read, pool, render), batch.loads)), batch.robots)


def _read(converters: Converters, render: Render | None, load: PageLoad) -> PageLoad:
    load = _converted(converters, load)
    is_shell = load.conversion and load.conversion.needs_browser
    if not (is_shell and render and web_url(load.url)):
        return load
    # The shell's validators say nothing of what its scripts fetch.
    rendered = render(load.url).replace(etag=None, last_modified=None)
    return _converted(converters, load.with_fetched(rendered).replace(conversion=None))


def _converted(converters: Converters, load: PageLoad) -> PageLoad:
    if load.body is None or load.fetched is None:
        return load
    settings, content_type = converters.settings, load.fetched.content_type
    url = load.fetched.final_url or load.url
    if load.cached and load.cached.document_id == document_id(
        load.body.sha256, content_type, url, recipe(settings), load.fetched.pager
    ):
        return load
    body = Body(data=load.body.unpack(), content_type=content_type, url=url, pager=load.fetched.pager)
    return load.replace(conversion=converters.processes.convert(body, settings))
