"""A file's or a page's bytes as a text to check: Markdown, or the draft that a converter makes of them."""

from functools import partial
from pathlib import Path

from citewatch.errors import InputError
from citewatch.models.draft import Draft
from citewatch.models.parts import Body
from citewatch.settings import Settings
from citewatch.tasks.convert import route
from citewatch.tasks.convert.content import Refusal
from citewatch.tasks.convert.decode import exact_text
from citewatch.tasks.convert.pool import in_worker
from citewatch.tasks.convert.reading import read_draft

MOST_BYTES = 50_000_000

_OTHER_OFFICE = (route.OLD_OFFICE, route.XLSX, route.PPTX)


def read_file(path: Path, settings: Settings) -> str | Draft:
    with path.open("rb") as file:
        return read_body(Body(data=file.read(MOST_BYTES + 1), url=path.absolute().as_uri()), settings)


def read_address(url: str, settings: Settings) -> str | Draft:
    """Under the same policy as any source."""
    from citewatch.tasks.fetch.fetcher import Fetcher

    with Fetcher(settings) as fetcher:
        fetched = fetcher.fetch(url)
    if fetched.outcome != "ok" or fetched.body is None:
        cause = (fetched.detail or fetched.outcome).rstrip(".")
        raise InputError(
            f"The page to check cannot be read: {cause}. Save it from a browser, and check the file."
        )
    return read_body(
        Body(data=fetched.body, content_type=fetched.content_type, url=fetched.final_url or url), settings
    )


def read_body(body: Body, settings: Settings) -> str | Draft:
    if len(body.data) > MOST_BYTES:
        raise InputError(f"The file is over {MOST_BYTES // 10**6} MB. Check it in parts.")
    kind = route.media_type(body)
    if kind in _OTHER_OFFICE:
        raise InputError("This is no DOCX file, or it has a password. Save it as DOCX or PDF, without one.")
    # Markdown may open with a tag, as the logo of an export does.
    is_markdown = kind == route.HTML and not _is_page(body)
    if kind not in route.DRAFTS or is_markdown:
        return decode(body.data)
    try:
        return in_worker(partial(read_draft, body, kind), settings.convert)
    except Refusal as refusal:
        is_too_much = refusal.cause.outcome in ("too_large", "timeout")
        cure = "Check it in parts" if is_too_much else "Save it again, with text that can be selected"
        raise InputError(f"The file cannot be checked: {refusal}. {cure}.") from None


def _is_page(body: Body) -> bool:
    declared = "html" in (body.content_type or route.type_by_suffix(body.url) or "")
    return declared or any(tag in body.data.lower() for tag in (b"<html", b"<!doctype", b"<body", b"</p>"))


def decode(data: bytes) -> str:
    """A wrong guess at the encoding would alter the words being checked, so none is made."""
    if (text := exact_text(data) if data else "") is None:
        raise InputError(
            "The file is not UTF-8 or UTF-16 text. Save it as Markdown or plain text with the encoding UTF-8."
        )
    return text
