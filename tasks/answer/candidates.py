"""Gathering the quotes that might answer a question, with what the models make of each."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from citewatch import lang
from citewatch.judge.subject import About, Signs
from citewatch.judge.uncovered import is_uncovered
from citewatch.models.document import Source
from citewatch.models.evidence import Passage
from citewatch.tasks.answer.entries import (
    MOST_ENTRY_PASSAGES,
    card_titles,
    entry_passages,
    is_of_another_size,
    term_of,
    with_its_term,
)
from citewatch.tasks.answer.extent import completed, introduced
from citewatch.tasks.answer.fields import labelled_fact
from citewatch.tasks.answer.newest import NAMES_A_VERSION, version_in, with_newest
from citewatch.tasks.answer.quotes import Quote, quote_at, quotes_in
from citewatch.tasks.answer.reader import Mark, Reader
from citewatch.tasks.answer.short import short_answer, without_note_mark
from citewatch.tasks.answer.word_features import WordFeatures, word_features
from citewatch.tasks.rank.reranker import Reranker, context_of, in_context
from citewatch.tasks.rank.scale import as_log_odds
from citewatch.tasks.rank.surroundings import is_in_notes
from citewatch.text.languages import is_english
from citewatch.text.questions import Question
from citewatch.text.timing import FRESH_DAYS, Timing

PASSAGES_READ = 12
SOURCES_READ = 4
# The cross-encoder reads the best quotes by their words, and the best by the reader's margin.
BY_WORDS = 14
BY_READER = 10
_LONGEST_READ = 700
# So many quotes, cut to so many characters, fit into one pass of the reader.
_MOST_COMPARED = 8
_LONGEST_COMPARED = 400
_COMPARED_IN_ALL = 1600
# A shorter sentence, such as `Default: 4.`, leans on the one before.
_SELF_CONTAINED = 40
_FRESH_BONUS = 3.0
_ORDER_TO_A_MODEL = lang.pattern("<answers.order_to_a_model>", re.IGNORECASE)
_PAGE_STAMP = lang.pattern("<answers.page_stamp>", re.IGNORECASE)
_ASKS_FOR_THE_STAMP = lang.pattern(
    r"\b<spaced answers.asks_for_stamp>|<unspaced answers.asks_for_stamp>", re.IGNORECASE
)


class AnswerModels(NamedTuple):
    reranker: Reranker | None = None
    reader: Reader | None = None


class AnswerCandidate(NamedTuple):
    words: WordFeatures
    signs: Signs
    """Of being about the question's subject, and of being no part of the page's content."""
    age: int | None
    is_newest: bool
    mark: Mark | None
    short: str | None
    log_odds: tuple[float, float] | None
    """The cross-encoder's, on the quote after its context and on the quote alone."""
    compared: float | None = None
    """The reader's margin, when it read the best few quotes as one text."""

    @property
    def quote(self) -> Quote:
        return self.words.quote

    @property
    def page(self) -> str:
        return self.quote.page


def gather_candidates(
    part: Question, sources: Mapping[str, Source], ranked: Sequence[Passage], models: AnswerModels
) -> list[AnswerCandidate]:
    about = {page: About(part.subject, source) for page, source in sources.items()}
    quotes, newest = _quotes(part, sources, about, _worth_reading(part.timing, sources, ranked))
    marks = _marks(part.text, quotes, models.reader) if models.reader else [None] * len(quotes)
    uncovered = float(not part.subject.is_given and is_uncovered(part.subject, sources.values()))
    candidates = []
    for index, (words, mark) in enumerate(zip(word_features(part, quotes), marks, strict=True)):
        quote = words.quote
        signs = about[quote.page].signs(quote.sentence_start, quote.sentence_start + len(quote.sentence))
        short = short_answer(quote, words.statement, mark) if _takes_few_words(part, quote) else None
        candidates.append(
            AnswerCandidate(
                words=words,
                signs=signs
                | {"uncovered": uncovered, "not_content": float(_is_not_content(quote, part.text))},
                age=part.timing.age(quote.source.document, words.statement.values),
                is_newest=index < newest,
                mark=mark,
                short=without_note_mark(quote.labelled) if quote.labelled else short,
                log_odds=None,
            )
        )
    shortlist = _shortlist(part.timing, candidates)
    if models.reranker:
        shortlist = _with_log_odds(part.text, shortlist, models.reranker)
    if models.reader:
        shortlist = _read_together(part, shortlist, models.reader)
    return [_introduced(_with_term(part, each)) for each in shortlist]


def _quotes(
    part: Question, sources: Mapping[str, Source], about: Mapping[str, About], passages: list[Passage]
) -> tuple[list[Quote], int]:
    """All that may answer, and how many at their start are the newest of a series."""
    scores = {passage.retrieval_id: passage.score for passage in reversed(passages)}
    if any(name.is_code for name in part.subject.names[:1]) and not part.subject.is_given:
        lowest = min(scores.values(), default=0.0)
        entries = [
            each for page in sources for each in entry_passages(sources[page], about[page].sections, lowest)
        ]
        known = {(passage.retrieval_id, passage.start) for passage in passages}
        passages = passages + [
            each for each in entries[:MOST_ENTRY_PASSAGES] if (each.retrieval_id, each.start) not in known
        ]
    quotes = [quote for passage in passages for quote in quotes_in(sources[passage.retrieval_id], passage)]
    quotes = [quote for quote in quotes if not is_of_another_size(part, quote)]
    quotes += card_titles(sources, passages)
    newest: list[Quote] = []
    if part.timing.wants_latest or (part.timing.window and not part.timing.is_event):
        quotes, newest = with_newest(part, quotes)
    labelled = [
        quote_at(sources[page], fact.start, fact.end, score=scores.get(page, 0.0))._replace(
            labelled=fact.field.value
        )
        for page in dict.fromkeys(passage.retrieval_id for passage in passages)
        if (sections := about[page].sections)
        and (fact := labelled_fact(part, sources[page].document, sections))
    ]
    return [*newest, *labelled, *(completed(quote, part.shape) for quote in quotes)], len(newest)


def _with_term(part: Question, candidate: AnswerCandidate) -> AnswerCandidate:
    """The newest line's version, or an entry's term, is the answer though no sentence says so."""
    if candidate.is_newest and NAMES_A_VERSION.search(part.text) and "date" not in part.kinds:
        words = candidate.words._replace(value=1.0, predicate=1.0)
        return candidate._replace(words=words, short=version_in(candidate.quote.text) or candidate.short)
    quote, term = with_its_term(part.text, candidate.quote)
    if term is None or candidate.quote.labelled or part.shape != "fact" or part.wants_figure:
        return candidate
    return candidate._replace(words=candidate.words._replace(quote=quote), short=term)


def _introduced(candidate: AnswerCandidate) -> AnswerCandidate:
    """Last, so that the newest line's version is not taken from the line that introduces it."""
    return candidate._replace(words=candidate.words._replace(quote=introduced(candidate.quote)))


def _takes_few_words(part: Question, quote: Quote) -> bool:
    """A list that one sentence gives, as in `Kroger and Albertsons`, is a short answer too."""
    return part.shape == "fact" or (part.shape == "list" and "\n" not in quote.text and not quote.is_row)


def _worth_reading(timing: Timing, sources: Mapping[str, Source], ranked: Sequence[Passage]) -> list[Passage]:
    """The best, and the best of each of the first few sources, which may confirm them."""

    def promise(passage: Passage) -> float:
        return as_log_odds(passage.score) + _freshness(
            timing, timing.age(sources[passage.retrieval_id].document)
        )

    def is_content(passage: Passage) -> bool:
        return not is_in_notes(sources[passage.retrieval_id].document.span_at(passage.start).labels)

    ordered = sorted(ranked, key=lambda passage: (is_content(passage), promise(passage)), reverse=True)
    leaders: dict[str, Passage] = {}
    for passage in ordered:
        leaders.setdefault(passage.retrieval_id, passage)
    preferred = [each for each in leaders.values() if sources[each.retrieval_id].preferred]
    leading = [*list(leaders.values())[:SOURCES_READ], *preferred[:SOURCES_READ]]
    return list(dict.fromkeys([*ordered[:PASSAGES_READ], *leading]))


def _freshness(timing: Timing, age: int | None) -> float:
    is_fresh = age is not None and age <= FRESH_DAYS and (timing.is_event or timing.window is not None)
    return _FRESH_BONUS * (is_fresh - timing.is_too_old(age))


def _is_not_content(quote: Quote, question: str) -> bool:
    """A reference, or else, unless it is asked about, an order to a language model or the date of the last edit."""
    if is_in_notes(quote.labels):
        return True
    if _ORDER_TO_A_MODEL.search(quote.text) and not _ORDER_TO_A_MODEL.search(question):
        return True
    return bool(_PAGE_STAMP.match(quote.sentence)) and not _ASKS_FOR_THE_STAMP.search(question)


def _marks(question: str, quotes: Sequence[Quote], reader: Reader) -> list[Mark | None]:
    """The reader's best span in each quote. It reads whole passages, so that it knows who `she` is."""
    documents = {quote.passage: quote.source.document for quote in quotes}
    passages = [each for each in documents if reader.reads_any_language or is_english(each.text)]
    texts = [
        (context_of(documents[each].title, documents[each].span_at(each.start).labels), each.text)
        for each in passages
    ]
    read = dict(zip(passages, reader.read(_as_written(question, passages), texts), strict=True))
    marks = []
    for quote in quotes:
        offset, text = quote.passage.start, read.get(quote.passage)
        mark = text and text.best_mark(quote.sentence_start - offset, quote.end - offset)
        marks.append(Mark(mark.start + offset, mark.end + offset, mark.margin) if mark else None)
    return marks


def _as_written(question: str, passages: Sequence[Passage]) -> str:
    """The reader learned from questions with capitals and a question mark."""
    question = with_capitals(question, passages)
    return question[0].upper() + question[1:] + "?" * ("?" not in question)


def with_capitals(question: str, passages: Sequence[Passage]) -> str:
    """A question that was typed in lower case, as the pages spell its words."""
    if not question.islower():
        return question
    spellings = Counter(word for each in passages for word in re.findall(r"(?<=[\w,] )\w+", each.text))
    usual = {word.lower(): word for word, _ in reversed(spellings.most_common())}
    return re.sub(r"\w+", lambda word: usual.get(word[0], word[0]), question)


def _shortlist(timing: Timing, candidates: list[AnswerCandidate]) -> list[AnswerCandidate]:
    """Each stretch of text once, though several of its sentences led to it."""

    def by_words(each: AnswerCandidate) -> float:
        words = each.words
        passage = as_log_odds(each.quote.passage.score) + _freshness(timing, each.age)
        is_picked_out = each.is_newest or bool(each.quote.labelled)
        is_doubted = any(each.signs.get(sign) for sign in ("other_row", "under_other_term", "not_content"))
        return (
            0.45 * passage
            + 2.5 * (words.words + words.near)
            + 2 * words.value
            + 100 * (is_picked_out - is_doubted)
        )

    def by_reader(each: AnswerCandidate) -> float:
        return each.mark.margin + _freshness(timing, each.age) if each.mark else -1000

    distinct: dict[tuple[str, int, int], AnswerCandidate] = {}
    for each in sorted(candidates, key=by_words, reverse=True):
        distinct.setdefault((each.page, each.quote.start, each.quote.end), each)
    best = list(distinct.values())
    marked = sorted((each for each in best if each.mark), key=by_reader, reverse=True)[:BY_READER]
    return best[:BY_WORDS] + [each for each in best[BY_WORDS:] if any(each is other for other in marked)]


def _with_log_odds(
    question: str, candidates: list[AnswerCandidate], model: Reranker
) -> list[AnswerCandidate]:
    """Also alone, since under its title every sentence of the right page seems to answer."""
    alone = [_after_its_term(each.quote)[:_LONGEST_READ] for each in candidates]
    placed = [_in_its_context(each.quote) for each in candidates]
    scores = model.log_odds(question, [*placed, *alone])
    return [
        each._replace(log_odds=(scores[index], scores[index + len(candidates)]))
        for index, each in enumerate(candidates)
    ]


def _after_its_term(quote: Quote) -> str:
    """`The default is 100` names its setting nowhere but in the entry's term."""
    term = term_of(quote)
    return f"{term}: {quote.text}" if term and not quote.text.startswith(term) else quote.text


def _in_its_context(quote: Quote) -> str:
    leans_back = len(quote.text) < _SELF_CONTAINED and quote.text == quote.sentence and not quote.is_row
    text = f"{quote.before} {quote.text}".lstrip() if leans_back else quote.text
    return in_context(quote.source.document.title, quote.labels, text[:_LONGEST_READ])


def _read_together(
    part: Question, candidates: list[AnswerCandidate], reader: Reader
) -> list[AnswerCandidate]:
    """Margins from different passages compare poorly. Given the best quotes side by side, the reader chooses."""

    def promise(index: int) -> float:
        each = candidates[index]
        odds = each.log_odds[0] if each.log_odds else as_log_odds(each.quote.passage.score)
        return odds + (each.mark.margin / 2 if each.mark else 0.0) + _freshness(part.timing, each.age)

    marked = [index for index, each in enumerate(candidates) if each.mark]
    text, places = "", {}
    for index in sorted(marked, key=promise, reverse=True)[:_MOST_COMPARED]:
        own = _after_its_term(candidates[index].quote)[:_LONGEST_COMPARED]
        if len(text) + len(own) <= _COMPARED_IN_ALL:
            places[index] = (len(text), len(text) + len(own))
            text += f"{own}\n"
    if not places:
        return candidates
    question = _as_written(part.text, [candidates[index].quote.passage for index in marked])
    [read] = reader.read(question, [("", text)])
    marks = {index: read.best_mark(*place) for index, place in places.items()}
    return [
        each._replace(compared=mark.margin) if (mark := marks.get(index)) else each
        for index, each in enumerate(candidates)
    ]
