"""An audit: each checked sentence with its verdict and what its sources say."""

from collections.abc import Iterator, Sequence

from citewatch.models.check import CheckedCitation, CheckReport
from citewatch.models.retrieval import Retrieval
from citewatch.report import check, wording
from citewatch.report.check import Finding
from citewatch.report.outline import Item, Line, Outline, Section, Words, beneath, quoted, shortened, under
from citewatch.report.reasons import gap_reason


def check_outline(report: CheckReport) -> Outline:
    found = check.findings(report)
    summary = _tally([each for each in found if not each.is_implied])
    if report.implied:
        summary += [Words(check.implied_lead(found)), *_tally([each for each in found if each.is_implied])]
    pages = {retrieval.retrieval_id: retrieval for retrieval in report.retrievals}
    gaps = map(gap_reason, report.gaps)
    sections = [
        Section(None, [_finding(each, pages) for each in found], "spaced"),
        Section("Gaps", shortened([Item([Words(each.sentence)], beneath(each)) for each in gaps])),
    ]
    return Outline(check.headline(found), summary, sections, check.usage(report))


def _tally(found: Sequence[Finding]) -> list[Words]:
    return [Words(f"{number:,} {label.text.lower()}.", label.tone) for number, label in check.tally(found)]


def _finding(finding: Finding, pages: dict[str, Retrieval]) -> Item:
    statement, label = finding.statement, finding.label
    notes: list[Line] = [[Words(note, "faint")] for note in finding.notes]
    if finding.unsupported:
        notes.append([Words("Not supported:"), *map(quoted, finding.unsupported)])
    for citation in statement.citations:
        notes += _citation(citation, pages.get(citation.retrieval_id or ""), finding)
    verdict = f"{label.text} (implied):" if finding.is_implied else f"{label.text}:"
    return Item(
        [
            Words(f"#{finding.number}", "faint"),
            Words(verdict, "strong" if label.tone == "faint" else label.tone),
            Words(statement.text, answers=finding.unsupported),
        ],
        notes,
    )


def _citation(citation: CheckedCitation, page: Retrieval | None, finding: Finding) -> Iterator[Line]:
    nearest = citation.nearest if finding.is_problem else None
    if citation.quote:
        yield [quoted(citation.quote), *under(wording.innermost(citation.context, page))]
    elif nearest:
        label = wording.innermost(nearest.context, page)
        yield [Words("Nearest text:", "faint"), quoted(nearest.text), *under(label)]
    why = check.reason_of(citation, page)
    source = [Words(citation.url, "address", nearest.link if nearest else citation.link or citation.url)]
    if citation.verdict != "supported" or finding.is_problem or citation.judged_by:
        source.append(Words(f"— {why.sentence}", "faint"))
    yield source
    yield from beneath(why)
