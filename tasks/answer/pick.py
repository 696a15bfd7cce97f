"""The answer without a language model: the quotes that answer best, each its own claim."""

from collections.abc import Sequence
from re import Match

from citewatch.judge.owner import other_party
from citewatch.judge.sections import sections_about
from citewatch.models.answer import Answer, Gap
from citewatch.tasks.answer.assemble import MOST_NEAREST, PartResult, assemble
from citewatch.tasks.answer.candidates import AnswerCandidate, AnswerModels, gather_candidates, with_capitals
from citewatch.tasks.answer.clauses import clause_asked, clause_in
from citewatch.tasks.answer.columns import in_plain_words
from citewatch.tasks.answer.conflicts import (
    find_rivals,
    gives_its_answer,
    is_of_another_time,
    side_of,
    with_amendments,
)
from citewatch.tasks.answer.doubts import doubt_about
from citewatch.tasks.answer.evidence import Evidence
from citewatch.tasks.answer.features import agrees
from citewatch.tasks.answer.figures.result import as_result, better_of, is_for_figures_alone
from citewatch.tasks.answer.figures.value import cell_holding, whole
from citewatch.tasks.answer.over_pages import over_pages
from citewatch.tasks.answer.overview import highlights
from citewatch.tasks.answer.quotes import Quote, quote_at
from citewatch.tasks.answer.reader import Reader
from citewatch.tasks.answer.reworded import by_meaning
from citewatch.tasks.answer.rows import rows_like
from citewatch.tasks.answer.score import (
    Scored,
    Weights,
    confidence_in,
    fitted_weights,
    in_fullest_form,
    score_candidates,
    signals_of,
)
from citewatch.tasks.answer.short import asked_cell, span_of
from citewatch.tasks.rank.ranker import Ranker, rank
from citewatch.text.question_form import VERBS_OF_HAVING
from citewatch.text.question_parts import lacks_a_side
from citewatch.text.questions import Question
from citewatch.text.terms import content_terms
from citewatch.values.cells import figures_of
from citewatch.values.periods import Period, period_in

MOST_PARTS = 12
# Not fitted: a line that opens with the number may also be a schedule's, or a list's.
_OF_A_CLAUSE = 0.55
# For a row that lacks a word of what is asked: under "sure", and with no cell to give, too little to fill one.
_OF_A_ROW_IN_OTHER_WORDS = 0.79
_OF_A_ROW_WITHOUT_IT = 0.45
# How far behind the best a quote may score, and still be given beside it or before it.
NEAR_BEST = 1.0
PREFERRED_NEAR_BEST = 3.0


def pick_answer(question: Question, evidence: Evidence, ranker: Ranker, reader: Reader | None) -> Answer:
    """It has no claims if nothing answers surely enough."""

    def answered(part: Question) -> PartResult:
        if (asked := clause_asked(part.text)) and (clause := _clause(part, asked, evidence)):
            return clause
        if part.timing.window is not None:
            part = part.spelt_as(with_capitals(part.text, evidence.passages))
        figure = evidence.figures.of(part, evidence.sources.values(), ranker)
        if figure and (figure.settles or is_for_figures_alone(part, evidence.sources.values())):
            return as_result(part, figure)
        own = _ranked_for(part, question, evidence, ranker)
        said = better_of(figure, by_sentences(part, own, ranker, reader))
        # A passage that is near in meaning to a statement's row is some other row.
        is_open = not (
            said.quotes or said.needs_calculation or said.too_old or (figure and figure.is_reported)
        )
        return by_meaning(said, own, ranker) if is_open else said

    typed, question = question, in_plain_words(question, evidence.sources.values(), ranker)
    results = []
    for part in question.parts[:MOST_PARTS]:
        entire = answered(part) if question is typed else answered(part)._replace(part=typed)
        # `Pride and Prejudice` is no pair, so a sentence that has both names comes first.
        sides = [] if entire.has_every_word else [answered(side) for side in part.sides]
        if sides and all(side.quotes for side in sides):
            results += sides
        elif sides and entire.quotes and lacks_a_side(part.text, entire.quotes[0].text):
            # One side's figure does not say which is greater.
            results.append(PartResult(entire.part, nearest=entire.quotes))
        else:
            results.append(entire)
    results = [with_amendments(result, evidence) for result in results]
    found = assemble([over_pages(result, evidence.sources) for result in results])
    unasked = (
        Gap.of("too_many_parts", limit=MOST_PARTS, part=part.text) for part in question.parts[MOST_PARTS:]
    )
    return found.replace(gaps=[*found.gaps, *unasked])


def _clause(part: Question, asked: Match[str], evidence: Evidence) -> PartResult | None:
    """Where several sources have a clause of that number, each is only shown."""
    found = [own for source in evidence.sources.values() if (own := clause_in(source, asked))]
    found = [own for own in found if _is_inside(part, own[0])]
    if len(found) == 1:
        return PartResult(part, found[0], confidence=_OF_A_CLAUSE)
    return PartResult(part, nearest=[own[0] for own in found]) if found else None


def by_sentences(part: Question, evidence: Evidence, ranker: Ranker, reader: Reader | None) -> PartResult:
    """`evidence` is ranked for the part."""
    return _decide(part, evidence, *scored_candidates(part, part, evidence, ranker, reader))


def scored_candidates(
    part: Question, question: Question, evidence: Evidence, ranker: Ranker, reader: Reader | None
) -> tuple[list[Scored], Weights]:
    """Best first."""
    passages = _ranked_for(part, question, evidence, ranker).passages
    models = AnswerModels(ranker.model, reader)
    candidates = gather_candidates(part, evidence.sources, passages, models)
    weights = fitted_weights(signals_of(models, candidates))
    return score_candidates(part, candidates, weights), weights._replace(floor=weights.floor_for(part))


def _ranked_for(part: Question, question: Question, evidence: Evidence, ranker: Ranker) -> Evidence:
    """`evidence` was ranked for the whole `question`, so a part of it is ranked again."""
    if part.text == question.text:
        return evidence
    return evidence.replace(passages=rank(part, list(evidence.sources.values()), ranker).passages)


def answerable(part: Question, scored: Sequence[Scored]) -> list[Scored]:
    """Dates and versions are compared, not scored: an old page or another year's figure does not answer."""
    return [
        each
        for each in scored
        if not part.timing.is_too_old(each.candidate.age)
        and each.candidate.words.time != "other"
        and _is_inside(part, each.candidate.quote)
        and not _is_anothers_figure(part, each.candidate)
    ]


def _is_anothers_figure(part: Question, candidate: AnswerCandidate) -> bool:
    """Of another party or period. A row may have the year that is asked for, and its short answer another."""
    quote, figures = candidate.quote, figures_of(candidate.quote.source.document)
    printed = [figure for _, figure in figures.within(quote.sentence_start, quote.end)]
    if not printed:
        return _is_of_the_reports_year(part, quote)
    if other_party(quote.labels[-3:], quote.source, part.text):
        return True
    if held := cell_holding(candidate.short or "", quote.source, quote.sentence_start, quote.end):
        printed = [held]
    asked = part.period
    return asked is not None and all(asked.fit(each.period, figures.calendar) == "other" for each in printed)


def _is_of_the_reports_year(part: Question, quote: Quote) -> bool:
    """Where another year's figure is asked for. A report's sentence that gives no year speaks of its own."""
    document = quote.source.document
    asked, reported = part.period, period_in(document.period or "")
    if not (asked and asked.years and reported and part.wants_figure) or "date" in part.kinds:
        return False
    said = period_in(" ".join([*quote.labels[-1:], quote.text]))
    fit = Period("", asked.years).fit(reported._replace(part=""), figures_of(document).calendar)
    return fit == "other" and not (said and said.years)


def _is_inside(part: Question, quote: Quote) -> bool:
    """Whether it lies in the sections about the subject that a table's row gave, if one did."""
    if not part.subject.is_given:
        return True
    sections = sections_about(part.subject, quote.source)
    return bool(sections and sections.touch(quote.start, quote.end))


def _decide(part: Question, evidence: Evidence, scored: list[Scored], weights: Weights) -> PartResult:
    usable = answerable(part, scored)
    if part.shape == "overview" and (
        found := [
            each
            for each in highlights(part.text, evidence.sources, evidence.passages)
            if _is_inside(part, each)
        ]
    ):
        confidence = confidence_in(usable[0], part, usable, weights) if usable else 0.0
        return PartResult(part, found, confidence=max(confidence, weights.floor))
    sure = [each for each in usable if confidence_in(each, part, [each], weights) >= weights.floor]
    if not usable or confidence_in(usable[0], part, usable, weights) < weights.floor:
        if rows := _rows_with_every_word(part, usable):
            return PartResult(part, rows, confidence=weights.floor)
        return _unanswered(part, evidence, scored, weights)
    best = in_fullest_form(_leading(part, sure or usable[:1]), sure)
    first = best.candidate
    # What is said of a namesake, as of another bridge, disputes nothing.
    of_the_subject = (
        each.candidate for each in sure if each.candidate.signs["namesake"] <= first.signs["namesake"]
    )
    rivals = find_rivals(part, side_of(first), list(map(side_of, of_the_subject)))
    taken = [first.quote, *(rival.quote for rival in rivals)]
    others = [each for each in sure if not any(each.candidate.quote is quote for quote in taken)]
    rows = _rows_like(part, first.quote)
    beside = [
        each.candidate.quote
        for each in others
        if each.score >= best.score - NEAR_BEST
        and not agrees(first, each.candidate)
        and not is_of_another_time(part, first, each.candidate)
        and (not first.short or each.candidate.quote.is_row or each.candidate.page != first.page)
    ]
    doubt = doubt_about(part, first, [each.candidate for each in usable])
    span = span_of(first.short or "", first.quote, first.words.statement, first.mark)
    fitting = [side_of(each.candidate) for each in others if agrees(first, each.candidate)]
    return PartResult(
        part,
        rows or [first.quote],
        short=whole(first.short, first.quote.source, first.quote.sentence_start, first.quote.end, span),
        confidence=max(
            weights.floor, min(confidence_in(best, part, usable, weights), _most_for(part, first), doubt.most)
        ),
        agreeing=[side.quote for side in fitting if gives_its_answer(side_of(first), side)],
        vaguer=[side.quote for side in fitting if not gives_its_answer(side_of(first), side)],
        beside=[] if rows else [*doubt.quotes, *beside],
        rivals=[(rival.quote, rival.short) for rival in rivals],
        has_every_word=first.words.near > 0.8,
    )


def _most_for(part: Question, candidate: AnswerCandidate) -> float:
    """The highest confidence that it can have. A row seems to answer whatever is asked of the thing that it names."""
    words, statement = candidate.words, candidate.words.statement
    if part.shape != "fact" or not statement.is_row or words.foreign or candidate.is_newest:
        return 1.0
    lacking = part.topic - part.subject.terms - statement.matched - statement.context
    if not lacking or candidate.quote.labelled or asked_cell(statement):
        return 1.0
    return _OF_A_ROW_IN_OTHER_WORDS if candidate.short else _OF_A_ROW_WITHOUT_IT


def _rows_like(part: Question, first: Quote) -> list[Quote]:
    rows = rows_like(first, part.text) if part.shape == "list" and not first.labelled else []
    return [row for row in rows if _is_inside(part, row)]


def _rows_with_every_word(part: Question, usable: Sequence[Scored]) -> list[Quote]:
    """No one row answers `Which plans have backups?`, so each scores low though together they are the answer."""
    first = next((each.candidate.quote for each in usable if each.candidate.quote.is_row), None)
    rows = _rows_like(part, first) if first else []
    said = content_terms(f"{rows[0].title_and_heading}\n{rows[0].text}\n{VERBS_OF_HAVING}") if rows else []
    return rows if set(content_terms(part.text)).issubset(said) else []


def _leading(part: Question, sure: Sequence[Scored]) -> Scored:
    """The best, unless a preferred source, the steps themselves or a later report of an event is near it."""
    top = sure[0]
    near = [each for each in sure if each.score >= top.score - PREFERRED_NEAR_BEST]
    if preferred := next((each for each in near if each.candidate.quote.source.preferred), None):
        return preferred
    if part.shape == "steps":
        with_lines = (each for each in near if "\n" in each.candidate.quote.text)
        return next((each for each in with_lines if each.score >= top.score - NEAR_BEST), top)
    later = (
        each
        for each in near
        if each.score >= top.score - 2 * NEAR_BEST
        and is_of_another_time(part, top.candidate, each.candidate)
        and (each.candidate.age or 0) < (top.candidate.age or 0)
    )
    return min(later, key=lambda each: (each.candidate.age or 0) // 30, default=top)


def _unanswered(part: Question, evidence: Evidence, scored: Sequence[Scored], weights: Weights) -> PartResult:
    old = [
        each.candidate.quote
        for each in scored
        if part.timing.is_too_old(each.candidate.age)
        and confidence_in(each, part, [each], weights) >= weights.floor
    ]
    # No sentence was good enough to give, so the reader gets whole passages.
    nearest = [
        quote_at(evidence.sources[each.retrieval_id], each.start, each.end, score=each.score)
        for each in evidence.passages[:MOST_NEAREST]
    ]
    return PartResult(part, nearest=[*old, *nearest], too_old=old[:1])
