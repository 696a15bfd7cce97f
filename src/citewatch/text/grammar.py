"""A rough reading of where a sentence's subject and verb are, in English and Japanese. No parser is used."""

import re

from citewatch import lang
from citewatch.text.scripts import has_kana

_VERBS = """is are was were has have had does do did can cannot could will would may might must shall should
    isn't aren't wasn't doesn't didn't can't won't became began bought broke brought built came chose drew drove fell
    flew fought found gave got grew held kept knew led left lost made meant met paid ran rose said sang sank saw sent
    sold spent spoke stood taught told took went won wore wrote"""
_VERB = re.compile(rf"{'|'.join(_VERBS.split())}|[a-z-]{{2,}}[^e]ed|agreed|used|died")
_PRESENT = re.compile(r"[a-z]{2,}(?<![sui])s|costs?|sets?")
_ADVERB = re.compile(r"also|then|later|now|still|only|never|not|first|often|already|[a-z]{3,}ly")
_PREPOSITIONS = """about across after against among as at before between by during for from in including into of
    on over per since than through to under until via with within without"""
PREPOSITIONS = frozenset(_PREPOSITIONS.split())
ARTICLES = frozenset(["a", "an", "the", "its", "his", "her", "their", "this", "that", "these", "those"])
_OPENING = re.compile(
    rf"\s*(?:(?i:{'|'.join(PREPOSITIONS)}|according|although|while|when|if|because|unlike|despite|born|built"
    r"|however|today|moreover|furthermore|also|meanwhile|later|first|overall|[a-z]{3,}(?:ly|ed))\b"
    r"(?:[^,]|, (?=\d{4}\b)|,(?=\d)){0,120}+, )*"
)
# `In March he won`, where no comma ends the opening phrase.
_LATE_PRONOUN = re.compile(
    r"(?:In|On|At|By|After|Since|From|During|Later|Then) (?:[^\s,]+ ){0,5}?(he|she|they|it) "
)
_TOPIC = lang.pattern("<ja grammar.topic>")
_WORD = re.compile(r"\S+")
_PLURAL_SUBJECT = re.compile(r"(?:[\w-]+ ){0,3}?[\w-]{2,}[^sui\W]s(?= [a-z])")
_LONGEST_SUBJECT = 12


def is_verb(word: str) -> bool:
    """Of those that cannot be a noun."""
    return bool(_VERB.fullmatch(word.rstrip(".,;:").replace("’", "'")))


def may_be_verb(word: str) -> bool:
    return is_verb(word) or bool(_PRESENT.fullmatch(word))


def without_adverbs(words: list[str]) -> list[str]:
    return words[next((n for n, word in enumerate(words) if not _ADVERB.fullmatch(word)), len(words)) :]


def subject_start(sentence: str) -> int:
    if late := _LATE_PRONOUN.match(sentence):
        return late.start(1)
    opening = _OPENING.match(sentence)
    return opening.end() if opening else 0


def subject_span(sentence: str) -> tuple[int, int] | None:
    """After any opening phrase, the words before the verb or, in Japanese, the topic."""
    if has_kana(sentence):
        topic = _TOPIC.search(sentence)
        return topic.span(1) if topic else None
    if late := _LATE_PRONOUN.match(sentence):
        return late.span(1)
    start = subject_start(sentence)
    words = list(_WORD.finditer(sentence, start))[: _LONGEST_SUBJECT + 2]
    for place in range(1, min(len(words), _LONGEST_SUBJECT + 1)):
        before = words[place - 1]
        if before[0].endswith(",") or words[place][0].startswith("("):
            return start, before.start() + len(before[0].rstrip(","))
        if before[0].lower() in ARTICLES | PREPOSITIONS and before[0] not in ("This", "These"):
            continue
        verb, *rest = without_adverbs([each[0] for each in words[place:]]) or [""]
        # In `the ferry fares rose`, the word that ends in s is a noun.
        if is_verb(verb) or (may_be_verb(verb) and rest and not is_verb(rest[0]) and rest[0] != "of"):
            return start, before.end()
    return None


def subject_of(sentence: str) -> str:
    """The words of its subject, or none. A plural's verb has no ending to know it by, so that is a guess."""
    if span := subject_span(sentence):
        return sentence[slice(*span)]
    plural = _PLURAL_SUBJECT.match(sentence)
    return plural[0] if plural else ""
