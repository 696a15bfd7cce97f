"""The form of a question, and the shape of answer that it wants."""

from typing import Literal

from citewatch import lang
from citewatch.text.patterns import Pattern

Shape = Literal["fact", "yes_no", "list", "steps", "explanation", "overview"]

WHEN = frozenset({"date", "time"})


def _opening(name: str) -> Pattern:
    """A language without spaces may have its question word anywhere."""
    return lang.pattern(rf"^\W*<spaced asks.{name}>\b|<unspaced asks.{name}>")


# The first that matches holds. No kinds: any figure will do.
_FORMS: list[tuple[str, Pattern, frozenset[str]]] = [
    ("value", lang.pattern("<whole asks.version>"), frozenset({"version"})),
    ("value", lang.pattern("<whole asks.when>"), WHEN | {"century"}),
    ("value", lang.pattern("<whole asks.how_long>"), frozenset({"length", "duration"})),
    ("value", lang.pattern("<whole asks.duration>"), frozenset({"duration"})),
    ("value", lang.pattern("<whole asks.age>"), frozenset({"duration", "count"})),
    ("value", lang.pattern("<whole asks.amount>"), frozenset()),
    ("name", _opening("name"), frozenset()),
    ("open", _opening("reason"), frozenset()),
    ("any", lang.pattern("<whole asks.anything>"), frozenset()),
    ("yes_no", _opening("yes_no"), frozenset()),
]
VERBS_OF_HAVING = "include|use|offer|allow|contain|provide|accept|take|get|support"
# The first that matches holds.
_SHAPES: list[tuple[Shape, Pattern]] = [
    ("overview", lang.pattern("<whole asks.overview>")),
    ("steps", lang.pattern("<whole asks.steps>")),
    ("explanation", lang.pattern("<whole asks.explanation>")),
    ("list", lang.pattern("<whole asks.list>", having=VERBS_OF_HAVING)),
]


def form_of(folded: str) -> tuple[str, frozenset[str]]:
    """The form that the question's words show, and the kinds of value that could answer it."""
    matching = ((form, kinds) for form, pattern, kinds in _FORMS if pattern.search(folded))
    return next(matching, ("any", frozenset[str]()))


def shape_of(folded: str, form: str, *, wants_figure: bool) -> Shape:
    found = next((shape for shape, pattern in _SHAPES if pattern.search(folded)), None)
    if found and not (found == "list" and wants_figure):
        return found
    return "yes_no" if form == "yes_no" else "explanation" if form == "open" else "fact"
