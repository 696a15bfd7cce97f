"""The few words of a quote that are the answer, and whether two such are the same."""

import re
from collections.abc import Iterator

from citewatch.tasks.answer.quotes import Quote
from citewatch.tasks.answer.reader import Mark
from citewatch.text.facts import Value, read_values
from citewatch.text.marks import whole_places
from citewatch.text.questions import Question
from citewatch.text.statements import Field, ParsedStatement
from citewatch.text.terms import content_terms, fold, is_unspaced
from citewatch.values.quantities import Quantity
from citewatch.values.units import currencies

MOST_WORDS = 12
_LONGEST = 100
# The reader always marks something. Below this margin, a mark of several words is noise.
_LEAST_MARGIN = -5.0
_LABELLED = re.compile(r"(?:[-*•] )?([^:：()\[\]]{1,80})(?:: |：)(.{1,200})")
_EDGES = re.compile(r"""[\s"“‘'«]*(.*?)(?:['’]s)?(?:\[\w{1,3}\]|[\s"”’'».,;:!?—–])*""", re.DOTALL)
_NOTE_MARK = re.compile(r"\^([a-z\d])\Z")
_ABBREVIATED = re.compile(r"(?:\b[A-Z]\.[A-Z]|\b[ap]\.m|\b(?:Inc|Jr|Sr|Ltd|Co))\Z")


def short_answer(quote: Quote, statement: ParsedStatement, mark: Mark | None) -> str | None:
    """The cell that the question names; else the reader's span; else the one value or name of the asked kind."""
    marked = _trimmed(quote.source.document.text[mark.start : mark.end]) if mark else None
    if mark and marked and mark.margin < _LEAST_MARGIN and len(marked.split()) > 2:
        marked = None
    alone = _alone(statement)
    if cell := asked_cell(statement):
        choices = [cell, marked if marked and marked in cell else None, alone]
    elif quote.end > quote.sentence_start + len(quote.sentence) and marked and marked in quote.sentence:
        choices = [alone]  # The sentence only announces the lines that answer.
    elif statement.asked.wants_figure and not any(map(statement.asked.takes, read_values(marked or ""))):
        is_sure = mark and mark.margin > 0
        choices = [alone, marked if is_sure or read_values(marked or "") else None]
    elif (
        alone
        and marked
        and set(content_terms(marked)) <= set(content_terms(f"{alone} {statement.asked.text}"))
    ):
        choices = [alone]  # `950 metres long`, for how long.
    else:
        choices = [marked, alone]
    fitting = (each for each in choices if each and each in quote.text and _can_answer(each, statement))
    return next(map(without_note_mark, fitting), None)


def without_note_mark(short: str) -> str:
    """`$300^2` is $300. `2^n` and `m/s^2` are whole."""
    match = _NOTE_MARK.search(short)
    if not match:
        return short
    kinds = {
        value.kind
        for value in read_values(short[: match.start()])
        if value.end == match.start() and isinstance(value, Quantity) and value.unit
    }
    return short[: match.start()] if kinds & currencies() or (kinds and match[1].isalpha()) else short


def span_of(
    short: str, quote: Quote, statement: ParsedStatement, mark: Mark | None
) -> tuple[int, int] | None:
    """Where `short` stands in the stored text. Of several places, that of the cell, mark or value that gave it."""
    start, sentence = quote.sentence_start, quote.sentence
    fits = {
        (cell.start, cell.end): _fit(" ".join(cell.headers), statement)
        for cell in quote.source.document.row_at(start)
        if short in quote.source.document.text[cell.start : cell.end]
    }
    end = start + len(sentence)
    givers = (
        [cell for cell, fit in fits.items() if fit == max(fits.values())],
        [(end - len(written_field(sentence).value), end)] if quote.labelled or asked_cell(statement) else [],
        [(mark.start, mark.end)] if mark else [],
        [(start + value.start, start + value.end) for value in statement.answers],
        [(start, quote.end)],
    )
    places = [(quote.start + first, quote.start + last) for first, last in whole_places(short, quote.text)]
    for spans in givers:
        places = [
            at for at in places if any(at[0] < last and first < at[1] for first, last in spans)
        ] or places
    return places[0] if len(places) == 1 else None


def _fit(header: str, statement: ParsedStatement) -> tuple[float, int]:
    """The share of its terms that the question names, and their number."""
    terms = statement.terms_of(header)
    named = len(terms & statement.asked.topic)
    return named / (len(terms) or 1), named


def asked_cell(statement: ParsedStatement) -> str | None:
    """In a row or after a label, the value whose header the question names best, unless it gives that value."""
    is_brief = len(statement.text) <= _LONGEST
    cells = statement.cells or ([Field("", statement.text)] if is_brief else [])
    asked = statement.asked
    given = set(content_terms(asked.text))
    fits = {
        value: fit
        for header, value in (cell if cell.label else written_field(cell.value) for cell in cells)
        if any(fit := _fit(header, statement)) and not given.issuperset(content_terms(value) or [value])
    }
    best = [value for value, fit in fits.items() if fit == max(fits.values())]
    return without_its_name(best[0], asked) if len(best) == 1 else None


def written_field(text: str) -> Field:
    """The label and value of a line that its author wrote as `Default: 60`. Any other has no label."""
    match = _LABELLED.fullmatch(text)
    return Field(match[1], match[2]) if match and ": " not in match[2] else Field("", text)


def without_its_name(value: str, question: Question) -> str:
    """A manual writes `Default: Timeout 60`."""
    first, _, rest = value.partition(" ")
    if rest and any(first.lower() == name.text.lower() for name in question.subject.names):
        value = rest
    return value if value.endswith(("..", "Inc.", "Ltd.")) else value.removesuffix(".") or value


def is_fuller_name(name: str, other: str) -> bool:
    """Whether `name` is `other` with a word or two more of the same name."""
    words, own = name.split(), other.split()
    is_name = all(word.isalpha() and word[0].isupper() for word in words if word not in own)
    return 0 < len(words) - len(own) <= 2 and own in (words[: len(own)], words[-len(own) :]) and is_name


def _alone(statement: ParsedStatement) -> str | None:
    found = list(dict.fromkeys(_of_the_asked_kind(statement)))
    return found[0] if len(found) == 1 else None


def _of_the_asked_kind(statement: ParsedStatement) -> Iterator[str]:
    asked = statement.asked
    if asked.wants_figure:
        yield from _with_ranges_joined(statement.text, statement.answers)
        for value in () if statement.answers else statement.measured:
            yield value.text if value.unit or value.noun in value.text else f"{value.text} {value.noun}"
    elif asked.form == "name" and not is_unspaced(statement.text) and asked.language != "german":
        known = fold(asked.text)
        yield from (name.text for name in statement.names if fold(name.text) not in known)


def _with_ranges_joined(text: str, values: list[Value]) -> list[str]:
    """`3 to 5 days` is one answer."""
    if len(values) == 2 and text[values[0].end : values[1].start].strip() in ("(", "（"):
        return [values[0].text]  # `one minute (1min)` says it twice.
    is_range = len(values) == 2 and values[1].start - values[0].end <= len(" and ")
    return [text[values[0].start : values[1].end]] if is_range else [value.text for value in values]


def _trimmed(words: str) -> str:
    """The reader marks whole words, with the punctuation that clings to them."""
    match = _EDGES.fullmatch(words)
    assert match
    kept = match[1] + "." * bool(_ABBREVIATED.search(match[1]) and words.startswith(".", match.end(1)))
    if kept.startswith("[") and kept.endswith("]") and kept[1:-1].istitle():
        return kept[1:-1]
    if kept.startswith("(") and (kept.endswith(")") or ")" not in kept) and kept.count("(") == 1:
        return _trimmed(kept[1:].removesuffix(")"))
    if kept.count(")") > kept.count("(") and kept.endswith(")"):
        return _trimmed(kept[:-1])
    return _trimmed(kept.rpartition("(")[0]) if kept.count("(") > kept.count(")") else kept


def _can_answer(text: str, statement: ParsedStatement) -> bool:
    """It is a few words of one cell, and not a pronoun or the question's own words."""
    is_short = len(text.split()) <= MOST_WORDS and len(text) <= _LONGEST and "\n" not in text
    own, asked = set(content_terms(text)), statement.asked
    is_choice = " or " in asked.text or is_unspaced(text)
    is_new = is_choice or not own <= set(content_terms(asked.text)) or not any(map(str.isalnum, text))
    is_value = not statement.is_row or any(text in cell.value for cell in statement.cells)
    return is_short and is_value and (is_new or text.lower() in ("on", "off", "no"))
