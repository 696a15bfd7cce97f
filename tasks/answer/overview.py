"""For `what is new in …` or `an overview of …`: a page's own highlights, under their headings."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import groupby

from citewatch import lang
from citewatch.models.document import Source
from citewatch.models.evidence import Passage
from citewatch.models.parts import Span
from citewatch.tasks.answer.extent import through
from citewatch.tasks.answer.quotes import Quote, is_statement, quote_at
from citewatch.tasks.rank.surroundings import is_in_notes
from citewatch.text.sentences import sentence_spans
from citewatch.text.terms import content_terms, terms

# What such a question says besides its subject.
_ASKING = frozenset(content_terms(" ".join(lang.words("answers.overview_words"))))
_SUMMING_UP = lang.pattern("<whole answers.summing_up>", re.IGNORECASE)


def highlights(question: str, sources: dict[str, Source], ranked: Sequence[Passage]) -> list[Quote]:
    """One for each section about the subject, from the best page that has any."""
    subject = set(content_terms(question)) - _ASKING
    for passage in {each.retrieval_id: each for each in ranked}.values():
        source = sources[passage.retrieval_id]
        spans = [span for span in source.document.spans if _is_about(subject, source, span)]
        summary = [span for span in spans if _SUMMING_UP.search("".join(span.labels[-1:]))]
        sections = (list(section) for _, section in groupby(summary or spans, partial(_section, source)))
        if found := [quote for section in sections for quote in _of_section(source, section, passage.score)]:
            return found
    return []


def _is_about(subject: set[str], source: Source, span: Span) -> bool:
    labels = f"{source.document.title or ''}\n{span.heading or ''}"
    return subject <= set(terms(labels)) and not is_in_notes(span.labels)


def _section(source: Source, span: Span) -> tuple[str, ...]:
    """Its labels, without that of a list that it lies in."""
    group = source.document.group_at(span.start)
    return span.labels[:-1] if group and span.labels[-1:] == (group.label,) else span.labels


def _of_section(source: Source, spans: Sequence[Span], score: float) -> list[Quote]:
    """Its lists, or else its first sentence."""
    document, start, end = source.document, spans[0].start, spans[-1].end
    lists = [group for group in document.groups if group.kind == "list" and start <= group.start < end]
    if lists:
        firsts = (quote_at(source, group.start, group.start, score=score) for group in lists)
        return [through(first, group) for first, group in zip(firsts, lists, strict=True)]
    sentences = (span for span in sentence_spans(document.text, start, spans[0].end))
    first = next((span for span in sentences if is_statement(document.text[slice(*span)])), None)
    return [quote_at(source, *first, score=score)] if first else []
