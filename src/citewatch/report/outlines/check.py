"""An audit: each checked sentence with its verdict and what its sources say."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from citewatch.models.check import CheckedCitation, CheckReport
from citewatch.models.retrieval import Retrieval
from citewatch.report import check, wording
from citewatch.report.check import Finding
from citewatch.report.outline import (
    Item,
    Line,
    Outline,
    Section,
    Words,
    badge,
    beneath,
    figure,
    gaps_section,
    how_to,
    quoted,
    under,
)
from citewatch.report.wording import Label

_CAVEAT = "A verdict says whether the cited page supports the sentence, not whether the sentence is true."


def check_outline(report: CheckReport) -> Outline:
    found = check.findings(report)
    cited = [finding for finding in found if not finding.is_implied]
    summary = _tally(cited)
    if report.implied:
        implied = [finding for finding in found if finding.is_implied]
        summary += [Words(check.implied_lead(found), role="new-line"), *_tally(implied)]
    pages = {retrieval.retrieval_id: retrieval for retrieval in report.retrievals}
    problems = [finding for finding in found if finding.is_problem]
    passed = [finding for finding in found if not finding.is_problem]
    sections = [
        Section(None, [_finding(finding, pages) for finding in found], "spaced"),
        Section(
            wording.count(len(problems), "problem"),
            name="problems",
            hint=how_to("Each leads to what the source says"),
            figure=figure("check.problems", problems) if problems else None,
        ),
        _cards("What their sources say", "findings", problems, pages),
        gaps_section(report.gaps),
        _marked_text(report, found),
        _cards("Supported sentences", "supported", passed, pages),
    ]
    return Outline(
        check.headline(found),
        summary,
        sections,
        check.usage(report),
        kind=f"Citation check · {wording.moment(report.finished_at)}",
        name=report.name,
        figure=figure("check.meter", cited) if found else None,
        remark=[Words(_CAVEAT)],
    )


def _tally(found: Sequence[Finding]) -> list[Words]:
    counted = (Label(f"{number:,} {label.text.lower()}", label.tone) for number, label in check.tally(found))
    return [badge(label, ".") for label in counted]


def _cards(heading: str, name: str, found: Sequence[Finding], pages: dict[str, Retrieval]) -> Section:
    return Section(heading, name=name, figure=figure("check.cards", found, pages) if found else None)


def _marked_text(report: CheckReport, found: Sequence[Finding]) -> Section:
    of_sentence = {finding.statement.sentence: finding for finding in found}
    marked = [(sentence, of_sentence.get(index)) for index, sentence in enumerate(report.sentences)]
    blocks = [list(block) for _, block in groupby(marked, lambda row: row[0].block)]
    dashes = "A dashed line: checked against a later mark. " if report.implied else ""
    hint = [Words(f"{dashes}Unmarked sentences were not checked")]
    return Section("The text", name="text", hint=hint, figure=figure("check.text", blocks))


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
        if citation.scanned:
            yield [Words("Read from a scan, so a character may be wrong.", "warn")]
    elif nearest:
        label = wording.innermost(nearest.context, page)
        yield [Words("Nearest text:", "faint"), quoted(nearest.text), *under(label)]
    why = check.reason_of(citation, page)
    link = nearest.link if nearest else citation.link or citation.url
    yield [Words(citation.url, "address", link), Words(f"— {why.sentence}", "faint")]
    yield from beneath(why)
