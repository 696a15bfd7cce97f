"""Markup to a tree."""

import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE, BOM_UTF32_BE
from functools import lru_cache

from lxml import etree
from w3lib.encoding import http_content_type_encoding

from citewatch.models.parts import Body
from citewatch.tasks.convert.clean import single_spaced
from citewatch.tasks.convert.content import Refusal
from citewatch.tasks.convert.decode import decode
from citewatch.tasks.convert.limits import MAX_TAGS

Element = etree._Element

# Browsers read on past these end tags; the parser would drop what follows them.
_PAGE_END = re.compile(rb"</(?:html|body|HTML|BODY)>")
_MARKS = (BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE, BOM_UTF32_BE)
_NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


def parse_body(body: Body) -> Element:
    """Most pages are sent as UTF-8, which the parser reads as it is. A byte order mark overrules the header."""
    is_utf8 = http_content_type_encoding(body.content_type) == "utf-8" and not body.data.startswith(_MARKS)
    return _parse_utf8(body.data) if is_utf8 else parse(decode(body))


def parse(markup: str) -> Element:
    return _parse_utf8(markup.encode(errors="ignore"))


def _parse_utf8(data: bytes) -> Element:
    if len(data) > MAX_TAGS and data.count(b"<") > MAX_TAGS:
        raise Refusal("too_many_tags", limit=MAX_TAGS)
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, collect_ids=False, huge_tree=True
    )
    root = etree.fromstring(_PAGE_END.sub(b"", data).replace(b"\0", b"") or b" ", parser)
    if any("depth" in error.message for error in parser.error_log.filter_from_fatals()):
        raise Refusal("deep_html")
    return etree.Element("html") if root is None else root


def text_of(element: Element) -> str:
    """All the text inside, seen or not. Quick, and good for measuring."""
    return single_spaced(etree.tostring(element, method="text", encoding="unicode", with_tail=False))


@lru_cache(maxsize=10_000)
def name_words(names: str) -> str:
    """The words of classes or ids: `productCard__title` is `product card title`."""
    return " ".join(_NAME_WORD.findall(names)).lower()
