"""A real browser, for tests marked heavy. It needs Playwright, and Chromium on the PATH."""

import shutil
from contextlib import contextmanager

import pytest


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if program is None:
        pytest.fail("The browser tests need Chromium on the PATH.")
    with sync_playwright() as playwright:
        # No name resolves, so the browser can reach nothing but loopback.
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        browser = playwright.chromium.launch(executable_path=program, args=[offline], timeout=120_000)
        try:
            yield browser
        finally:
            browser.close()
