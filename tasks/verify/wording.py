"""Judging a claim by its words, for when there is no model to judge its meaning."""

from citewatch.tasks.text.concepts import gist
from citewatch.tasks.text.facts import without_values
from citewatch.tasks.verify.grounds import Grounds, Objection
from citewatch.tasks.verify.marks import without_marks
from citewatch.tasks.verify.quotes import folded


def coverage(claim: str, text: str) -> float:
    """The share of the claim's words, figures aside, that `text` has."""
    wanted = gist(without_values(claim))
    return len(wanted & gist(text)) / len(wanted) if wanted else 1.0


def is_verbatim(claim: str, grounds: Grounds) -> bool:
    return _bare(claim) == _bare(grounds.text)


def _bare(text: str) -> str:
    return folded(without_marks(text)).replace("`", "").rstrip(".。")


def wording_objection(claim: str, grounds: Grounds) -> Objection | None:
    if coverage(claim, grounds.premise) < 0.8:
        return Objection("The quoted text has too few of the claim's words.")
    return None
