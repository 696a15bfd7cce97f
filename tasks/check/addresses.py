"""What a link or a reference names: a web page, a local file, or a paper by its DOI or arXiv id."""

import re
from collections.abc import Iterator
from urllib.parse import quote, unquote

from citewatch.text.patterns import Pattern

_WEB = re.compile(r"https?://", re.IGNORECASE)
# One letter before a colon is a drive of Windows.
_NOT_A_PATH = re.compile(r"(?!file:)[a-z][a-z\d+.-]+:|[#?]|//|\Z", re.IGNORECASE)
_FILE_NAME = re.compile(r"\.[a-z]\w{0,7}(?:[#?].*)?\Z", re.IGNORECASE)
# A file's name may hold any sign, so its suffix tells where the address ends.
_REST_OF_FILE = re.compile(r"://[^\s<>\"\x00]{1,2000}\.[A-Za-z][A-Za-z\d]{0,7}(?:#page=\d+)?")
_ARXIV_ID = r"(?:\d{4}\.\d{4,5}|[a-z]+(?:-[a-z]+)?(?:\.[a-z]{2})?/\d{7})(?:v\d+)?"
_WITHOUT_SCHEME = Pattern(
    rf"(?<![a-z\d])(?:(?P<doi>10\.\d{{4,9}}/[!#-~]+)"
    rf"|(?:arxiv(?:[:：] ?| |\.org/(?:abs|pdf)/)|corr,? abs/)(?P<arxiv>{_ARXIV_ID})(?!\d)"
    r"|(?P<www>www\.[^\s\x00，。、；（）「」“”]+))",
    re.IGNORECASE,
)
_NAMED_PAPER = Pattern(r"(?:doi|arxiv)[:：]", re.IGNORECASE)
PAPER_IN_BRACKETS = Pattern(
    r"[(（\[](?:doi|arxiv)[:：] ?(?:[^\s\x00()\[\]（）]|\([^\s()]{1,20}\)){5,200}[)）\]]", re.IGNORECASE
)
_CLOSING = {")": "(", "]": "[", ">": "<", "}": "{"}


def is_web(url: str) -> bool:
    return bool(_WEB.match(url))


def cited_address(href: str) -> str | None:
    """A web address, or a local file's as it is written. None for a place in the text, `mailto:` and the like."""
    if _NAMED_PAPER.match(href):
        return next(addresses_in(unquote(href)), None)
    return href if is_web(href) or not _NOT_A_PATH.match(href) else None


def defined_address(href: str) -> str | None:
    """Markdown also takes `[1]: Smith` for a link's definition, so a path counts only with a suffix."""
    if not is_web(href) and (written := next(addresses_in(href), None)):
        return written
    return cited_address(href) if is_web(href) or _FILE_NAME.search(href) else None


def bare_file(text: str, start: int, end: int) -> str | None:
    """The rest of the `file` address whose `://` is at `start`."""
    rest = _REST_OF_FILE.match(text, start, end)
    return rest[0] if rest else None


def addresses_in(text: str) -> Iterator[str]:
    """Of each DOI, arXiv id and `www.` name."""
    for found in _WITHOUT_SCHEME.finditer(text):
        if found["arxiv"]:
            yield f"https://arxiv.org/abs/{found['arxiv']}"
        elif found["doi"]:
            yield f"https://doi.org/{quote(_without_closing(found['doi']), safe='/():;%')}"
        else:
            yield f"https://{_without_closing(found['www'])}"


def _without_closing(written: str) -> str:
    """Up to a bracket that it did not open, and without the sentence's punctuation."""
    opened = dict.fromkeys(_CLOSING.values(), 0)
    for place, character in enumerate(written):
        if character in opened:
            opened[character] += 1
        elif character in _CLOSING:
            opened[_CLOSING[character]] -= 1
            if opened[_CLOSING[character]] < 0:
                written = written[:place]
                break
    return written.rstrip(".,;:!?'*")
