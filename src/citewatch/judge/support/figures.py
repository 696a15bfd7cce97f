"""What a figure counts. The six of `six years` does not give `six titles`, nor 1月 give 1回."""

import re

from citewatch import lang
from citewatch.judge.support.signs import are_one_below_zero
from citewatch.judge.support.stated import stated_figures
from citewatch.text.concepts import key_terms
from citewatch.text.facts import Value, Version, agree, missing_values, read_values, supported_by
from citewatch.text.scripts import KATAKANA, LONG_VOWEL
from citewatch.text.terms import content_terms, is_unspaced
from citewatch.values.quantities import Quantity

_WORDS_AFTER = re.compile(r"(?: [A-Za-z][A-Za-z-]*){1,3}")
_WORD_BEFORE = re.compile(r"([A-Za-z]{3,}) $")
_PLURAL = re.compile(r"[a-z-]{2,}[^su]s|people|men|women|children", re.IGNORECASE)
_PAST_TENSE = re.compile(r" (?:[a-z]+ed|met|ran|won|came|became|flew|shown|seen|held|sold|built)\b")
_DETERMINER = re.compile(r"(?:\b(?:the|a|his|her|its|their)|['’]s) $", re.IGNORECASE)
_KATAKANA_BEFORE = re.compile(f"[{KATAKANA}{LONG_VOWEL}]{{2,}}$")
# Other counters stand in for each other, as 匹 and 頭 do.
_COUNTERS = {counter: use for use, counters in lang.table("counter_uses").items() for counter in counters}
_OTHER_PEOPLE_COUNTERS = lang.words("numbers.people_counters")[1:]
_OF_A_SERIES, _UNITS_OR_COUNTERS, _ORDINAL_ENDINGS = (
    tuple(lang.words(name))
    for name in ("numbers.of_a_series", "numbers.units_or_counters", "numbers.ordinal_endings")
)
_FIRST_STEP = lang.pattern(r"<counts.first_step> (?P<verb>\w+)", re.IGNORECASE)
_LATER_STEP = lang.pattern("<whole counts.before_later_step>[^,;.]*", re.IGNORECASE)
_SO_OFTEN = {1: lang.pattern("<whole counts.once>"), 2: lang.pattern("<whole counts.twice>")}
_TIMES = tuple(lang.words("counts.times"))
_BOTH = lang.pattern(r"<whole counts.both> (?P<noun>\w+)", re.IGNORECASE)
_COUNTS = {"count", "people", "times", "things"}


def unsupported_values(claim: str, text: str) -> list[Value]:
    """The values of `claim` that `text` lacks, or has only as something else."""
    missing = [value for value in missing_values(claim, text) if not _is_signed_in_words(value, claim, text)]
    return [
        value for value in read_values(claim) if value in missing or _only_looks_given(value, claim, text)
    ]


def alternatives_to(value: Value, claim: str, text: str) -> list[Value]:
    """The values of `text` that could stand in the place of `value`, and that the claim does not have."""
    return [
        other
        for other in read_values(text)
        if _family(other) == _family(value)
        and not _differ_in_use(value, claim, other, text)
        and not any(agree(mine, other) for mine in read_values(claim) if _family(mine) == _family(other))
    ]


def could_replace(value: Value, claim: str, other: Value, text: str) -> bool:
    """Whether `other` is the source's figure for the same thing: `two piers` is none for `six lanes`."""
    if other.kind != value.kind or agree(value, other) or _differ_in_use(value, claim, other, text):
        return False
    mine, theirs = _noun_of(value, claim), _noun_of(other, text)
    return not (mine and theirs) or bool(mine & theirs)


def has_only_other_figures(claim: str, text: str) -> bool:
    """`text` lacks a figure of the claim, and those that it has instead are for something else."""
    pairs = [
        (value, other)
        for value in unsupported_values(claim, text)
        for other in missing_values(text, claim)
        if other.kind == value.kind
    ]
    return bool(pairs) and not any(could_replace(value, claim, other, text) for value, other in pairs)


def _noun_of(value: Value, text: str) -> frozenset[str]:
    if not isinstance(value, Quantity) or value.unit or is_unspaced(value.noun):
        return frozenset()
    return key_terms(_counted(value, text) or value.noun)


def is_article(value: Quantity) -> bool:
    """Japanese and Chinese count where English says `a`. 1回 and 1位 say more than that."""
    is_one = value.readings[0].value == 1 and not value.unit and not value.ordinal
    return is_one and is_unspaced(value.text) and _COUNTERS.get(value.noun) not in ("times", "label")


def is_adverb(value: Value, text: str) -> bool:
    """`It first aired` ranks nothing, as `the first episode` does."""
    return (
        value.text == "first"
        and bool(_PAST_TENSE.match(text, value.end))
        and not _DETERMINER.search(text[: value.start])
    )


def is_given_in_words(value: Quantity, claim: str, text: str) -> bool:
    """`Once` gives 1回, `both sides` gives `two sides`, and `save before you go` gives `first save`."""
    number = value.readings[0].value
    if step := _FIRST_STEP.match(claim, value.start):
        earlier = _LATER_STEP.sub("", text)
        return earlier != text and bool(key_terms(step["verb"]) & key_terms(earlier))
    if value.ordinal or value.hedge:
        return False
    if _COUNTERS.get(value.noun) == "times" or value.noun in _TIMES or value.text.endswith(_TIMES):
        return number in _SO_OFTEN and bool(_SO_OFTEN[int(number)].search(text))
    pairs = (key_terms(found["noun"]) for found in _BOTH.finditer(text))
    return number == 2 and any(pair & key_terms(value.noun) for pair in pairs)


def _family(value: Value) -> str:
    # After a capitalised word, a count is read as a version.
    return "count" if isinstance(value, Version) and len(value.parts) == 1 else value.kind


def _is_signed_in_words(value: Value, claim: str, text: str) -> bool:
    """`A loss of $5` is `$(5)`, and so is what was spent, whichever of the two texts has the sign."""
    mine = next((each for each in stated_figures(claim) if each.quantity == value), None)
    return mine is not None and any(are_one_below_zero(mine, other) for other in stated_figures(text))


def _only_looks_given(value: Value, claim: str, text: str) -> bool:
    alike = [other for other in read_values(text) if supported_by(value, other)]
    return bool(alike) and all(
        _differ_in_use(value, claim, other, text) or _number_two_series(value, claim, other, text)
        for other in alike
    )


def _number_two_series(value: Value, claim: str, other: Value, text: str) -> bool:
    """A numbered name is one name: Gemini 7 does not give Apollo 7."""
    mine, theirs = _series(value, claim), _series(other, text)
    return (
        bool(mine and theirs)
        and mine.isascii() == theirs.isascii()
        and mine not in theirs
        and theirs not in mine
    )


def _series(value: Value, text: str) -> str:
    if isinstance(value, Version):
        names_one = (
            value.text.isdecimal() and not _counted(value, text) and key_terms(value.product) - {"#version"}
        )
        return value.product.lower() if names_one and value.product.isascii() else ""
    before = _KATAKANA_BEFORE.search(text[max(0, value.start - 30) : value.start])
    return before[0] if before and value.text.endswith(_OF_A_SERIES) else ""


def _differ_in_use(value: Value, claim: str, other: Value, text: str) -> bool:
    uses = {_use(value, claim), _use(other, text)}
    if "" in uses or len(uses) == 1:
        return _numbers_what_is_counted(value, claim, other, text)
    return not ("count" in uses and uses <= _COUNTS)


def _numbers_what_is_counted(value: Value, claim: str, other: Value, text: str) -> bool:
    """`Five seasons`, from `season five`."""
    before = _WORD_BEFORE.search(text[max(0, other.start - 30) : other.start])
    counted = _counted(value, claim)
    return bool(
        before
        and counted
        and not _counted(other, text)
        and key_terms(before[1]) == key_terms(counted) != set()
    )


def _use(value: Value, text: str) -> str:
    """Empty where the text does not show it, as in a table's cell."""
    if not isinstance(value, Quantity):
        return "count" if isinstance(value, Version) and _counted(value, text) else ""
    if value.unit:
        return "" if value.text.endswith(_UNITS_OR_COUNTERS) else "measure"
    if value.ordinal or text.startswith(_ORDINAL_ENDINGS, value.end):
        return ""
    if is_unspaced(value.noun):
        return (
            _COUNTERS.get(value.noun, "things")
            if value.text.endswith((value.noun, *_OTHER_PEOPLE_COUNTERS))
            else ""
        )
    return "count" if _counted(value, text) else ""


def _counted(value: Value, text: str) -> str:
    """The plural that follows the figure, as `Bowls` in `six Super Bowls`."""
    after = _WORDS_AFTER.match(text, value.end) if not getattr(value, "unit", None) else None
    for word in after[0].split() if after else []:
        if not content_terms(word):
            break
        if _PLURAL.fullmatch(word):
            return word
    return ""
