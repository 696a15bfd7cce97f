"""The sections' answers as one brief, in which nothing is said twice."""

from collections.abc import Mapping, Sequence
from itertools import combinations

from citewatch.judge.support.overlap import coverage
from citewatch.models.answer import Answer, Claim, Gap, Section
from citewatch.models.base import Record
from citewatch.models.document import Source
from citewatch.tasks.brief.sections import PlannedSection
from citewatch.text.facts import missing_facts
from citewatch.text.negation import is_negated
from citewatch.text.wording import wording

_SAME_WORDS = 0.8
_MOST_LEADS = 3
_LONGEST_LEAD = 400
_LONGEST_PROSE = 2
"""Of the pages' own sentences, which do not lead into each other."""


class Body(Record):
    """All of a brief that is written. The sections and the summary name the claims of `answer`."""

    answer: Answer
    sections: list[Section]
    summary: list[int] = []

    @property
    def disputed(self) -> set[int]:
        return {number for conflict in self.answer.conflicts for number in conflict.claims}


def joined(planned: Sequence[PlannedSection], answers: Sequence[Answer]) -> Body:
    whole, sections = Answer(), []
    for section, own in zip(planned, answers, strict=True):
        places = {number: len(whole.claims) + number for number in range(len(own.claims))}
        order = dict.fromkeys([*(number for part in own.answers for number in part.claims), *places])
        chances = [part.confidence for part in own.answers if part.confidence is not None]
        sections.append(
            Section(
                heading=section.heading,
                question=section.question,
                claims=[places[number] for number in order],
                layout=own.layout or ("list" if len(order) > _LONGEST_PROSE else "prose"),
                gaps=own.gaps,
                confidence=min(chances, default=None),
            )
        )
        conflicts = (each.replace(claims=[places[side] for side in each.claims]) for each in own.conflicts)
        whole = Answer(
            claims=[*whole.claims, *(claim.renumbered(places) for claim in own.claims)],
            conflicts=[*whole.conflicts, *conflicts],
            rejected=list(dict.fromkeys([*whole.rejected, *own.rejected])),
            steps=[*whole.steps, *own.steps],
            nearest=[*whole.nearest, *([] if own.claims else own.nearest[:1])],
        )
    body = Body(answer=whole, sections=sections)
    return without_repeats(body, _repeats(body))


def _repeats(body: Body) -> dict[int, int]:
    """Each to the claim that says it too. Of equals, the one that is nearer the start of its section stays."""
    claims = body.answer.claims
    places = {number: place for section in body.sections for place, number in enumerate(section.claims)}
    rivals = {pair for each in body.answer.conflicts for pair in combinations(sorted(each.claims), 2)}
    found: dict[int, int] = {}
    for first, later in combinations(sorted(places, key=places.__getitem__), 2):
        if first in found or later in found or tuple(sorted((first, later))) in rivals:
            continue
        if _says_it(claims[first], claims[later]):
            found[later] = first
        elif places[first] and _says_it(claims[later], claims[first]):
            found[first] = later
    return found


def _says_it(claim: Claim, other: Claim) -> bool:
    """The same words under another label, such as another product's name, say something else."""
    pairs = [(mine, theirs) for mine in claim.citations for theirs in other.citations]
    if wording(claim.text) == wording(other.text) and claim.scope == other.scope:
        is_quote = claim.text == claim.citations[0].quote
        return not is_quote or any(mine.context == theirs.context for mine, theirs in pairs)
    shares_a_quote = any(
        mine.retrieval_id == theirs.retrieval_id and mine.start < theirs.end and theirs.start < mine.end
        for mine, theirs in pairs
    )
    return (
        shares_a_quote
        and claim.kind == other.kind == "stated"
        and coverage(other.text, claim.text) >= _SAME_WORDS
        and (other.text in claim.text or is_negated(claim.text) == is_negated(other.text))
        and not missing_facts(other.text, claim.text)
    )


def without_repeats(body: Body, repeats: Mapping[int, int]) -> Body:
    """`repeats` maps each claim that goes to the one that stands for it. They form no circle."""
    claims = body.answer.claims
    kept = {number: place for place, number in enumerate(n for n in range(len(claims)) if n not in repeats)}

    def standing(number: int) -> int:
        return standing(repeats[number]) if number in repeats else number

    places = {number: kept[standing(number)] for number in range(len(claims))}
    headings = {number: section.heading for section in body.sections for number in section.claims}

    def trimmed(section: Section) -> Section:
        own = [places[number] for number in section.claims if number in kept]
        if section.claims and not own:
            elsewhere = Gap.of("said_elsewhere", heading=headings[standing(section.claims[0])])
            return section.replace(claims=[], gaps=[elsewhere, *section.gaps])
        return section.replace(claims=own)

    conflicts = {
        sides: conflict.replace(claims=list(sides))
        for conflict in body.answer.conflicts
        if len(sides := tuple(sorted({places[side] for side in conflict.claims}))) > 1
    }
    answer = body.answer.replace(
        claims=[claims[number].renumbered(places) for number in kept], conflicts=list(conflicts.values())
    )
    summary = list(dict.fromkeys(places[number] for number in body.summary))
    return Body(answer=answer, sections=list(map(trimmed, body.sections)), summary=summary)


def with_code(body: Body, sources: Sequence[Source]) -> Body:
    """Each section with the lines of code that it gives word for word."""
    documents = {source.retrieval.retrieval_id: source.document for source in sources}

    def code_in(claim: Claim) -> list[str]:
        first = claim.citations[0]
        if claim.text != first.quote or not (document := documents.get(first.retrieval_id)):
            return []
        return [
            document.text[start:end].strip()
            for start, end in document.lines(first.start, first.end)
            if (group := document.group_at(start)) and group.kind == "code"
        ]

    sections = [
        section.replace(code=[line for at in section.claims for line in code_in(body.answer.claims[at])])
        for section in body.sections
    ]
    return body.replace(sections=sections)


def with_leads(body: Body) -> Body:
    """Where no model wrote a summary, it is the opening sentences of the first sections."""
    firsts = [section.claims[0] for section in body.sections if section.claims]
    sure = [number for number in firsts if number not in body.disputed]
    short = [number for number in sure if len(body.answer.claims[number].text) <= _LONGEST_LEAD]
    return body.replace(summary=body.summary or short[:_MOST_LEADS])
