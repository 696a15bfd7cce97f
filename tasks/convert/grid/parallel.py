"""Parts of a document that repeat the same subheadings, as one for each segment or region does.

Their names are often set just like those subheadings, so only the repetition shows what stands under what.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from citewatch.models.parts import Block
from citewatch.tasks.convert.grid.tiers import is_time, is_unit

_MOST_HEADS = 20


def parents_of(blocks: Sequence[Block], margins: Collection[int]) -> dict[int, str]:
    """For each line under a repeated subheading, the name of its part."""
    body = [index for index in range(len(blocks)) if index not in margins]
    heads = [index for index in body if _is_head(blocks[index])]
    counts = Counter(blocks[index].text for index in heads)
    places = {index: place for place, index in enumerate(heads)}
    by_opening: dict[str, list[int]] = defaultdict(list)
    for name, opening in pairwise(body):
        is_pair = name in places and opening in places and blocks[name].level >= blocks[opening].level
        if is_pair and counts[blocks[name].text] < counts[blocks[opening].text]:
            by_opening[blocks[opening].text].append(places[name])
    texts, ends = [blocks[index].text for index in heads], [*heads[1:], len(blocks)]
    names: dict[int, str] = {}
    for starts in by_opening.values():
        if len({texts[start] for start in starts}) == len(starts) > 1:
            names |= dict(_shared_heads(starts, texts))
    return {index: name for place, name in names.items() for index in range(heads[place], ends[place])}


def _is_head(block: Block) -> bool:
    is_set_off = bool(block.level) or (block.stands_out and not block.part_of)
    return is_set_off and not is_unit(block.text) and not is_time(block.text)


def _shared_heads(starts: list[int], texts: list[str]) -> Iterator[tuple[int, str]]:
    """The place of each subheading that several of these parts have, with the name of the one that it is in."""
    # Nothing marks the end of the last part.
    shortest = min(later - start for start, later in pairwise(starts))
    reach = min(2 * shortest - 1, _MOST_HEADS)
    parts = [range(start + 1, min(end, start + 1 + reach)) for start, end in pairwise([*starts, len(texts)])]
    counts = Counter(text for part in parts for text in {texts[place] for place in part})
    for start, part in zip(starts, parts, strict=True):
        firsts = {texts[place]: place for place in reversed(part)}
        yield from ((place, texts[start]) for text, place in firsts.items() if counts[text] > 1)
