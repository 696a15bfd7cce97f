"""A result as it is handed to others, which names its local files and not the folders that they lie in."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from typing import TypeVar

from pydantic import BaseModel

from citewatch.report.escape import BESIDE

Result = TypeVar("Result", bound=BaseModel)

_FILE = r"file://[\w%/:.~-]*[\w%~-]"
_ADDRESS = re.compile(_FILE)
_SOURCE = re.compile(rf'url":"({_FILE})')


def without_folders(*results: Result) -> Sequence[Result]:
    """Copies in which each file's address is relative, with only as many folders as tell it from the others."""
    texts = [result.model_dump_json() for result in results]
    names = _short_names({url for text in texts for url in _SOURCE.findall(text)})
    if not names:
        return results
    return [
        result.model_validate_json(_ADDRESS.sub(lambda url: names.get(url[0], url[0]), text))
        for result, text in zip(results, texts, strict=True)
    ]


def _short_names(urls: Collection[str]) -> dict[str, str]:
    names: dict[str, str] = {}
    length = 0
    while len(names) < len(urls):
        length += 1
        endings = {url: "/".join(url.split("/")[-length:]) for url in urls}
        counts = Counter(endings.values())
        for url, ending in endings.items():
            if counts[ending] == 1:
                names.setdefault(url, BESIDE + ending.lstrip("/"))
    return names
