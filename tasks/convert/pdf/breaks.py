"""Join the sentences that a page or a column cuts in two."""

from collections.abc import Iterable

from citewatch.tasks.convert.pdf.layout import Part
from citewatch.tasks.convert.pdf.paragraphs import Paragraph
from citewatch.tasks.convert.pdf.table import CAPTION, Table
from citewatch.tasks.convert.unwrap import Joiner
from citewatch.text.sentences import sentence_spans

_MOST_BETWEEN = 30


def across_breaks(parts: Iterable[Part], joiner: Joiner) -> list[Part]:
    joined: list[Part] = []
    is_after_break = False
    for part in parts:
        if isinstance(part, Paragraph) and part.text.strip():
            is_after_break = is_after_break or part.opens_column
            if not _floats(part):
                if is_after_break and (cut := _cut_paragraph(joined, part)):
                    _move_up(cut, part, joiner)
                is_after_break = False
        if isinstance(part, Table) or part.text.strip():
            joined.append(part)
    return joined


def _floats(part: Part) -> bool:
    """A sentence may go on past it."""
    return isinstance(part, Table) or part.is_aside or bool(CAPTION.match(part.text))


def _cut_paragraph(before: list[Part], rest: Paragraph) -> Paragraph | None:
    """The paragraph of which `rest` is the rest."""
    if rest.level or rest.is_item or rest.is_mono:
        return None
    is_lower = rest.text[0].islower()
    for part in reversed(before[-_MOST_BETWEEN:]):
        if isinstance(part, Table) and not is_lower:
            return None
        if isinstance(part, Table) or _floats(part):
            continue
        is_alike = abs(part.size - rest.size) < 0.06 * rest.size and part.is_bold == rest.is_bold
        if not is_alike and is_lower and part.size < rest.size:
            continue  # The words in a chart, or a source under it.
        is_open = not (part.level or part.is_mono or part.is_ended or " … " in part.text[-12:])
        is_near = rest.page - part.page <= 1 + is_lower
        # A line that ends in a small word was cut off, however short it is.
        last = part.text.rpartition(" ")[2]
        is_cut = part.is_full or (len(part.text) > 30 and last.islower() and not rest.text[0].isupper())
        return (
            part if is_alike and is_open and is_near and (is_cut or (is_lower and " " in part.text)) else None
        )
    return None


def _move_up(cut: Paragraph, rest: Paragraph, joiner: Joiner) -> None:
    """Only the cut sentence goes to the page before, so that each sentence is on the page where it starts."""
    text = joiner.joined((cut.text, rest.text))
    end = len(text)
    if rest.page != cut.page:
        end = next((end for _, end in sentence_spans(text) if end > len(cut.text)), end)
    cut.text, rest.text, cut.is_full = text[:end], text[end:].strip(), rest.is_full
