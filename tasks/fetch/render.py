"""A page as Chromium shows it once its scripts have run."""

import asyncio
import threading
import time
from contextlib import closing, suppress

from playwright.async_api import Browser, Page, Route, async_playwright
from playwright.async_api import Error as BrowserError

from citewatch.causes import Cause
from citewatch.http.deadline import Deadline
from citewatch.http.errors import TooLargeError, TransferError, excerpt
from citewatch.models.urls import route_of
from citewatch.settings import Settings
from citewatch.tasks.fetch.browser import launch_options
from citewatch.tasks.fetch.client import Client
from citewatch.tasks.fetch.interceptor import Interceptor
from citewatch.tasks.fetch.redirects import RedirectChain
from citewatch.tasks.fetch.sender import Response

_QUIET = 0.75
_MAX_SETTLING = 10.0
_browsers = threading.Semaphore(2)

_TEXT_LENGTH = "document.body?.innerText.length ?? 0"
# The converter sees no style sheets, so what they hide is marked for it.
# Text inside a shadow root is not read.
_SNAPSHOT = """limit => {
  for (const element of document.querySelectorAll("noscript")) element.remove();
  for (const element of document.querySelectorAll("body :not(script, meta, link, title)"))
    if (getComputedStyle(element).display === "none") element.setAttribute("hidden", "");
  return ("<!doctype html>" + document.documentElement.outerHTML).slice(0, limit + 1).toWellFormed();
}"""


def render(
    client: Client, settings: Settings, chain: RedirectChain, shell: Response
) -> tuple[Response, bytes]:
    """Runs `shell`, the reply at the end of `chain`. Gives the tab's last reply, and its HTML as UTF-8."""
    deadline = chain.deadline
    with deadline.queue_for(_browsers), closing(Interceptor(client, settings, chain, shell)) as interceptor:
        try:
            # In its own thread, since the caller's may already have an event loop.
            text = deadline.call(lambda: asyncio.run(_in_browser(settings, interceptor, chain)))
        except BrowserError as error:
            raise interceptor.failure or _explain(error) from error
    if interceptor.failure:
        raise interceptor.failure
    body = text.encode()
    if len(body) > settings.fetch.max_bytes:
        raise TooLargeError(settings.fetch.max_bytes, "rendered page")
    return interceptor.document, body


async def _in_browser(settings: Settings, interceptor: Interceptor, chain: RedirectChain) -> str:
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(**launch_options(settings))
        reading = asyncio.create_task(_read_page(browser, settings, interceptor, chain))
        try:
            while not reading.done():
                await asyncio.wait([reading], timeout=chain.deadline.tick())
            return reading.result()
        finally:
            reading.cancel()
            await browser.close()


async def _read_page(
    browser: Browser, settings: Settings, interceptor: Interceptor, chain: RedirectChain
) -> str:
    context = await browser.new_context(
        user_agent=settings.user_agent, service_workers="block", accept_downloads=False
    )
    page = await context.new_page()

    async def answer(route: Route) -> None:
        in_tab = False
        with suppress(BrowserError):  # A pop-up's first request has no frame yet.
            in_tab = route.request.is_navigation_request() and route.request.frame == page.main_frame
        await interceptor.answer(route, in_tab=in_tab)

    await context.route("**/*", answer)
    await page.goto(chain.urls[-1] + chain.route, wait_until="commit", timeout=0)
    await _settle(page, interceptor, chain.deadline)
    # An app sends a route that it does not know to another view, which must not be cited as the one asked for.
    chain.route = chain.route and route_of(page.url)
    return str(await page.evaluate(_SNAPSHOT, int(settings.fetch.max_bytes)))


async def _settle(page: Page, interceptor: Interceptor, deadline: Deadline) -> None:
    """Wait until there is text and both it and the network are quiet. A page that polls is read as it is."""
    changed = time.monotonic()
    give_up = changed + min(_MAX_SETTLING, deadline.timeout() * 0.75)
    length = 0
    while time.monotonic() < give_up and not interceptor.failure:
        await asyncio.sleep(0.1)
        before, length = length, 0
        with suppress(BrowserError):  # Raised while the page navigates.
            length = await page.evaluate(_TEXT_LENGTH)
        if length != before:
            changed = time.monotonic()
        if length and min(time.monotonic() - changed, interceptor.idle_for()) > _QUIET:
            return


def _explain(error: BrowserError) -> TransferError:
    if "sandbox" in error.message.lower().replace("--no-sandbox", ""):
        return TransferError(Cause.of("no_sandbox"))
    return TransferError(Cause.of("not_rendered", error=excerpt(error.message.partition("\n")[0])))
