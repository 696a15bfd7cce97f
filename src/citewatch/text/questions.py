"""A question, parsed once: what it is about, what it asks of that, and of which time."""

from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

from citewatch import lang
from citewatch.text.concepts import key_terms, of_family
from citewatch.text.facts import Value, read_values, without_values
from citewatch.text.languages import language_of
from citewatch.text.query import QueryTerms
from citewatch.text.question_form import WHEN, Shape, form_of, shape_of
from citewatch.text.question_parts import compared_sides, split_question
from citewatch.text.scripts import A_PARTICLE
from citewatch.text.subject import Subject, subject_in
from citewatch.text.terms import fold
from citewatch.text.timing import Timing, timing_of, today
from citewatch.values.periods import Period, period_in
from citewatch.values.quantities import Quantity
from citewatch.values.units import currencies

PEOPLE = frozenset(lang.words("words.people"))
_MEASURED_IN = {
    **dict.fromkeys(("#length", "#width", "#height", "#depth", "#diameter"), frozenset({"length"})),
    **dict.fromkeys(("#population", "#staff"), frozenset({"count"})),
    **dict.fromkeys(lang.words("words.duration"), frozenset({"duration"})),
    "#version": frozenset({"version"}),
    "#area": frozenset({"area"}),
    "#weight": frozenset({"mass"}),
    "#speed": frozenset({"speed", "data rate", "frequency"}),
}
_HOW_MUCH = lang.pattern("(?i)<answers.asks_for_money>")
_UNIT_ASKED = lang.pattern("<asks.unit>")


@dataclass(frozen=True)
class Question:
    text: str
    language: str
    subject: Subject
    shape: Shape
    timing: Timing
    form: str
    """value, name, yes_no, open (why and how), or any (what, which, and bare keywords)."""
    kinds: frozenset[str]
    """Of the values that could answer."""
    topic: frozenset[str]
    given: tuple[Value, ...]
    is_cell: bool = False
    """It fills a table's cell, whether or not its row names a subject."""

    @cached_property
    def query(self) -> QueryTerms:
        return QueryTerms(self.text, self.language)

    @cached_property
    def period(self) -> Period | None:
        """The years, days or quarter that it names."""
        return period_in(self.text)

    @cached_property
    def parts(self) -> list["Question"]:
        """Each thing that it asks, worded to stand alone. An ordinary question is its own only part."""
        text, *later = split_question(self.text)
        first = self if text == self.text.strip() else self._reworded(text)
        return [first, *(self._following(first, text) for text in later)]

    @cached_property
    def sides(self) -> list["Question"]:
        """Of `Which is taller, A or B?`, one question about A and one about B. Empty if it has no such pair."""
        return [self._reworded(text) for text in compared_sides(self.text)]

    @cached_property
    def attribute(self) -> "Question":
        """What it asks of its subject, as a question about `it`."""
        return read_question(self.subject.left_out_of(self.text), self.timing.as_of)

    @property
    def wants_figure(self) -> bool:
        return self.form == "value" or bool(self.kinds)

    @property
    def asks_how_much(self) -> bool:
        """In money. `How much tea` asks for tea."""
        return bool(_HOW_MUCH.search(self.text))

    @property
    def wants_latest_version(self) -> bool:
        return self.timing.wants_latest and "version" in self.kinds

    def takes(self, value: Value) -> bool:
        """Whether `value` is of a kind that could answer."""
        if self.kinds:
            return value.kind in self.kinds
        return self.form in ("value", "any", "yes_no") and value.kind not in WHEN | {"ordinal", "version"}

    def implied_by(self, value: Value) -> frozenset[str]:
        """What a unit says by itself: a sum of money is a price, and a count of people a population."""
        if isinstance(value, Quantity) and not value.unit and value.noun not in PEOPLE:
            return frozenset()
        return frozenset(term for term in self.topic if value.kind in _measured_in(term))

    def spelt_as(self, text: str) -> "Question":
        """With the time that it asks about when `text`, the same words with their capitals, shows its names."""
        return replace(self, timing=timing_of(text, self.timing.as_of, self.shape, self.kinds, self.given))

    def _reworded(self, text: str) -> "Question":
        return read_question(text, self.timing.as_of, self.subject if self.subject.is_given else None)

    def _following(self, first: "Question", text: str) -> "Question":
        part = self._reworded(text)
        if text not in self.text:  # It pointed back, so it is about the same row too.
            return replace(part, subject=replace(part.subject, text=f"{first.text} {text}"))
        # Whoever asks the same again asks it of something else.
        if part.subject.names or first.attribute.topic & part.topic:
            return part
        return replace(part, subject=replace(part.subject, names=first.subject.names))


def read_question(text: str, as_of: date | None = None, subject: Subject | None = None) -> Question:
    """`subject` is what a table's row says that it is about. By default, its own words do."""
    language, folded, given = language_of(text), fold(text).strip(), read_values(text)
    form, kinds = form_of(folded)
    topic = key_terms(_UNIT_ASKED.sub(A_PARTICLE, without_values(text)), language)
    if form in ("value", "any") and not kinds:
        kinds = frozenset().union(*map(_measured_in, of_family(topic, "measure")))
    shape = shape_of(folded, form, wants_figure=form == "value" or bool(kinds))
    timed = subject.left_out_of(text) if subject else text
    return Question(
        text=text,
        language=language,
        subject=subject or subject_in(text),
        shape=shape,
        timing=timing_of(timed, as_of or today(), shape, kinds, given),
        form=form,
        kinds=kinds,
        topic=topic,
        given=given,
    )


def _measured_in(term: str) -> frozenset[str]:
    return currencies() if term in ("#price", "#revenue", "#profit") else _MEASURED_IN.get(term, frozenset())
