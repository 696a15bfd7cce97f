"""Edits to a real page's HTML around one sentence: those that are noise, and those that matter.

They use patterns of their own, not the product's reading of facts, so that its blind spots can show.
"""

import re
import unicodedata
from collections.abc import Callable
from random import Random

import lxml.html
from lxml.html import HtmlElement

_BLOCKS = ("p", "li", "tr", "dd", "blockquote", "div", "section")
_MONTHS = "January February March April June July August September October November December"
_DATE = re.compile(rf"(?<![\d.,])(?:1[5-9]\d\d|20[0-3]\d)(?!\d|[.,]\d)|\b(?:{_MONTHS.replace(' ', '|')})\b")
_FIGURE = re.compile(r"(?<![\d.,\[^A-Za-z])(?!(?:1[5-9]|20)\d\d(?!\d))\d+")
_DENIALS = {
    r"\b(is|are|was|were|can|will|does|did) not\b": r"\1",
    r"\b(is|are|was|were|can|will)\b(?!['’])": r"\1 not",
    r"\b(ist|sind|wurde|wurden|war)\b": r"\1 nicht",
    r"\b(es|fue|son|era)\b": r"no \1",
    "である。": "ではない。",
    "(?<=[しれ])た。": "なかった。",
    "ている。": "ていない。",
    "(?<=[\u4e00-\u9fff])是(?=[\u4e00-\u9fff]{4})": "不是",
}
_REWORDINGS = {
    r"\balso ": "",
    r"\bbut\b": "yet",
    r"\bsaid\b": "stated",
    r"\bbecause\b": "since",
    r"\buse\b": "make use of",
    r"\bmany\b": "numerous",
    r"\bin order to\b": "to",
    r" and ": " as well as ",
    r"^The ": "As it happens, the ",
    "である。": "だ。",
    "しかし": "だが",
}
_ADVERTS = (
    "Sponsored: save {n}% on noise-cancelling headphones, now $79 until 31 March. Order today!",
    "Advertisement: {topic} posters and guides from ${n}. The offer ends on 2 May 2027.",
    "Fly to Lisbon for only €{n}. Book by 9 June and get 2 nights free.",
    "Subscribe to our newsletter and get 3 months for ${n}.",
    "【PR】今なら送料無料、{n}%オフのセールを3月31日まで開催中です。",
)


class Site:
    """A page and the place in it of one sentence, which may run over several elements."""

    def __init__(self, html: str, sentence: str) -> None:
        self.root = lxml.html.document_fromstring(html.encode(), lxml.html.HTMLParser(encoding="utf-8"))
        self.sentence = sentence
        self._nodes = [node for node in self.root.xpath("//body//text()") if node.getparent().tag != "style"]
        self._texts = [str(node) for node in self._nodes]
        self._places = [
            (n, i) for n, text in enumerate(self._texts) for i, char in enumerate(text) if char.isalnum()
        ]
        self._letters = "".join(self._texts[n][i] for n, i in self._places)

    def find(self, text: str) -> list[int]:
        letters = "".join(filter(str.isalnum, unicodedata.normalize("NFC", text)))
        return [match.start() for match in re.finditer(re.escape(letters), self._letters)] if letters else []

    def rewrite(self, text: str, new: str) -> bool:
        """Put `new` wherever the page has `text`, touching only the characters between their differences."""
        same = next(
            (i for i, (a, b) in enumerate(zip(text, new, strict=False)) if a != b), min(len(text), len(new))
        )
        while same and not (text[same:][:1].isalnum() and new[same:][:1]):
            same -= 1
        skipped, length = (sum(map(str.isalnum, part)) for part in (text[:same], text))
        tail = len(text) - max(i for i, char in enumerate(text) if char.isalnum()) - 1
        for start in reversed(self.find(text)):
            (first, left), (last, right) = self._places[start + skipped], self._places[start + length - 1]
            rest = self._texts[last][right + 1 :].removeprefix(text[len(text) - tail :])
            kept = self._texts[first][:left]
            for node in range(first, last + 1):
                self._set(node, "")
            self._set(last, rest)
            self._set(first, kept + new[same:] + self._texts[first])
        return bool(self.find(text))

    def _set(self, index: int, text: str) -> None:
        self._texts[index], node = text, self._nodes[index]
        setattr(node.getparent(), "tail" if node.is_tail else "text", text)

    @property
    def block(self) -> HtmlElement:
        nodes = [self._nodes[self._places[start][0]] for start in self.find(self.sentence)]
        parents = [node.getparent().getparent() if node.is_tail else node.getparent() for node in nodes]
        parent = next((each for each in parents if each.tag != "script"), parents[0])
        return next((each for each in (parent, *parent.iterancestors()) if each.tag in _BLOCKS), parent)

    @property
    def html(self) -> str:
        return str(lxml.html.tostring(self.root, encoding="unicode"))


def _paragraph(text: str) -> HtmlElement:
    element = lxml.html.Element("p")
    element.text = text
    return element


def _first_of(rules: dict[str, str], text: str) -> str:
    changed = (re.sub(old, new, text, count=1) for old, new in rules.items())
    return next((each for each in changed if each != text), text)


def stamp(site: Site, day: int) -> bool:
    site.block.addprevious(
        _paragraph(f"Last updated: March {day}, 2026 at 0{day}:1{day} UTC · {day}12 views")
    )
    return True


def stamp_in_sentence(site: Site, day: int) -> bool:
    words = site.sentence.rstrip(".。")
    return site.rewrite(
        site.sentence, f"{words} (updated 2026-03-0{day} 0{day}:15){site.sentence[len(words) :]}"
    )


def advert(site: Site, random: Random) -> bool:
    topic = " ".join((site.root.findtext(".//title") or "").split()[:5])
    before, after = (
        each.format(n=random.randint(10, 90), topic=topic) for each in random.sample(_ADVERTS, 2)
    )
    site.block.addprevious(_paragraph(before))
    site.block.addnext(_paragraph(after))
    return True


def reorder(site: Site) -> bool:
    """The block trades places with the one after it, or before it."""
    block = site.block
    for first, second in ((block, block.getnext()), (block.getprevious(), block)):
        if first is not None and second is not None and first.tag == second.tag and first.find("th") is None:
            second.addnext(first)
            return True
    return False


def new_markup(site: Site) -> bool:
    block = site.block
    block.set("class", "prose prose-lg")
    if block.text and " " in block.text.strip():
        bold = lxml.html.Element("strong")
        bold.text, space, rest = block.text.strip(" \n").partition(" ")
        bold.tail = space + rest.replace(" ", "\n  ") + block.text[len(block.text.rstrip(" \n")) :]
        block.text = None
        block.insert(0, bold)
    if block.tag == "p":
        wrapper = lxml.html.Element("div")
        block.addprevious(wrapper)
        wrapper.append(block)
    return True


def reword(site: Site, text: str) -> bool:
    new = _first_of(_REWORDINGS, text)
    return new != text and site.rewrite(text, new)


def _with_another(pattern: re.Pattern[str], sentence: str, random: Random) -> str:
    """One match is changed: a month into another, a number in its last digit or its first."""
    matches = list(pattern.finditer(sentence))
    if not matches:
        return sentence
    match = random.choice(matches)
    if not match[0].isdigit():
        new = random.choice([month for month in _MONTHS.split() if month != match[0]])
    else:
        at = len(match[0]) - 1 if pattern is _DATE else random.choice((0, len(match[0]) - 1))
        digit = random.choice([each for each in "123456789" if int(each) != int(match[0][at])])
        new = match[0][:at] + digit + match[0][at + 1 :]
    return sentence[: match.start()] + new + sentence[match.end() :]


REAL: dict[str, Callable[[str, Random], str]] = {
    "figure": lambda sentence, random: _with_another(_FIGURE, sentence, random),
    "date": lambda sentence, random: _with_another(_DATE, sentence, random),
    "negation": lambda sentence, _: _first_of(_DENIALS, sentence),
    "removed statement": lambda sentence, _: "",
}
