"""Which elements a reader never sees. Their text is not evidence."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from citewatch.tasks.convert.page.names import is_overlay
from citewatch.tasks.convert.page.panels import Panels
from citewatch.tasks.convert.page.parse import Element, text_of
from citewatch.tasks.convert.page.struck import Sign, Strikes, is_struck, sign_of, strikes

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
_COLOURS = re.compile(r"(?<![\w-])(color|background(?:-color)?)\s*:([^;!]+)")
_SPELLINGS = {"white": "#fff", "#ffffff": "#fff", "black": "#000", "#000000": "#000"}
SCREEN_READER_CLASSES = frozenset(
    (
        "sr-only",
        "visually-hidden",
        "visuallyhidden",
        "screen-reader-text",
        "screen-reader-only",
        "show-for-sr",
    )
)
# The common CSS frameworks' names, whose rules are in style sheets that we do not fetch.
_HIDING_CLASSES = {
    *("hidden", "hide", "d-none", "is-hidden"),
    *SCREEN_READER_CLASSES,
    "katex-html",  # The drawing of a formula whose MathML stands beside it.
    *("linenos", "lineno"),  # Seen, but in the margin: they would run into the code.
}
_TELLING = frozenset(("style", "hidden", "id", "data-a-strike", "aria-controls", "aria-expanded", "role"))
_SHOWN_WHEN_WIDE = re.compile(r"\b(?:sm|md|lg|xl)[:-](?:block|flex|grid|inline|table|contents)")
# React sends the slower parts of a page hidden under such ids, and shows each as it arrives.
_STREAMED_PART = re.compile(r"S:[\da-f]+")
_SIMPLE_SELECTOR = re.compile(r"[a-z\d]*([.#][\w-]+)")
_NAME = re.compile(r"[.#][\w-]+")
_CSS_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
# A shorter <noscript> asks for scripts; a longer one is the page, for readers without them.
_NOSCRIPT_CONTENT = 400
_LONGEST_NOTICE = 400
_DEEPEST_WRAPPER = 5

_State = Sign | Literal["hidden"] | None


class Visibility:
    def __init__(self, root: Element) -> None:
        self._root = root
        self._unveiled: list[Element] = []
        css = _CSS_COMMENT.sub("", "".join(style.text or "" for style in root.iter("style")))
        rules = list(_rules(css))
        names = _hidden_by_rules(rules)
        self._classes = _HIDING_CLASSES | {name[1:] for name in names if name[0] == "."}
        self._ids = {name[1:] for name in names if name[0] == "#"}
        decorations = [(selectors, styles) for selectors, styles, _ in rules if "text-decoration" in styles]
        self._strikes = Strikes(root, decorations)
        self._panels = Panels(root)
        self._controls: dict[Element, Element | None] = {}
        self._by_id: dict[str, Element] = {}
        self._by_classes: dict[str, _State] = {}

    def hides(self, element: Element, tag: str) -> bool:
        if tag in _UNSEEN_TAGS:
            return tag != "template" or element.get("shadowrootmode") is None
        if tag == "noscript":
            return len(text_of(element)) < _NOSCRIPT_CONTENT or element.find(".//style") is not None
        if tag == "dialog" and element.get("open") is None:
            return True
        state = self._state(element)
        if state is None:
            return element in self._strikes.by_rules
        if state != "hidden":
            return element in self._strikes.by_rules or is_struck(element, state, self._is_unseen)
        # A page that hides its whole body shows it again as soon as it has loaded.
        if tag in ("html", "body") or element in self._unveiled or _belongs_to_formula(element):
            return False
        return self._control_of(element, is_hidden=True) is None

    def panels(self) -> dict[Element, Element]:
        """Of the elements that were judged so far, those that a reader can open, each with its control."""
        named = (self._by_id[name] for name in self._panels.by_id if name in self._by_id)
        controls = ((panel, self._control_of(panel)) for panel in [*named, *self._panels.by_element])
        return {panel: control for panel, control in controls if control is not None}

    def _control_of(self, panel: Element, *, is_hidden: bool = False) -> Element | None:
        """The tab or button with which a reader can open it."""
        if not (controls := self._panels.controls(panel, is_hidden=is_hidden)):
            return None
        if panel not in self._controls:
            self._controls[panel] = None  # A control inside its own closed panel opens nothing.
            self._controls[panel] = next(filter(self._is_shown, controls), None)
        return self._controls[panel]

    def unveil(self) -> bool:
        """For a page with nothing to read: show what hides its headline or its main part until it has loaded."""
        headline = self._root.find(".//h1")
        around = () if headline is None else headline.iterancestors()
        self._unveiled = [each for each in around if self._state(each) == "hidden"]
        # Beside a headline that is shown, only <main> tells that what is hidden is the page.
        holder = self._root.find(".//main")
        if holder is None and headline is None:
            holder = self._root.find("body")
        if not self._unveiled and holder is not None:
            self._unveiled = [each for each in _wrappers(holder) if self._state(each) == "hidden"][:1]
        self._controls.clear()
        return bool(self._unveiled)

    def _is_shown(self, element: Element) -> bool:
        return not any(
            self.hides(each, str(each.tag)) for each in (*reversed(list(element.iterancestors())), element)
        )

    def _is_unseen(self, element: Element) -> bool:
        return element.tag in _UNSEEN_TAGS or self._state(element) in ("hidden", "struck")

    def _state(self, element: Element) -> _State:
        """What its attributes say."""
        state = None
        for name in element.keys():  # noqa: SIM118  # An element is no dict.
            if name == "class":
                value = element.get(name, "")
                if value not in self._by_classes:
                    self._by_classes[value] = self._state_by_classes(value)
                if (found := self._by_classes[value]) == "hidden":
                    return found
                state = state or found
            elif name in _TELLING and (
                found := self._state_by_attribute(element, name, element.get(name, ""))
            ):
                if found == "hidden":
                    return found
                state = found
        return state

    def _state_by_classes(self, value: str) -> _State:
        self._strikes.meet(value)
        names = value.split()
        if not self._classes.isdisjoint(names) and not _SHOWN_WHEN_WIDE.search(value):
            return "hidden"
        return sign_of(value)

    def _state_by_attribute(self, element: Element, name: str, value: str) -> _State:
        if name == "id":
            self._strikes.meet(value)
            self._by_id.setdefault(value, element)
            return "hidden" if value in self._ids else None
        if name == "style":
            return _state_by_style(value, bool((element.text or "").strip()))
        if name == "hidden":
            is_shown = value == "until-found" or _STREAMED_PART.fullmatch(element.get("id", ""))
            return None if is_shown else "hidden"
        if name == "data-a-strike":
            return "struck" if value == "true" else None
        if name != "role" or value == "tab":
            self._panels.add(element)
        return None


def _wrappers(holder: Element) -> Iterator[Element]:
    """From it inwards, the elements that hold most of its text, short of a dialog or the like."""
    least = max(_size(holder) / 2, _LONGEST_NOTICE)
    for _ in range(_DEEPEST_WRAPPER):
        yield holder
        inner = next((child for child in holder if _size(child) > least), None)
        if inner is None or inner.tag == "p" or is_overlay(inner):
            return
        holder = inner


def _size(element: Element) -> int:
    unseen = element.iter("script", "style", "template")
    return len(text_of(element)) - sum(len(text_of(each)) for each in unseen)


@lru_cache(maxsize=1000)
def _state_by_style(style: str, has_text: bool) -> _State:
    if _HIDING.search(style) or (has_text and (_VANISHING.search(style) or _blends_in(style))):
        return "hidden"
    return "struck" if strikes(style) else None


def _blends_in(style: str) -> bool:
    """Its letters have the colour of its own background. An outer one may be painted over by a linked sheet."""
    colours = {
        name: _SPELLINGS.get(value, value) for name, value in _COLOURS.findall(style.lower().replace(" ", ""))
    }
    ink, paper = colours.get("color"), colours.get("background-color") or colours.get("background")
    return ink == paper and ink not in (None, "inherit", "initial", "unset", "revert", "transparent")


def _belongs_to_formula(element: Element) -> bool:
    """Wikipedia draws a formula or a fraction's bar, and hides the text that says the same."""
    names = element.get("class", "")
    return "mwe-math-mathml" in names or (names == "sr-only" and element.text == "/" and not len(element))


def _rules(css: str) -> Iterator[tuple[str, str, bool]]:
    """Those that could hide or strike: selectors, declarations, and whether they hold at any width."""
    depth = 0
    for rule in css.split("}"):
        depth += rule.count("{")
        if "display" in rule or "visibility" in rule or "text-decoration" in rule:
            selectors, _, declarations = rule.rpartition("{")
            yield selectors.rpartition("{")[2], declarations, depth == 1
        if depth:
            depth -= 1


def _hidden_by_rules(rules: list[tuple[str, str, bool]]) -> set[str]:
    """Each `.class` and `#id` that the page's own styles hide at any width, and that no rule shows again."""
    hidden: set[str] = set()
    showing: list[str] = []
    for selectors, declarations, holds_always in rules:
        if "display" not in declarations and "visibility" not in declarations:
            continue
        if not (("none" in declarations or "hidden" in declarations) and _HIDING.search(declarations)):
            showing.append(selectors)
        elif holds_always:
            matches = (_SIMPLE_SELECTOR.fullmatch(each.strip()) for each in selectors.split(","))
            hidden.update(match[1] for match in matches if match)
    return hidden.difference(_NAME.findall(" ".join(showing)) if hidden else ())
