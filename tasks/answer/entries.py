"""The entries of a reference manual or a catalogue: found by the term that a question names, or giving that term."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

from citewatch.models.document import Source
from citewatch.models.evidence import Passage
from citewatch.models.parts import LABEL_SEPARATOR
from citewatch.tasks.answer.quotes import LONGEST, Quote, quote_at
from citewatch.text.facts import agree, read_values
from citewatch.text.identifiers import has_identifier, identifiers
from citewatch.text.patterns import Pattern
from citewatch.text.quantities import Quantity
from citewatch.text.questions import ParsedQuestion

MOST_ENTRY_PASSAGES = 3
_LONGEST_TERM = 60
_FEWEST_TITLE_WORDS = 4
_ASKS_FOR_A_TERM = Pattern(r"(?i)^\W*(?:which|what(?! (?:is|are|was|were|does|do|did|happens)\b)) |どの")


def named_entries(question: str, sources: Iterable[Source], score: float) -> list[Passage]:
    """The first passages under a term of the question. Word matching splits such a term, and may rank them low."""
    wanted = identifiers(question)
    found = (each for source in sources for each in _under(wanted, source, score)) if wanted else ()
    return list(islice(found, MOST_ENTRY_PASSAGES))


def term_of(quote: Quote) -> str | None:
    """The label that the quote stands under, without its type or arguments, if it is a name from code."""
    label = (quote.passage.heading or "").rpartition(LABEL_SEPARATOR)[2]
    term = label.partition("(")[0].strip()
    return term if len(term) <= _LONGEST_TERM and any(map(term.startswith, identifiers(term))) else None


def card_titles(sources: Mapping[str, Source], passages: Iterable[Passage]) -> Iterator[Quote]:
    """A shop puts a product's size and model in its title, and says them nowhere else."""
    for passage in passages:
        source = sources[passage.retrieval_id]
        label = (passage.heading or "").rpartition(LABEL_SEPARATOR)[2]
        start = passage.start - len(label) - 1
        has_figures = len(label.split()) >= _FEWEST_TITLE_WORDS and any(
            map(str.isdigit, label.partition(" ")[2])
        )
        if has_figures and len(passage.text) < len(label) and source.document.text.startswith(label, start):
            yield quote_at(source, start, start + len(label), score=passage.score)


def is_of_another_entry(question: str, quote: Quote) -> bool:
    """The question names `max_connections`, and the quote stands under `max_files` with no word of it."""
    wanted = [each for each in identifiers(question) if "_" in each]
    label = (quote.passage.heading or "").rpartition(LABEL_SEPARATOR)[2]
    if not wanted or "_" not in label.partition(" ")[0]:
        return False
    said = f"{quote.title_and_heading}\n{quote.text}"
    return not any(has_identifier(said, each.rpartition(".")[2]) for each in wanted)


def is_of_another_size(asked: ParsedQuestion, quote: Quote) -> bool:
    """The question names 512 GB, and the quote stands under `256 GB` with no word of that."""
    wanted = [each for each in asked.given if isinstance(each, Quantity) and each.unit]
    label = (quote.passage.heading or "").rpartition(LABEL_SEPARATOR)[2]
    if not wanted or len(label) > _LONGEST_TERM:
        return False
    kinds, said = {each.kind for each in read_values(label)}, read_values(f"{label}\n{quote.text}")
    return any(each.kind in kinds and not any(agree(each, other) for other in said) for each in wanted)


def with_its_term(question: str, quote: Quote) -> tuple[Quote, str | None]:
    """`Which option …?` is answered by the entry's term, so the quote reaches back to that."""
    text, label = quote.source.document.text, (quote.passage.heading or "").rpartition(LABEL_SEPARATOR)[2]
    terms = [each for each in identifiers(label) if label.startswith((each, "-"))]
    if not (terms and _ASKS_FOR_A_TERM.search(question)) or any(
        has_identifier(question, each) for each in terms
    ):
        return quote, None
    start = text.rfind(f"\n{label}\n", max(0, quote.end - LONGEST), quote.start) + 1
    return (quote._replace(start=start), max(terms, key=len)) if start else (quote, None)


def _under(wanted: list[str], source: Source, score: float) -> Iterator[Passage]:
    document = source.document
    # A product's name, such as PostgreSQL, is in the title and in many headings, and is no entry.
    wanted = [each for each in wanted if not has_identifier(document.title or "", each)]
    for span in document.spans if wanted else ():
        label = (span.heading or "").rpartition(LABEL_SEPARATOR)[2]
        if any(each in label and has_identifier(label[: len(each) + 24], each) for each in wanted):
            yield Passage.of(source, span, score)
