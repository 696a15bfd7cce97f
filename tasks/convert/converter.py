"""One body to one document, or to a named outcome."""

import hashlib
from collections.abc import Callable

from citewatch.causes import Cause
from citewatch.models.document import Conversion, Document
from citewatch.models.parts import Body
from citewatch.settings.convert import ConvertSettings
from citewatch.tasks.convert import route
from citewatch.tasks.convert.clean import clean
from citewatch.tasks.convert.reading import Converted, read
from citewatch.tasks.convert.recipe import document_id, recipe

Reader = Callable[[Body, str, int, int], Converted | Cause]


def convert(body: Body, settings: ConvertSettings, reader: Reader = read) -> Conversion:
    """Never raises. It has no deadline either: `ConverterPool` adds that, with a reader of its own."""
    media_type = route.media_type(body)
    result = reader(body, media_type, settings.passage_size, settings.ocr_pages)
    if isinstance(result, Cause):
        return Conversion(outcome=result.outcome, cause=result, media_type=clean(media_type))
    digest = hashlib.sha256(body.data).hexdigest()
    # What the time cut short is stored under a recipe that no run asks for, so the next one reads it all.
    unread = [caveat.detail for caveat in result.caveats if _is_overdue(caveat)]
    own_recipe = ";".join([recipe(settings), *unread])
    document = Document(
        document_id=document_id(digest, body.content_type, body.url, own_recipe, body.pager),
        content_sha256=digest,
        recipe=own_recipe,
        media_type=media_type,
        **result._asdict(),
    )
    return Conversion(outcome="ok", media_type=media_type, document=document)


def _is_overdue(caveat: Cause) -> bool:
    return caveat.code in ("overdue_pages", "overdue_scan") or any(map(_is_overdue, caveat.because))
