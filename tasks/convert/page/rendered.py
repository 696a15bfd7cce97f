"""A page's text as a browser searches it. `models/rendered.py` has the marks."""

import re

from lxml import etree

from citewatch.models.rendered import BREAK, DOUBT, DOUBT_END, EDGE, preformatted
from citewatch.tasks.convert.page import inline
from citewatch.tasks.convert.page.hidden import Visibility
from citewatch.tasks.convert.page.layout import BLOCK_TAGS
from citewatch.tasks.convert.page.parse import Element

_SILENT = frozenset(("script", "style", "title", "meta", "link"))
_REPLACED = frozenset(("br", "img", "input", "select", "iframe", "object", "video", "audio"))
_FIXED_SPACE = re.compile("[\xa0\u2000-\u200a\u3000]")


def rendered_text(root: Element, visibility: Visibility) -> str:
    parts: list[str] = []
    doubtful: Element | None = None
    code: Element | None = None
    walker = etree.iterwalk(root, events=("start", "end"))
    for event, element in walker:
        tag = str(element.tag)
        # Code is marked up for its colours, which sets nothing apart.
        parts.append(BREAK if tag in BLOCK_TAGS or tag in _REPLACED else EDGE if code is None else "")
        if event == "end":
            text = element.tail
            if element is doubtful:
                doubtful = None
                parts.append(DOUBT_END)
            if element is code:
                code = None
        elif tag in _SILENT or tag in _REPLACED:
            text = None
            walker.skip_subtree()
        else:
            text = element.text
            if doubtful is None and (text or len(element)) and _is_doubtful(element, tag, visibility):
                doubtful = element
                parts.append(DOUBT)
            if tag == "pre" and code is None:
                code = element
        if text:
            parts.append(text if code is None else preformatted(text))
    return " ".join(_FIXED_SPACE.sub(BREAK, "".join(parts)).split())


def _is_doubtful(element: Element, tag: str, visibility: Visibility) -> bool:
    """We fetch no style sheet and run no script, so what seems hidden may show, and a heading's `¶` may not."""
    if tag in inline.REPLACED_TAGS and (tag.endswith("math") or inline.replacement(element, tag) == ""):
        return True
    return visibility.hides(element, tag)
