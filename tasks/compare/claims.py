"""What became of a standing claim on its page, and whether a sentence that a run quotes is news."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from citewatch.judge.fact import is_qualified, relation, same_answer
from citewatch.judge.subject import About
from citewatch.models.changes import Change, ChangeKind, StandingClaim
from citewatch.tasks.cite import cite
from citewatch.tasks.compare.counterpart import counterpart
from citewatch.tasks.compare.noise import is_in_advert
from citewatch.tasks.compare.page import PageSentence, PageVersion
from citewatch.tasks.compare.relocate import relocate
from citewatch.tasks.compare.versions import Versions
from citewatch.text.negation import negations
from citewatch.text.questions import Question
from citewatch.text.statements import ParsedStatement
from citewatch.text.subject import Subject
from citewatch.text.wording import wording

_MOST_NEW_SENTENCES = 300
_ON_TOPIC = 0.5


class TrackedClaim(NamedTuple):
    """A standing claim, and what it says to the part of the question that it is nearest to."""

    claim: StandingClaim
    sentence: PageSentence
    statement: ParsedStatement


class Outcome(NamedTuple):
    """A claim as it was, as it stands now if it does, and what became of it if anything did."""

    before: TrackedClaim
    now: TrackedClaim | None
    change: Change | None


def parsed(claim: StandingClaim, page: PageVersion, parts: Sequence[Question]) -> TrackedClaim:
    sentence = page.sentence(claim.start, claim.start + len(claim.quote))
    statements = [page.statement(sentence, part) for part in parts]
    return TrackedClaim(
        claim, sentence, max(statements, key=lambda said: (bool(said.answers), said.coverage))
    )


def track(
    url: str, page: PageVersion, span: Sequence[int], parts: Sequence[Question], versions: Versions
) -> TrackedClaim:
    citation = cite(versions.source(url, page), span[0], span[1])
    claim = StandingClaim(url=url, quote=citation.quote, start=citation.start, link=citation.link)
    return parsed(claim, page, parts)


def recall(claim: StandingClaim, parts: Sequence[Question], versions: Versions) -> TrackedClaim | None:
    """A claim of the baseline, in the words that today's converter has for it. None if that leaves it out."""
    stored, page = versions.stored[claim.url], versions.before[claim.url]
    tracked = parsed(claim, stored, parts)
    if page.is_same_as(stored):
        return tracked
    found = relocate(tracked.sentence, stored, page, tracked.statement.asked)
    return track(claim.url, page, found[:2], parts, versions) if found else None


def follow(tracked: TrackedClaim, versions: Versions, *, words_count: bool, short: str | None) -> Outcome:
    """By the whole new text of its page. Unless its `words_count`, it may be reworded while its facts stay."""
    claim, sentence, before = tracked
    old, page, asked = versions.before[claim.url], versions.now.get(claim.url), before.asked

    def told(kind: ChangeKind, after: PageSentence | None = None) -> Change:
        return versions.change(kind, claim.url, before=sentence, after=after).replace(before_link=claim.link)

    if page is None:
        return Outcome(tracked, tracked, told("unreachable"))
    found = sentence if page.is_same_as(old) else counterpart(sentence, old, page, asked)
    if found is None:
        return Outcome(
            tracked, None, None if versions.shown_alike(claim.quote, old, page) else told("withdrawn")
        )
    now = track(claim.url, page, found[:2], [asked], versions)
    edit = relation(before, now.statement, asked, is_edit=True)
    is_revised = edit == "differs" or (edit == "unrelated" and words_count)
    if before.is_row and now.statement.is_row and found.wording != sentence.wording:
        is_revised = (is_revised or bool(short)) and not _keeps_its_cells(before, now.statement, short)
    return Outcome(tracked, now, told("revised", found) if is_revised else None)


def given_up(outcome: Outcome) -> Outcome:
    """Where the watch no longer leads to its page, a claim that was not read is withdrawn."""
    if outcome.change and outcome.change.kind == "unreachable":
        return outcome._replace(now=None, change=outcome.change.replace(kind="withdrawn"))
    return outcome


def has_digits_of(printed: str, answer: str) -> bool:
    """A whole figure, such as `$6,140 million`, has words that its cell has not."""
    mine, theirs = ("".join(filter(str.isdecimal, text)) for text in (printed, answer))
    return bool(mine) and mine == theirs


def _keeps_its_cells(before: ParsedStatement, after: ParsedStatement, short: str | None) -> bool:
    """Whether a row still has the cells that answer, or else all its cells. Columns may be added or renamed."""
    old, new = dict(before.cells), dict(after.cells)
    renamed = [value for header, value in after.cells if header not in old or not header]

    def is_kept(value: str, now: str) -> bool:
        # Words may be put round a figure that is asked for, but none taken from it: `a month` is not `a year`.
        lost = set(wording(value).split()) - set(wording(now).split()) - {"to"}
        is_undenied = len(negations(value)) == len(negations(now))
        is_same_figure = before.asked.wants_figure and same_answer(value, now, exactly=True)
        return wording(value) == wording(now) or (is_same_figure and is_undenied and not lost)

    answering = [
        cell for cell in before.cells if short and (short in cell.value or has_digits_of(cell.value, short))
    ] or [
        cell
        for cell in before.cells
        if (named := before.terms_of(cell.label)) and named <= before.asked.topic
    ]
    return all(
        any(is_kept(value, now) for now in ([new[header]] if header and header in new else renamed))
        for header, value in answering or before.cells
    )


def is_known(new: TrackedClaim, standing: Sequence[TrackedClaim]) -> bool:
    """Whether a standing claim already gives this fact, as it does for a repost."""
    return any(relation(known.statement, new.statement, new.statement.asked) == "same" for known in standing)


def is_background(new: TrackedClaim, standing: Sequence[TrackedClaim]) -> bool:
    """Whether it is beside the point, next to the standing claims of its part of the question."""
    said = new.statement
    others = [known.statement for known in standing if known.statement.asked == said.asked]
    best = max((other.coverage for other in others), default=0)
    if said.coverage >= best and is_qualified(said):
        return False
    lacks_a_value = any(other.gives_a_value for other in others) and not said.answers
    return lacks_a_value or said.coverage < min(best, _ON_TOPIC)


def was_there(new: TrackedClaim, versions: Versions) -> bool:
    """Whether the watch has read this before without quoting it."""
    claim, sentence, now = new
    page, old = versions.now[claim.url], versions.earlier_version(claim.url)
    if old is None:
        return versions.was_anywhere(claim.quote)
    if old.is_same_as(page):
        return True
    found = counterpart(sentence, page, old, now.asked)
    if found is None:
        return versions.shown_alike(claim.quote, old, page)
    before = old.statement(found, now.asked)
    edit = relation(before, now, now.asked, is_edit=True)
    return edit == "same" or (edit == "unrelated" and relation(before, now, now.asked) == "same")


def arrival(new: TrackedClaim, known: Sequence[TrackedClaim], versions: Versions) -> Change:
    """A repeat of a `known` claim is not followed, but a sentence that takes its place has still revised it."""
    url, asked = new.claim.url, new.statement.asked
    page, old = versions.now[url], versions.before.get(url)
    was = counterpart(new.sentence, page, old, asked) if old else None
    if old and was and was.wording not in page.wordings:
        is_followed = any(each.claim.url == url and each.sentence == was for each in known)
        said = old.statement(was, asked)
        if not is_followed and any(relation(each.statement, said, asked) == "same" for each in known):
            return versions.change("revised", url, before=was, after=new.sentence)
    return versions.change("added", url, after=new.sentence)


def corrections(standing: Sequence[TrackedClaim], versions: Versions) -> Iterator[TrackedClaim]:
    """New sentences on a cited page that dispute a claim which the page still has as well."""
    for url in sorted({known.claim.url for known in standing}.intersection(versions.edited)):
        page, own = versions.now[url], [known for known in standing if known.claim.url == url]
        rows = {None, *(page.row_name(known.claim.start) for known in own)}
        for sentence in page.new_since(versions.before[url])[:_MOST_NEW_SENTENCES]:
            # Another row is about another thing.
            if is_in_advert(page.document.text, sentence.start) or page.row_name(sentence.start) not in rows:
                continue
            for known in (tracked.statement for tracked in own):
                asked, new = known.asked, page.statement(sentence, known.asked)
                # Beside `the latest version`, another number is an older or a later one, and no dispute.
                if (
                    not asked.wants_latest_version
                    and relation(known, new, asked) == "differs"
                    and not _lacks_its_label(new, known)
                    and not About(Subject(asked.text), versions.source(url)).label_named_instead(
                        *sentence[:2]
                    )
                ):
                    yield track(url, page, sentence[:2], [asked], versions)


def _lacks_its_label(new: ParsedStatement, known: ParsedStatement) -> bool:
    """Whether `known` answers only because of its label, as a fare under `Adults` does, and `new` has another."""
    from_labels = known.terms_of(known.title_and_heading) & known.asked.topic - known.terms
    return bool(from_labels - new.terms - new.context)
