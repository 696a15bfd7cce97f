"""A table's cell as a plain sentence. A model cannot read `Diluted; 2024: 6.08; 2023: 6.13`."""

from collections.abc import Sequence

from citewatch import lang
from citewatch.judge.naming import naming_of, section_of
from citewatch.judge.support.premise import Premise, SourceSpan
from citewatch.judge.support.row_claim import RowClaim
from citewatch.judge.support.row_context import column_of
from citewatch.judge.support.row_names import Named
from citewatch.judge.support.signs import is_below_zero
from citewatch.judge.support.stated import StatedFigure
from citewatch.models.document import Source
from citewatch.models.parts import Span
from citewatch.text.scripts import has_kana

_LONGEST_SECTION = 80


def plain_sentence(claim: RowClaim, stated: StatedFigure, found: Named) -> str:
    """With the owner, period and figure as the claim writes them, since code has compared those."""
    figure, section = stated.quantity.text, naming_of(section_of(found.row)).text
    if found.cell.number < 0 < stated.quantity.readings[0].value and is_below_zero(stated):
        figure = f"-{figure}"
    name = " ".join(filter(None, [naming_of(found.row.name).text, column_of(found.cell)])) or section
    is_telling = section != name and len(section) <= _LONGEST_SECTION
    parts = {
        "section": section if is_telling else "",
        "owner": claim.owner or claim.source.document.subject,
        "name": name,
        "figure": figure,
        "period": " / ".join(period.text for period in stated.periods),
    }
    wording = lang.table("row_sentence", "ja" if has_kana(claim.text) else "en")
    return "".join(
        wording[part][0].replace("_", " ").format(parts[part]) for part in wording["order"] if parts[part]
    )


def as_premise(sentences: Sequence[str], source: Source) -> Premise:
    """Of a page that has nothing else, under the title of `source`."""
    text, spans = "", []
    for sentence in sentences:
        spans.append(Span(len(text), len(text) + len(sentence)))
        text += f"{sentence}\n"
    document = source.document.replace(document_id="", text=text, spans=spans, links=[], groups=[], cells=())
    page = source.replace(document=document)
    return Premise([SourceSpan(page, span.start, span.end) for span in spans])
