"""What one source says about one statement of someone else's text."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from citewatch.inference.classifier import MAX_THREADS
from citewatch.judge.support.index import SentenceIndex
from citewatch.judge.support.premise import Judgement, SourceSpan
from citewatch.judge.support.verifier import MAX_CLAIM_LENGTH, Verifier
from citewatch.models.check import CheckedCitation, NearestInSource
from citewatch.models.document import Source
from citewatch.tasks.cite import cite
from citewatch.text.clauses import Part, parts_of
from citewatch.text.facts import read_values
from citewatch.text.lists import quote_start

_LONGEST_QUOTE = 1200
_LONGEST_NEAREST = 500
_PARTLY = "The source supports only part of it."


class Audit(NamedTuple):
    citation: CheckedCitation
    supported_parts: frozenset[Part] = frozenset()
    """The parts that the source supports, of a statement that it does not support whole."""
    is_doubtful: bool = False


def audit_each(cited: Sequence[tuple[str, Source]], verifier: Verifier) -> list[Audit]:
    """For each statement and its source, in order. The model reads on one core, so several run at once."""
    with ThreadPoolExecutor(min(MAX_THREADS, os.cpu_count() or 1)) as pool:
        return list(pool.map(lambda each: audit(each[0], each[1], verifier), cited))


def audit(statement: str, source: Source, verifier: Verifier) -> Audit:
    index = verifier.index_of(source)
    judgement = verifier.judge(statement, index)
    alike = None
    if judgement.verdict == "not_found" and (reworded := verifier.in_other_words(statement, index)):
        second, alike = reworded
        # With so few words in common, only a clear verdict shows that the two speak of the same thing.
        judgement = second if second.verdict == "supported" and not second.is_close else judgement
    is_settled = len(statement) > MAX_CLAIM_LENGTH or judgement.is_verbatim or judgement.is_by_cells
    parts = {} if is_settled else {part: verifier.judge(part.text, index) for part in parts_of(statement)}
    failed = {part: own for part, own in parts.items() if own.verdict != "supported"}
    if is_settled or judgement.verdict == "supported":
        # The whole may pass on a sentence about something else, while another denies one of its parts.
        contradicted = {part: own for part, own in failed.items() if own.verdict == "contradicted"}
        if not contradicted:
            return Audit(checked(statement, source, judgement, index), is_doubtful=judgement.is_close)
        citation = checked(statement, source, next(iter(contradicted.values())), index)
        unsupported = [statement[part.start : part.end] for part in contradicted]
        return Audit(citation.replace(unsupported=unsupported), is_doubtful=True)
    supported_parts = frozenset(parts.keys() - failed.keys())
    # Of a source that supports no part, only another figure shows that it speaks of the same thing.
    denied = {
        part: own for part, own in failed.items() if own.verdict == "contradicted" and read_values(part.text)
    }
    if (supported_parts and failed) or denied:
        failed = failed if supported_parts else denied
        judgement = _of_parts(judgement, list(failed.values()))
        unsupported = [statement[part.start : part.end] for part in failed]
    else:
        unsupported = [judgement.lacking] if judgement.lacking else []
    citation = checked(statement, source, judgement, index).replace(unsupported=unsupported)
    if alike and citation.nearest and not supported_parts:
        citation = citation.replace(nearest=_as_nearest([alike]))
    return Audit(citation, supported_parts, is_doubtful=True)


def _of_parts(whole: Judgement, failed: Sequence[Judgement]) -> Judgement:
    """One part may be denied in a sentence that the whole was not compared with."""
    denied = [each for each in (whole, *failed) if each.verdict == "contradicted"]
    return denied[0] if denied else Judgement("not_found", _PARTLY)


def checked(
    statement: str, source: Source, judgement: Judgement, index: SentenceIndex, longest: int = _LONGEST_QUOTE
) -> CheckedCitation:
    """With the quote that the verdict rests on or, if there is none, the nearest text."""
    retrieval, sentences, reason = source.retrieval, judgement.sentences, judgement.reason
    bare = CheckedCitation(
        url=retrieval.requested_url,
        verdict=judgement.verdict,
        reason=reason,
        retrieval_id=retrieval.retrieval_id,
    )
    if not sentences:
        return bare.replace(nearest=_as_nearest(index.nearest(statement[:MAX_CLAIM_LENGTH])))
    start, end = sentences[0].start, sentences[0].end
    # A citation has one quote. What it rests on far from there is told in the reason.
    for sentence in sentences[1:]:
        if max(end, sentence.end) - min(start, sentence.start) <= longest:
            start, end = min(start, sentence.start), max(end, sentence.end)
        else:
            reason += f" Elsewhere it says: “{sentence.text}”"
    opening = min(quote_start(source.document, each.start) for each in sentences if start <= each.start < end)
    if start - opening <= _LONGEST_QUOTE:
        start = opening
    else:
        reason += f" With the line that introduces it, it says: “{sentences[0].statement}”"
    citation = cite(source, start, end)
    return bare.replace(
        reason=reason,
        quote=citation.quote,
        start=start,
        end=end,
        link=citation.link,
        context=citation.context,
        scanned=citation.scanned,
    )


def _as_nearest(near: Sequence[SourceSpan]) -> NearestInSource | None:
    """From the first sentence to the last or, if that is long, the last alone, which gives the value."""
    if not near:
        return None
    start, end = min(each.start for each in near), max(each.end for each in near)
    if end - start > _LONGEST_NEAREST:
        _, start, end = max(near, key=lambda each: each.start)
    opening = quote_start(near[0].source.document, start)
    found = cite(near[0].source, opening if start - opening <= _LONGEST_QUOTE else start, end)
    return NearestInSource(
        start=found.start, end=found.end, text=found.quote, context=found.context, link=found.link
    )
