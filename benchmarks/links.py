"""How often a citation's link opens its page at the quote, judged by what Chromium marks on the screen."""

import argparse
import io
import shutil
import threading
from base64 import b64decode
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, ClassVar
from urllib.parse import quote as percent_encode

from PIL import Image, ImageChops

from benchmarks import manuals
from benchmarks.link_data import CONTENT_TYPE, Case, cases, inserted
from citewatch.tasks.cite import cite

OUTCOMES = ("right", "elsewhere", "unmarked", "hidden")
"""`hidden`: the saved page does not draw the quote at all, so no link could lead there."""
_MARK = (255, 0, 254)
# Nothing may cover the mark, and nothing else has its colour.
_STYLE = f"""<style>::target-text {{ background: rgb{_MARK} !important; color: rgb{_MARK} !important }}
* {{ background: none !important; opacity: 1 !important; scroll-behavior: auto !important }}
img, svg, iframe, video {{ opacity: 0 !important }}</style>"""
_ONLY_THIS_SERVER = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data:"
# The boxes of the quote's lines.
_BOXES = """isRow => {
  const walker = document.createTreeWalker(document, NodeFilter.SHOW_COMMENT), places = [];
  while (walker.nextNode()) if (walker.currentNode.data == "quote") places.push(walker.currentNode);
  if (!places.length) return [];
  const range = new Range(), letter = places[0].previousSibling, last = places.at(-1);
  range.setStart(letter, letter.length - 1);
  range.setEndBefore(last);
  if (isRow && last.parentElement.closest("tr")) range.selectNodeContents(last.parentElement.closest("tr"));
  return [...range.getClientRects()].map(box => [box.left + 1, box.top + 2, box.right - 1, box.bottom - 2]);
}"""


class _Pages(SimpleHTTPRequestHandler):
    """The page that is being tried, and the manuals' own style sheets and scripts."""

    tried: ClassVar[dict[str, str]] = {}

    def do_GET(self) -> None:
        if self.path not in self.tried:
            super().do_GET()
            return
        self.send_response(200)
        self.send_header("Content-Type", CONTENT_TYPE)
        self.send_header("Content-Security-Policy", _ONLY_THIS_SERVER)
        self.end_headers()
        self.wfile.write(self.tried[self.path].encode())

    def log_message(self, *_: Any) -> None:
        pass


class _Tab:
    def __init__(self, browser: Any, *, scripts: bool) -> None:
        self._page = browser.new_page(viewport={"width": 1100, "height": 500}, java_script_enabled=scripts)
        self._page.set_default_timeout(120_000)
        self._devtools = self._page.context.new_cdp_session(self._page)

    def outcome(self, url: str, case: Case) -> str:
        from playwright.sync_api import Error

        with suppress(Error):  # Just after it has loaded, the browser may refuse a screenshot.
            self._page.goto(url)
            if (outcome := self._seen(case)) in ("right", "elsewhere"):
                return outcome
        self._page.wait_for_timeout(1000)  # Nor need it have searched yet.
        has_left = self._page.url.partition("#")[0] != url.partition("#")[0]
        return "hidden" if has_left else self._seen(case)

    def _seen(self, case: Case) -> str:
        shot = self._devtools.send("Page.captureScreenshot", {"optimizeForSpeed": True})["data"]
        boxes = self._page.evaluate(_BOXES, case.quote.is_row and "\n" not in case.quote.text)
        screen = Image.open(io.BytesIO(b64decode(shot))).convert("RGB")
        marked = ImageChops.difference(screen, Image.new("RGB", screen.size, _MARK)).convert("L")
        marked = marked.point(lambda distance: 255 * (distance == 0))
        seen = (box for box in boxes if box[0] < box[2] and 0 < box[3] > box[1] < screen.height)
        if any(marked.crop(box).getbbox() for box in seen):
            return "right"
        if marked.getbbox():
            return "elsewhere"
        return "unmarked" if boxes else "hidden"


@contextmanager
def _browser() -> Iterator[tuple[Any, str]]:
    """One that can reach no other host, and the address of the pages."""
    from playwright.sync_api import sync_playwright

    handler = partial(_Pages, directory=str(manuals.DOCS))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, sync_playwright() as playwright:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        flags = [offline, "--disable-smooth-scrolling", "--disable-gpu"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        yield browser, f"http://127.0.0.1:{server.server_port}"
        browser.close()
        server.shutdown()


def _fragment(case: Case, *, naive: bool) -> str:
    if naive:
        return "#:~:text=" + percent_encode(case.quote.text, safe="").replace("-", "%2D")
    return "".join(cite(case.quote.source, case.quote.start, case.quote.end).link.partition("#")[1:])


def _groups(case: Case) -> list[str]:
    quote = case.quote
    is_repeated = quote.source.document.text.find(quote.text) < quote.start
    facts = {"all": True, case.kind: True, "rows": quote.is_row, "repeated": is_repeated}
    return [name for name, holds in facts.items() if holds]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of the evaluation data")
    parser.add_argument(
        "--tuning", action="store_true", help="the pages that are not set aside; lists each miss"
    )
    parser.add_argument("--naive", action="store_true", help="link with the whole quote as text=")
    options = parser.parse_args()
    tally: dict[str, Counter[str]] = defaultdict(Counter)
    untraced = 0
    with _browser() as (browser, address):
        tab, without_scripts = _Tab(browser, scripts=True), _Tab(browser, scripts=False)
        for number, case in enumerate(cases(options.data, set_aside=not options.tuning)):
            if not case.places:
                untraced += 1
                continue
            path, fragment = f"/{case.page.path}?{number}", _fragment(case, naive=options.naive)
            _Pages.tried = {
                path: inserted(case.page.html, dict.fromkeys(case.places, "<!--quote-->")) + _STYLE
            }
            outcome = tab.outcome(address + path + fragment, case)
            if outcome == "hidden":  # It may wait for a script that was not saved with it.
                outcome = without_scripts.outcome(address + path + fragment, case)
            for group in _groups(case):
                tally[group][outcome] += 1
            if options.tuning and outcome != "right":
                print(f"{outcome}: {path}{fragment}\n    {case.quote.text[:300]!r}", flush=True)
    print(f"{'':22}{'quotes':>8}", *(f"{name:>10}" for name in OUTCOMES))
    for group, counts in sorted(tally.items()):
        print(f"{group:22}{counts.total():8}", *(f"{counts[name]:10}" for name in OUTCOMES))
    print(f"{untraced} more quotes could not be traced to the markup, and were not tried.")


if __name__ == "__main__":
    main()
