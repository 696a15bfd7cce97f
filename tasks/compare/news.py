"""Whether a sentence that a run quotes or finds is news."""

from collections.abc import Iterator, Sequence

from citewatch.judge.support.labels import NamedLabels
from citewatch.judge.support.premise import SourceSpan
from citewatch.tasks.answer.disagreement import disagree
from citewatch.tasks.compare.counterpart import counterpart
from citewatch.tasks.compare.meaning import (
    facts_differ,
    is_side_remark,
    makes_redundant,
    says_the_same,
    supports,
)
from citewatch.tasks.compare.noise import is_in_advert
from citewatch.tasks.compare.rows import row_name_at
from citewatch.tasks.compare.standing import TrackedClaim, statements, track
from citewatch.tasks.compare.versions import Versions
from citewatch.text.questions import Question
from citewatch.text.statements import ParsedStatement

_MOST_NEW_SENTENCES = 300


def corrections(
    standing: Sequence[TrackedClaim], versions: Versions, parts: Sequence[Question]
) -> Iterator[TrackedClaim]:
    """New sentences on a cited page that dispute a claim which the page still has as well."""
    for url in dict.fromkeys(each.claim.url for each in standing):
        source, old = versions.sources.get(url), versions.before.get(url)
        if source is None or old is None or old.document.text == source.document.text:
            continue
        page, own = versions.now[url], [each for each in standing if each.claim.url == url]
        own_rows = {row_name_at(page.document, each.claim.start) for each in own}
        for sentence in page.new_since(old)[:_MOST_NEW_SENTENCES]:
            row = row_name_at(page.document, sentence.start)
            # Another row is about another thing.
            if is_in_advert(source.document.text, sentence.start) or (row and row not in own_rows):
                continue
            new = track(url, source, page, sentence, parts)
            asked = new.statement.asked
            # Beside `the latest version`, another number is an older or a later one, and no dispute.
            if "#latest" in asked.topic and "version" in asked.kinds:
                continue
            if any(
                disagree(each, new.statement) and not _lacks_its_label(new.statement, each)
                for each in statements(own, asked)
            ) and not NamedLabels(asked.text).mismatch(SourceSpan(source, sentence.start, sentence.end)):
                yield new


def _lacks_its_label(new: ParsedStatement, known: ParsedStatement) -> bool:
    """Whether `known` answers only because of its label, as a fare under `Adults` does, and `new` has another."""
    from_labels = known.terms_of(known.title_and_heading) & known.asked.topic - known.terms
    return bool(from_labels - new.terms - new.context)


def is_known(new: TrackedClaim, standing: Sequence[TrackedClaim]) -> bool:
    """Whether a standing claim already gives this fact, as it does for a repost."""
    return any(supports(each, new.statement) for each in statements(standing, new.statement.asked))


def is_covered(gone: TrackedClaim, standing: Sequence[TrackedClaim]) -> bool:
    """Whether the standing claims still say all that this one said."""
    return any(makes_redundant(each, gone.statement) for each in statements(standing, gone.statement.asked))


def is_background(new: TrackedClaim, standing: Sequence[TrackedClaim]) -> bool:
    return is_side_remark(new.statement, statements(standing, new.statement.asked))


def was_there(new: TrackedClaim, versions: Versions) -> bool:
    """Whether the watch has read this before without quoting it."""
    claim, statement = new
    page, old = versions.now[claim.url], versions.earlier_version(versions.sources[claim.url])
    if old is None:
        return versions.was_anywhere(claim.quote)
    if old.document.content_sha256 == page.document.content_sha256:
        return True
    found = counterpart(
        page.sentence(claim.start, claim.start + len(claim.quote)), page, old, statement.asked
    )
    if found is None:
        return versions.shown_alike(claim.quote, old, page)
    before = old.statement(found, statement.asked)
    return says_the_same(before, statement) or (
        not facts_differ(before, statement) and supports(before, statement)
    )
