"""One body to one document, or to a named outcome."""

import hashlib
from collections.abc import Iterable
from importlib import import_module

from citewatch.models.document import Block, Body, Conversion, Document, Link
from citewatch.settings.convert import ConvertSettings
from citewatch.tasks.convert import route
from citewatch.tasks.convert.clean import clean
from citewatch.tasks.convert.content import Content, Refusal
from citewatch.tasks.convert.limits import MAX_CHARACTERS, MAX_LINKS, MAX_TEXT_BYTES, MAX_TITLE
from citewatch.tasks.convert.recipe import document_id, recipe
from citewatch.tasks.split import join, split


def convert(body: Body, settings: ConvertSettings) -> Conversion:
    """Never raises. It has no deadline either: `ConverterPool` adds that."""
    media_type = route.media_type(body)
    try:
        return Conversion(outcome="ok", media_type=media_type, document=_document(body, media_type, settings))
    except Refusal as error:
        refusal = error
    except MemoryError:
        refusal = Refusal("too_large", "reading it needs more memory than a converter may use")
    except Exception as error:  # Parsers raise every kind of error on a damaged file.
        refusal = Refusal("unreadable", f"the file seems damaged ({type(error).__name__}: {error})")
    return Conversion(
        outcome=refusal.outcome,
        detail=clean(str(refusal))[:300],
        media_type=clean(media_type),
        needs_browser=refusal.needs_browser,
    )


def _document(body: Body, media_type: str, settings: ConvertSettings) -> Document:
    content = _read(body, media_type)
    blocks = _clean_blocks(content.blocks)
    if not blocks:
        raise Refusal("unreadable", "it has no text")
    digest = hashlib.sha256(body.data).hexdigest()
    links = dict.fromkeys(Link(clean(link.href), clean(link.text)) for link in content.links)
    return Document(
        document_id=document_id(digest, body.content_type, body.url, recipe(settings)),
        content_sha256=digest,
        recipe=recipe(settings),
        media_type=media_type,
        title=clean(content.title or "")[:MAX_TITLE] or None,
        published_at=content.published_at,
        text=join(blocks),
        spans=split(blocks, settings.passage_size, clean(content.headline or "")),
        links=list(links)[:MAX_LINKS],
    )


def _read(body: Body, media_type: str) -> Content:
    if media_type not in route.FORMATS:
        readable = "HTML, PDF, JSON, text, Markdown, CSV, TSV, RSS, Atom and DOCX"
        raise Refusal("unsupported_type", f"{media_type} cannot be read; these can: {readable}")
    if not body.data:
        raise Refusal("unreadable", "it is empty")
    if len(body.data) > MAX_TEXT_BYTES and media_type not in (route.PDF, route.DOCX):
        raise Refusal("too_large", f"it is over {MAX_TEXT_BYTES // 10**6} MB, the limit for {media_type}")
    # Imported here, so that a run pays only for the formats that it meets.
    reader = import_module(f"citewatch.tasks.convert.formats.{route.FORMATS[media_type].module}")
    content: Content = reader.read(body)
    return content


def _clean_blocks(blocks: Iterable[Block]) -> list[Block]:
    kept = []
    length = 0
    for block in blocks:
        if text := clean(block.text):
            kept.append(Block(text, block.level, block.page))
            length += len(text) + 1
            if length > MAX_CHARACTERS:
                raise Refusal("too_large", f"its text is over {MAX_CHARACTERS:,} characters")
    return kept
