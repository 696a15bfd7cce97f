"""An audit as every format shows it: its checked sentences in order, numbered, each with its label."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from citewatch.models.check import CheckedCitation, CheckReport, Statement
from citewatch.models.retrieval import Retrieval
from citewatch.report.reasons import Reason, page_reason, reason
from citewatch.report.wording import VERDICTS, Label, count
from citewatch.text.marks import find_whole

DISPUTED = Label("Disputed", "warn")


class Finding(NamedTuple):
    number: int
    statement: Statement
    is_implied: bool
    claim: str | None
    """What was judged, if not the sentence as it stands."""

    @property
    def label(self) -> Label:
        return DISPUTED if self.statement.disputed else VERDICTS[self.statement.verdict]

    @property
    def is_problem(self) -> bool:
        return not self.statement.passed

    @property
    def notes(self) -> list[str]:
        """How it came to be judged as it was."""
        verdicts = [each.verdict for each in self.statement.citations]
        is_shared = self.statement.verdict == "supported" and "supported" not in verdicts
        is_disputed = self.statement.disputed
        notes = {
            "One of its sources supports it, and another contradicts it.": is_disputed and not is_shared,
            "Its sources together support all of it, but one contradicts a part.": is_disputed and is_shared,
            "Each of its sources supports a part, and together they support all of it.": is_shared
            and not is_disputed,
            f"Read as: {self.claim}": self.claim,
        }
        return [note for note, applies in notes.items() if applies]

    @property
    def unsupported(self) -> list[str]:
        """The words that no source supports or, if the sources differ on that, those of the first."""
        told = [each.unsupported for each in self.statement.citations if each.unsupported]
        if not (told and self.is_problem):
            return []
        return [words for words in told[0] if all(words in own for own in told)] or told[0]

    def pieces(self) -> list[tuple[str, bool]]:
        """The sentence, with whether each piece is unsupported."""
        pieces, rest = [], self.statement.text
        for words in self.unsupported:
            if place := find_whole(words, rest):
                pieces += [(rest[: place[0]], False), (words, True)]
                rest = rest[place[1] :]
        return [*pieces, (rest, False)]


def findings(report: CheckReport) -> list[Finding]:
    both = [(each, False) for each in report.statements] + [(each, True) for each in report.implied]
    both.sort(key=lambda each: each[0].sentence)
    return [
        Finding(number, statement, is_implied, report.sentences[statement.sentence].claim)
        for number, (statement, is_implied) in enumerate(both, 1)
    ]


def reason_of(citation: CheckedCitation, page: Retrieval | None) -> Reason:
    if page and page.outcome != "ok":
        return page_reason(page)
    second = f" Second opinion of {citation.judged_by}." if citation.judged_by else ""
    return reason(citation.reason + second)


def tally(found: Sequence[Finding]) -> list[tuple[int, Label]]:
    labels = Counter(each.label for each in found)
    supported, *others = VERDICTS.values()
    return [(labels[label], label) for label in (supported, DISPUTED, *others) if labels[label]]


def headline(found: Sequence[Finding]) -> str:
    cited = [each for each in found if not each.is_implied]
    if not cited:
        return "The text cites no sources"
    passed = sum(not finding.is_problem for finding in cited)
    supported = f"{passed:,} of {count(len(cited), 'cited sentence')} supported"
    return supported if passed == len(cited) else f"Audit failed: {supported}"


def implied_lead(found: Sequence[Finding]) -> str:
    number = sum(each.is_implied for each in found)
    return (
        f"{count(number, 'more sentence')}, checked against a later mark in the paragraph:" if number else ""
    )


def usage(report: CheckReport) -> str:
    return " · ".join(
        [
            f"{count(report.uncited - len(report.implied), 'sentence')} with no citation",
            count(len(report.retrievals), "source"),
            f"judged by {report.verifier}",
            f"run {report.run_id}",
        ]
    )
