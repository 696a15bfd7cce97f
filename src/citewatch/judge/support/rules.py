"""What must hold whatever a model thinks: a claim's figures, names and negation are its source's."""

from collections.abc import Sequence

from citewatch.judge.support.better_match import better_match_elsewhere
from citewatch.judge.support.figures import could_replace, is_adverb, is_article, unsupported_values
from citewatch.judge.support.labels import wrong_label
from citewatch.judge.support.names import wrong_names
from citewatch.judge.support.polarity import reversal
from citewatch.judge.support.premise import Objection, Premise
from citewatch.judge.support.rows import wrong_row
from citewatch.judge.support.subject import wrong_subject
from citewatch.models.urls import page_url
from citewatch.text.facts import missing_values, read_values
from citewatch.text.quantities import Quantity
from citewatch.text.reference_marks import URL


def objections(claim: str, premise: Premise) -> list[Objection]:
    if all(sentence.text.endswith(("?", "？")) for sentence in premise.sentences):
        return [Objection("The source only asks.")]
    own = premise.sentences[0].source.retrieval
    given = "\n".join([premise.text, own.requested_url, own.url])
    if made_up := next(
        (link for link in URL.findall(claim) if page_url(link) not in given and link not in given), None
    ):
        return [Objection(f"The source does not give {made_up} there.")]
    others = (rule(claim, premise) for rule in (wrong_subject, *_ON_FIGURES, reversal))
    return [*wrong_names(claim, premise), *filter(None, others)]


def factual_objection(claim: str, premise: Premise) -> Objection | None:
    """On figures and labels alone, for a judge that reads names and negation better than rules do."""
    found = (rule(claim, premise) for rule in (wrong_label, *_ON_FIGURES))
    return next((each for each in found if each and each.firm), None)


def gravest(found: Sequence[Objection]) -> Objection | None:
    return max(found, key=lambda each: each.firm, default=None)


def _wrong_value(claim: str, premise: Premise) -> Objection | None:
    nearest = premise.sentences[0].text
    spare = missing_values(nearest, claim)
    doubt = None
    lacking = unsupported_values(claim, premise.text)
    # Beside a figure that the sentence gives, one that its label gives says which thing is meant.
    if len(lacking) < len(read_values(claim)):
        lacking = [value for value in lacking if value in unsupported_values(claim, premise.own_labels)]
    for value in lacking:
        if alternative := next(
            (other for other in spare if could_replace(value, claim, other, nearest)), None
        ):
            reason = f"The source gives {alternative.text} where the claim has {value.text}."
            return Objection(reason, contradicts=True)
        if isinstance(value, Quantity):
            is_given = is_article(value) or value not in unsupported_values(claim, premise.own_labels)
        else:
            # A title or heading may say which version or year its sentences are about.
            is_given = value not in unsupported_values(claim, f"{premise.labels}\n{premise.text}")
        if not is_given:
            reason = f"The source does not give {value.text} for this."
            doubt = Objection(reason, doubt="first_as_adverb" if is_adverb(value, claim) else None)
            if doubt.firm:
                break
    return doubt


_ON_FIGURES = (_wrong_value, wrong_row, better_match_elsewhere)
