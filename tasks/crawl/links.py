"""Every link of a page, with the words around it. A document keeps only those of its main text."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from markdown_it import MarkdownIt

from citewatch.models.parts import Body
from citewatch.models.urls import page_url, route_of, web_url
from citewatch.tasks.convert import route
from citewatch.tasks.convert.clean import clean
from citewatch.tasks.convert.content import Refusal
from citewatch.tasks.convert.decode import decode
from citewatch.tasks.convert.limits import MAX_TEXT_BYTES
from citewatch.tasks.convert.page.parse import Element, parse

MOST_LINKS = 50_000
_LONGEST_URL = 2000
LONGEST_LABEL = 200
_LONGEST_CONTEXT = 400
_MOST_NODES = 60
_BLOCKS = ("p", "li", "dt", "dd", "tr", "div", "h1", "h2", "h3", "h4", "h5", "h6", "pre", "nav", "body")
_LONGEST_LINE = 5000
_MARKDOWN = MarkdownIt()
# Brackets belong to an address where they come in pairs.
_BARE_ADDRESS = re.compile(r'https?://(?:[^\s()<>"]|\([^\s()<>"]*+\))++')


class SiteLink(NamedTuple):
    url: str
    label: str = ""
    context: str = ""
    """The line that it stands in, or the description that follows it."""


def links_of(body: Body) -> list[SiteLink]:
    """Of HTML, Markdown or plain text; other formats have none."""
    media_type = route.media_type(body) if len(body.data) <= MAX_TEXT_BYTES else ""
    if "html" in media_type:
        links = _html_links(body)
    elif media_type in ("text/markdown", route.TEXT):
        links = text_links(decode(body), body.url)
    else:
        return []
    return list(islice(links, MOST_LINKS))


def text_links(text: str, base: str) -> Iterator[SiteLink]:
    """Markdown's links, as in llms.txt, and bare addresses, as in a sitemap of plain text."""
    for line in text.splitlines():
        links, rest = _markdown_links(line[:_LONGEST_LINE]) if "](" in line else ([], line)
        links += [(href.rstrip(".,;:"), "") for href in _BARE_ADDRESS.findall(rest)]
        context = clean(_BARE_ADDRESS.sub("", rest[:_LONGEST_LINE])[:_LONGEST_CONTEXT]) if links else ""
        for href, label in links:
            if url := absolute(href, base):
                yield SiteLink(url, clean(label[:LONGEST_LABEL]), context)


def _markdown_links(line: str) -> tuple[list[tuple[str, str]], str]:
    """Each link's address and label, and the line as it reads."""
    words: list[str] = []
    links, opened = [], (0, "")
    for token in _MARKDOWN.parseInline(line)[0].children or ():
        if token.type == "link_open":
            opened = len(words), str(token.attrs["href"])
        elif token.type == "link_close":
            links.append((opened[1], "".join(words[opened[0] :])))
        else:
            words.append(token.content)
    return links, "".join(words)


def absolute(href: str, base: str) -> str | None:
    target = web_url(href, base) if len(href) <= _LONGEST_URL else None
    return page_url(target.href) if target else None


def _html_links(body: Body) -> Iterator[SiteLink]:
    try:
        root = parse(decode(body))
    except Refusal:
        return
    declared = root.find(".//base[@href]")
    base = (declared is not None and absolute(declared.get("href", ""), body.url)) or body.url
    urls: dict[str, str | None] = {"": None}
    contexts: dict[Element | None, str] = {None: ""}
    for element in root.iter("a", "area", "frame", "iframe"):
        written = element.get("href") or element.get("src") or ""
        href = written.partition("#")[0] + route_of(written)
        if href not in urls:
            urls[href] = absolute(href, base)
        if url := urls[href]:
            block = next(element.iterancestors(*_BLOCKS), None)
            if block is not None and block not in contexts:
                contexts[block] = _context(block)
            names = (
                each.get(name) for each in (element, *element[:1]) for name in ("title", "alt", "aria-label")
            )
            label = _start_of(element, LONGEST_LABEL) or clean(next(filter(None, names), "")[:LONGEST_LABEL])
            yield SiteLink(url, label, contexts[block])


def _context(block: Element) -> str:
    """A menu or a whole section says nothing of one link in it."""
    if block.tag in ("nav", "body") or (block.tag == "div" and len(list(islice(block.iter("a"), 3))) > 2):
        return ""
    text, following = _start_of(block, _LONGEST_CONTEXT), block.getnext()
    if block.tag == "dt" and following is not None and following.tag == "dd":
        return f"{text} {_start_of(following, _LONGEST_CONTEXT)}"
    return text


def _start_of(element: Element, length: int) -> str:
    return clean("".join(text[:length] for text in islice(element.itertext(), _MOST_NODES))[:length])
