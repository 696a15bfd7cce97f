"""Take the prose from an application's data, and leave its configuration.

Settings, menus and translations are known by their keys, so an interface's text under an unusual key can get in.
"""

import html
import re
from typing import Any

from citewatch.models.parts import Block
from citewatch.tasks.convert.page.app_data import app_data
from citewatch.tasks.convert.page.embedded_values import (
    TAG,
    Labels,
    listed,
    offer_row,
    paragraphs,
    parsed,
    plain,
    under,
)
from citewatch.tasks.convert.page.lines import PRICE, length
from citewatch.tasks.convert.page.names import words_of
from citewatch.tasks.convert.page.parse import Element
from citewatch.tasks.convert.page.wall_phrases import CONSENT, NOT_FOUND, SCRIPT_SHELL

_SKIPPED_KEY = re.compile(
    r"\b(?:i18n|i n|intl|locales?|translations?|messages|dictionary|strings|labels|namespaces|config\w*|env"
    r"|settings?|flags|experiments?|theme|styles?|css|class|scripts?|query|analytics|tracking|seo|meta|og|head"
    r"|nav\w*|menus?|footer|banners?|modals?|popups?|cookies?|consent|newsletter|related|recommend\w*|ads?"
    r"|err|errors?|not found|forbidden|unauthorized|fallback|loading|placeholder|tooltip|alt|images?"
    r"|user|session|token|site|drafts?|hidden|internal|private)\b"
)
_BODY_KEY = re.compile(r"\b(?:body|content|text|html|markdown|paragraphs?|answer|article|story|cooked)\b")
_TITLE_KEYS = ("question", "headline", "title", "heading", "name")
_STOCK_KEYS = ("inStock", "in_stock", "isInStock", "availableForSale")
_HIDING_KEYS = ("hidden", "draft", "isHidden", "isDraft")
_IDENTIFIER = re.compile(r"(?:https?:)?/\S*|[a-z]+[A-Z_][a-zA-Z_]{5,}|[a-z]+(?:-[a-z]+){2,}")
_SCRIPT = re.compile(r'"\s?:\s?["{\[]|\)\s?\{|=>')
_CODE = re.compile(r"[{}]|=>|\w\(\)|%[sd]\b|\w=['\"]")
_SENTENCE_END = re.compile(r"[.!?][\"'”’)]?(?:\s|$)|[。！？]")
_WORD = re.compile(r"(?<!\S)[^\W\d]{2,}\b")
_UNREAD_TAGS = {"nav", "footer", "aside", "head", "button", "form"}
_TAG_NAME = re.compile(r"[a-z][a-z\d]*")
_CURRENCIES_WITHOUT_CENTS = ("JPY", "KRW")
_DEEPEST = 100
_LEAST_PROSE = 200


def app_prose(root: Element) -> list[Block]:
    """Nothing, if all that there is could be a slogan or a notice."""
    reader = _Reader()
    blocks = []
    for source, data in app_data(root):
        blocks += reader.read(data, "", (f"Data embedded in the page ({source})",), 0)
    size = sum(length(block.text) for block in blocks if not block.is_label)
    return blocks if reader.found_content or size >= _LEAST_PROSE else []


class _Reader:
    def __init__(self) -> None:
        self.found_content = False
        self._seen: set[tuple[str, str]] = set()

    def read(self, value: Any, key: str, labels: Labels, depth: int, title: str = "") -> list[Block]:
        if depth > _DEEPEST:
            return []
        if isinstance(value, str):
            if value.startswith(('{"', '[{"')):
                return self.read(parsed(value), key, labels, depth + 1)
            return self._prose(value, key, labels, title)
        if _is_react_element(value):
            props: list[Any] = []
            markup = _markup(value, props, depth)
            shown = self._prose(markup, "html", labels, title) if TAG.search(markup) else []
            return shown + self.read(props, "", labels, depth + 1)
        if isinstance(value, list):
            return [block for each in value for block in self.read(each, key, labels, depth + 1, title)]
        return self._record(value, key, labels, depth) if isinstance(value, dict) else []

    def _record(self, record: dict[str, Any], key: str, labels: Labels, depth: int) -> list[Block]:
        if any(record.get(name) is True for name in _HIDING_KEYS):
            return []
        if (text := _rich_text(record, depth)) is not None:
            return self._prose(text, "text", labels, "")
        titles = (plain(record[name]) for name in _TITLE_KEYS if name in record)
        title = next((each for each in titles if each and not _IDENTIFIER.fullmatch(each)), "")
        blocks = []
        if title and (price := _price(record)):
            self.found_content = True
            blocks.append(offer_row(price, _availability(record))._replace(labels=labels))
        for name, value in record.items():
            is_title = name in _TITLE_KEYS and isinstance(value, str)
            if not is_title and not _SKIPPED_KEY.search(words := words_of(name)):
                blocks += self.read(value, key if name == "value" else words, labels, depth + 1, title)
        return under(title, labels, blocks)

    def _prose(self, text: str, key: str, labels: Labels, title: str) -> list[Block]:
        if length(text) < 20 or (title, text) in self._seen:
            return []
        self._seen.add((title, text))
        blocks = [block for block in paragraphs(text, labels) if not _IDENTIFIER.fullmatch(block.text)]
        is_script = not TAG.search(text) and "```" not in text and _SCRIPT.search(text)
        if is_script or not any(_is_sentence(block.text) for block in blocks):
            return []
        self.found_content |= bool(_BODY_KEY.search(key) or (title and _has_figure(text)))
        return blocks


def _has_figure(text: str) -> bool:
    return any(map(str.isdigit, text))


def _is_sentence(text: str) -> bool:
    has_words = len(_WORD.findall(text[:500])) >= 3 or length(text) > 2 * len(text)
    if not has_words or _CODE.search(text) or not (_SENTENCE_END.search(text) or length(text) > 120):
        return False
    return len(text) > 300 or not any(
        wall.phrase.search(text.lower()) for wall in (CONSENT, NOT_FOUND, SCRIPT_SHELL)
    )


def _price(record: dict[str, Any]) -> str:
    """A bare whole number may be in cents, so it is left out."""
    if isinstance(money := record.get("price"), dict):
        record = {**record, **money, "price": money.get("amount") or money.get("value")}
    price = plain(record.get("price"))
    currency = plain(record.get("currency") or record.get("currencyCode") or record.get("priceCurrency"))
    if PRICE.search(price):
        return price
    is_clear = not price.isdigit() or len(price) < 4 or currency in _CURRENCIES_WITHOUT_CENTS
    return f"{price} {currency}" if currency and price.strip("0.,") and is_clear else ""


def _availability(record: dict[str, Any]) -> str:
    stated = next((record[key] for key in _STOCK_KEYS if isinstance(record.get(key), bool)), None)
    return "" if stated is None else "in stock" if stated else "out of stock"


def _rich_text(node: Any, depth: int) -> str | None:
    """Content systems keep a paragraph as a list of runs, which is cut at every link and bold word."""
    kind = node.get("nodeType") or node.get("_type") or node.get("type")
    if kind not in ("paragraph", "block") or not (runs := node.get("children") or node.get("content")):
        return None
    return _runs(runs, depth) if isinstance(runs, list) else None


def _runs(runs: Any, depth: int) -> str:
    parts = []
    for run in listed(runs) if depth <= _DEEPEST else ():
        if isinstance(run, dict) and "strike" not in str(run.get("marks")) and not run.get("strikethrough"):
            text = run.get("text") or run.get("value")
            inner = run.get("children") or run.get("content")
            parts.append(text if isinstance(text, str) else _runs(inner, depth + 1))
    return "".join(parts)


def _is_react_element(value: Any) -> bool:
    return isinstance(value, list) and len(value) >= 4 and value[0] == "$" and isinstance(value[3], dict)


def _markup(node: Any, props: list[Any], depth: int) -> str:
    """React's elements as HTML. What components are given besides children is added to `props`."""
    if isinstance(node, str):
        # One `$` starts a reference to another row; two stand for the sign itself.
        return (
            "" if node.startswith("$") and not node.startswith("$$") else html.escape(node.removeprefix("$"))
        )
    if not isinstance(node, list) or depth > _DEEPEST:
        return plain(node)
    if not _is_react_element(node):
        return "".join(_markup(each, props, depth + 1) for each in node)
    tag, given = str(node[1]), node[3]
    if tag in _UNREAD_TAGS or given.get("hidden") is True:
        return ""
    inner = _markup(given.get("children"), props, depth + 1)
    if not _TAG_NAME.fullmatch(tag):
        props.append({name: value for name, value in given.items() if name != "children"})
        return inner
    if isinstance(raw := given.get("dangerouslySetInnerHTML"), dict) and TAG.search(str(raw.get("__html"))):
        inner = str(raw["__html"])
    return f'<{tag} class="{html.escape(str(given.get("className", "")))}">{inner}</{tag}>'
