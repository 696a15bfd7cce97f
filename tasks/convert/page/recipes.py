"""A recipe that a page describes in JSON-LD."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from citewatch.models.parts import Block, GroupKey
from citewatch.tasks.convert.page.embedded_values import Labels, listed, paragraphs, plain, under

_TIMES = {"prepTime": "Prep time", "cookTime": "Cook time", "totalTime": "Total time"}
_DURATION = re.compile(
    r"P(?:0Y)?(?:0M)?(?:(\d{1,4})D)?(?:T(?:(\d{1,4})H)?(?:(\d{1,6})M)?(?:(\d{1,7})(?:\.\d+)?S)?)?"
)
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])")
_MOST_LEVELS = 4
# Apart from the numbers of the page's own lists.
_FIRST_LIST = -1


class Recipe(NamedTuple):
    name: str
    facts: dict[str, str]
    lists: dict[str, list[str]]

    def blocks(self, labels: Labels) -> list[Block]:
        blocks = [Block(f"{label}: {value}", labels=labels) for label, value in self.facts.items()]
        for place, (title, items) in enumerate(self.lists.items()):
            key = GroupKey("list", _FIRST_LIST - place)
            blocks.append(Block(f"{title}:", labels=labels))
            blocks += [Block(item, labels=labels, part_of=key) for item in items]
        return under(self.name, labels, blocks)


def recipe_of(node: dict[str, Any]) -> Recipe:
    facts = {label: _duration(plain(node.get(key))) for key, label in _TIMES.items()}
    amount = max(map(plain, listed(node.get("recipeYield"))), key=len, default="")
    facts["Servings" if amount.isdecimal() else "Yield"] = amount
    for nutrition in listed(node.get("nutrition"))[:1]:
        for key, value in nutrition.items() if isinstance(nutrition, dict) else ():
            if not key.startswith("@"):
                facts[_WORD_START.sub(" ", key.removesuffix("Content")).capitalize()] = plain(value)
    lists = {
        "Ingredients": list(_items(node.get("recipeIngredient") or node.get("ingredients"))),
        "Instructions": list(_items(node.get("recipeInstructions"))),
    }
    return Recipe(
        plain(node.get("name")),
        {label: value for label, value in facts.items() if value},
        {title: items for title, items in lists.items() if items},
    )


def _items(value: Any, depth: int = 0) -> Iterator[str]:
    """Steps come as one text, as a list of texts or of HowToSteps, or in HowToSections."""
    for item in listed(value) if depth < _MOST_LEVELS else ():
        if isinstance(item, dict):
            yield from _items(item.get("itemListElement") or item.get("text") or item.get("name"), depth + 1)
        elif isinstance(item, list):
            yield from _items(item, depth + 1)
        else:
            yield from (block.text for block in paragraphs(item, ()))


def _duration(written: str) -> str:
    """`PT90M` is `90 minutes`. What is not ISO 8601 stays as it is."""
    found = _DURATION.fullmatch(written)
    if not found:
        return written
    counts = zip(
        (int(count or 0) for count in found.groups()), ("day", "hour", "minute", "second"), strict=True
    )
    return " ".join(f"{count} {unit}{'s' if count > 1 else ''}" for count, unit in counts if count)
