"""What no model can overrule: a claim's figures, dates and addresses are its source's."""

from citewatch.judge.support.figures import could_replace, is_adverb, is_article, unsupported_values
from citewatch.judge.support.premise import Objection, Premise
from citewatch.models.urls import page_url
from citewatch.text.facts import Value, missing_values, read_values
from citewatch.text.reference_marks import URL
from citewatch.values.quantities import Quantity


def veto(claim: str, premise: Premise) -> Objection | None:
    retrieval = premise.sentences[0].source.retrieval
    given = "\n".join([premise.text, retrieval.requested_url, retrieval.url])
    for link in URL.findall(claim):
        if page_url(link) not in given and link not in given:
            return Objection(f"The source does not give {link} there.")
    return _wrong_figure(claim, premise)


def _wrong_figure(claim: str, premise: Premise) -> Objection | None:
    nearest = premise.sentences[0].text
    lacking = unsupported_values(claim, premise.text)
    # Beside a figure that the sentence gives, one that its label gives says which thing is meant.
    if len(lacking) < len(read_values(claim)):
        lacking = [value for value in lacking if value in unsupported_values(claim, premise.own_labels)]
    for value in lacking:
        for other in missing_values(nearest, claim):
            if could_replace(value, claim, other, nearest):
                reason = f"The source gives {other.text} where the claim has {value.text}."
                return Objection(reason, contradicts=True, lacking=value.text)
        if not _needs_no_mention(value, claim, premise):
            return Objection(f"The source does not give {value.text} for this.", lacking=value.text)
    return None


def _needs_no_mention(value: Value, claim: str, premise: Premise) -> bool:
    if isinstance(value, Quantity):
        is_a_word = is_article(value) or is_adverb(value, claim)
        return is_a_word or value not in unsupported_values(claim, premise.own_labels)
    # A title or heading may say which version or year its sentences are about.
    return value not in unsupported_values(claim, f"{premise.labels}\n{premise.text}")
