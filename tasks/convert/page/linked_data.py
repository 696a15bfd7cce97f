"""The articles, products, recipes and questions that a page describes in JSON-LD."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from citewatch.models.parts import Block
from citewatch.tasks.convert.page.embedded_values import listed, offer_row, paragraphs, parsed, plain, under
from citewatch.tasks.convert.page.metadata import linked_data_sources
from citewatch.tasks.convert.page.parse import Element
from citewatch.tasks.convert.page.recipes import Recipe, recipe_of

Node = dict[str, Any]

LABELS = ("Data embedded in the page (JSON-LD)",)
_WORTH_PARSING = re.compile(
    '"(?:articleBody|text|offers|JobPosting|Recipe|isAccessibleForFree|Product\\w*)"|/Product|/Recipe'
)
_PRODUCTS = {"Product", "ProductGroup", "ProductModel", "IndividualProduct"}
# Other keys lead to other things: related products, reviews, the publisher.
_HOLDERS = ("@graph", "mainEntity", "hasPart", "itemListElement", "item")
_FEW_VARIANTS = 5
_OLD_PRICE = re.compile("Strikethrough|ListPrice|MSRP|SRP")
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])")


class Offer(NamedTuple):
    variant: str
    price: str
    currency: str
    availability: str

    def row(self) -> Block:
        return offer_row(self.price and f"{self.price} {self.currency}".strip(), self.availability)


class Product(NamedTuple):
    name: str
    description: Any
    offers: list[Offer]

    def blocks(self, *, described: bool) -> list[Block]:
        blocks = list(paragraphs(self.description, LABELS)) if described else []
        offers = self.offers
        if len(offers) > _FEW_VARIANTS and len(set(map(Offer.row, offers))) == 1:
            offers = [offers[0]._replace(variant="")]
        for offer in sorted(offers, key=lambda offer: bool(offer.variant)):
            blocks += under(offer.variant, LABELS, [offer.row()._replace(labels=LABELS)])
        return under(self.name, LABELS, blocks)


class LinkedData:
    def __init__(self, root: Element) -> None:
        sources = filter(_WORTH_PARSING.search, linked_data_sources(root))
        self._nodes = list(_nodes(list(map(parsed, sources))))
        self._by_id = {node["@id"]: node for node in self._nodes if isinstance(node.get("@id"), str)}

    def is_for_subscribers(self) -> bool:
        return any(str(node.get("isAccessibleForFree")).lower() == "false" for node in self._nodes)

    def articles(self) -> Iterator[list[Block]]:
        for node in self._nodes:
            is_post = any(name.endswith(("Article", "Posting")) for name in _types(node))
            body = node.get("articleBody") or (node.get("text") if is_post else None)
            body = body or (node.get("description") if "JobPosting" in _types(node) else None)
            if blocks := [block for part in listed(body) for block in paragraphs(part, LABELS)]:
                yield under(
                    plain(node.get("headline") or node.get("name") or node.get("title")), LABELS, blocks
                )

    def questions(self) -> Iterator[list[Block]]:
        """Each starts with the question."""
        for node in self._nodes:
            answers = self._children(node, "acceptedAnswer") or self._children(node, "suggestedAnswer")
            blocks = [block for answer in answers for block in paragraphs(answer.get("text"), LABELS)]
            if blocks and (question := plain(node.get("name") or node.get("text"))):
                yield under(question, LABELS, blocks)

    def recipes(self) -> list[Recipe]:
        return [recipe_of(node) for node in self._nodes if "Recipe" in _types(node)]

    def products(self) -> list[Product]:
        variants = {id(each) for node in self._nodes for each in self._children(node, "hasVariant")}
        found: dict[str, Product] = {}
        for node in self._nodes:
            if id(node) not in variants and ("offers" in node or _PRODUCTS.intersection(_types(node))):
                name = plain(node.get("name"))
                offers = list(self._offers(node, ""))
                for variant in self._children(node, "hasVariant"):
                    offers += self._offers(variant, _variant_name(variant, name))
                offers = [each._replace(variant="") if each.variant == name else each for each in offers]
                # A shop's theme and its plug-ins each describe the same product.
                known = found.setdefault(name, Product(name, node.get("description"), []))
                known.offers.extend(offers)
        return [each._replace(offers=list(dict.fromkeys(each.offers))) for each in found.values()]

    def _offers(self, node: Node, variant: str) -> Iterator[Offer]:
        for outer in self._children(node, "offers"):
            for offer in self._children(outer, "offers") or [outer]:
                specified = self._children(offer, "priceSpecification")
                current = (each for each in specified if not _OLD_PRICE.search(str(each.get("priceType"))))
                priced = offer if _price(offer) else next(current, offer)
                items = self._children(offer, "itemOffered")
                name = variant or plain(offer.get("name")) or (_variant_name(items[0], "") if items else "")
                currency = (
                    priced.get("priceCurrency") or offer.get("priceCurrency") or outer.get("priceCurrency")
                )
                stock = _WORD_START.sub(" ", plain(offer.get("availability")).rpartition("/")[2]).lower()
                if _price(priced) or stock:
                    yield Offer(name, _price(priced), plain(currency), stock)

    def _children(self, node: Node, key: str) -> list[Node]:
        found = [each for each in listed(node.get(key)) if isinstance(each, dict)]
        return [self._by_id.get(str(each.get("@id")), each) if len(each) == 1 else each for each in found]


def _nodes(data: Any) -> Iterator[Node]:
    waiting = [data]
    while waiting:
        value = waiting.pop()
        if isinstance(value, list):
            waiting += reversed(value)
        elif isinstance(value, dict):
            yield value
            waiting += [value[key] for key in reversed(_HOLDERS) if key in value]


def _types(node: Node) -> list[str]:
    return [str(name).rpartition("/")[2] for name in listed(node.get("@type"))]


def _variant_name(variant: Node, product: str) -> str:
    name = plain(variant.get("name"))
    traits = (plain(variant.get(key)) for key in ("color", "size", "material"))
    parts = [name if name != product else "", *(trait for trait in traits if trait not in name)]
    return ", ".join(filter(None, parts)) or plain(variant.get("sku"))


def _price(offer: Node) -> str:
    ends = dict.fromkeys(filter(None, (plain(offer.get(key)) for key in ("lowPrice", "highPrice"))))
    price = plain(offer.get("price")) or " to ".join(ends)
    if price and "lowPrice" in offer and not {"price", "highPrice"} & offer.keys():
        return f"from {price}"
    # Shops write 0 where they give no price.
    return price if price.strip("0.,") else ""
