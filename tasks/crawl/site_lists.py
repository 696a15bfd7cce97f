"""The lists that a site keeps of its own pages: sitemaps, which may be feeds, and llms.txt."""

import re
import zlib
from html import unescape
from io import BytesIO
from itertools import islice
from typing import NamedTuple

from protego import Protego

from citewatch.models.parts import Body
from citewatch.models.urls import web_url
from citewatch.tasks.convert.clean import clean
from citewatch.tasks.convert.decode import decode
from citewatch.tasks.crawl.links import LONGEST_LABEL, MOST_LINKS, SiteLink, absolute, text_links

_ROOT = re.compile(r"<(?:\w{1,20}:)?(urlset|sitemapindex|rss|feed|RDF)[\s>]")
_LOCATION = re.compile(r"<(?:\w{1,20}:)?loc>\s*+(?:<!\[CDATA\[\s*+)?([^<\s]++)")
_SITEMAP_LINE = re.compile(r"^[ \t]*site-?map[ \t]*:.*", re.IGNORECASE | re.MULTILINE)
# The parser reads about a megabyte a second.
_LONGEST_FEED = 5_000_000


class SiteList(NamedTuple):
    pages: list[SiteLink]
    sitemaps: list[str]


def usual_lists(folder: str, robots: str) -> list[str]:
    """Where to look, the nearest first."""
    parsed = web_url(folder)
    assert parsed
    named = Protego.parse("\n".join(_SITEMAP_LINE.findall(robots))).sitemaps
    sitemaps = [url for each in named if (url := absolute(each, folder))] or [f"{parsed.origin}/sitemap.xml"]
    return list(
        dict.fromkeys([f"{folder}llms.txt", f"{folder}sitemap.xml", f"{parsed.origin}/llms.txt", *sitemaps])
    )


def list_text(body: Body, max_bytes: int) -> str:
    """Empty for a damaged archive, and for the web page that many sites send in place of a 404."""
    data = body.data
    if data.startswith(b"\x1f\x8b"):
        try:
            data = zlib.decompressobj(wbits=31).decompress(data, max_bytes)
        except zlib.error:
            return ""
    text = decode(Body(data=data, content_type=body.content_type, url=body.url)).replace("\0", "")
    return "" if text.lstrip().startswith("<") and not _ROOT.search(text) else text


def read_list(text: str, url: str) -> SiteList:
    """Sitemaps are read by pattern, since many are not well-formed, and an XML parser would stop there."""
    root = _ROOT.search(text) if text.lstrip().startswith("<") else None
    if root is None:
        return SiteList(list(islice(text_links(text, url), MOST_LINKS)), [])
    if root[1] not in ("urlset", "sitemapindex"):
        return SiteList(_entries(text, url), [])
    locations = (_unescaped(found[1]) for found in islice(_LOCATION.finditer(text), MOST_LINKS))
    urls = [each for location in locations if (each := absolute(location, url))]
    return SiteList([], urls) if root[1] == "sitemapindex" else SiteList(list(map(SiteLink, urls)), [])


def _entries(feed: str, url: str) -> list[SiteLink]:
    from feedparser import api as feedparser

    headers = {"content-type": "application/xml; charset=utf-8", "content-location": url}
    data = BytesIO(feed[:_LONGEST_FEED].encode(errors="ignore"))
    parsed = feedparser.parse(
        data, response_headers=headers, sanitize_html=False, resolve_relative_uris=False
    )
    return [
        SiteLink(target, clean(entry.get("title", "")[:LONGEST_LABEL]))
        for entry in parsed.entries[:MOST_LINKS]
        if entry.get("link") and (target := absolute(entry.link, url))
    ]


def _unescaped(location: str) -> str:
    """Only whole entities: `&copy=1` is a parameter."""
    return re.sub(r"&#?\w+;", lambda entity: unescape(entity[0]), location.removesuffix("]]>"))
