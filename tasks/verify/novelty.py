"""What a calculated or concluded claim says that its premises do not."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from citewatch.judge.owner import is_owner
from citewatch.models.answer import Claim
from citewatch.models.document import Source
from citewatch.text.facts import Value, missing_names, missing_values, read_values, supported_by
from citewatch.text.names import Name
from citewatch.text.questions import Question
from citewatch.values.dates import Date
from citewatch.values.periods import period_in, without_period
from citewatch.values.quantities import Quantity

_LONGEST_ABBREVIATION = 6
_PLAIN = ("count", "duration", "percent")


class Grounds(NamedTuple):
    """All that a worked-out claim may speak of."""

    question: Question
    premises: Sequence[Claim]
    """With those that they rest on in turn."""
    sources: Iterable[Source]
    """All that were open to the model."""

    @property
    def text(self) -> str:
        return "\n".join(f"{claim.text} {claim.scope or ''}" for claim in self.premises)


def new_figures(text: str, grounds: Grounds, allowed: Collection[Decimal] = ()) -> list[Quantity]:
    """Those that neither a premise nor the question gives. A size alone is not new: `a loss of 5` for -5."""
    given = [*_figures(grounds.text), *_figures(grounds.question.text)]
    return [
        figure
        for figure in _figures(text)
        if not any(_is_given_by(figure, other) for other in given)
        and not (figure.kind in _PLAIN and Decimal(f"{figure.readings[0].value:.15g}") in allowed)
    ]


def why_new(text: str, grounds: Grounds) -> str | None:
    """For a date or a name. The question's own are no excuse: they must not be pinned on other figures."""
    known, said = period_in(grounds.text), period_in(text)
    years = known.years if known else frozenset()
    for year in sorted(said.years - years if said else ()):
        if not (years and min(years) < year < max(years)):
            return f"None of its premises is about {year}."
    for value in missing_values(text, f"{grounds.text}\n{grounds.question.text}"):
        if not isinstance(value, Quantity) and not _is_a_year(value) and value.text in without_period(text):
            return f"None of its premises gives {value.text}."
        if isinstance(value, Date) and value.readings[0].day:
            return f"None of its premises gives {value.text}."
    for name in missing_names(text, grounds.text):
        if name.sure and without_period(name.text) and not _may_name(name, text, grounds):
            return f"None of its premises is about {name.text}."
    return None


def _may_name(name: Name, text: str, grounds: Grounds) -> bool:
    """The cited documents' owner, or what the figure is called. Never whose it is, if that is another."""
    cited = {each.retrieval_id: each for claim in grounds.premises for each in claim.citations}
    words = without_period(name.text)
    owning = {source.retrieval.retrieval_id for source in grounds.sources if is_owner(words, source)}
    if owning:
        return not owning.isdisjoint(cited)
    quoted = "\n".join(text for each in cited.values() for text in (each.quote, *each.context))
    if not missing_names(f"of {words}", quoted):
        return True
    subject = grounds.question.subject
    is_the_row = subject.is_given and any(each.is_in(words) for each in subject.names)
    if is_the_row or text[name.end - 2 : name.end + 2].replace("’", "'").count("'s"):
        return False
    is_abbreviation = words.isupper() and len(words) <= _LONGEST_ABBREVIATION
    return is_abbreviation or words.lower() in grounds.question.text.lower()


def _figures(text: str) -> list[Quantity]:
    return [value for value in read_values(text) if isinstance(value, Quantity) and not value.ordinal]


def _is_given_by(figure: Quantity, other: Quantity) -> bool:
    size = replace(other, readings=tuple(each._replace(value=abs(each.value)) for each in other.readings))
    return supported_by(figure, other) or supported_by(figure, size)


def _is_a_year(value: Value) -> bool:
    return isinstance(value, Date) and not value.readings[0].month
