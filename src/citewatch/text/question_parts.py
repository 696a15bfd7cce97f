"""The parts of a question that asks several things."""

import re
from itertools import pairwise

from citewatch import lang
from citewatch.text.concepts import FAMILY, key_terms
from citewatch.text.facts import read_names, read_values
from citewatch.text.languages import FUNCTION_WORDS, PRONOUN, language_of
from citewatch.text.patterns import Pattern
from citewatch.text.sentences import sentence_spans
from citewatch.text.terms import is_unspaced

_ASKING = lang.pattern(r"<whole parts.question_words>|^\W*<parts.helping_verbs>\b", re.IGNORECASE)
_ASKING_MARK = lang.pattern("[?？]|<parts.question_ending>")
_BREAK = lang.pattern(
    r"(?<=[?？])\s*(?:<spaced parts.also>,? |<unspaced parts.also>、?)?|[;；\n]\s*"
    r"|(?:, (?:<parts.and> )?| <parts.and> )(?=(?:<parts.prepositions> )?¿?<spaced parts.question_words>\b)"
    r"|<parts.breaks>",
    re.IGNORECASE,
)
_RELATIVE = Pattern(
    r", (?:\w+ )?(?:which|who|whom|whose|where|when)\b(?! (?:is|was|did|does) the\b| (?:\w+ ){1,2}(?:it|they|them)\b)"
)


# Two properties of one thing, and the question for either.
_PAIRS = list(
    zip(lang.patterns("parts.two_properties", re.IGNORECASE), lang.words("parts.one_property"), strict=True)
)
_MAY_HAVE_A_PAIR = lang.pattern("<parts.between_properties>")


_BETWEEN_NAMES = re.compile(r",? (?:and|or|vs\.?|versus) (?:the )?")
_COMPARING = re.compile(r"\b(?:(tall|long|high|deep|fast|old)er|compare)\b", re.IGNORECASE)
JAPANESE_TOPIC = lang.pattern("<ja parts.topic>")
_OWN_SUBJECT = lang.pattern("<ja parts.own_subject>")
[_TOPIC_MARK] = lang.words("grammar.topic_mark", "ja")


def split_question(question: str) -> list[str]:
    """Each thing that `question` asks, worded to stand alone."""
    clauses = _clauses(_without_instructions(question))
    first, *later = (part for clause in clauses for part in _properties(clause))
    return list(dict.fromkeys([first, *(with_subject(part, first) for part in later)]))


def compared_sides(question: str) -> list[str]:
    """`Which is taller, A or B?` as one question about A and one about B. Empty if it has no such pair."""
    for one, other in pairwise(name for name in read_names(question) if name.sure):
        if _BETWEEN_NAMES.fullmatch(question, one.end, other.start):
            before = _COMPARING.sub(lambda word: word[1] or "", question[: one.start])
            return [f"{before}{name.text}{question[other.end :]}" for name in (one, other)]
    return []


def lacks_a_side(question: str, quote: str) -> bool:
    """Whether `question` compares things by name, and `quote` leaves one of them out."""
    names = (name.text for name in read_names(question) if name.sure)
    return bool(_COMPARING.search(question)) and not all(name in quote for name in names)


def _without_instructions(question: str) -> str:
    """After a question mark, a sentence that asks nothing and names nothing only says how to answer."""
    asked_by = min((question.index(mark) for mark in "?？" if mark in question), default=len(question))
    for start, end in reversed(sentence_spans(question)):
        sentence = question[start:end]
        names_something = read_values(sentence) or any(name.sure for name in read_names(sentence))
        if start > asked_by and not _asks(sentence) and not names_something:
            question = question[:start] + question[end:].lstrip()
    return question


def _asks(text: str) -> bool:
    return bool(_ASKING.match(text) or _ASKING_MARK.search(text))


def _properties(question: str) -> list[str]:
    """`the length and the cost` are two things, where `the pros and cons` are one."""
    for pattern, template in _PAIRS if _MAY_HAVE_A_PAIR.search(question) else ():
        match = pattern.fullmatch(question)
        both = key_terms(f"{match['one']} {match['other']}") if match else frozenset()
        if match and any(FAMILY.get(term) in ("measure", "event") for term in both):
            return [template.format(match[each], of=match["of"]) for each in ("one", "other")]
    return [question]


def _clauses(question: str) -> list[str]:
    parts, start, breaks = [], 0, list(_BREAK.finditer(question))
    # In `A, B, and C` the commas part questions too.
    listed_until = max((match.start() for match in breaks if "and" in match[0]), default=-1)
    for match in breaks:
        piece = question[start : match.start()].strip()
        # `When and where was it built?` breaks into nothing that could be looked for.
        whole = len(piece.split()) > 2 or (len(piece) > 4 and not piece.isascii())
        relative = match.start() > listed_until and _RELATIVE.match(question, match.start())
        rest = question[match.end() :]
        goes_on = _asks(rest) if piece.endswith(("?", "？")) else _ASKING.search(rest)
        if whole and not relative and _ASKING.search(piece + match[0]) and goes_on:
            parts.append(piece)
            start = match.end()
    return [*parts, question[start:].strip()]


def with_subject(part: str, first: str) -> str:
    """`when did it open` becomes `when did Alder Bridge open`. A part that does not point back stays as it is."""
    if is_unspaced(part):
        topic = JAPANESE_TOPIC.match(first)
        has_own = _TOPIC_MARK in part or has_own_subject(part)
        return topic[1] + _TOPIC_MARK + part if topic and not has_own and topic[1] not in part else part
    pronoun = PRONOUN.search(part)
    # After `Alder's revenue`, `it` may be either, and the names alone are neither.
    is_unclear = re.search(r"['’]s ", f"{names_in(first)} ")
    if not pronoun or is_unclear or (not names_in(first) and PRONOUN.search(first)):
        return part
    return part[: pronoun.start()] + (names_in(first) or _last_words(first)) + part[pronoun.end() :]


def has_own_subject(japanese: str) -> bool:
    """Or an object. One that follows a question word is what is asked for: `どの会社が`."""
    asking = _ASKING.search(japanese)
    return bool(_OWN_SUBJECT.search(japanese[: asking.start()] if asking else japanese))


def names_in(text: str) -> str:
    """The words after the first that have a capital or a digit."""
    return " ".join(
        word.strip("?,") for word in text.split()[1:] if word[0].isdigit() or word not in (word.lower(), "I")
    )


def _last_words(text: str) -> str:
    function_words, words = FUNCTION_WORDS[language_of(text)], text.strip("?, ").split()
    last = max((index for index, word in enumerate(words[:-1]) if word.lower() in function_words), default=-1)
    return " ".join(words[last if words[last] == "the" else last + 1 :])
