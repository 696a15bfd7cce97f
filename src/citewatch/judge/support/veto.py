"""What no model can overrule: a claim has its source's figures, dates and addresses, and allows nothing forbidden."""

from collections.abc import Sequence

from citewatch.judge.support.figures import (
    could_replace,
    is_adverb,
    is_article,
    is_given_in_words,
    unsupported_values,
)
from citewatch.judge.support.names import without_owner
from citewatch.judge.support.polarity import denied_item
from citewatch.judge.support.premise import Objection, Premise, SourceSpan
from citewatch.judge.support.signs import is_a_change, speaks_of_change
from citewatch.judge.support.stated import StatedFigure, stated_figures
from citewatch.models.urls import page_url
from citewatch.text.facts import Value, missing_values, read_values
from citewatch.text.reference_marks import URL
from citewatch.values.cells import figures_of
from citewatch.values.periods import Fit, Period, period_in
from citewatch.values.quantities import Quantity
from citewatch.values.units import currencies


def veto(claim: str, premise: Premise) -> Objection | None:
    retrieval = premise.sentences[0].source.retrieval
    given = "\n".join([premise.text, retrieval.requested_url, retrieval.url])
    for link in URL.findall(claim):
        if page_url(link) not in given and link not in given:
            return Objection(f"The source does not give {link} there.")
    if (source := premise.sentences[0].source).document.subject:
        claim = without_owner(claim, source)
    if denied := denied_item(claim, premise):
        return denied
    return _wrong_figure(claim, premise) or _wrong_period(claim, premise) or _only_a_change(claim, premise)


def _wrong_figure(claim: str, premise: Premise) -> Objection | None:
    nearest = premise.sentences[0].text
    lacking = unsupported_values(claim, premise.text)
    # Beside a figure that the sentence gives, one that its label gives says which thing is meant.
    if len(lacking) < len(read_values(claim)):
        lacking = [value for value in lacking if value in unsupported_values(claim, premise.own_labels)]
    # As a row prints them, figures may lack their scale, and so are no others to offer.
    others = [] if _is_scaled(premise.sentences[0]) else missing_values(nearest, claim)
    for value in lacking:
        for other in others:
            if could_replace(value, claim, other, nearest):
                reason = f"The source gives {other.text} where the claim has {value.text}."
                return Objection(reason, contradicts=True, lacking=value.text)
        if not _needs_no_mention(value, claim, premise):
            return Objection(f"The source does not give {value.text} for this.", lacking=value.text)
    return None


def _is_scaled(sentence: SourceSpan) -> bool:
    document = sentence.source.document
    cells = figures_of(document).within(sentence.start, sentence.end) if document.cells else ()
    return any(cell.step > 1 and cell.text not in sentence.text for _, cell in cells)


def _wrong_period(claim: str, premise: Premise) -> Objection | None:
    """Each sentence that has a figure of the claim has it for another time."""
    for mine in stated_figures(claim):
        objections = [
            _for_another_time(mine, theirs, sentence)
            for sentence in premise.sentences
            for theirs in stated_figures(sentence.text)
            if mine.periods and mine.quantity.unsigned.supported_by(theirs.quantity.unsigned)
        ]
        if objections and all(objections):
            return objections[0]
    return None


def _only_a_change(claim: str, premise: Premise) -> Objection | None:
    """A report's `a $5 million increase in dividends` does not say that dividends were $5 million."""
    figures = stated_figures(claim) if premise.sentences[0].source.document.subject else ()
    given = (
        [each for sentence in premise.sentences for each in stated_figures(sentence.text)] if figures else []
    )
    for mine in () if any(map(speaks_of_change, figures)) else figures:
        same = [each for each in given if mine.quantity.unsigned.supported_by(each.quantity.unsigned)]
        if mine.quantity.kind in currencies() and same and all(map(is_a_change, same)):
            reason = f"The source gives {same[0].quantity.text} as a change, and the claim as an amount."
            return Objection(reason, lacking=mine.quantity.text)
    return None


def _for_another_time(mine: StatedFigure, theirs: StatedFigure, sentence: SourceSpan) -> Objection | None:
    """A date beside a figure need not be its period, unless each figure has one or the page is a report."""
    document = sentence.source.document
    if document.row_at(sentence.start):
        return None
    calendar = figures_of(document).calendar if document.subject and document.cells else None

    def fits(periods: Sequence[Period]) -> set[Fit]:
        return {own.fit(other, calendar) for own in mine.periods for other in periods}

    alike = [each for each in stated_figures(sentence.text) if each.quantity.kind == theirs.quantity.kind]
    periods = theirs.periods
    if not periods and theirs == alike[0] and (reported := period_in(document.period or "")):
        periods = (reported,)
    if fits(periods) != {"other"}:
        return None
    instead = next((each.quantity.text for each in alike if fits(each.periods) == {"same"}), None)
    if not instead and not document.subject:
        return None
    reason = f"The source gives {theirs.quantity.text} for {periods[0].text}"
    reason += f", and {instead} for {mine.periods[0].text}." if instead else "."
    return Objection(reason, contradicts=bool(theirs.periods), lacking=mine.periods[0].text)


def _needs_no_mention(value: Value, claim: str, premise: Premise) -> bool:
    if isinstance(value, Quantity):
        is_a_word = (
            is_article(value) or is_adverb(value, claim) or is_given_in_words(value, claim, premise.text)
        )
        return is_a_word or value not in unsupported_values(claim, premise.own_labels)
    # A title or heading may say which version or year its sentences are about.
    return value not in unsupported_values(claim, f"{premise.labels}\n{premise.text}")
