"""A block's inline Markdown as lines of plain text, in which each link and code span is a placeholder."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import unescape
from typing import NamedTuple

from markdown_it.token import Token

from citewatch.tasks.check.addresses import cited_address
from citewatch.tasks.check.marks import MARK

# The parser replaces NUL in its input, so no text can pass for a placeholder.
PLACEHOLDER = r"\x00\d+\x01"
_PLACEHOLDER = re.compile(r"\x00(\d+)\x01")
_ANCHOR = re.compile(r"""<a\s[^>]*?href\s*=\s*["']?([^"'\s>]+)""", re.IGNORECASE)
_TAG = re.compile(r"<(/?)(\w+)")
_CAN_HIDE = ("span", "div", "p", "sup", "small")
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|\shidden[\s=>]", re.IGNORECASE)
# CommonMark leaves bold type as asterisks where a stop or bracket meets a letter: `**big.**2`, `**「橋」**は`.
_UNREAD_BOLD = re.compile(r"\*\*([^\w\s*][^*]*(?<! )|[^\s*][^*]*[^\w\s*])\*\*")
_LINE_BREAK = re.compile(r"</?(?:br|p|li|div|summary|tr|h\d)\b", re.IGNORECASE)
_SUPERSCRIPT_MARK = re.compile(
    r"(?:(?<=[.,:;!?。、%\"”’）」\x01\x03\w])(?<!\d)(?<!\b[a-z])(?<!\b[kcm]m)|(?<=\b(?:19|20)\d\d)|(?<=[^\W\d]{2}\))"
    r"|(?<= )(?!\x02\d+\x03[A-Z])|\A)\x02(\d[\d, –-]{0,20})\x03"
)
_RAISED_DIGITS = re.compile(
    r"(?:(?<=[.,。、])|(?<=[^\W\d⁰¹²³⁴-⁹]{3})|(?<![^\n\r])(?=\w{1,3} ))[⁰¹²³⁴-⁹]{1,3}"
)


class InlineSpan(NamedTuple):
    """A link, a citation mark, or code (which cites nothing)."""

    text: str
    urls: tuple[str, ...] = ()
    unresolved: tuple[str, ...] = ()
    quotes: tuple[str, ...] = ()

    @property
    def cites(self) -> bool:
        return bool(self.urls or self.unresolved)


@dataclass
class InlineSpans:
    held: list[InlineSpan] = field(default_factory=list)

    def hold(self, span: InlineSpan) -> str:
        self.held.append(span)
        return f"\x00{len(self.held) - 1}\x01"

    def split(self, text: str) -> list[str | InlineSpan]:
        """Text and spans in turn, starting and ending with text."""
        parts = _PLACEHOLDER.split(text)
        return [self.held[int(part)] if index % 2 else part for index, part in enumerate(parts)]

    def within(self, text: str) -> list[InlineSpan]:
        return [part for part in self.split(text) if isinstance(part, InlineSpan)]

    def urls(self, text: str) -> list[str]:
        return [url for span in self.within(text) for url in span.urls]

    def words(self, text: str) -> str:
        return "".join(part if isinstance(part, str) else part.text for part in self.split(text))


def flatten(tokens: list[Token], spans: InlineSpans) -> str:
    """A newline is a soft break, and a carriage return a hard one."""
    parts: list[str] = []
    opened: tuple[int, str, str | None] | None = None
    for token in _shown(tokens):
        anchor = _ANCHOR.match(token.content) if token.type == "html_inline" else None
        if token.type == "link_open":
            opened = len(parts), str(token.attrs["href"]), token.meta.get("label")
        elif anchor:
            opened = len(parts), unescape(anchor[1]), None
        elif opened and (token.type == "link_close" or token.content.lower() == "</a>"):
            start, url, label = opened
            text = " ".join(spans.words(_superscripts("".join(parts[start:]))).split())
            parts[start:], opened = [_link(text, url, label, spans)], None
        else:
            parts.append(_text(token, spans))
    return _superscripts("".join(parts))


def _shown(tokens: list[Token]) -> Iterator[Token]:
    """Without what stands in a hidden element, where an export lists the sources that it did not cite."""
    hiding, depth = "", 0
    for token in tokens:
        tag = _TAG.match(token.content) if token.type == "html_inline" else None
        if tag and not depth and tag[2].lower() in _CAN_HIDE and _HIDDEN.search(token.content):
            hiding = tag[2].lower()
        if tag and tag[2].lower() == hiding:
            depth += -1 if tag[1] else 1
            hiding = hiding if depth > 0 else ""
        elif not depth:
            yield token


def _link(text: str, url: str, label: str | None, spans: InlineSpans) -> str:
    mark = text if MARK.fullmatch(text) else f"[{text}]"
    address = cited_address(url)
    if MARK.fullmatch(mark) and not address:
        return mark
    if MARK.fullmatch(mark) and label and label.isdecimal():
        # Markdown reads [1][2] as the word 1, linked to entry 2. Its author meant two marks.
        return mark if label == text else f"{mark}[{label}]"
    return spans.hold(InlineSpan(text, (address,))) if address else text


def _text(token: Token, spans: InlineSpans) -> str:
    if token.type == "code_inline":
        return spans.hold(InlineSpan(token.content))
    if token.type == "footnote_ref":
        return f"[^#{token.meta['id']}]"
    if token.type == "html_inline":
        tag = token.content.lower()
        return "\r" if _LINE_BREAK.match(tag) else {"<sup>": "\x02", "</sup>": "\x03"}.get(tag, "")
    if token.type == "text":
        return re.sub(r"[\x00-\x1f]", " ", _UNREAD_BOLD.sub(r"\1", token.content))
    return {"softbreak": "\n", "hardbreak": "\r"}.get(token.type, "")


def _superscripts(text: str) -> str:
    """A raised number after a word is a mark; after a figure or a unit, it is a power."""
    text = _RAISED_DIGITS.sub(lambda digits: f"[{unicodedata.normalize('NFKC', digits[0])}]", text)
    text = _SUPERSCRIPT_MARK.sub(r"[\1]", text)
    return re.sub(r"\x02(?=[-−]?\d)", "^", text).replace("\x02", "").replace("\x03", "")
