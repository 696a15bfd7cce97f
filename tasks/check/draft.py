"""A converter's draft as the same blocks that Markdown gives."""

import re
from collections.abc import Iterator

from markdown_it.token import Token

from citewatch.models.draft import Draft, DraftBlock, Mark, MarkedText
from citewatch.tasks.check.blocks import MarkdownBlock, Parsed, paragraph_blocks, row_block
from citewatch.tasks.check.inline import InlineSpans, flatten
from citewatch.tasks.check.parser import bare_address
from citewatch.tasks.check.tokens import without_tokens

_TYPED_ITEM = re.compile(r"(?:[-+] )?(\d{1,9})[.)](?: |\Z)|[-+] ")
_SCHEME = re.compile(r"(?:https?|file)(?=://)", re.IGNORECASE)


def parse_draft(draft: Draft) -> Parsed:
    parsed = Parsed()
    parsed.define_notes({f"^#{number}": _text(note, parsed.spans) for number, note in draft.notes.items()})
    parsed.note_labels = {f"^#{number}": f"^{number}" for number in draft.notes}
    parsed.blocks = [block for each in draft.blocks for block in _blocks(each, parsed.spans)]
    return parsed


def _blocks(block: DraftBlock, spans: InlineSpans) -> Iterator[MarkdownBlock]:
    text = _text(block.words, spans)
    if block.kind == "row":
        yield row_block(((_text(name, spans), _text(value, spans)) for name, value in block.cells), spans)
    elif block.kind == "heading":
        yield MarkdownBlock("heading", text, level=min(block.level, 6))
    elif typed := _TYPED_ITEM.match(text):
        yield from paragraph_blocks(text[typed.end() :], "item", int(typed[1]) if typed[1] else block.number)
    else:
        yield from paragraph_blocks(text, block.kind, block.number)


def _text(words: MarkedText, spans: InlineSpans) -> str:
    return flatten(list(_tokens(words)), spans).strip(" ")


def _tokens(words: MarkedText) -> Iterator[Token]:
    # Where marks meet, those that end come first, then those with no words, then those that start.
    edges = []
    for order, mark in enumerate(words.marks):
        opening, closing = _edges(mark, words.text)
        is_empty = mark.start == mark.end
        edges.append(((mark.start, 1 if is_empty else 2, order), opening, mark))
        edges.append(((mark.end, 1, order) if is_empty else (mark.end, 0, -order), closing, mark))
    at, is_linked = 0, False
    for (offset, _, _), token, mark in sorted(edges, key=lambda edge: edge[0]):
        yield from _words(words.text[at:offset], is_linked)
        yield token
        at = max(at, mark.end if mark.kind == "code" else offset)
        is_linked = token.type == "link_open" if mark.kind == "link" else is_linked
    yield from _words(words.text[at:], is_linked)


def _edges(mark: Mark, text: str) -> tuple[Token, Token]:
    if mark.kind == "link":
        return Token("link_open", "a", 1, {"href": mark.target}), Token("link_close", "a", -1)
    if mark.kind == "raised":
        return _token("html_inline", "<sup>"), _token("html_inline", "</sup>")
    if mark.kind == "note":
        return Token("footnote_ref", "", 0, meta={"id": mark.target}), _token("text", "")
    kind = "code_inline" if mark.kind == "code" else "hardbreak"
    return _token(kind, text[mark.start : mark.end]), _token("text", "")


def _words(text: str, is_linked: bool) -> Iterator[Token]:
    """Outside a link, an address that is written out is one."""
    text, at = without_tokens(text), 0
    for scheme in () if is_linked else _SCHEME.finditer(text):
        if scheme.start() >= at and (rest := bare_address(scheme[0], text, scheme.end(), len(text))):
            opening, closing = _edges(Mark(0, 0, "link", scheme[0] + rest), "")
            yield from (_token("text", text[at : scheme.start()]), opening)
            yield from (_token("text", scheme[0] + rest), closing)
            at = scheme.end() + len(rest)
    yield _token("text", text[at:])


def _token(kind: str, content: str) -> Token:
    return Token(kind, "", 0, content=content)
