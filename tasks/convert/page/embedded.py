"""Choose what to read of the data that a page embeds. What the page shows comes first, and is never overruled."""

import re
from functools import cached_property

from citewatch.models.parts import Block
from citewatch.tasks.convert.page.app_prose import app_prose
from citewatch.tasks.convert.page.lines import Line, length, prose_in
from citewatch.tasks.convert.page.linked_data import LABELS, LinkedData, Product
from citewatch.tasks.convert.page.parse import Element
from citewatch.tasks.convert.page.prices import amounts, gives_price
from citewatch.tasks.convert.page.recipes import Recipe
from citewatch.tasks.convert.page.walls import mentions_paywall

_LITTLE_PROSE = 300
_LITTLE_TEXT = 1000
_LONGEST_TEASER = 1500
_WORD = re.compile(r"[^\W\d]+")
_NOT_A_WORD = re.compile(r"\W+")


def embedded_blocks(root: Element, main: list[Line], everything: list[Line]) -> list[Block]:
    data, shown = LinkedData(root), _Shown(main)
    products = data.products()
    blocks = []
    if shown.is_little:
        for product in products:
            blocks += shown.missing(_unpriced(product, shown).blocks(described=True))
    elif len(products) == 1:
        blocks += _unpriced(products[0], shown).blocks(described=False)
    questions = list(data.questions())
    asked = {line.text.rstrip(" +") for line in everything} if questions else set()
    for question in questions:
        # A list of questions whose answers a script would fill in.
        if shown.is_little or (question[0].text in asked and not shown.answers(question[0])):
            blocks += shown.missing(question)
    recipes = data.recipes()
    if len(recipes) == 1 and not (data.is_for_subscribers() or mentions_paywall(everything)):
        blocks += _unshown(recipes[0], shown).blocks(LABELS)
    if shown.prose >= _LONGEST_TEASER or data.is_for_subscribers():
        return blocks
    articles = list(data.articles())
    is_teaser = len(articles) == 1 and _size(articles[0]) >= 2 * shown.size
    if not (shown.is_little or is_teaser) or mentions_paywall(everything):
        return blocks
    if articles:
        return blocks + [block for article in articles for block in shown.missing(article)]
    known = {block.text for block in blocks}
    prose = [block for block in app_prose(root) if block.is_label or block.text not in known]
    if any(product.offers for product in products) or shown.prices:
        # Whether we wrote it or the author did, such a price may be stale.
        prose = [block for block in prose if not block.text.startswith("Price: ")]
    found = shown.missing(prose)
    # Less than the page shows is no sign that the page is unfinished.
    return blocks + found if _size(found) > shown.prose else blocks


class _Shown:
    def __init__(self, main: list[Line]) -> None:
        self._main = main
        self.prose = prose_in(main)
        self.size = sum(length(line.text) for line in main)
        self.is_little = self.prose < _LITTLE_PROSE and self.size < _LITTLE_TEXT

    @cached_property
    def prices(self) -> set[str]:
        return {amount for line in self._main if gives_price(line.text) for amount in amounts(line.text)}

    @cached_property
    def _letters(self) -> str:
        return _letters(" ".join(line.text for line in self._main))

    @cached_property
    def _answered(self) -> set[str]:
        pairs = zip(self._main, self._main[1:], strict=False)
        return {line.text for line, after in pairs if after.prose and not after.text.endswith(("?", "？"))}

    def has(self, text: str) -> bool:
        return _letters(text) in self._letters

    def has_most_words_of(self, text: str) -> bool:
        words = _WORD.findall(text)
        return 5 * sum(map(self.has, words)) >= 4 * len(words)

    def answers(self, question: Block) -> bool:
        return question.text in self._answered

    def missing(self, blocks: list[Block]) -> list[Block]:
        """Those that the page does not show, with their labels."""
        new = {block for block in blocks if not block.is_label and not self.has(block.text)}
        needed = {block.labels[:end] for block in new for end in range(len(block.labels) + 1)}
        return [block for block in blocks if block in new or (block.is_label and block.labels in needed)]


def _unpriced(product: Product, shown: _Shown) -> Product:
    """With the offers that the page leaves out. If it shows a price that the data lacks, the data is stale."""
    if not product.offers or not shown.prices:
        return product
    others = [offer for offer in product.offers if not amounts(offer.price) & shown.prices]
    agrees = len(others) < len(product.offers)
    return product._replace(offers=[offer for offer in others if agrees and offer.variant and offer.price])


def _unshown(recipe: Recipe, shown: _Shown) -> Recipe:
    """A list goes whole or not at all. The page may word it a little otherwise, as with `½` for `1/2`."""
    lists = {
        title: items
        for title, items in recipe.lists.items()
        if 3 * sum(map(shown.has_most_words_of, items)) < 2 * len(items)
    }
    facts = {
        label: value
        for label, value in recipe.facts.items()
        if not (shown.has(label) or (not value.isdecimal() and shown.has(value)))
    }
    return recipe._replace(facts=facts, lists=lists)


def _size(blocks: list[Block]) -> int:
    return sum(length(block.text) for block in blocks)


def _letters(text: str) -> str:
    return _NOT_A_WORD.sub("", text).lower()
