"""What a page says of which of its versions is the current one."""

from citewatch import lang
from citewatch.models.parts import Edition
from citewatch.tasks.convert.page.lines import Line
from citewatch.tasks.convert.page.parse import Element

_NOTICE = lang.pattern("<versions.not_current>")
_LONGEST_NOTICE = 400
# A banner stands above the text, though perhaps below a long menu.
_MOST_PROSE_ABOVE = 800
_LINES_OF_A_BANNER = 3


def edition_of(root: Element, lines: list[Line]) -> Edition | None:
    declared = (link for link in root.iter("link") if link.get("rel", "").lower() == "canonical")
    canonical = next((link.get("href", "").strip() for link in declared), None)
    prose = 0
    for index, line in enumerate(lines):
        if prose > _MOST_PROSE_ABOVE:
            break
        if not line.is_link() and len(line.text) <= _LONGEST_NOTICE and _NOTICE.search(line.text.lower()):
            box = line.box.parent
            is_own = box and box.end - box.start <= _LINES_OF_A_BANNER
            banner = lines[index : box.end] if box and is_own else [line]
            return Edition(canonical, True, tuple(link.href for each in banner for link in each.links))
        prose += line.prose
    return Edition(canonical) if canonical else None
