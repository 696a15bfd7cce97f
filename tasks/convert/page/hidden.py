"""Which elements a reader never sees. Their text is not evidence."""

import re

from citewatch.tasks.convert.page.parse import Element, text_of

_UNSEEN_TAGS = {
    *("script", "style", "template", "title", "meta", "link", "noframes", "noembed"),
    *("svg", "canvas", "iframe", "object", "embed", "video", "audio", "map"),
    *("select", "datalist", "textarea", "input", "rt", "rp", "annotation", "annotation-xml"),
    *("del", "s", "strike"),  # Struck out: an old price is not the price.
}
_HIDING = re.compile(
    r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)"
    r"|(?:left|top|text-indent)\s*:\s*-\d{4,}px)",
    re.IGNORECASE,
)
# On a wrapper these are tricks of layout and animation; on the text itself they hide it.
_VANISHING = re.compile(
    r"(?<![\w-])(?:font-size|opacity)\s*:\s*0(?:px|pt|r?em|%)?\s*(?:;|!|$)", re.IGNORECASE
)
# The common CSS frameworks' names, whose rules are in style sheets that we do not fetch.
_HIDING_CLASSES = {
    *("hidden", "hide", "d-none", "is-hidden"),
    *("sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text"),
    *("linenos", "lineno"),  # Seen, but in the margin: they would run into the code.
}
_SHOWN_WHEN_WIDE = re.compile(r"\b(?:sm|md|lg|xl)[:-](?:block|flex|grid|inline|table|contents)")
# React sends the slower parts of a page hidden under such ids, and shows each as it arrives.
_STREAMED_PART = re.compile(r"S:[\da-f]+")
_SIMPLE_SELECTOR = re.compile(r"[a-z\d]*([.#][\w-]+)")
_NAME = re.compile(r"[.#][\w-]+")
_CSS_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
# A shorter <noscript> asks for scripts; a longer one is the page, for readers without them.
_NOSCRIPT_CONTENT = 400


class Visibility:
    def __init__(self, root: Element) -> None:
        self._root = root
        self._unveiled: list[Element] = []
        names = _hidden_by_rules("".join(style.text or "" for style in root.iter("style")))
        self._classes = _HIDING_CLASSES | {name[1:] for name in names if name[0] == "."}
        self._ids = {name[1:] for name in names if name[0] == "#"}

    def hides(self, element: Element, tag: str) -> bool:
        if tag in _UNSEEN_TAGS:
            return tag != "template" or element.get("shadowrootmode") is None
        if tag == "noscript":
            return len(text_of(element)) < _NOSCRIPT_CONTENT or element.find(".//style") is not None
        if tag == "dialog" and element.get("open") is None:
            return True
        # A page that hides its whole body shows it again as soon as it has loaded.
        is_hidden = self._hides_by_attribute(element) and tag not in ("html", "body")
        return is_hidden and element not in self._unveiled

    def unveil(self) -> bool:
        """For a page with nothing to read: show what hides its headline until it has loaded."""
        headline = self._root.find(".//h1")
        if headline is not None:
            self._unveiled = list(filter(self._hides_by_attribute, headline.iterancestors()))
        return bool(self._unveiled)

    def _hides_by_attribute(self, element: Element) -> bool:
        for name, value in element.items():
            if name == "class":
                if not self._classes.isdisjoint(value.split()) and not _SHOWN_WHEN_WIDE.search(value):
                    return True
            elif name == "style":
                if _HIDING.search(value) or ((element.text or "").strip() and _VANISHING.search(value)):
                    return True
            elif name == "hidden":
                if value != "until-found" and not _STREAMED_PART.fullmatch(element.get("id", "")):
                    return True
            elif name == "id" and value in self._ids:
                return True
        return False


def _hidden_by_rules(css: str) -> set[str]:
    """Each `.class` and `#id` that the page's own styles hide at any width, and that no rule shows again."""
    hidden: set[str] = set()
    showing: list[str] = []
    depth = 0
    for rule in _CSS_COMMENT.sub("", css).split("}"):
        depth += rule.count("{")
        if "display" in rule or "visibility" in rule:
            selectors, _, declarations = rule.rpartition("{")
            if not (("none" in declarations or "hidden" in declarations) and _HIDING.search(declarations)):
                showing.append(selectors)
            elif depth == 1:
                matches = (_SIMPLE_SELECTOR.fullmatch(each.strip()) for each in selectors.split(","))
                hidden.update(match[1] for match in matches if match)
        if depth:
            depth -= 1
    return hidden.difference(_NAME.findall(" ".join(showing)) if hidden else ())
