"""What each part of a question asks for: its terms, and the kind of value that would answer it."""

import re
from dataclasses import dataclass

from citewatch.tasks.rank.query import Query
from citewatch.tasks.text.facts import Value, borne_by, read_names, read_values
from citewatch.tasks.text.languages import FUNCTION_WORDS, language_of
from citewatch.tasks.text.parts import question_parts
from citewatch.tasks.text.terms import fold, is_unspaced

MAX_PARTS = 4

# The first that matches gives the kind. Its words say what is wanted, so an answer need not repeat them.
_KINDS = {
    "date": r"(?:^|[,;] )(?:(?:since|until|by|from|and) )?when\b(?! (?:i|you|we|a|an|\w+ing)\b)"
    r"|\b(?:what|which) (?:year|date|day|month|century|time)\b|\bwann\b|\bwelche[mn] (?:jahr|tag)\w*"
    r"|\bcuándo\b|\bqué (?:año|fecha|día)\b|^quand\b|\bquelle (?:année|date)\b|^quando\b|\bкогда\b|\bкаком году\b"
    r"|いつ(?!も)|何年(?![間分])|何月|何日(?!間)|何時(?!間)|何世紀|什么时候|何时|哪一?年|เมื่อใด|เมื่อไร|ปีใด|ปีอะไร|언제",
    "figure": r"\bhow (?:many|much|long|tall|high|big|large|far|old|deep|wide|heavy|fast|hot|cold)\b"
    r"|\bwhat (?:percentage|percent|proportion)\b|\bwie ?(?:viele?|lange?|hoch|groß|alt|weit|tief|breit)\b"
    r"|\bcuánt[oa]s?\b|\bcombien\b|\bquant[oaie]s?\b|\bсколько\b|いくつ|いくら|どの[くぐ]らい|どれ[くぐ]らい"
    r"|何(?:メートル|キロ\w{0,4}?(?=で)|パーセント|トン|時間|[人個回歳円台本件名枚冊階倍%年日分秒])|多少|多[长高大久远]|กี่|เท่าไร|몇|얼마",
    "name": r"^who(?:m|se)?\b(?! (?:is|was|are|were) (?!the\b))|\bby whom\b|^wer\b|\bquién(?:es)?\b",
}
_KIND = {kind: re.compile(pattern, re.IGNORECASE) for kind, pattern in _KINDS.items()}
_DIMENSIONS = {
    "length": r"\b(?:tall|high|far|deep|wide|hoch|tief|breit)\b|メートル",
    "length time duration": r"\b(?:long|lange?)\b",
}
_MEASURE = re.compile(
    r"^what(?:'s| is| was| are) the (?:\w+ )?(?:height|length|depth|width|weight|population|price|cost)\b"
    r"|(?:高さ|長さ|全長|深さ|重さ|人口|価格|料金|値段|面積|標高)は(?:[?？]|$)",
    re.IGNORECASE,
)
_PRONOUN = re.compile(r"\b(?:it|its|they|them|their|he|she|him|his|her)\b", re.IGNORECASE)
_JAPANESE_TOPIC = re.compile(r"(.{2,30}?)[のはがを]")


@dataclass(frozen=True)
class Asked:
    text: str
    query: Query
    kind: str | None
    """`date`, `figure`, `name`, or None if anything may answer."""
    dimensions: frozenset[str]
    """What a figure must measure, if it has a unit."""

    def answers_in(self, sentence: str) -> list[Value]:
        """The values of the kind asked for, other than those that the question itself gives."""
        given = read_values(self.text)
        return [
            value
            for value in read_values(sentence)
            if self._is_of_kind(value) and not any(borne_by(value, known) for known in given)
        ]

    def is_met_by(self, sentence: str) -> bool:
        if self.kind == "name":
            known = fold(self.text)
            return is_unspaced(sentence) or any(fold(name.text) not in known for name in read_names(sentence))
        return self.kind is None or bool(self.answers_in(sentence))

    def _is_of_kind(self, value: Value) -> bool:
        is_date = value.kind in ("date", "time")
        if self.kind == "date":
            return is_date
        if self.kind != "figure" or is_date or value.kind == "ordinal":
            return False
        return not self.dimensions or value.kind in self.dimensions


def read_question(question: str) -> list[Asked]:
    first, *later = question_parts(question)[:MAX_PARTS]
    return [_asked(part) for part in [first, *(_with_subject(part, first) for part in later)]]


def _asked(text: str) -> Asked:
    for kind, pattern in _KIND.items():
        if match := pattern.search(text):
            measures = [names for names, words in _DIMENSIONS.items() if re.search(words, match[0].lower())]
            query = Query(text.replace(match[0], " ", 1), language_of(text))
            return Asked(text, query, kind, frozenset(" ".join(measures).split()))
    return Asked(text, Query(text), "figure" if _MEASURE.search(text) else None, frozenset())


def _with_subject(part: str, first: str) -> str:
    """A later part made to stand alone: `when did it open` becomes `when did Alder Bridge open`."""
    if is_unspaced(part):
        topic = _JAPANESE_TOPIC.match(first)
        has_own = re.match(r".{2,30}?の.+は", part)
        return f"{topic[1]}は{part}" if topic and not has_own and topic[1] not in part else part
    if _names(part) and not _PRONOUN.search(part):
        return part
    subject = _names(first) or _last_words(first)
    return _PRONOUN.sub(lambda _: subject, part, count=1) if _PRONOUN.search(part) else f"{part} {subject}"


def _names(text: str) -> str:
    """The words after the first that have a capital or a digit."""
    return " ".join(
        word.strip("?,") for word in text.split()[1:] if word != word.lower() or word[0].isdigit()
    )


def _last_words(text: str) -> str:
    function_words, words = FUNCTION_WORDS[language_of(text)], text.strip("?, ").split()
    last = max((index for index, word in enumerate(words[:-1]) if word.lower() in function_words), default=-1)
    return " ".join(words[last + 1 :])
