"""A claim that is worked out: the result, its formula, and beneath it each premise with its quote."""

from collections.abc import Callable, Iterable, Sequence

from citewatch.models.answer import Citation, Claim, Step
from citewatch.models.retrieval import Retrieval
from citewatch.report import wording
from citewatch.report.escape import clip, plain
from citewatch.report.figures import NUMBER, Mark
from citewatch.report.outline import Item, Line, Words, quoted
from citewatch.report.working import figure_of, look, worked_out

_LONGEST_QUOTE = 600


def kind_of(claim: Claim) -> Words:
    text, tone = wording.worked_kind(claim)
    return Words(f"{text.capitalize()}:", tone, role="kind")


class Workings:
    """Draws the claims of one answer or cell, and remembers what it has shown, so that nothing stands twice."""

    def __init__(self, claims: Sequence[Claim], origin: Callable[[Citation], Line]) -> None:
        """`origin` gives the line that leads to a quote's page."""
        self._claims, self._origin = claims, origin
        self._quotes: set[tuple[str, int, int]] = set()
        self._explained: set[int] = set()

    def note_shown(self, claim: Claim) -> None:
        self._quotes.update(map(_place, claim.citations))

    def item(self, claim: Claim, marks: Sequence[Mark] = (), name: str = "") -> Item:
        """`name` is what the formula above it calls it."""
        named = [Words(f"{name} —", "strong")] if name else []
        line = [*named, kind_of(claim), Words(claim.text, answers=marks, role="statement")]
        has_scope = claim.scope and claim.scope not in claim.text
        notes: list[Line] = [[Words(f"Scope: {claim.scope}", "faint")]] if has_scope else []
        if id(claim) in self._explained:
            return Item([*line, Words("(shown above)", "faint")], role="premise")
        self._explained.add(id(claim))
        if not claim.premises:
            quotes = [note for citation in claim.citations for note in self._quote(citation, claim, marks)]
            return Item(line, notes + quotes, role="premise")
        if claim.calculation:
            formula = [claim.calculation.formula, worked_out(claim, self._claims)]
            notes += [[Words(text, role="formula")] for text in formula]
        else:
            notes.append([Words("Its premises are checked, and its reasoning is not:", "faint")])
        premises = [self._premise(index, claim) for index in claim.premises]
        return Item(line, notes, premises, role="premise")

    def _premise(self, index: int, result: Claim) -> Item:
        inputs = (
            [each for each in result.calculation.inputs if each.claim == index] if result.calculation else []
        )
        figures = [figure_of(given, self._claims).lstrip("-") for given in inputs]
        marks = [*figures, *(number for figure in figures for number in NUMBER.findall(figure))]
        return self.item(self._claims[index], marks, ", ".join(given.name for given in inputs))

    def _quote(self, citation: Citation, claim: Claim, marks: Sequence[Mark]) -> list[Line]:
        origin, is_repeat = self._origin(citation), _place(citation) in self._quotes
        self._quotes.add(_place(citation))
        if plain(citation.quote) == plain(claim.text):
            return [origin]
        if is_repeat:
            return [[Words("Quoted above.", "faint"), *origin]]
        return [[quoted(clip(citation.quote, _LONGEST_QUOTE))._replace(answers=marks)], origin]


def step_lines(steps: Iterable[Step], pages: Callable[[str], Retrieval]) -> list[Line]:
    """`pages` takes a retrieval's id."""
    return [
        [Words(look(step, wording.title(pages(step.retrieval_id)) if step.retrieval_id else None))]
        for step in steps
    ]


def _place(citation: Citation) -> tuple[str, int, int]:
    return citation.retrieval_id, citation.start, citation.end
