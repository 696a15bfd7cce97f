"""One body to its text and passages, or to the reason why it has none. This is what a worker runs."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from importlib import import_module
from itertools import groupby
from math import inf
from typing import Any, NamedTuple, TypeVar

from w3lib.encoding import http_content_type_encoding

from citewatch.causes import Cause
from citewatch.models.cells import CellPacker, PackedCells
from citewatch.models.draft import Draft
from citewatch.models.parts import Block, Body, Cell, Edition, Group, GroupKey, Headers, Link, Pager, Span
from citewatch.models.rendered import pack
from citewatch.tasks.convert import route
from citewatch.tasks.convert.clean import clean
from citewatch.tasks.convert.content import Content, Refusal
from citewatch.tasks.convert.cover import read_cover
from citewatch.tasks.convert.decode import plain_text
from citewatch.tasks.convert.grid.continued import with_continued_headers
from citewatch.tasks.convert.grid.surroundings import label_tables
from citewatch.tasks.convert.limits import MAX_CHARACTERS, MAX_LINKS, MAX_QUOTED, MAX_TEXT_BYTES, MAX_TITLE
from citewatch.tasks.convert.ocr.allowance import ocr_allowance
from citewatch.tasks.convert.rows import AFTER_LABEL
from citewatch.tasks.split import find_groups, join, split

T = TypeVar("T")


class Converted(NamedTuple):
    title: str | None
    subject: str | None
    period: str | None
    published_at: str | None
    modified_at: str | None
    text: str
    spans: list[Span]
    links: list[Link]
    groups: list[Group]
    cells: PackedCells
    scans: list[tuple[int, int]]
    caveats: list[Cause]
    pager: Pager | None
    edition: Edition | None
    rendered: bytes


def read(
    body: Body, media_type: str, passage_size: int, ocr_pages: int = 0, deadline: float = inf
) -> Converted | Cause:
    with ocr_allowance(ocr_pages, deadline):
        return attempt(lambda: _converted(read_content(body, media_type), passage_size, body.pager))


def read_content(body: Body, media_type: str) -> Content:
    """Raises `Refusal`, and whatever the format's parser raises."""
    reader, doubt = _reader("formats", body, media_type), None
    if media_type in route.PLAIN and not http_content_type_encoding(body.content_type):
        text, doubt = plain_text(body.data)
        body = Body(data=text.encode(), content_type=f"{media_type}; charset=utf-8", url=body.url)
    content: Content = reader(body)
    return content._replace(caveats=[doubt, *content.caveats]) if doubt else content


def read_draft(body: Body, media_type: str) -> Draft:
    """Of a file in one of `route.DRAFTS`. Raises `Refusal`."""
    draft: Draft = _reader("drafts", body, media_type)(body)
    return draft


def attempt(job: Callable[[], T]) -> T | Cause:
    try:
        return job()
    except Refusal as refusal:
        return refusal.cause.cleaned(_quotable)
    except MemoryError:
        return Cause.of("out_of_memory")
    except Exception as error:  # Parsers raise every kind of error on a damaged file.
        return Cause.of("damaged", error=_quotable(f"{type(error).__name__}: {error}"))


def _quotable(text: str) -> str:
    return clean(text[:MAX_QUOTED])


def _converted(content: Content, passage_size: int, pager: Pager | None) -> Converted:
    blocks, cells = _clean_blocks(with_continued_headers(content.blocks))
    if not blocks:
        raise Refusal("no_text")
    links = dict.fromkeys(Link(clean(link.href), clean(link.text)) for link in content.links)
    groups = find_groups(blocks)
    cover = read_cover(blocks, clean(content.title or "")[:MAX_TITLE] or None)
    return Converted(
        title=cover.title,
        subject=cover.subject,
        period=cover.period,
        published_at=content.published_at,
        modified_at=content.modified_at,
        text=join(blocks),
        spans=split(label_tables(blocks, groups), passage_size, clean(content.headline or ""), groups),
        links=list(links)[:MAX_LINKS],
        groups=groups,
        pager=pager or content.pager,
        edition=content.edition,
        rendered=pack(content.rendered),
        cells=cells,
        scans=_scans(blocks),
        caveats=[caveat.cleaned(_quotable) for caveat in content.caveats],
    )


def _scans(blocks: list[Block]) -> list[tuple[int, int]]:
    """Where each run of scanned lines starts and ends."""
    scans, start = [], 0
    for is_scanned, run in groupby(blocks, lambda block: block.is_scanned):
        end = start + sum(len(block.text) + 1 for block in run)
        if is_scanned:
            scans.append((start, end - 1))
        start = end
    return scans


def _reader(folder: str, body: Body, media_type: str) -> Any:
    if media_type == route.OLD_OFFICE:
        if "__properties_version1.0".encode("utf-16-le") in body.data:
            raise Refusal("outlook_message")
        raise Refusal("locked" if "EncryptedPackage".encode("utf-16-le") in body.data else "old_office")
    if media_type not in route.FORMATS:
        is_media = media_type.startswith(("image/", "audio/", "video/"))
        raise Refusal("media" if is_media else "other_type", media_type=media_type)
    if not body.data:
        raise Refusal("empty")
    if len(body.data) > MAX_TEXT_BYTES and media_type not in route.BINARY:
        raise Refusal("over_type_limit", megabytes=MAX_TEXT_BYTES // 10**6, media_type=media_type)
    # Imported here, so that a run pays only for the formats that it meets.
    return import_module(f"citewatch.tasks.convert.{folder}.{route.FORMATS[media_type].module}").read


def _clean_blocks(blocks: Iterable[Block]) -> tuple[list[Block], PackedCells]:
    kept, cells = [], CellPacker()
    cleaned = cache(lambda labels: tuple(filter(None, map(clean, labels))))
    length = 0
    for block in blocks:
        if text := clean(block.text):
            own, titles, sections = map(cleaned, (block.labels, block.titles, block.sections))
            key = _clean_key(block.part_of)
            moved = block.cells if text == block.text else tuple(_moved_cells(block, text))
            kept.append(
                Block(
                    text,
                    block.level,
                    block.page,
                    own,
                    block.is_label,
                    key,
                    moved,
                    titles,
                    sections,
                    block.stands_out,
                    block.is_scanned,
                )
            )
            if moved:
                cells.add(moved, length)
            length += len(text) + 1
            if length > MAX_CHARACTERS:
                raise Refusal("too_much_text", limit=MAX_CHARACTERS)
    return kept, cells.pack(map(_clean_headers, cells.headers))


def _moved_cells(block: Block, cleaned: str) -> Iterator[Cell]:
    """Where they are once the block's text is cleaned."""
    old_end = end = 0
    for cell in block.cells:
        lead, value = clean(block.text[old_end : cell.start]), clean(block.text[cell.start : cell.end])
        start = cleaned.find(value, cleaned.find(lead, end) + len(lead))
        old_end, end = cell.end, start + len(value)
        if value:
            yield Cell(start, end, cell.headers)


def _clean_headers(headers: Headers) -> Headers:
    return tuple(filter(None, (clean(header).rstrip(AFTER_LABEL) for header in headers)))


def _clean_key(key: GroupKey | None) -> GroupKey | None:
    return key._replace(caption=clean(key.caption) or None) if key and key.caption else key
