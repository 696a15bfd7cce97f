"""Text within a line, where dropping the markup could change a figure."""

import re

from citewatch import lang
from citewatch.tasks.convert.currency import SIGNS
from citewatch.tasks.convert.page.formulas import from_mathml, from_tex, term
from citewatch.tasks.convert.page.parse import Element, text_of

EDGE = "\0"
"""Stands where an inline element starts or ends, until the line is finished."""
REPLACED_TAGS = frozenset(("a", "sup", "math", "m:math", "mml:math"))

_REFERENCE = re.compile(r"\[[^\]]{1,30}\]")
_NOTE_NUMBER = re.compile(r"[(（]?[\d*†‡,–\s-]{1,12}[)）]?")
_ANCHOR_CLASS = re.compile(r"headerlink|anchor|permalink|hash-link|reference external")
_FORMULA_CLASS = re.compile(r"mwe-math-fallback|(?:^| )(?:math|tex|latex)(?: |$)")
_SUM = re.compile(r"\w{1,3} ?[+−/] ?\w{1,3}")
_OLD_PRICE_LABEL = lang.pattern(r"(?:\b<shop.old_price>|(?<=\()was)[:\s\0]*$")
_ORDINAL = lang.pattern(r"<numbers.raised_endings>|TM|SM|\W+", re.IGNORECASE)
_NO_ORDINAL = re.compile(rf"(?:[{SIGNS}]\s?[\d.,]*|%|\d[.,]\d+)$")
# Style sheets set such neighbours apart: <span>$19</span><span>99</span>, <b>Size</b><i>Large</i>.
_NEEDS_SPACE = re.compile(
    rf"\0(?:(?<=\d\0)\0*+(?=\d)|(?<=[a-z\d.:)]\0)\0++(?=[A-Z{SIGNS}])|(?<=[a-z]\0)\0++(?=\d))"
)
# In a term, a full stop after a name ends no sentence: <span>json.</span><span>JSONDecoder</span>.
_QUALIFIER = re.compile(r"([a-z]\d{0,4}\0{0,4}\.)\0+")


def without_edges(text: str, *, is_code: bool, is_term: bool) -> str:
    if is_term:
        text = _QUALIFIER.sub(r"\1", text)
    return (text if is_code else _NEEDS_SPACE.sub(" ", text)).replace(EDGE, "")


def replacement(element: Element, tag: str) -> str | None:
    """What to write for the whole element, or None to read what is inside it."""
    if tag.endswith("math"):
        return f"{EDGE}{from_mathml(element)}{EDGE}"
    if tag == "a" and (names := element.get("class")) and _ANCHOR_CLASS.search(names):
        text = text_of(element)
        if (len(text) < 3 and not text.isalnum()) or _REFERENCE.fullmatch(text):
            return ""
    if tag == "a" and "#" in element.get("href", ""):
        text = text_of(element)
        is_note = element.find("sup") is not None and _NOTE_NUMBER.fullmatch(text)
        return "" if is_note or text in ("¶", "#", "§", "↩", "↑", "^") or _REFERENCE.fullmatch(text) else None
    if tag == "sup":
        text = text_of(element)
        links_to_note = any("#" in link.get("href", "") for link in element.iter("a"))
        if _REFERENCE.match(text) or (links_to_note and len(text) < 12):
            return ""
        if (element.tail or "").strip() in ("/", "⁄") and text.isdecimal():
            return f"{EDGE}{text}"  # The top of a fraction.
        return f"^{term(text)}" if _SUM.fullmatch(text) else None
    return None


def pictured_formula(image: Element) -> str:
    """The TeX of a formula's picture, unless its MathML stands beside it."""
    if not _FORMULA_CLASS.search(image.get("class", "")):
        return ""
    before = image.getprevious()
    has_mathml = before is not None and "mathml" in before.get("class", "")
    return "" if has_mathml else from_tex(image.get("alt", ""))


def scripted_formula(script: Element) -> str:
    """The TeX that MathJax would draw, unless it has been drawn beside it."""
    if not script.get("type", "").startswith("math/tex"):
        return ""
    before = script.getprevious()
    is_drawn = before is not None and "MathJax" in before.get("class", "") and text_of(before)
    return "" if is_drawn else from_tex(script.text or "")


def without_old_price_label(text: str) -> str:
    """With its struck price gone, `Was` would stand before the current one."""
    return text[:-40] + _OLD_PRICE_LABEL.sub("", text[-40:])


def raised_mark(element: Element) -> str:
    """`10<sup>6</sup>` is 10^6. Unicode's raised digits would fold to 106 when text is compared."""
    text = text_of(element)
    return "^" if text and (not _ORDINAL.fullmatch(text) or _is_note_letter(element, text)) else ""


def _is_note_letter(element: Element, text: str) -> bool:
    """A raised `a` ends a Spanish ordinal, but no sum, share or decimal, and nothing in English."""
    if len(text) > 1 or not text.isalpha():
        return False
    previous, parent = element.getprevious(), element.getparent()
    before = parent.text if previous is None and parent is not None else None
    if previous is not None:
        before = previous.tail or text_of(previous)
    language = next((name for each in element.iterancestors() if (name := each.get("lang"))), "")
    return language.lower().startswith("en") or bool(_NO_ORDINAL.search((before or "")[-40:]))
