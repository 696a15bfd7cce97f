"""Find the notes of a page by the raised links that lead to them."""

from copy import deepcopy

from citewatch.tasks.convert.office.notes import mark, note_labels
from citewatch.tasks.convert.page.layout import Layout
from citewatch.tasks.convert.page.lines import Box
from citewatch.tasks.convert.page.parse import Element, text_of

_LONGEST_MARK = 5


def labels_by_id(root: Element) -> dict[str, str]:
    """Returns the label of each note. A copy is laid out with its marks, which the text itself drops."""
    if not any(map(_is_mark, root.iter("a"))):
        return {}
    marked = deepcopy(root)
    ids = []
    for link in list(filter(_is_mark, marked.iter("a"))):
        ids.append(link.get("href", "")[1:])
        link.tag, link.text = "span", mark(len(ids) - 1)
        del link[:]
        for raised in link.iterancestors("sup"):
            raised.tag = "span"
    labels: dict[str, str] = {}
    for line in Layout(marked, labelled=False).lines:
        # A note's own link leads back to its mark.
        if not label_of(line.box, labels):
            for number, label in note_labels(line.text):
                if number < len(ids):
                    labels.setdefault(ids[number], label)
    return labels


def label_of(box: Box | None, labels: dict[str, str]) -> str | None:
    """Returns the label of the note that the box is in."""
    while box and labels:
        if box.tag in ("div", "p", "li") and (label := labels.get(box.element.get("id", ""))):
            return label
        box = box.parent
    return None


def _is_mark(link: Element) -> bool:
    if not link.get("href", "").startswith("#") or len(text_of(link)) > _LONGEST_MARK:
        return False
    return link.find(".//sup") is not None or next(link.iterancestors("sup"), None) is not None
