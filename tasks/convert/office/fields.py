"""Where a field leads: a link, or a citation by Word itself, Zotero, Mendeley or EndNote."""

import html
import json
import re
from collections.abc import Mapping
from contextlib import suppress

_WORD = re.compile(r'"([^"]*)"|(\S+)')
_WITH_VALUE = ("\\l", "\\o", "\\t", "\\m", "\\p", "\\f", "\\s", "\\v")
_ENDNOTE_RECORD = re.compile(r"<record>.*?(?:</record>|\Z)", re.DOTALL)
_ENDNOTE_VALUE = r"<{}>(?:<style[^<>]*>)?([^<]+)"
_DOI = re.compile(r"10\.\d{4,9}/\S+")
PAGE_FIELDS = ("PAGE", "NUMPAGES", "SECTIONPAGES")


class Field:
    def __init__(self, code: str, sources: Mapping[str, str] | None = None) -> None:
        """`sources` has the address of each entry in Word's own bibliography, by its tag."""
        name, *words = [quoted or bare for quoted, bare in _WORD.findall(code[:5000])] or [""]
        switches = list(zip(["", *words], words, strict=False))
        plain = [word for before, word in switches if before not in _WITH_VALUE and word[:1] != "\\"]
        self.name = name.upper()
        self.addresses: list[str] = []
        self.bookmark: str | None = None
        if self.name == "HYPERLINK":
            self.addresses = plain[:1]
            self.bookmark = dict(switches).get("\\l")
        elif self.name == "NOTEREF":
            self.bookmark = next(iter(plain), None)
        elif self.name == "CITATION":
            tags = [*plain[:1], *(word for before, word in switches if before == "\\m")]
            self.addresses = list(filter(None, map((sources or {}).get, tags)))
        elif self.name == "ADDIN":
            self.addresses = list(filter(None, _of_csl(code) or _of_endnote(code)))


def address_of(url: str | None, doi: str | None) -> str:
    found = _DOI.search(doi or "")
    return (url or "").strip() or (f"https://doi.org/{found[0]}" if found else "")


def _of_csl(code: str) -> list[str]:
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        citation = json.JSONDecoder(strict=False).raw_decode(code, code.index("{"))[0]
        items = [each["itemData"] for each in citation["citationItems"]]
        return [address_of(item.get("URL"), item.get("DOI")) for item in items]
    return []


def _of_endnote(code: str) -> list[str]:
    def value(record: str, name: str) -> str | None:
        found = re.search(_ENDNOTE_VALUE.format(name), record)
        return found and html.unescape(found[1])

    records = _ENDNOTE_RECORD.findall(code)
    return [
        address_of(value(each, "related-urls><url"), value(each, "electronic-resource-num"))
        for each in records
    ]
