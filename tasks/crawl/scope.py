"""What lies at and under an address, and which addresses name one page."""

import mimetypes
import re
from typing import NamedTuple
from urllib.parse import unquote

from citewatch.models.urls import page_url, route_of, web_url
from citewatch.tasks.convert.route import type_by_suffix

_SCRIPT = re.compile(r"\.(?:php|aspx?|jsp|cgi|cfm|shtml)$", re.IGNORECASE)
_INDEX = re.compile(r"/(?:index\.(?:html?|php))?$")
_SUFFIX = re.compile(r"\.[a-z][a-z\d]{0,4}$")
_TYPES = mimetypes.MimeTypes().types_map[True]
_ASSETS = {".css", ".js", ".mjs", ".map", ".woff", ".woff2", ".ttf", ".webp", ".gz", ".tgz", ".bz2", ".xz"}
_ASSETS |= {".zip", ".tar", ".7z", ".exe", ".msi", ".dmg", ".deb", ".rpm", ".iso", ".whl", ".jar", ".epub"}


class Place(NamedTuple):
    """An address without what seldom tells pages apart: the scheme, `www.`, and a last slash or index.html."""

    site: str
    path: str
    query: str = ""
    route: str = ""

    def is_under(self, scope: "Place") -> bool:
        return self.site == scope.site and f"{self.path}/".startswith(f"{scope.path}/")


def place_of(url: str) -> Place | None:
    parsed = web_url(page_url(url))
    if parsed is None:
        return None
    path = unquote(parsed.pathname)
    # A server that decodes `..%2f` would step out of the folder.
    if ".." in re.split(r"[/\\]", path):
        return None
    return Place(parsed.host.removeprefix("www."), _INDEX.sub("", path), parsed.search, route_of(parsed.href))


def folder_of(url: str) -> str:
    """The folder that an address names, or that holds the file which it names. It ends in a slash."""
    parsed = web_url(url)
    assert parsed
    path = parsed.pathname
    is_file = type_by_suffix(url) or _SCRIPT.search(path)
    return parsed.origin + (path.rpartition("/")[0] if is_file else path.rstrip("/")) + "/"


def folder_after_move(folder: str, final_url: str) -> str:
    """The same path on the host that answered, if that is where the start led; else the folder of its end."""
    asked, final, place = web_url(folder), web_url(final_url), place_of(final_url)
    assert asked
    assert final
    same_path = final.origin + asked.pathname
    scope = place_of(same_path)
    # A whole site that has moved into a folder of another host is not the whole of that host.
    is_same = place and scope and place.is_under(scope) and (scope.path or scope == place_of(folder))
    return same_path if is_same else folder_of(final_url)


def is_asset(url: str) -> bool:
    """A picture, a style or a download, by its suffix."""
    suffix = _SUFFIX.search(url.partition("#")[0].partition("?")[0].split("/", 3)[-1].lower())
    kind = _TYPES.get(suffix[0], "") if suffix else ""
    return bool(suffix and (suffix[0] in _ASSETS or kind.startswith(("image/", "audio/", "video/"))))
