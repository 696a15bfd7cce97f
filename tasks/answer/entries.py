"""The entries of a reference manual or a catalogue: found by the term that a question names, or giving that term."""

from collections.abc import Iterable, Iterator, Mapping

from citewatch import lang
from citewatch.judge.sections import Sections
from citewatch.models.document import Source
from citewatch.models.evidence import Passage
from citewatch.tasks.answer.quotes import LONGEST, Quote, quote_at
from citewatch.text.facts import agree, read_values
from citewatch.text.identifiers import has_identifier, identifiers
from citewatch.text.questions import Question
from citewatch.values.quantities import Quantity

MOST_ENTRY_PASSAGES = 3
_LONGEST_TERM = 60
_FEWEST_TITLE_WORDS = 4
_ASKS_FOR_A_TERM = lang.pattern("(?i)<answers.asks_for_term>")


def entry_passages(source: Source, sections: Sections | None, score: float) -> list[Passage]:
    """The first passages of the subject's entry. Word matching splits a term, and may rank them low."""
    spans = sections.spans[:MOST_ENTRY_PASSAGES] if sections and sections.how == "entry" else []
    return [quote_at(source, span.start, span.end, score=score).passage for span in spans]


def term_of(quote: Quote) -> str | None:
    """The label that the quote stands under, without its type or arguments, if it is a name from code."""
    label = quote.passage_label
    term = label.partition("(")[0].strip()
    return term if len(term) <= _LONGEST_TERM and any(map(term.startswith, identifiers(term))) else None


def card_titles(sources: Mapping[str, Source], passages: Iterable[Passage]) -> Iterator[Quote]:
    """A shop puts a product's size and model in its title, and says them nowhere else."""
    for passage in passages:
        source = sources[passage.retrieval_id]
        label = "".join(source.document.span_at(passage.start).labels[-1:])
        start = passage.start - len(label) - 1
        has_figures = len(label.split()) >= _FEWEST_TITLE_WORDS and any(
            map(str.isdigit, label.partition(" ")[2])
        )
        if has_figures and len(passage.text) < len(label) and source.document.text.startswith(label, start):
            yield quote_at(source, start, start + len(label), score=passage.score)


def is_of_another_size(asked: Question, quote: Quote) -> bool:
    """The question names 512 GB, and the quote stands under `256 GB` with no word of that."""
    wanted = [each for each in asked.given if isinstance(each, Quantity) and each.unit]
    label = quote.passage_label
    if not wanted or len(label) > _LONGEST_TERM:
        return False
    kinds, said = {each.kind for each in read_values(label)}, read_values(f"{label}\n{quote.text}")
    return any(each.kind in kinds and not any(agree(each, other) for other in said) for each in wanted)


def with_its_term(question: str, quote: Quote) -> tuple[Quote, str | None]:
    """`Which option …?` is answered by the entry's term, so the quote reaches back to that."""
    text, label = quote.source.document.text, quote.passage_label
    terms = [each for each in identifiers(label) if label.startswith((each, "-"))]
    if not (terms and _ASKS_FOR_A_TERM.search(question)) or any(
        has_identifier(question, each) for each in terms
    ):
        return quote, None
    start = text.rfind(f"\n{label}\n", max(0, quote.end - LONGEST), quote.start) + 1
    return (quote._replace(start=start), max(terms, key=len)) if start else (quote, None)
