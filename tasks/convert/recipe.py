"""Name a document by what determines it, so that the same bytes are converted once."""

import hashlib
import json

from citewatch.models.parts import Pager
from citewatch.settings.convert import ConvertSettings
from citewatch.tasks.convert.ocr.allowance import has_ocr
from citewatch.tasks.convert.route import type_by_suffix

# Raise this with any change to the text, the spans or the cells that some body gives.
CONVERTER_VERSION = 9


def recipe(settings: ConvertSettings) -> str:
    ocr = f";ocr_pages={settings.ocr_pages}" if has_ocr() else ""
    return f"converter={CONVERTER_VERSION};passage_size={settings.passage_size}{ocr}"


def document_id(
    content_sha256: str, content_type: str | None, url: str, recipe: str, pager: Pager | None = None
) -> str:
    header = "".join((content_type or "").lower().split())
    facts = json.dumps([content_sha256, header, type_by_suffix(url), recipe, *(pager or ())])
    return hashlib.sha256(facts.encode()).hexdigest()[:32]
