"""What every format says of a table and its cells."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from citewatch.models.answer import Citation, Gap
from citewatch.models.retrieval import Retrieval
from citewatch.models.rows import header_key
from citewatch.models.table import URL_HEADER, Cell, Row, Table, template_pieces, value_under
from citewatch.report import wording
from citewatch.report.escape import clip, source_href
from citewatch.report.figures import Mark, marks_of, period_beside
from citewatch.report.reasons import Reason, full_stop, gap_reason
from citewatch.report.wording import Label, count

_EMPTY = {
    "conflicting": Label("disputed", "bad"),
    "no_evidence": Label("not found", "faint"),
    "failed": Label("no page could be read", "faint"),
    "pending": Label("pending", "faint"),
}
_LONGEST_RIVAL = 80
_OF_UNREAD_PAGES = ("source_unread", "links_unread", "results_unread")
_OF_SOURCES = ("source_unread", "partly_read", "encoding_guessed")
_MOST_UNREAD = 5


class CellQuote(NamedTuple):
    citation: Citation
    page: Retrieval

    @property
    def label(self) -> str:
        return wording.innermost(self.citation.context, self.page)

    @property
    def origin(self) -> str:
        return wording.origin(self.citation, self.page)

    @property
    def file_link(self) -> str | None:
        """Only a file that the user gave is linked, whatever a page says."""
        url, page = self.page.requested_url, wording.PAGE.search(self.citation.link)
        if not url.startswith("file:"):
            return None
        return (source_href(url) or url) + (page[0] if page else "")


class Quotes:
    def __init__(self, table: Table) -> None:
        self._pages = {each.retrieval_id: each for each in table.retrievals}

    def of(self, cell: Cell) -> list[CellQuote]:
        """Best first."""
        return [CellQuote(each, self.page(each.retrieval_id)) for each in citations(cell)]

    def page(self, retrieval_id: str) -> Retrieval:
        return self._pages[retrieval_id]


def brief_headers(row: Row) -> list[str]:
    """Where width is short, addresses would push the answers out of sight."""
    return [each for each in row.input if header_key(each) != URL_HEADER] or list(row.input)


def head(template: str, rows: Sequence[Row]) -> str:
    """A column's name or question as people read it: `How long is the bridge?` for `How long is the {bridge}?`."""
    return "".join(text for text, _ in head_pieces(template, rows))


def head_pieces(template: str, rows: Sequence[Row]) -> Iterator[tuple[str, bool]]:
    """Each with whether it is a header, which stands for a row's value. A value that all rows share stands itself."""
    known = set(map(header_key, rows[0].input))
    for words, header in template_pieces(template):
        yield words, False
        if header is None:
            break
        first, *others = {value_under(header, row.input) for row in rows}
        if header_key(header) not in known:
            yield f"{{{header}}}", False
        else:
            yield (header, True) if others or not first else (first, False)


def citations(cell: Cell) -> Iterator[Citation]:
    """Each once: a claim that is worked out has those of its premises."""
    cited = (citation for claim in cell.claims for citation in claim.citations)
    return iter({(each.retrieval_id, each.start, each.quote): each for each in cited}.values())


def is_worked(cell: Cell) -> bool:
    return any(claim.premises for claim in cell.claims)


def kind(cell: Cell) -> Label | None:
    """None unless its answer is calculated or concluded."""
    return (
        wording.worked_kind(cell.claims[0]) if cell.text and cell.claims and cell.claims[0].premises else None
    )


def remark(cell: Cell) -> Label | None:
    """What stands beside its answer in a grid."""
    return standing(cell) if is_doubtful(cell) else kind(cell)


def remarks(cell: Cell) -> list[Label]:
    """All that a grid says beside its answer, or in place of one."""
    return list(filter(None, [remark(cell) if cell.claims else standing(cell), lack(cell)]))


def lack(cell: Cell) -> Label | None:
    """What a grid says of a cell that went without a page, since that page may hold the answer or another."""
    if cell.status == "failed":
        return None
    gaps = (gap for gap in cell.gaps if gap.reason in _OF_UNREAD_PAGES)
    pages = sum(int(gap.cause.args.get("count", 1)) if gap.cause else 1 for gap in gaps)
    return Label(f"{count(pages, 'page')} unread", "warn") if pages else None


def standing(cell: Cell) -> Label:
    """How sure its answer is, or what it has in place of one."""
    return _EMPTY.get(cell.status) or wording.sureness(cell.confidence)


def is_doubtful(cell: Cell) -> bool:
    return cell.status == "answered" and standing(cell).tone != "good"


def rivals(cell: Cell) -> list[str]:
    """What each side of a dispute says."""
    sides = (
        each.answers if len(each.answers) > 1 else [cell.claims[side].text for side in each.claims]
        for each in cell.conflicts
    )
    return list(dict.fromkeys(clip(side, _LONGEST_RIVAL) for each in sides for side in each))


def shown(cell: Cell) -> str:
    """Its answer, or the rival answers. Empty if it has neither."""
    return f"Disputed: {wording.either(rivals(cell))}" if cell.conflicts else cell.text or ""


def marks(cell: Cell) -> list[Mark]:
    """What to mark in its quotes."""
    return marks_of(cell, cell.claims, [cell.text] if cell.text else rivals(cell))


def period(cell: Cell) -> str:
    return period_beside(cell)


def why(cell: Cell) -> Reason:
    """Why it is empty, or what limits its answer."""
    if cell.conflicts:
        unread = _together([gap for gap in cell.gaps if gap.reason in _OF_SOURCES])
        dispute = f"Sources disagree: {wording.either(rivals(cell))}"
        return Reason(
            f"{full_stop(dispute)} {unread.sentence}" if unread.sentence else dispute, unread.detail
        )
    foremost = [gap for gap in cell.gaps if gap.reason not in _OF_UNREAD_PAGES][:2]
    return _together([gap for gap in cell.gaps if gap in foremost or gap.reason in _OF_UNREAD_PAGES])


def reason(cell: Cell) -> str:
    return str(why(cell))


def _together(gaps: Sequence[Gap]) -> Reason:
    reasons = [gap_reason(gap) for gap in gaps if gap.detail]
    sentences = dict.fromkeys(full_stop(each.sentence) for each in reasons)
    return Reason(" ".join(sentences), " ".join(each.detail for each in reasons if each.detail))


def standings(cells: Iterable[Cell]) -> dict[Label, int]:
    """How many cells have each standing, the best first."""
    counts = Counter(map(standing, cells))
    order = ["sure", "checked", "likely", "unsure", *(label.text for label in _EMPTY.values())]
    return {label: counts[label] for label in sorted(counts, key=lambda label: order.index(label.text))}


def tally(table: Table) -> list[Label]:
    """`38 sure`, `2 not found`"""
    counts = standings(cell for _, cell in table.placed_cells())
    return [counted(label, number) for label, number in counts.items()]


def counted(label: Label, cells: int) -> Label:
    words = "with no page read" if label == _EMPTY["failed"] else label.text
    return label._replace(text=f"{cells:,} {words}")


def headline(table: Table) -> str:
    answered = sum(cell.status == "answered" for _, cell in table.placed_cells())
    return f"{answered:,} of {count(len(table.rows) * len(table.columns), 'cell')} answered"


def unread(table: Table) -> str:
    """Which of the user's own sources failed. Empty if none did."""
    gaps = (gap for _, cell in table.placed_cells() for gap in cell.gaps if gap.reason in _OF_SOURCES)
    return " ".join(islice(dict.fromkeys(full_stop(gap_reason(gap).sentence) for gap in gaps), _MOST_UNREAD))


def why_unfinished(table: Table) -> Reason:
    """Why cells are left, and what to do. Empty if none is."""
    left = sum(cell.is_open for _, cell in table.placed_cells())
    if not left:
        return Reason("")
    if table.status == "running":
        return Reason(f"It is still running, with {count(left, 'cell')} to go.")
    causes = _together(table.gaps)
    cure = f"`citewatch resume {table.run_id}` tries the {count(left, 'cell')} left."
    sentence = f"{count(left, 'cell')} could not be filled yet. {causes.sentence}"
    return Reason(sentence.strip(), f"{causes.detail} {cure}".strip())


def unfinished(table: Table) -> str:
    return str(why_unfinished(table))


def usage(table: Table) -> str:
    return wording.spending(table.usage, table.run_id, has_ranked=bool(table.retrievals))
