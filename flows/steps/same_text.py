"""A watched page whose bytes differ at each visit, and whose text does not, is stored once."""

from collections.abc import Mapping

from citewatch.models.document import Document
from citewatch.models.page_load import PageLoad
from citewatch.models.parts import Body
from citewatch.storage.bodies import Bodies

_OF_THE_BYTES = {"document_id", "content_sha256"}


def as_stored(load: PageLoad, cached: Mapping[str, Document], bodies: Bodies, *, crawls: bool) -> PageLoad:
    """`load` as if the server had vouched for the stored copy, if that reads the same."""
    new = load.conversion.document if load.conversion else None
    old = cached.get(load.cached.document_id or "") if load.cached else None
    if not (old and new and load.body and load.fetched) or old.content_sha256 == new.content_sha256:
        return load
    if old.model_dump(exclude=_OF_THE_BYTES) != new.model_dump(exclude=_OF_THE_BYTES):
        return load
    stored = bodies.read(old.content_sha256)
    if stored is None:
        return load
    if crawls:  # A crawl also follows menus, which are in the bytes and not in the text.
        from citewatch.tasks.crawl.links import links_of

        content_type, url = load.fetched.content_type, load.fetched.final_url or load.url
        one, other = (
            Body(data=data, content_type=content_type, url=url) for data in (stored, load.body.unpack())
        )
        if {link.url for link in links_of(one)} != {link.url for link in links_of(other)}:
            return load
    load.body.release()
    return load.replace(body=None, conversion=None, cache="revalidated")
