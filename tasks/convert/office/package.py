"""The zip archive that every Office file and e-book is."""

from io import BytesIO
from typing import Any
from zipfile import ZipFile

from lxml import etree

from citewatch.models.parts import Body
from citewatch.tasks.convert.content import Refusal
from citewatch.tasks.convert.limits import MAX_TEXT_BYTES, MAX_UNPACKED_BYTES

_MARKUP = (".xml", ".rels", ".xhtml", ".html", ".htm", ".opf", ".css")
_STRICT = b"purl.oclc.org/ooxml/officeDocument"


def open_package(body: Body) -> ZipFile:
    """Refuses one that would unpack too far. No part is ever read past the size that it declares."""
    package = ZipFile(BytesIO(body.data))
    parts = package.infolist()
    xml_size = sum(part.file_size for part in parts if part.filename.endswith(_MARKUP))
    if xml_size > MAX_TEXT_BYTES or sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
        raise Refusal("unpacks_too_far", xml=MAX_TEXT_BYTES // 10**6, whole=MAX_UNPACKED_BYTES // 10**6)
    if "_rels/.rels" in package.namelist() and _STRICT in package.read("_rels/.rels"):
        raise Refusal("strict_office")
    return package


def parse_part(data: bytes) -> Any:
    """No entity is expanded, and nothing else is loaded."""
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    return etree.fromstring(data, parser)


def has_properties(package: ZipFile) -> bool:
    """Without them, python-docx and python-pptx make up a title."""
    return "docProps/core.xml" in package.namelist()
