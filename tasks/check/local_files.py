"""Links to local files. A draft is someone else's text, so they are only compared with the files that the user named.

No path of a draft is ever opened or looked up: on Windows, even that logs in to a host that the path names.
"""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize
from urllib.parse import unquote

from citewatch.causes import Cause
from citewatch.models.check import Sentence
from citewatch.models.draft import Draft
from citewatch.models.urls import web_url

NOT_NAMED = "This local file was not read, as nobody named it. Name it or its folder with `check --file`."
_FILE_SCHEME = re.compile(r"file:(?://localhost|//)?", re.IGNORECASE)
_Parts = tuple[str, ...]


class Manuscript(NamedTuple):
    """A text to check."""

    text: str | Draft
    address: str = ""
    """What its relative links start from. With none, the current folder."""
    files: Sequence[Path] = ()
    """The only ones that it may cite."""

    @property
    def unread(self) -> tuple[Cause, ...]:
        """What the converter left out of it."""
        return () if isinstance(self.text, str) else self.text.caveats


def with_links_resolved(sentences: Sequence[Sentence], manuscript: Manuscript) -> list[Sentence]:
    """Each local link that names one of its files, or a page beside its own, is then among the URLs."""
    address, named = manuscript.address, _NamedFiles(manuscript.files)

    def resolved(link: str) -> str | None:
        if web_url(address) and (page := web_url(link, address)):
            return page.href
        path = named.find(link, "" if web_url(address) else address)
        return path.as_uri() if path else None

    def with_own(sentence: Sentence) -> Sentence:
        found = {link: resolved(link) for link in sentence.local_links}
        urls = dict.fromkeys([*sentence.urls, *filter(None, found.values())])
        return sentence.replace(urls=list(urls), local_links=[link for link, url in found.items() if not url])

    return [with_own(sentence) if sentence.local_links else sentence for sentence in sentences]


class _NamedFiles:
    def __init__(self, files: Sequence[Path]) -> None:
        self._by_name: defaultdict[str, dict[_Parts, Path]] = defaultdict(dict)
        for path in (Path(os.path.normpath(file)) for file in files):
            for spelling in (path, Path(os.path.realpath(path))):
                parts = _parts(spelling.as_uri())
                self._by_name[parts[-1]].setdefault(parts, path)

    def find(self, link: str, base: str) -> Path | None:
        """The file at that place. If there is none, as when a draft has travelled, the only one that ends alike."""
        own = _parts(link)
        same_name = self._by_name.get(own[-1], {}) if own else {}
        folder = "/".join(_parts(base)[:-1]) if base else "/".join(_parts(Path.cwd().as_uri()))
        for place in (_normal(f"/{folder}/{'/'.join(own)}"), own):
            if place in same_name:
                return same_name[place]
        # A file's name alone may be any year's report, so its folder's must agree too if the link gives one.
        for length in range(len(own), min(2, len(own)) - 1, -1):
            if alike := {path for parts, path in same_name.items() if parts[-length:] == own[-length:]}:
                return alike.pop() if len(alike) == 1 else None
        return None


def _parts(link: str) -> _Parts:
    path = unquote(re.split("[#?]", _FILE_SCHEME.sub("", link, count=1))[0], errors="surrogateescape")
    return _normal(normalize("NFC", path).replace("\\", "/"))


def _normal(path: str) -> _Parts:
    parts = posixpath.normpath(path).split("/")
    return tuple(os.path.normcase(part) for part in parts if part not in ("", "."))
