"""The title, the publication date and the PDF that a page declares."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Literal, NamedTuple

from lxml import etree

from citewatch import lang
from citewatch.tasks.convert.dates import iso_date
from citewatch.tasks.convert.page.lines import Line
from citewatch.tasks.convert.page.parse import Element, text_of

_DATE_NAMES = (
    *("article:published_time", "datepublished", "og:published_time", "citation_publication_date"),
    *("citation_date", "dcterms.issued", "dc.date.issued", "pubdate", "publishdate", "publish_date"),
    *("publish-date", "publication_date", "dc.date", "date"),
)
_LINKED_DATA_DATE = re.compile(r'"datePublished"\s*:\s*"([^"]{8,40})"')
_MODIFIED_NAMES = (
    "article:modified_time",
    "datemodified",
    "og:updated_time",
    "dcterms.modified",
    "last-modified",
)
_LINKED_DATA_MODIFIED = re.compile(r'"dateModified"\s*:\s*"([^"]{8,40})"')
_DATE_LABEL = lang.pattern(r"<spaced page.published>\b|<unspaced page.published>", re.IGNORECASE)
_OTHER_DATE = re.compile("updat|modif|comment|event", re.IGNORECASE)
_OPENING_LINES = 8
_DATED_ITEMS = etree.XPath("descendant::*/@itemprop[.='datePublished']/..")
_ITEM_TYPES = etree.XPath("descendant::*/@itemtype", smart_strings=False)


PageType = Literal["article", "forum", "product", "other"]
_SCHEMA_TYPE = re.compile(r'"@type"\s*:\s*\[?\s*"(\w+)"')


class Metadata(NamedTuple):
    title: str | None
    published_at: str | None
    modified_at: str | None
    pdf: str | None


def metadata(root: Element, main: list[Line]) -> Metadata:
    meta: dict[str, str] = {}
    for tag in root.iter("meta"):
        name = tag.get("property") or tag.get("name") or tag.get("itemprop") or ""
        meta.setdefault(name.lower(), tag.get("content", ""))
    heading = next((line.text for line in main if line.box.level == 1), None)
    return Metadata(
        title=meta.get("citation_title") or _fuller(meta.get("og:title"), window_title(root)) or heading,
        published_at=next(filter(None, map(iso_date, _stated_dates(root, meta, main))), None),
        modified_at=next(filter(None, map(iso_date, _modified_dates(root, meta))), None),
        pdf=meta.get("citation_pdf_url"),
    )


def page_type(root: Element) -> PageType:
    """What the page tells search engines that it is."""
    types = [name for data in linked_data_sources(root) for name in _SCHEMA_TYPE.findall(data)]
    types += [address.rpartition("/")[2] for address in _ITEM_TYPES(root)]
    shared = [meta.get("content") for meta in root.iter("meta") if meta.get("property") == "og:type"]
    if "DiscussionForumPosting" in types or "QAPage" in types:
        return "forum"
    if any(name.endswith(("Article", "BlogPosting")) for name in types):
        return "article"
    if "product" in shared or (types.count("Product") == 1 and "ItemList" not in types):
        return "product"
    return "article" if "article" in shared else "other"


def linked_data_sources(root: Element) -> list[str]:
    return [
        script.text or "" for script in root.iter("script") if "ld+json" in script.get("type", "").lower()
    ]


def window_title(root: Element) -> str:
    titles = (title for title in root.iter("title") if next(title.iterancestors("svg"), None) is None)
    return next(map(text_of, titles), "")


def _fuller(shared: str | None, window: str) -> str | None:
    """The title for sharing leaves out the site's name, but some sites give all their pages the same."""
    return shared if shared and (not window or window.startswith(shared)) else window


def _stated_dates(root: Element, meta: dict[str, str], main: list[Line]) -> Iterator[str]:
    yield from (meta[name] for name in _DATE_NAMES if name in meta)
    for data in linked_data_sources(root):
        yield from _LINKED_DATA_DATE.findall(data)[:1]
    for element in _DATED_ITEMS(root):
        yield element.get("content") or element.get("datetime") or text_of(element)
    yield from (line.text for line in main[:_OPENING_LINES] if _DATE_LABEL.match(line.text))
    yield from _article_time(root)


def _modified_dates(root: Element, meta: dict[str, str]) -> Iterator[str]:
    yield from (meta[name] for name in _MODIFIED_NAMES if name in meta)
    for data in linked_data_sources(root):
        yield from _LINKED_DATA_MODIFIED.findall(data)[:1]


def _article_time(root: Element) -> Iterator[str]:
    """The <time> of the page's own article, unless it stands in a sentence: that may date anything."""
    articles = (article for article in root.iter("article") if article.find(".//h1") is not None)
    for time in (time for article in islice(articles, 1) for time in islice(article.iter("time"), 3)):
        around = text_of(next(time.iterancestors()))
        stands_apart = len(around) < len(text_of(time)) + 40 and not around.endswith((".", "。"))
        classes = time.get("class", "")
        if stands_apart and ("published" in classes or not _OTHER_DATE.search(around + classes)):
            yield time.get("datetime") or text_of(time)
