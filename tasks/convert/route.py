"""Tell a body's format from its first bytes, its Content-Type and its name, in that order of trust."""

import re
from typing import NamedTuple

from citewatch.models.parts import Body

HTML = "text/html"
PDF = "application/pdf"
JSON = "application/json"
TEXT = "text/plain"
RSS = "application/rss+xml"
ATOM = "application/atom+xml"
DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
PPTX = "application/vnd.openxmlformats-officedocument.presentationml.presentation"
OLD_OFFICE = "application/x-ole-storage"
"""A .doc, .xls or .ppt file. A newer one is wrapped in the same container when it has a password."""
ODT = "application/vnd.oasis.opendocument.text"
EPUB = "application/epub+zip"
RTF = "application/rtf"
XML = "application/xml"
EMAIL = "message/rfc822"
XHTML = "application/xhtml+xml"
_PICTURE_MARKS = {
    "image/png": rb"\x89PNG\r\n",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/tiff": rb"II\*\x00|MM\x00\*",
    "image/webp": rb"(?s)RIFF.{4}WEBP",
    "image/bmp": rb"(?s)BM.{4}\x00{4}.{2}\x00\x00",
}
PICTURES = tuple(_PICTURE_MARKS)
BINARY = (PDF, DOCX, XLSX, PPTX, ODT, EPUB, RTF, EMAIL, *PICTURES)
"""They are, or may hold, pictures, so their size says little of their text."""
PLAIN = (TEXT, JSON, "text/markdown", "text/csv", "text/tab-separated-values")
"""Text that has no way to name its own encoding."""
DRAFTS = (HTML, XHTML, DOCX, PDF, ODT, RTF, EPUB)
"""Those with a reader in `drafts/` too."""
UNKNOWN = "application/octet-stream"


class Format(NamedTuple):
    module: str
    """Its reader, in `formats/`."""
    suffixes: tuple[str, ...]
    aliases: tuple[str, ...] = ()


FORMATS = {
    HTML: Format("html", ("html", "htm")),
    XHTML: Format("html", ("xhtml",)),
    PDF: Format("pdf", ("pdf",), ("application/x-pdf",)),
    JSON: Format(
        "json", ("json", "jsonl", "ndjson"), ("text/json", "application/x-ndjson", "application/jsonl")
    ),
    TEXT: Format("text", ("txt", "text", "rst", "log")),
    "text/markdown": Format("markdown", ("md", "markdown"), ("text/x-markdown",)),
    "text/csv": Format("csv", ("csv",), ("application/csv", "text/x-csv", "text/comma-separated-values")),
    "text/tab-separated-values": Format("csv", ("tsv", "tab"), ("text/tsv",)),
    RSS: Format("feed", ("rss",)),
    ATOM: Format("feed", ("atom",)),
    DOCX: Format("docx", ("docx",)),
    XLSX: Format("xlsx", ("xlsx", "xlsm")),
    PPTX: Format("pptx", ("pptx", "ppsx")),
    ODT: Format("markup", ("odt", "ott")),
    RTF: Format("markup", ("rtf",), ("text/rtf", "application/x-rtf")),
    EPUB: Format("markup", ("epub",)),
    XML: Format("xml", ("xml",), ("text/xml",)),
    EMAIL: Format("email", ("eml", "mht", "mhtml"), ("application/x-mimearchive",)),
    "image/png": Format("image", ("png",)),
    "image/jpeg": Format("image", ("jpg", "jpeg")),
    "image/tiff": Format("image", ("tif", "tiff")),
    "image/webp": Format("image", ("webp",)),
    "image/bmp": Format("image", ("bmp",)),
}
_BY_SUFFIX = {suffix: name for name, each in FORMATS.items() for suffix in each.suffixes}
_BY_ALIAS = {alias: name for name, each in FORMATS.items() for alias in each.aliases}
# What servers say when they do not know. Windows calls a CSV file an Excel one.
_VAGUE = {
    *("", TEXT, UNKNOWN, "binary/octet-stream", "application/binary", "application/unknown"),
    *("application/download", "application/x-download", "application/force-download"),
    "application/vnd.ms-excel",
}
_MAIN_PARTS = {DOCX: b"word/document", XLSX: b"xl/workbook.xml", PPTX: b"ppt/presentation.xml"}
# ODT and EPUB name their type in the archive's first part, which is not compressed.
_OWN_TYPE = re.compile(
    rb"(?s)PK\x03\x04.{26}mimetype.{0,40}?"
    rb"(application/(?:epub\+zip|vnd\.oasis\.opendocument\.(?:text|spreadsheet|presentation|graphics)))"
)
_MESSAGE_START = re.compile(
    r"(?:from .*\n)?(?:[\w-]+:.*\n(?:[ \t].*\n)*+)*?(?:received|message-id|mime-version|return-path):"
)
_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")
_CONTROL_BYTES = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_PROLOG = re.compile(r"(?:\s+|<\?.*?\?>|<!--.*?-->)*+", re.DOTALL)
_PAGE_START = re.compile(r"<(?:!doctype\s+html|html|head|body)[\s>]")
_FRAGMENT_START = re.compile(r"<(?:meta|title|script|style|div|p|h[1-6]|table|article|main|section)[\s>]")
_JSON_START = re.compile(r'(?:\[\s*)*\{\s*"|(?:\[\s*)+(?:"|-?[\d.]+\s*,)')


def type_by_suffix(url: str) -> str | None:
    path = url.partition("#")[0].partition("?")[0].split("://")[-1].partition("/")[2]
    return _BY_SUFFIX.get(path.rpartition(".")[2].lower()) if "." in path else None


def media_type(body: Body) -> str:
    """A key of FORMATS, or else the best name for a type that has no reader."""
    declared = re.split("[;,]", body.content_type or "")[0].strip().lower()
    declared = JSON if declared.endswith("+json") else _BY_ALIAS.get(declared, declared)
    named = (type_by_suffix(body.url) or declared) if declared in _VAGUE else declared
    if marked := _marked_type(body.data):
        return marked
    head = body.data[:4096]
    if head.startswith(_UTF16_MARKS):
        return _text_type(head.decode("utf-16", "ignore"), named)
    if "utf-16" in (body.content_type or "").lower():
        return named
    if len(_CONTROL_BYTES.findall(head)) > 2 + len(head) // 50:
        return UNKNOWN if not named or (named in FORMATS and named not in BINARY) else named
    return _text_type(head.decode("utf-8-sig", "ignore"), named)


def _marked_type(data: bytes) -> str | None:
    """That of a format which shows in the first bytes."""
    head = data[:1024]
    if re.search(rb"\A(?:\xef\xbb\xbf)?\s*%PDF-|\n%PDF-\d\.\d\s+%[\x80-\xff]", head):
        return PDF
    if own := _OWN_TYPE.match(head):
        return own[1].decode()
    if head.startswith(b"PK\x03\x04"):
        # The archive's own list of parts comes last, after any workbook that a chart embeds.
        place, office = max((data.rfind(part), name) for name, part in _MAIN_PARTS.items())
        if place >= 0:
            return office
    if head.startswith(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"):
        return OLD_OFFICE
    if re.match(rb"(?:\xef\xbb\xbf)?\s*\{\\rtf", head):
        return RTF
    return next((name for name, mark in _PICTURE_MARKS.items() if re.match(mark, head)), None)


def _text_type(head: str, named: str) -> str:
    start = _PROLOG.sub("", head, count=1).lower()
    if re.match(r"<rss[\s>]", start) or (start.startswith("<rdf:rdf") and "purl.org/rss" in start):
        return RSS
    if re.match(r"<feed[\s>]", start):
        return ATOM
    if _PAGE_START.match(start):
        return named if named == XHTML else HTML
    if named in _VAGUE or named in (HTML, JSON, *BINARY):
        if _JSON_START.match(start):
            return JSON
        if _FRAGMENT_START.match(start):
            return HTML
    if named in _VAGUE and _MESSAGE_START.match(start):
        return EMAIL
    is_xml = named.startswith("application/") and named.endswith("+xml") and named not in FORMATS
    if is_xml or (named in _VAGUE and head.startswith("<?xml") and not start.startswith("<svg")):
        return XML
    return TEXT if named in _VAGUE or named == RTF else named
