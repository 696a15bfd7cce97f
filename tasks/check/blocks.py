"""A Markdown text as a flat list of its paragraphs, headings, list items and table rows. Code is left out."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from textwrap import dedent

from markdown_it.tree import SyntaxTreeNode

from citewatch.models.draft import BlockKind
from citewatch.tasks.check.addresses import defined_address
from citewatch.tasks.check.inline import InlineSpans, flatten
from citewatch.tasks.check.labels import only_cites, silenced
from citewatch.tasks.check.marks import MARK
from citewatch.tasks.check.notes import cited_by, quotes_in, with_back_references
from citewatch.tasks.check.parser import parser
from citewatch.tasks.check.tokens import without_tokens

_TYPED_BULLET = re.compile(r"(?:^|[\n\r])[•・●▪◦] *")
_PASTED_SPACES = str.maketrans({"\xa0": " ", "\u202f": " ", "\u200b": None, "\ufeff": None})
_FENCED_WHOLE = re.compile(r"(`{3,})(?:markdown|md)\n(.*)\n\1", re.DOTALL | re.IGNORECASE)
_TASK_BOX = re.compile(r"^\[[ xX]\] ")


@dataclass(frozen=True)
class MarkdownBlock:
    kind: BlockKind
    text: str
    level: int = 0
    """A heading's depth."""
    number: int | None = None
    """The number of the ordered list's item that this block stands in."""


@dataclass
class Parsed:
    spans: InlineSpans = field(default_factory=InlineSpans)
    blocks: list[MarkdownBlock] = field(default_factory=list)
    defined: dict[str, list[str]] = field(default_factory=dict)
    """The addresses of each footnote and link definition, by label."""
    quoted: dict[str, list[str]] = field(default_factory=dict)
    """What each footnote quotes, by label."""
    note_labels: dict[str, str] = field(default_factory=dict)
    """The parser numbers footnotes. These are the labels that their author gave them."""

    def define_notes(self, notes: Mapping[str, str]) -> None:
        """From each footnote's text by its label, in the order in which they are first cited."""
        own = ((self.spans.words(text), cited_by(text, self.spans)) for text in notes.values())
        self.defined.update(zip(notes, with_back_references(own), strict=True))
        self.quoted.update((label, quotes_in(text, self.spans)) for label, text in notes.items())


def parse(text: str) -> Parsed:
    parsed = Parsed()
    environment: dict[str, dict[str, dict[str, str]]] = {}
    tokens = parser().parse(_as_written(text), environment)
    for label, definition in environment.get("references", {}).items():
        if address := defined_address(definition["href"]):
            parsed.defined[label] = [address]
    parsed.blocks = list(_blocks(SyntaxTreeNode(tokens), parsed, "paragraph", None))
    return parsed


def _as_written(text: str) -> str:
    """Undoes what copying does: a text that is fenced or indented as a whole is not code."""
    text = dedent(re.sub(r"\r\n?", "\n", without_tokens(text).translate(_PASTED_SPACES)))
    fenced = _FENCED_WHOLE.fullmatch(text.strip())
    return fenced[2] if fenced else text


def _blocks(
    parent: SyntaxTreeNode, parsed: Parsed, kind: BlockKind, number: int | None
) -> Iterator[MarkdownBlock]:
    for node in parent.children:
        if node.type == "heading":
            yield MarkdownBlock("heading", _text(node, parsed.spans), level=int(node.tag[1]))
        elif node.type == "paragraph":
            yield from paragraph_blocks(_text(node, parsed.spans), kind, number)
        elif node.type == "table":
            yield from _rows(node, parsed.spans)
        elif node.type == "ordered_list":
            for item, item_number in zip(node.children, _numbers(node), strict=True):
                yield from _blocks(item, parsed, "item", item_number)
        elif node.type == "footnote_block":
            notes = {}
            for note in node.children:
                key = f"^#{note.meta['id']}"
                notes[key] = "\r".join(block.text for block in _blocks(note, parsed, kind, None))
                parsed.note_labels[key] = f"^{note.meta['label'] or note.meta['id'] + 1}"
            parsed.define_notes(notes)
        else:
            yield from _blocks(node, parsed, "item" if node.type == "bullet_list" else kind, number)


def paragraph_blocks(text: str, kind: BlockKind, number: int | None) -> Iterator[MarkdownBlock]:
    """The paragraph, and an item for each bullet that is typed in it."""
    first, *bulleted = _TYPED_BULLET.split(_TASK_BOX.sub("", text))
    if first:
        yield MarkdownBlock(kind, first, number=number)
    yield from (MarkdownBlock("item", text, number=number) for text in bulleted)


def _text(node: SyntaxTreeNode, spans: InlineSpans) -> str:
    inline = node.children[0].token
    return flatten(inline.children or [], spans) if inline else ""


def _numbers(ordered_list: SyntaxTreeNode) -> list[int]:
    """As typed, since a list may skip numbers; but counted where every item is typed `1.`."""
    typed = [int(item.info) for item in ordered_list.children]
    return list(range(typed[0], typed[0] + len(typed))) if len(set(typed)) == 1 else typed


def _rows(table: SyntaxTreeNode, spans: InlineSpans) -> Iterator[MarkdownBlock]:
    lines = [row for part in table.children for row in part.children]
    header, *rows = [[_text(cell, spans) for cell in row.children] for row in lines]
    return (row_block(zip(header, row, strict=True), spans) for row in rows)


def row_block(row: Iterable[tuple[str, str]], spans: InlineSpans) -> MarkdownBlock:
    """One sentence, from each column's name and value."""
    cells, cited = [], []
    for column, (name, cell) in enumerate(row):
        if column and only_cites(cell, spans):
            cited.append(silenced(cell, spans))
        elif column and MARK.match(cell) and not MARK.sub("", cell).strip(" ,;、"):
            cited.append(f" {cell}")
        elif cell:
            cells.append(f"{name}: {cell}" if name else cell)
    return MarkdownBlock("row", " | ".join(cells).replace("\r", " ") + "".join(cited))
