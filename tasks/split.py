"""Cut a document into passages, as offsets into its text."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby

from citewatch import lang
from citewatch.models.parts import Block, Group, Span
from citewatch.text.scripts import DENSE
from citewatch.text.sentences import sentence_spans

STATES_DEFAULT = re.compile(r"=|\b[Dd]efaults?(?::| to| is) \S|[(\[][Dd]efault \S")
"""A term or heading that does so must stay open to quoting."""

_LONGEST_HEADING = 200
_UNSPACED = re.compile(f"[{DENSE}]+")
_POINTS_AHEAD = lang.pattern("<whole words.pointing_ahead>", re.IGNORECASE)
# Where to cut a sentence that is too long, best first.
_PAUSES = ("; ", "；", ", ", "、", "，", " ")


def join(blocks: Sequence[Block]) -> str:
    return "\n".join(block.text for block in blocks)


def split(
    blocks: Sequence[Block], size: int, headline: str = "", groups: Sequence[Group] | None = None
) -> list[Span]:
    """The passages of `join(blocks)`: whole lines where they fit, else whole sentences."""
    text = join(blocks)
    spans: list[Span] = []
    groups = find_groups(blocks) if groups is None else groups
    for section in _sections(blocks, headline):
        limit = _limit(text[section.start : section.end], size)
        for start, end in _pack(_pieces(text, section.start, section.end, size, limit), limit):
            spans.append(Span(start, end, section.page, _with_group_label(section, start, end, groups)))
    return spans


def _with_group_label(section: Span, start: int, end: int, groups: Sequence[Group]) -> tuple[str, ...]:
    """A passage that lies wholly in a list or a table stands under that one's label too."""
    index = bisect_right(groups, start, key=lambda group: group.start) - 1
    label = groups[index].label if index >= 0 and end <= groups[index].end else None
    return (*section.labels, label) if label and label not in section.labels else section.labels


def find_groups(blocks: Sequence[Block]) -> list[Group]:
    """The lists, tables and code blocks of `join(blocks)`."""
    groups: list[Group] = []
    offset, before = 0, Block("")
    for block in blocks:
        end, key = offset + len(block.text), block.part_of
        if key and key == before.part_of:
            groups[-1] = groups[-1]._replace(end=end)
        elif key:
            intro = _introduction(before, block)
            label = (key.caption or intro or "")[:_LONGEST_HEADING]
            groups.append(
                Group(key.kind, offset, end, offset - 1 - len(intro) if intro else None, label or None)
            )
        offset, before = end + 1, block
    return groups


def _introduction(before: Block, first: Block) -> str | None:
    """The last sentence of the line before a group, if that leads into it."""
    if not before.text or before.level or before.is_label or before.labels != first.labels:
        return None
    sentence = before.text[next((start for start, _ in reversed(sentence_spans(before.text))), 0) :]
    if sentence.endswith((":", "：")):
        return sentence
    is_page_number = sentence.isdecimal() and len(sentence) < len("2000")
    is_loose = not (before.part_of or before.cells or is_page_number) and len(sentence) <= _LONGEST_HEADING
    return sentence if is_loose and (_POINTS_AHEAD.search(sentence) or sentence[-1].isalnum()) else None


def _sections(blocks: Sequence[Block], headline: str) -> Iterator[Span]:
    """Runs of lines on one page under the same labels. A label is itself text only if it heads nothing."""
    path = [Block(headline, level=1)] if headline else []
    first = offset = 0
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        offset += len(block.text) + 1
        # A heading inside a card or a definition ends with it.
        path = [above for above in path if block.labels[: len(above.labels)] == above.labels]
        if block.level:
            # A card's title is a heading of the page around the card.
            beside = (block.labels, block.labels[:-1]) if block.is_label else (block.labels,)
            outer = (above for above in path if above.level < block.level or above.labels not in beside)
            path = [*outer, block]
        if following and _heads(block, following):
            first = offset
        elif not following or following.level or following.is_label or _place(following) != _place(block):
            yield Span(first, offset - 1, block.page, _labels(path, block.labels))
            first = offset


def _place(block: Block) -> tuple[int | None, tuple[str, ...]]:
    return block.page, block.labels


def _heads(block: Block, following: Block) -> bool:
    if following.labels[: len(block.labels)] != block.labels:
        return False
    if block.is_label:
        return True
    if not block.level or STATES_DEFAULT.search(block.text):
        return False
    is_beside = block.labels == (following.labels[:-1] if following.is_label else following.labels)
    return not (is_beside and 0 < following.level <= block.level)


def _labels(path: Sequence[Block], labels: tuple[str, ...]) -> tuple[str, ...]:
    names: list[str] = []
    for depth in range(len(labels) + 1):
        names += [above.text for above in path if len(above.labels) == depth]
        names += labels[depth : depth + 1]
    return tuple(name[:_LONGEST_HEADING] for name, _ in groupby(names))


def _limit(text: str, size: int) -> int:
    # Each such character takes three bytes, so few extra bytes rule them out without a search.
    if text.isascii() or 3 * (len(text.encode(errors="replace")) - len(text)) <= 2 * len(text):
        return size
    unspaced = sum(map(len, _UNSPACED.findall(text)))
    return size // 2 if unspaced * 3 > len(text) else size


def _pieces(text: str, start: int, end: int, size: int, limit: int) -> Iterator[tuple[int, int]]:
    for line in text[start:end].split("\n"):
        room = limit if len(line) <= size // 2 else min(limit, _limit(line, size))
        if len(line) <= room:
            yield start, start + len(line)
        else:
            for first, last in sentence_spans(line):
                yield from _cut(text, start + first, start + last, room)
        start += len(line) + 1


def _cut(text: str, start: int, end: int, limit: int) -> Iterator[tuple[int, int]]:
    while end - start > limit:
        found = (text.rfind(pause, start + limit // 2, start + limit) for pause in _PAUSES)
        stop = next((index + 1 for index in found if index >= 0), start + limit)
        yield start, stop - (text[stop - 1] == " ")
        start = stop + (text[stop] == " ")
    yield start, end


def _pack(pieces: Iterator[tuple[int, int]], limit: int) -> list[tuple[int, int]]:
    packed: list[tuple[int, int]] = []
    for start, end in pieces:
        if packed and end - packed[-1][0] <= limit:
            packed[-1] = (packed[-1][0], end)
        else:
            packed.append((start, end))
    return packed
