"""Standing claims, each judged against the whole new text of its page."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from citewatch.models.changes import Change, ChangeKind, StandingClaim
from citewatch.models.document import Source
from citewatch.tasks.cite import cite
from citewatch.tasks.compare.counterpart import counterpart, is_overwritten
from citewatch.tasks.compare.meaning import facts_differ, is_side_remark, says_the_same
from citewatch.tasks.compare.page import PageSentence, PageVersion
from citewatch.tasks.compare.relocate import relocate
from citewatch.tasks.compare.rows import keeps_its_cells
from citewatch.tasks.compare.versions import Versions
from citewatch.text.questions import Question
from citewatch.text.statements import ParsedStatement


class TrackedClaim(NamedTuple):
    """A standing claim, and what it says to the part of the question that it is nearest to."""

    claim: StandingClaim
    statement: ParsedStatement

    @property
    def sentence(self) -> tuple[int, int]:
        return self.claim.start, self.claim.start + len(self.claim.quote)


class Outcome(NamedTuple):
    """A claim as it was, as it stands now if it does, and what became of it if anything did."""

    before: TrackedClaim
    now: TrackedClaim | None
    change: Change | None


def track(
    url: str, source: Source, page: PageVersion, sentence: PageSentence, parts: Sequence[Question]
) -> TrackedClaim:
    citation = cite(source, sentence.start, sentence.end)
    claim = StandingClaim(url=url, quote=citation.quote, start=sentence.start, link=citation.link)
    return parse_claim(claim, page, parts)


def parse_claim(claim: StandingClaim, page: PageVersion, parts: Sequence[Question]) -> TrackedClaim:
    statements = [page.statement(_sentence(claim, page), part) for part in parts]
    return TrackedClaim(claim, max(statements, key=lambda each: (bool(each.answers), each.coverage)))


def recall(claim: StandingClaim, versions: Versions, parts: Sequence[Question]) -> TrackedClaim | None:
    """A claim of the baseline, in the words that today's converter has for it. None if that leaves it out."""
    stored, page = versions.stored[claim.url], versions.before[claim.url]
    tracked = parse_claim(claim, stored, parts)
    if page is stored:
        return tracked
    found = relocate(_sentence(claim, stored), stored, page, tracked.statement.asked)
    source = versions.sources[claim.url].replace(document=page.document)
    return track(claim.url, source, page, found, parts) if found else None


def judge(
    tracked: TrackedClaim, standing: Sequence[TrackedClaim], versions: Versions, *, is_answer: bool
) -> Outcome:
    claim, before = tracked
    source, old = versions.sources.get(claim.url), versions.before[claim.url]

    def told(kind: ChangeKind, after: PageSentence | None = None) -> Change:
        return versions.change(kind, claim.url, before=tracked.sentence, after=after).replace(
            before_link=claim.link
        )

    if source is None:
        return Outcome(tracked, tracked, told("unreachable"))
    page = versions.now[claim.url]
    # Another Content-Type can make other text of the same bytes, and that is no news.
    same_bytes = source.document.content_sha256 == old.document.content_sha256
    found = counterpart(_sentence(claim, old), old, page, before.asked)
    others = statements(standing, before.asked)
    aside = not is_answer and is_side_remark(before, others)
    if found is None:
        reworded = aside and not before.values and is_overwritten(_sentence(claim, old), old, page)
        is_quiet = same_bytes or reworded or versions.shown_alike(claim.quote, old, page)
        return Outcome(tracked, None, None if is_quiet else told("withdrawn"))
    now = track(claim.url, source, page, found, [before.asked])
    if same_bytes or says_the_same(before, now.statement) or keeps_its_cells(before, now.statement):
        return Outcome(tracked, now, None)
    # A sentence that only backs up a better answer may be reworded, as long as its facts stay.
    leads = is_answer or (not aside and len(before.matched) == max(len(each.matched) for each in others))
    is_revised = leads or facts_differ(before, now.statement)
    return Outcome(tracked, now, told("revised", found) if is_revised else None)


def statements(standing: Sequence[TrackedClaim], asked: Question) -> list[ParsedStatement]:
    """What each claim says to one part of the question."""
    return [
        replace(each.statement, asked=asked) if each.statement.asked != asked else each.statement
        for each in standing
    ]


def _sentence(claim: StandingClaim, page: PageVersion) -> PageSentence:
    return page.sentence(claim.start, claim.start + len(claim.quote))
