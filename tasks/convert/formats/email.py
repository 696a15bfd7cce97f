"""A saved e-mail: its headers, its text, and then each attachment under its name."""

import re
from collections.abc import Iterator
from email import message_from_bytes, policy
from functools import partial
from itertools import count, groupby
from typing import Any
from urllib.parse import quote

from citewatch.causes import Cause
from citewatch.models.parts import Block, Body, Link
from citewatch.tasks.convert import route
from citewatch.tasks.convert.content import Content, Refusal
from citewatch.tasks.convert.decode import decode, plain_text
from citewatch.tasks.convert.limits import MAX_ATTACHMENTS, MAX_CHARACTERS, MAX_MESSAGE_DEPTH
from citewatch.tasks.convert.page.layout import Layout
from citewatch.tasks.convert.page.parse import parse_body
from citewatch.tasks.convert.quoted_mail import quote_depth, with_quotes_labelled
from citewatch.tasks.convert.reading import attempt, read_content
from citewatch.tasks.convert.rows import keyed_row
from citewatch.tasks.convert.unwrap import unwrap

# Questions ask who sent a message, and `From` alone is no word to match.
_HEADERS = {
    "From": "From (e-mail sent by)",
    "To": "To (recipient)",
    "Cc": "Cc",
    "Date": "Date",
    "Subject": "Subject",
}
_QUOTE_MARKS = re.compile(r"(?:> ?)+")
_SIGNATURES = ("application/pkcs7-signature", "application/x-pkcs7-signature", "application/pgp-signature")
_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
# A picture that is set in the text and is smaller than this is a logo or an icon.
_LARGEST_LOGO = 30_000


def read(body: Body) -> Content:
    message = _parsed(body.data)
    if message.get_content_type() in _ENCRYPTED:
        raise Refusal("protected")
    mail = _Mail()
    mail.add_message(message, (), 0)
    sent = getattr(message["Date"], "datetime", None)
    return Content(
        mail.blocks,
        title=str(message["Subject"] or ""),
        published_at=sent.date().isoformat() if sent else None,
        links=mail.links,
        caveats=mail.caveats,
    )


def _parsed(data: bytes) -> Any:
    return message_from_bytes(data.removeprefix(b"\xef\xbb\xbf").lstrip(), policy=policy.default)


class _Mail:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.links: list[Link] = []
        self.caveats: list[Cause] = []
        self._attachments = self._length = 0
        self._numbers = count()

    def add_message(self, message: Any, labels: tuple[str, ...], depth: int) -> None:
        headers = [keyed_row(label, str(message[name])) for name, label in _HEADERS.items() if message[name]]
        self._add(Content(headers), labels)
        parts = list(_shown_parts(message))
        for part in filter(_is_text, parts):
            self._add(_text(part), labels)
        for part in parts:
            if not _is_text(part) and not _is_decoration(part):
                self._add_attachment(part, labels, depth)

    def _add_attachment(self, part: Any, labels: tuple[str, ...], depth: int) -> None:
        inner = part.get_payload(0) if part.is_multipart() else None
        name = part.get_filename() or (inner and str(inner["Subject"] or "")) or part.get_content_type()
        labels = (*labels, name)
        self._attachments += 1
        if self._attachments > MAX_ATTACHMENTS or depth >= MAX_MESSAGE_DEPTH:
            cause = Cause.of("too_many_parts_inside", limit=MAX_ATTACHMENTS, depth=MAX_MESSAGE_DEPTH)
            self.caveats.append(Cause.of("part_unread", cause, name=name))
            return
        body = _body(part, name)
        media_type = route.media_type(body)
        if inner is not None or media_type == route.EMAIL:
            self.add_message(_parsed(body.data) if inner is None else inner, labels, depth + 1)
        elif isinstance(content := attempt(partial(_whole, body, media_type)), Cause):
            self.caveats.append(Cause.of("part_unread", content, name=name))
        else:
            self._add(
                content._replace(caveats=[Cause.of("in_file", it, name=name) for it in content.caveats]),
                labels,
            )

    def _add(self, content: Content, labels: tuple[str, ...]) -> None:
        """Its lists and tables get numbers that no other part has."""
        for key, blocks in groupby(content.blocks, lambda block: block.part_of):
            own = key and key._replace(number=next(self._numbers))
            for block in blocks:
                self.blocks.append(block._replace(labels=(*labels, *block.labels), part_of=own))
                self._length += len(block.text)
                if self._length > MAX_CHARACTERS:
                    raise Refusal("too_much_text", limit=MAX_CHARACTERS)
        self.links += content.links
        self.caveats += content.caveats


def _shown_parts(part: Any) -> Iterator[Any]:
    """Of the forms of one text, the last that can be read is the richest."""
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        yield part
        return
    inner = part.get_payload()
    if part.get_content_subtype() == "alternative":
        inner = [
            each for each in inner if each.is_multipart() or (_is_text(each) and each.get_payload().strip())
        ][-1:]
    for each in inner:
        yield from _shown_parts(each)


def _is_text(part: Any) -> bool:
    return part.get_content_type() in (route.TEXT, route.HTML) and not (
        part.is_attachment() or part.get_filename()
    )


def _is_decoration(part: Any) -> bool:
    if part.get_content_type() in _SIGNATURES:
        return True
    is_set_in_text = (part["Content-ID"] or part["Content-Location"]) and not part.is_attachment()
    if not is_set_in_text or part.is_multipart():
        return False
    is_small = part.get_content_maintype() == "image" and len(part.get_payload(decode=True)) < _LARGEST_LOGO
    return bool(is_small or part.get_content_type() == "text/css")


def _body(part: Any, name: str = "") -> Body:
    charset = part.get_content_charset()
    # A part with no type of its own counts as ASCII, and a mailer that does not know says so too.
    declared = part.get_content_type() + (f"; charset={charset}" if charset and charset != "us-ascii" else "")
    data = b"" if part.is_multipart() else part.get_payload(decode=True) or b""
    return Body(data=data, content_type=declared, url=f"file:///{quote(name, errors='replace')}")


def _whole(body: Body, media_type: str) -> Content:
    """With its blocks read, so that whatever is wrong with it shows now."""
    content = read_content(body, media_type)
    blocks, length = [], 0
    for block in content.blocks:
        blocks.append(block)
        if (length := length + len(block.text)) > MAX_CHARACTERS:
            raise Refusal("too_much_text", limit=MAX_CHARACTERS)
    return content._replace(blocks=blocks)


def _text(part: Any) -> Content:
    body = _body(part)
    if part.get_content_type() == route.HTML:
        lines = Layout(parse_body(body)).lines
        # The quotations of a saved web page are not of earlier messages.
        is_page = bool(part["Content-Location"])
        placed = [(line.block(), 0 if is_page else quote_depth(line, lines)) for line in lines]
        return Content(with_quotes_labelled(placed), links=[link for line in lines for link in line.links])
    text, doubt = (decode(body), None) if "charset" in str(body.content_type) else plain_text(body.data)
    if str(part.get_param("format", "")).lower() == "flowed":
        joint = "" if str(part.get_param("delsp", "")).lower() == "yes" else " "
        text = re.sub(r"(?<!^--) \r?\n(?:>+ ?)?", joint, text, flags=re.MULTILINE)
    placed = []
    for depth, run in groupby(text.splitlines(), _marked_depth):
        own = [_QUOTE_MARKS.sub("", line, count=1) if depth else line for line in run]
        placed += [(Block(each), depth) for each in unwrap(own) if each.strip()]
    return Content(with_quotes_labelled(placed), caveats=[doubt] if doubt else [])


def _marked_depth(line: str) -> int:
    marks = _QUOTE_MARKS.match(line)
    return marks[0].count(">") if marks else 0
