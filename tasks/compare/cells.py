"""A watched table. Each cell's answer is settled as that of a question is."""

from citewatch.models.changes import (
    AnswerChange,
    Baseline,
    Change,
    Changes,
    StandingAnswer,
    StandingClaim,
    outage_after,
    sides_of,
)
from citewatch.models.table import Cell, Table, cell_labels
from citewatch.models.urls import page_url
from citewatch.tasks.compare.answers import Found, answer_change, settle
from citewatch.tasks.compare.claims import follow, given_up, parsed, recall
from citewatch.tasks.compare.compare import concluded
from citewatch.tasks.compare.disputes import across_pages
from citewatch.tasks.compare.versions import Versions
from citewatch.tasks.compare.worked import is_a_stand_in, settle_worked, standing_answer
from citewatch.text.questions import read_question


def compare_cells(table: Table, versions: Versions) -> tuple[Changes, Baseline]:
    """A new row or column, or an edited question, gets a baseline of its own and is no change."""
    old = versions.baseline or Baseline(run_id=table.run_id)
    held, was_empty = {(answer.cell, answer.question): answer for answer in old.answers}, set(old.empty_cells)
    tried = {page_url(retrieval.requested_url) for retrieval in table.retrievals}
    labels = {column.name: cell_labels([row.input for row in table.rows], column) for column in table.columns}
    answers, empty, items, answer_changes = [], [], [], []
    for (number, name), cell in table.placed_cells():
        label = labels[name][number]
        before, key = held.get((label, cell.question)), f"{label}\n{cell.question}"
        after, change = _answer(cell, label, versions), None
        if (before and before.working) or (cell.claims and cell.claims[0].premises):
            after, change, told = _settled_worked(before, cell, label, table, versions, tried)
            if after and key in was_empty and not change:
                change, told = _added(after, versions), answer_change(None, after)
        else:
            if before and (after != before or before.claim.url not in versions.read):
                dropped = set() if cell.has_read_nothing else {claim.url for claim in before.claims} - tried
                after, change = _settled(before, after, cell, table, versions, dropped)
            elif after and key in was_empty:
                change = _added(after, versions)
            told = answer_change(before, after)
        if change and (told or change.kind == "unreachable"):
            # The model's own sentences must not pass for quotes.
            said = {"before": None, "after": None} if change.of == "conclusion" else {}
            items.append(change.replace(of="cell", context=[label], **said))
            answer_changes += [told] if told and change.kind != "unreachable" else []
        if after:
            answers.append(after)
        elif not cell.has_read_nothing or key in was_empty:
            empty.append(key)
    new = Baseline(
        run_id=table.run_id, answers=answers, empty_cells=empty, doubt=None if answers else "no_answer"
    )
    if any(item.kind == "unreachable" for item in items) or any(
        cell.has_read_nothing for _, cell in table.placed_cells()
    ):
        new = new.replace(outage=outage_after(old.outage, table.run_id))
    return concluded(items, answer_changes, new, versions, len(versions.read))


def _added(answer: StandingAnswer, versions: Versions) -> Change:
    claim = answer.claim
    return versions.change("added", claim.url, after=(claim.start, claim.start + len(claim.quote)))


def _settled_worked(
    held: StandingAnswer | None, cell: Cell, label: str, table: Table, versions: Versions, tried: set[str]
) -> tuple[StandingAnswer | None, Change | None, AnswerChange | None]:
    """A cell is one change, with the quotes of its first input that moved."""
    question = read_question(cell.question, table.as_of)
    new = None
    if cell.claims and not is_a_stand_in(cell.gaps):
        new = standing_answer(cell, cell.claims, range(len(cell.claims)), question, versions)
    new = new and new.replace(cell=label)
    if held is None:
        return new, None, None
    is_given_up = not cell.has_read_nothing and any(claim.url not in tried for claim in held.claims)
    answer, items, told = settle_worked(held, new, question, versions, is_given_up=is_given_up)
    return answer, min(items, key=lambda item: item.kind == "unreachable", default=None), told


def _settled(
    held: StandingAnswer,
    new: StandingAnswer | None,
    cell: Cell,
    table: Table,
    versions: Versions,
    dropped_urls: set[str],
) -> tuple[StandingAnswer | None, Change | None]:
    """`dropped_urls` are the pages that its answer stood on, and that the row no longer leads to."""
    parts = [read_question(cell.question, table.as_of)]
    tracked = recall(held.claim, parts, versions)
    if tracked is None:
        return new, None
    outcome = follow(tracked, versions, words_count=True, short=held.text)
    if held.claim.url in dropped_urls:
        outcome = given_up(outcome)
    found = Found(new, parsed(new.claim, versions.now[new.claim.url], parts)) if new else None
    answer, outcome = settle(held, outcome, found, versions)
    answer, edits = across_pages(held, answer, found, parts, versions, dropped_urls)
    return answer, edits[0] if edits else outcome.change


def _answer(cell: Cell, label: str, versions: Versions) -> StandingAnswer | None:
    cited = cell.claims[0].citations[0] if cell.claims else None
    if not (cited and cited.retrieval_id in versions.urls):
        return None
    url = versions.urls[cited.retrieval_id]
    claim = StandingClaim(url=url, quote=cited.quote, start=cited.start, link=cited.link)
    rivals = " or ".join(sorted({answer for conflict in cell.conflicts for answer in conflict.answers}))
    sides = sides_of(cell.conflicts, cell.claims, versions.urls)
    return StandingAnswer(
        question=cell.question,
        text=None if sides else cell.text or rivals or cited.quote,
        lead=claim.lead_to(cell.span),
        confidence=cell.confidence,
        claim=sides[0].claim if sides else claim,
        cell=label,
        sides=sides,
    )
