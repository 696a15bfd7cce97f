"""How much of a claim's wording its source has, and whether the two are in one language at all."""

import re

from citewatch.judge.support.premise import Premise
from citewatch.text.concepts import key_terms
from citewatch.text.facts import missing_values, read_values, without_values
from citewatch.text.languages import is_english, language_of
from citewatch.text.scripts import has_kana
from citewatch.text.terms import content_terms

# With a smaller share of the claim's words, a text is about something else, whatever a model makes of it.
ON_TOPIC = 0.2


def coverage(claim: str, text: str) -> float:
    """The share of the claim's words, figures aside, that `text` has."""
    wanted = key_terms(without_values(claim))
    return len(wanted & (key_terms(text) | key_terms(without_values(text)))) / len(wanted) if wanted else 1.0


def is_on_topic(claim: str, premise: Premise) -> bool:
    """A bare `$799` has none of a claim's other words, and takes them from its label or title."""
    if coverage(claim, premise.text) >= ON_TOPIC:
        return True
    values, labels = read_values(claim), premise.own_labels
    given, named = (len(values) - len(missing_values(claim, text)) for text in (premise.text, labels))
    if not key_terms(without_values(premise.text)):
        labels = premise.labels
    # A date and a version that stand together need no words.
    return bool(given) and (given + named > 1 or coverage(claim, labels) >= ON_TOPIC)


def is_translated(claim: str, premise: Premise) -> bool:
    """A short sentence or a table row shows little of its language, so every sign must agree."""
    around = f"{premise.text}\n{premise.context}"
    if _language(claim) in (_language(premise.sentences[0].text), _language(around)):
        return False
    # Names are spelled alike in many languages, so only the other words count.
    words = set(content_terms(re.sub(r"\b[A-Z\d][A-Za-z\d]*", " ", claim)))
    return 2 * len(words.intersection(content_terms(around))) < len(words)


def is_all_english(claim: str, premise: Premise) -> bool:
    around = f"{premise.text}\n{premise.context}"
    looks_english = is_english(claim) or (is_english(premise.text) and is_english(around))
    return looks_english and not is_translated(claim, premise)


def _language(text: str) -> tuple[str, bool, bool]:
    """Enough to tell languages apart; kana part Japanese from Chinese."""
    return language_of(text), is_english(text), has_kana(text)
