"""What a paragraph or a run takes from its style."""

from functools import cache
from typing import Any

from docx.oxml.ns import nsmap, qn
from lxml import etree


def query(path: str) -> Any:
    return etree.XPath(path, namespaces=nsmap)


ON = "[not(@w:val='0' or @w:val='false' or @w:val='off')]"
_STYLE = query("string(w:pPr/w:pStyle/@w:val | w:rPr/w:rStyle/@w:val | w:basedOn/@w:val)")
_LIST = query("string(w:pPr/w:numPr/w:numId/@w:val)")
_DEPTH = query("string(w:pPr/w:numPr/w:ilvl/@w:val)")
_UNSEEN = query("w:rPr/w:vanish | w:rPr/w:strike | w:rPr/w:dstrike")


class Styles:
    def __init__(self, document: Any) -> None:
        self._styles = {style.style_id: style for style in document.styles}
        self._lineage = cache(self._find_lineage)

    def name(self, paragraph: Any) -> str:
        """A style's id is in the author's language; its name is not."""
        style = self._styles.get(_STYLE(paragraph))
        return (style.name or "") if style else ""

    def ids(self, paragraph: Any) -> list[str]:
        return [style.get(qn("w:styleId")) for style in self._lineage(_STYLE(paragraph))]

    def list_of(self, paragraph: Any) -> str | None:
        found = self._inherited(_LIST, paragraph)
        return None if found in ("", "0") else found

    def list_depth(self, paragraph: Any) -> int | None:
        """From 0. None if only its list's definition says."""
        depth = self._inherited(_DEPTH, paragraph)
        return int(depth) if depth.isdecimal() else None

    def is_shown(self, run: Any, paragraph: Any) -> bool:
        """Neither hidden nor struck. The run's own setting comes first, then its style's, then its paragraph's."""
        nearest_last = reversed([run, *self._lineage(_STYLE(run)), *self._lineage(_STYLE(paragraph))])
        settings = {each.tag: each.get(qn("w:val")) for holder in nearest_last for each in _UNSEEN(holder)}
        return all(value in ("0", "false", "off") for value in settings.values())

    def _inherited(self, setting: Any, paragraph: Any) -> str:
        return next(filter(None, map(setting, [paragraph, *self._lineage(_STYLE(paragraph))])), "")

    def _find_lineage(self, style_id: str) -> list[Any]:
        """The style, and those that it is based on."""
        found: dict[str, Any] = {}
        while style_id in self._styles and style_id not in found:
            found[style_id] = self._styles[style_id].element
            style_id = _STYLE(found[style_id])
        return list(found.values())
