"""Checking a stored run against the bodies and texts that it rests on."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from citewatch.models.answer import Citation, Claim, PartAnswer
from citewatch.models.base import Record
from citewatch.models.check import CheckedCitation, CheckReport, Statement
from citewatch.models.document import Document
from citewatch.models.report import Report
from citewatch.models.retrieval import Retrieval
from citewatch.models.table import Cell, Table
from citewatch.storage.database import Store
from citewatch.storage.pages import load_documents, text_hashes, text_sha256
from citewatch.storage.runs import find_run, pruned_retrievals
from citewatch.storage.tables import load_result

_Result = Report | CheckReport | Table
# What it is, its retrieval, its offsets and its words.
_Excerpt = tuple[str, str | None, int | None, int | None, str]
WorkingCheck = Callable[[Sequence[Claim]], Iterable[tuple[int, str]]]
"""Gives the index of each claim whose working does not hold, and why."""


class Inspection(Record):
    run_id: str
    pages: int
    passages: int
    quotes: int
    calculations: int
    conclusions: int
    pruned: int
    faults: list[str]


def inspect_run(store: Store, name: str, check_working: WorkingCheck | None = None) -> Inspection:
    """The store knows no arithmetic, so without `check_working` no calculation or conclusion is checked."""
    with store.reading() as db:
        report = load_result(store, db, find_run(db, name))
        ids = [each.document_id for each in report.retrievals if each.document_id]
        documents, hashes = load_documents(db, ids), text_hashes(db, ids)
        pruned = pruned_retrievals(db, report.run_id)
    pages = [each for each in report.retrievals if each.content_sha256 and each.retrieval_id not in pruned]
    texts = {
        each.retrieval_id: documents[each.document_id].text for each in pages if each.document_id in documents
    }
    passages, quotes = [each for each in _passages(report) if each[1] not in pruned], list(_quotes(report))
    faults = [fault for page in pages for fault in _page_faults(store, page, documents, hashes)]
    nearest = [each for each in _nearest(report) if each[1] not in pruned]
    faults += _answer_faults(report, texts)
    kinds: list[str] = []
    for where, part in _parts(report):
        if check_working and not isinstance(part, CheckReport):
            kinds += [claim.kind for claim in part.claims]
            faults += [f"claim {index + 1}{where}: {why}" for index, why in check_working(part.claims)]
    for what, retrieval_id, start, end, words in [*passages, *nearest, *quotes]:
        if retrieval_id not in texts:
            faults.append(f"{what}: there is no stored text of {retrieval_id}")
        elif texts[retrieval_id][start:end] != words:
            faults.append(f"{what}: it is not at {start} to {end} in the text of {retrieval_id}")
    return Inspection(
        run_id=report.run_id,
        pages=len(pages),
        passages=len(passages),
        quotes=len(quotes),
        calculations=kinds.count("calculated"),
        conclusions=kinds.count("concluded"),
        pruned=len(pruned),
        faults=faults,
    )


def _page_faults(
    store: Store, page: Retrieval, documents: Mapping[str, Document], hashes: Mapping[str, str]
) -> Iterator[str]:
    name, sha256 = f"{page.retrieval_id} ({page.url})", page.content_sha256 or ""
    with store.explaining_faults():
        if store.bodies.read(sha256) is None:
            yield f"{name}: its body {store.bodies.path(sha256)} is missing, or does not have its hash"
    if page.document_id is None:
        return
    document = documents.get(page.document_id)
    if document is None:
        yield f"{name}: its text is missing"
    elif document.content_sha256 != sha256:
        yield f"{name}: its text was derived from another body"
    elif text_sha256(document.text) != hashes[page.document_id]:
        yield f"{name}: its text does not have the hash that it was stored with"


def _passages(report: _Result) -> Iterator[_Excerpt]:
    for each in report.passages if isinstance(report, Report) else []:
        yield f"passage {each.passage_id}", each.retrieval_id, each.start, each.end, each.text


def _nearest(report: _Result) -> Iterator[_Excerpt]:
    for where, part in _parts(report):
        for number, each in enumerate([] if isinstance(part, CheckReport) else part.nearest, 1):
            yield f"nearest text {number}{where}", each.retrieval_id, each.start, each.end, each.text


def _parts(report: _Result) -> Iterator[tuple[str, Report | CheckReport | Cell]]:
    """All of it, or each cell of a table with the words that say which."""
    if isinstance(report, Table):
        yield from ((f" in row {row + 1}, {name}", cell) for (row, name), cell in report.placed_cells())
    else:
        yield "", report


def _answer_faults(report: _Result, texts: Mapping[str, str]) -> Iterator[str]:
    for where, part in _parts(report):
        if isinstance(part, Cell) and part.text and not _is_at_its_span(part, part.claims, texts):
            said = "\n".join(claim.text for claim in part.claims)
            if not all(piece in said for piece in re.split("; |\n", part.text)):
                yield f"the answer “{part.text[:60]}”{where}: it is not in the cell's claims"
    if not isinstance(report, Report):
        return
    for number, answer in enumerate(report.answers, 1):
        if not answer.claims or not all(0 <= index < len(report.claims) for index in answer.claims):
            yield f"answer {number}: the report does not have its claims"
            continue
        best = report.claims[answer.claims[0]]
        if answer.text and answer.text not in best.text and not _is_at_its_span(answer, [best], texts):
            yield f"the short answer “{answer.text[:60]}”: it is not in claim {answer.claims[0] + 1}"


def _is_at_its_span(answer: PartAnswer | Cell, claims: Sequence[Claim], texts: Mapping[str, str]) -> bool:
    """A table's figure is answered with a sign and a scale that its row may not have."""
    if not (answer.span and answer.text and claims and claims[0].citations):
        return False
    printed = texts.get(claims[0].citations[0].retrieval_id, "")[slice(*answer.span)]
    mine, theirs = ([int(digit) for digit in text if digit.isdecimal()] for text in (answer.text, printed))
    return bool(mine) and mine == theirs


def _quotes(report: _Result) -> Iterator[_Excerpt]:
    for where, part in _parts(report):
        yield from _quotes_of(part.statements if isinstance(part, CheckReport) else part.claims, where)


def _quotes_of(claims: Sequence[Claim | Statement], where: str) -> Iterator[_Excerpt]:
    for number, claim in enumerate(claims, 1):
        citations: Sequence[Citation | CheckedCitation] = claim.citations
        # The quotes of a claim that is worked out are checked with its premises.
        for each in [] if isinstance(claim, Claim) and claim.premises else citations:
            if each.quote is not None:
                yield (
                    f"the quote “{each.quote[:60]}” of claim {number}{where}",
                    each.retrieval_id,
                    each.start,
                    each.end,
                    each.quote,
                )
