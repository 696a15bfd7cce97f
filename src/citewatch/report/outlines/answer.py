"""A run's answer: each part with its claims and their quotes."""

from collections.abc import Sequence
from itertools import groupby

from citewatch.models.answer import Citation, Claim
from citewatch.models.report import Report
from citewatch.report import wording
from citewatch.report.escape import clip, kept_lines, plain
from citewatch.report.html.excerpt import Excerpts
from citewatch.report.outline import Item, Line, Section, Words, dotted, figure, quoted, under
from citewatch.report.outlines.working import Workings, kind_of
from citewatch.report.reasons import LONGEST_REASON
from citewatch.report.sources import AnswerGroup, Point, Sources, answer_groups


def answer_sections(report: Report, *, has_sides: bool) -> list[Section]:
    """With `has_sides`, a dispute leads to where a page shows its claims side by side."""
    sources, excerpts, keeps_lines = Sources(report), Excerpts(report), bool(report.answers)
    workings = Workings(report.claims, lambda citation: _origin(citation, sources))
    names_kinds = any(claim.premises for claim in report.claims)

    def drawn(claim: Claim, point: Point) -> Item:
        role = "point" if point.topic is None else "claim"
        if claim.premises:
            return workings.item(claim, point.marks)._replace(role=f"{role} worked")
        workings.note_shown(claim)
        own, kind = (
            _claim(claim, point, sources, keeps_lines=keeps_lines),
            [kind_of(claim)] if names_kinds else [],
        )
        receipts = figure("answer.claim", claim, point, sources, excerpts, keeps_lines, kind)
        if kind and keeps_lines and "\n" in kept_lines(claim.text):
            return Item(kind, [own.line, *own.notes], role=role, figure=receipts)
        return own._replace(line=[*kind, *own.line], role=role, figure=receipts)

    def item(point: Point) -> Item:
        claims = [drawn(claim, point) for claim in point.claims]
        if point.topic is None:
            return claims[0]
        line = [Words("In dispute:", "warn"), *topic(point)]
        leading = figure("answer.dispute", line) if has_sides else None
        return Item(line, children=claims, role="point disputed", figure=leading)

    return [_group(group, report, list(map(item, group.points))) for group in answer_groups(report)]


def topic(point: Point) -> Line:
    """What a dispute is about, with the rival answers."""
    rivals = [Words("—", "faint"), Words(wording.either(point.answers), "strong")]
    return [Words(point.topic or ""), *(rivals if len(point.answers) > 1 else [])]


def _group(group: AnswerGroup, report: Report, points: Sequence[Item]) -> Section:
    items = []
    for heading, pairs in groupby(zip(group.points, points, strict=True), lambda pair: pair[0].heading):
        found = [item for _, item in pairs]
        line = [Words(clip(heading, LONGEST_REASON), "strong")]
        items += [Item(line, children=found, role="point")] if heading else found
    answer = group.answer
    if answer is None:
        return Section("Also found" if report.answers else None, items, "spaced")
    told = [Words(answer.text, "strong")] if answer.text else []
    told += [Words(*label) for label in wording.standing(answer, group.points)]
    title = wording.part_title(answer.question, report) if wording.names_its_parts(report) else None
    return Section(title, items, "spaced", dotted(told), role="headline")


def _claim(claim: Claim, point: Point, sources: Sources, *, keeps_lines: bool) -> Item:
    def mark(citation: Citation) -> Words:
        return Words(f"[{sources.of(citation).number}]", "mark", citation.link)

    def lines(words: Words, after: Sequence[Words]) -> list[Line]:
        return _followed(words._replace(answers=point.marks, keeps_lines=keeps_lines), after)

    cited = sources.one_each(claim.citations)
    first, *marks = lines(Words(claim.text), list(map(mark, cited)))
    notes: list[Line] = [[Words(f"Scope: {claim.scope}", "faint")]] if claim.scope else []
    for citation in claim.citations:
        is_headed = point.heading and citation is claim.citations[0]
        label = (
            [] if is_headed else under(wording.innermost(citation.context, sources.of(citation).retrieval))
        )
        if citation.scanned:
            label = [*label, Words("(read from a scan)", "warn")]
        if plain(citation.quote) != plain(claim.text):
            notes += lines(quoted(citation.quote), [*label, mark(citation)])
        elif label:
            notes.append([*label, mark(citation)])
    if point.topic is not None:
        pages = [sources.of(citation).retrieval for citation in cited]
        notes += [[Words(f"{wording.site(page.url)}, {wording.published(page)}", "faint")] for page in pages]
    is_marked_in_notes = all(any(mark(citation) in note for note in notes) for citation in cited)
    return Item(first, notes if is_marked_in_notes else marks + notes)


def _origin(citation: Citation, sources: Sources) -> Line:
    number, page = sources.of(citation)
    where = Words(wording.origin(citation, page), "faint")
    return [
        *under(wording.innermost(citation.context, page)),
        Words(f"[{number}]", "mark", citation.link),
        where,
    ]


def _followed(words: Words, after: Sequence[Words]) -> list[Line]:
    """What follows a list or code takes a line of its own, so that it is not copied with the last one."""
    is_block = words.keeps_lines and "\n" in kept_lines(words.text)
    return [[words], after] if is_block else [[words, *after]]
