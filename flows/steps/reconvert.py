"""Earlier versions of pages as today's converter reads them, so that a new converter is not taken for a change.

A quote that today's converter leaves out, such as a struck price, is dropped without a notice.
"""

from collections.abc import Mapping
from typing import NamedTuple, TypeVar

from citewatch.models.document import Document, Source
from citewatch.models.parts import Body
from citewatch.settings.convert import ConvertSettings
from citewatch.storage.database import Store
from citewatch.storage.pages import load_pages
from citewatch.tasks.convert.pool import ConverterPool

Key = TypeVar("Key")


class EarlierBody(NamedTuple):
    content_sha256: str
    media_type: str | None
    now: Source
    """The same page in this run."""


def reconvert(
    store: Store, settings: ConvertSettings, bodies: Mapping[Key, EarlierBody]
) -> dict[Key, Document]:
    """Under the same keys. A body that is gone or gives no text is left out, and nothing is stored."""
    documents = {}
    with ConverterPool(1) as pool:
        for key, earlier in bodies.items():
            if earlier.content_sha256 == earlier.now.document.content_sha256:
                documents[key] = earlier.now.document
            elif (body := _body(store, earlier)) and (document := pool.convert(body, settings).document):
                documents[key] = document
    return documents


def _body(store: Store, earlier: EarlierBody) -> Body | None:
    retrieval = earlier.now.retrieval
    with store.reading() as db:
        page = load_pages(db, [retrieval.requested_url]).get(retrieval.requested_url)
    # Only the latest Content-Type is kept, with its charset. It serves unless the format has changed.
    is_same_format = page and earlier.media_type == retrieval.media_type
    content_type = page.fetched.content_type if page and is_same_format else earlier.media_type
    data = store.bodies.read(earlier.content_sha256)
    return Body(data=data, content_type=content_type, url=retrieval.url) if data else None
