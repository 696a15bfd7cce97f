"""Finding Chromium, and starting it with no network of its own."""

import os
import shutil
from importlib.util import find_spec
from typing import Any

from citewatch.errors import InputError
from citewatch.models.paths import expanded
from citewatch.settings import Settings

_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_MAC_CHROME = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"

# Whatever escapes interception (WebSockets, prefetch, the browser's own calls home) is sent to a proxy
# whose name, like every other name and address, fails to resolve.
_NO_NETWORK = (
    "--proxy-server=http://offline.invalid",
    "--proxy-bypass-list=<-loopback>",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--disable-quic",
    # WebRTC ignores the proxy unless told not to. Chrome and its headless shell spell that differently.
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
)
_MAX_HEAP_MB = 512
# The browser runs strangers' code, so it does not get our environment, which holds keys.
_KEPT_VARIABLES = ("PATH", "HOME", "LANG", "TMPDIR", "TEMP", "SYSTEMROOT", "LD_LIBRARY_PATH")


def require_renderer(settings: Settings) -> str:
    """The path of the browser. Raises InputError if it or Playwright is missing."""
    if find_spec("playwright") is None:
        raise InputError('Rendering needs Playwright. In the project folder, run: pip install ".[render]"')
    chosen = settings.fetch.browser
    for name in [os.fspath(expanded(chosen))] if chosen else [*_NAMES, _MAC_CHROME]:
        if path := shutil.which(name):
            return path
    if chosen:
        raise InputError(f"fetch.browser is {chosen}, which is not a program. Give the path of Chromium")
    raise InputError(
        "Rendering needs Chromium or Chrome, and neither is on PATH. "
        "Install one (on Debian: apt install chromium), or give its path as fetch.browser"
    )


def launch_options(settings: Settings) -> dict[str, Any]:
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    return {
        "executable_path": require_renderer(settings),
        "args": [*_NO_NETWORK, f"--js-flags=--max-old-space-size={_MAX_HEAP_MB}"],
        "env": {name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ},
        # Chromium refuses to start its sandbox as root.
        "chromium_sandbox": settings.fetch.browser_sandbox and not is_root,
        "timeout": 0,
    }
