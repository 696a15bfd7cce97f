"""What a calculated or concluded claim says that its premises do not."""

import re
from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal
from itertools import product
from typing import NamedTuple

from citewatch import lang
from citewatch.judge.owner import is_owner
from citewatch.judge.support.row_context import introduction
from citewatch.models.answer import Claim
from citewatch.models.document import Source
from citewatch.tasks.verify.operands import Operand, figures_in
from citewatch.text.concepts import key_terms
from citewatch.text.facts import (
    missing_names,
    missing_values,
    read_names,
    read_values,
    supported_by,
    without_values,
)
from citewatch.text.names import Mentions, Name, find_names
from citewatch.text.negation import is_negated
from citewatch.text.questions import Question
from citewatch.values.cells import figures_of
from citewatch.values.dates import Date
from citewatch.values.inputs import number_of
from citewatch.values.periods import EARLY_MONTHS, Period, period_in, without_period
from citewatch.values.quantities import Quantity
from citewatch.values.units import unit_named

_MEASURES = frozenset(lang.words("working.measures"))
# `The 3-year average`, `to two decimal places`.
_LARGEST_COUNT = 12
_NEAREST_LABELS = 3
# The number of `10-K` names a form.
_LETTER_AFTER = re.compile(r"-[A-Z]\b")


class Grounds(NamedTuple):
    """All that a worked-out claim may speak of."""

    question: Question
    premises: Sequence[Claim]
    """With those that they rest on in turn."""
    sources: Sequence[Source]
    """All that were open to the model."""

    @property
    def text(self) -> str:
        return "\n".join(map(_words_of, self.premises))

    def cited_by(self, *claims: Claim) -> list[Source]:
        cited = {each.retrieval_id for claim in claims for each in claim.citations}
        return [source for source in self.sources if source.retrieval.retrieval_id in cited]


def new_figures(text: str, grounds: Grounds, numbers: Collection[Decimal]) -> list[Quantity]:
    """Those that no premise gives. A size alone is not new: `a loss of 5` for -5. `numbers` may be named."""
    stated, asked = figures_in(grounds.text), figures_in(grounds.question.text)
    years = period.years if (period := period_in(grounds.text)) else ()
    spans = {len(years), max(years) - min(years)} if years else set()
    counts = {*numbers, *spans, *range(len(grounds.premises) + 1)}

    def is_known(figure: Quantity) -> bool:
        number = number_of(figure) or Decimal(0)
        if any(supported_by(figure, other) or supported_by(figure, other.unsigned) for other in stated):
            return True
        if figure.kind in ("count", "duration") and number in (counts if not figure.hedge else numbers):
            return True
        if (
            not number
            or _LETTER_AFTER.match(text, figure.end)
            or any(is_owner(figure.text, source) for source in grounds.sources)
        ):
            return True
        # The question's figure may be a yardstick, but must not become a fact by being asked about.
        return any(
            supported_by(figure, other)
            and (
                figure.hedge
                or other.hedge
                or is_negated(text)
                or {number, number / 100, 1 + number / 100} & set(numbers)
                or figure.kind == "duration"
                or (figure.kind == "count" and number <= _LARGEST_COUNT)
            )
            for other in asked
        )

    figures = (each for each in read_values(text) if isinstance(each, Quantity) and not each.ordinal)
    return [figure for figure in figures if not is_known(figure)]


def why_new(text: str, grounds: Grounds) -> str | None:
    """For a period or a name. The question's own are no excuse: they must not be pinned on other figures."""
    if said := period_in(text):
        known = {year for claim in grounds.premises for year in _years_of(claim, said, grounds)}
        known |= {year for claim in grounds.premises for year in _years_over(claim)}
        if new := sorted(said.years - known):
            return f"None of its premises is about {new[0]}."
        periods = [period_in(_words_of(claim)) for claim in grounds.premises]
        if said.part and all(Period("", part=said.part).fit(each) != "same" for each in periods):
            return "None of its premises is about that part of the year."
    for value in missing_values(text, grounds.text):
        is_a_day = isinstance(value, Date) and value.readings[0].month
        is_other = not isinstance(value, Quantity | Date) and value.text in without_period(text)
        if is_a_day or (is_other and value.text not in grounds.question.text):
            return f"None of its premises gives {value.text}."
    for name in missing_names(text, grounds.text):
        if not _may_name(name, text, grounds):
            return f"None of its premises is about {name.text}."
    return None


def why_other_inputs(text: str, operands: Sequence[Operand], grounds: Grounds) -> str | None:
    """For an input of another year or company than the result is said to be for."""
    premises = [each.premise for each in operands if not isinstance(each.value, Date)]
    said = period_in(text)
    said = said if said and said.years else period_in(grounds.question.text)
    years = [_years_of(claim, said, grounds) for claim in premises] if said and said.years else []
    for claim, own in zip(premises, years, strict=False):
        if said and own and own.isdisjoint(said.years):
            # An average or a change reaches back from the year that is named, in the same row.
            row = [
                theirs for other, theirs in zip(premises, years, strict=True) if _is_same_row(claim, other)
            ]
            reach = max([len(row) - 1, *_years_spanned(f"{text} {grounds.question.text}")])
            is_earlier = min(said.years) - reach <= max(own) and min(own) < max(said.years)
            if not (is_earlier and any(theirs & said.years for theirs in row)):
                return f"One of its inputs is for {max(own)}, which it does not name."
    reports = [source for source in grounds.cited_by(*premises) if source.document.subject]
    names = [without_period(name.text) for name in read_names(text)]
    names += [figure.text for figure in figures_in(text)]  # Such as 3M.
    unnamed = [source for source in reports if not any(is_owner(name, source) for name in names)]
    if unnamed and len(unnamed) < len(reports):
        return (
            f"One of its inputs is from the report of {unnamed[0].document.subject}, which it does not name."
        )
    return None


def _words_of(claim: Claim) -> str:
    return f"{claim.text} {claim.scope or ''}"


def _years_of(claim: Claim, said: Period, grounds: Grounds) -> frozenset[int]:
    """As `said` would call them: a financial year is not always named for its last day."""
    period = period_in(_words_of(claim))
    if not period or not period.days or said.days:
        return period.years if period else frozenset()
    if said.part:
        return period.years | {year + 1 for year in period.years}
    ends_early = any(day.month in EARLY_MONTHS for day in period.days)
    lags = ends_early and any(figures_of(each.document).calendar.lag for each in grounds.cited_by(claim))
    return period.years | {year - 1 for year in period.years if lags}


def _years_over(claim: Claim) -> frozenset[int]:
    """A premise with no time of its own is for the one year that its quotes stand under."""
    over = period_in(" ".join(label for each in claim.citations for label in each.context[-_NEAREST_LABELS:]))
    own = period_in(_words_of(claim))
    return over.years if over and len(over.years) == 1 and not (own and own.years) else frozenset()


def _years_spanned(text: str) -> list[int]:
    return [int(each.readings[0].value) for each in figures_in(text) if each.kind == "duration"]


def _is_same_row(one: Claim, other: Claim) -> bool:
    mine, theirs = (key_terms(without_values(without_period(claim.text))) for claim in (one, other))
    return mine <= theirs or theirs <= mine


def _before_tables(grounds: Grounds) -> Iterator[str]:
    """What stands over and just before each row that a premise cites."""
    for claim in grounds.premises:
        for citation, source in product(claim.citations, grounds.cited_by(claim)):
            figures = figures_of(source.document)
            if citation.retrieval_id == source.retrieval.retrieval_id and (
                row := figures.row_at(citation.start)
            ):
                yield introduction(figures, row)


def _may_name(name: Name, text: str, grounds: Grounds) -> bool:
    """The cited documents' owner, or what the figure is called. Never whose it is, if that is another."""
    words, question = without_period(name.text), grounds.question
    if not words or unit_named(words):
        return True
    if owning := [source for source in grounds.sources if is_owner(words, source)]:
        return any(source in grounds.cited_by(*grounds.premises) for source in owning)
    is_possessive = text[name.end : name.end + 1] in ("'", "’")
    asked = [each for each in read_names(question.text) if each.sure]
    is_the_row = question.subject.is_given and any(each.is_in(words) for each in question.subject.names)
    if not (name.sure or is_possessive or is_the_row or any(name.words[0] in each.words for each in asked)):
        return True
    citations = [each for claim in grounds.premises for each in claim.citations]
    quoted = [said for each in citations for said in (each.quote, *each.context)]
    quoted += _before_tables(grounds)
    titles = [each.document.subject or "" for each in grounds.cited_by(*grounds.premises)]
    known = Mentions("\n".join([grounds.text, *quoted, *titles]))
    unknown = [word for each in find_names(f"of {words}") for word in each.words if not known.has_word(word)]
    if is_possessive or is_the_row:
        return not unknown
    common = {*_MEASURES, *filter(str.islower, re.findall(r"\w+", question.text))}
    initials = {"".join(word[0] for word in each.words) for each in read_names(text) if each != name}
    is_asked_for = words.lower() in question.text.lower() and name.words[-1] in _MEASURES
    return is_asked_for or all(word in common or word in initials for word in unknown)
