"""Splitting a sentence: into clauses, and into the parts that it states, each worded to be judged alone."""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from citewatch import lang
from citewatch.text.concepts import key_terms
from citewatch.text.facts import read_values
from citewatch.text.grammar import ARTICLES, PREPOSITIONS, is_verb, may_be_verb, subject_span, without_adverbs
from citewatch.text.scripts import HIRAGANA, has_kana
from citewatch.text.terms import is_unspaced

MOST_PARTS = 6
_JOINS_LESS = "<clauses.joining_less>|[-–—]"
_BREAK = lang.pattern(rf"[;；、\n]|[,，](?!(?<=\d.)\d)|\s(?:<clauses.joining_parts>|{_JOINS_LESS})\s")
# No part ends inside a quotation, brackets, a range or a pair that acts together, nor after a Japanese topic.
_WHOLE = lang.pattern(
    r'"[^"]*"|“[^”]*”|「[^」]*」|\([^()]*\)|（[^（）]*）|\bbetween (?:\S+ ){1,5}?and \S+'
    r"|(?<=[a-z]), (?=[A-Z][\w ]{1,25}(?:[.;]|, (?![A-Z]|and )|$))|(?<=\d), (?=\d{4}\b)"
    r"|(?:(?<=\band )|(?<=\bbut )|(?<=; ))(?:in|on|at|by|after|since|for|as of) [^,;]{1,30}, "
    rf"|(?<= )(?:{_JOINS_LESS}|because of)(?= )|\bthat,|,(?! )|(?<![{HIRAGANA}])、|<clauses.particles>、"
)
[_TOPIC_MARK] = lang.words("grammar.topic_mark", "ja")
_RELATIVE = ("which", "who")
_PRONOUNS = ("it", "he", "she", "they")
_LONGEST_ITEM = 5
_LONGEST_FACT, _LONGEST_UNSPACED_FACT = 100, 40


class Part(NamedTuple):
    start: int
    end: int
    """Where its own words stand in the sentence."""
    text: str
    """With the words that it shares with the others: `It reads TOML` of `It writes and reads TOML`."""


def clause_spans(text: str) -> list[tuple[int, int]]:
    breaks = list(_BREAK.finditer(text))
    starts, ends = [0, *(match.end() for match in breaks)], [*(match.start() for match in breaks), len(text)]
    return list(zip(starts, ends, strict=True))


def split_clauses(text: str) -> list[str]:
    return [text[start:end] for start, end in clause_spans(text)]


def part_at(sentence: str, offset: int) -> str:
    """What the sentence states at `offset`, worded to stand alone."""
    return next((part.text for part in parts_of(sentence) if part.start <= offset < part.end), sentence)


def states_one_fact(sentence: str) -> bool:
    longest = _LONGEST_UNSPACED_FACT if is_unspaced(sentence) else _LONGEST_FACT
    return len(sentence) <= longest and not parts_of(sentence)


@lru_cache(maxsize=1024)
def parts_of(sentence: str) -> tuple[Part, ...]:
    """Empty for a sentence that states one thing or cannot be split safely, and for a table's row."""
    if " | " in sentence:
        return ()
    begin, end = subject_span(sentence) or (0, 0)
    subject = sentence[begin:end]
    pieces = _pieces(sentence, end)
    parts = [Part(*pieces[0], sentence[slice(*pieces[0])])]
    for start, stop in pieces[1:]:
        own, last = sentence[start:stop], parts[-1]
        if is_unspaced(own):
            has_own = not (subject and has_kana(sentence)) or _TOPIC_MARK in own
            parts.append(Part(start, stop, own if has_own else subject + _TOPIC_MARK + own))
        elif shared := _shared_object(last.text, own):
            word = own.removesuffix(shared)
            first = last.text.rpartition(" ")[2]
            parts[-1] = Part(last.end - len(first), last.end, last.text + shared)
            parts.append(Part(start, start + len(word), last.text.removesuffix(first) + own))
        else:
            parts.append(Part(start, stop, _completed(own, last.text, subject)))
    stating = [each for each in parts if each.text != subject and _states_something(sentence, each, end)]
    is_sound = not _splits_a_subject(sentence, pieces, end) and not _has_fragment(stating)
    return tuple(stating) if 1 < len(stating) <= MOST_PARTS and is_sound else ()


def _splits_a_subject(sentence: str, pieces: list[tuple[int, int]], subject_end: int) -> bool:
    """`Roe, Lee and Kim left`: an `and` comes before the first verb."""
    if pieces[0][1] > subject_end:
        return False
    for (start, end), (following, _) in pairwise(pieces[1:]):
        if _has_verb(sentence[start:end]):
            break
        if " and " in sentence[end:following]:
            return True
    return False


def _has_fragment(parts: list[Part]) -> bool:
    """A part with no verb, beside others that have one, was cut in the wrong place."""
    return len({_has_verb(each.text) for each in parts if not is_unspaced(each.text)}) > 1


def _has_verb(text: str) -> bool:
    return any(map(may_be_verb, text.split()))


def _pieces(sentence: str, subject_end: int) -> list[tuple[int, int]]:
    """The clauses, with the subject and whatever else belongs together left whole."""
    masked = _WHOLE.sub(lambda match: "_" * len(match[0]), sentence.rstrip(".。!"))
    for start, end in [(0, subject_end), *((value.start, value.end) for value in read_values(sentence))]:
        masked = masked[:start] + "_" * (end - start) + masked[end:]
    spans = [(end - len(sentence[start:end].lstrip()), end) for start, end in clause_spans(masked)]
    return [(start, end) for start, end in spans if sentence[start:end] not in ("", "however")] or [(0, 0)]


def _states_something(sentence: str, part: Part, subject_end: int) -> bool:
    own = sentence[part.start : part.end]
    return part.end > subject_end and bool(key_terms(own) or read_values(own))


def _shared_object(before: str, own: str) -> str:
    """The ` TOML` of `parsing and writing TOML`."""
    first, (second, _, rest) = before.rpartition(" ")[2], own.partition(" ")
    are_alike = first.islower() and any(
        first.endswith(it) and second.endswith(it) for it in ("ing", "ed", "s")
    )
    is_object = before.split()[-2:-1] and (
        first.endswith("ing") or not any(map(may_be_verb, before.split()[1:-1]))
    )
    return f" {rest}" if rest and are_alike and is_object else ""


def _completed(own: str, before: str, subject: str) -> str:
    """`own` with what it takes from the part before it, or from the sentence's subject."""
    words = own.split() or [""]
    head = (without_adverbs(words) or words)[0]
    if head in _RELATIVE:
        return " ".join([_last_phrase(before), *words[1:]])
    if head in _PRONOUNS:
        return " ".join([subject or head, *words[1:]])
    if head in ("whose", "where", "when", "that"):
        return f"{before}, {own}"
    is_phrase = head.endswith("ing") or (head in PREPOSITIONS and ", " not in own)
    if not (is_phrase or may_be_verb(head)) and subject_span(own):
        return own
    if before == subject:
        return f"{subject} {own}" if may_be_verb(head) else f"{subject} is {own}"
    if is_verb(head) or (may_be_verb(head) and len(words) > 1):
        return f"{subject} {own}".strip()
    if head in PREPOSITIONS or head.endswith("ing") or len(words) > _LONGEST_ITEM:
        earlier = before.rpartition(f" {head} ")[0] if head in PREPOSITIONS else ""
        return f"{earlier} {own}" if earlier else f"{before}, {own}"
    return before.removesuffix(_last_phrase(before)) + own


def _last_phrase(text: str) -> str:
    """The words after its last verb or preposition."""
    words = text.split(" ")
    for place in range(len(words) - 1, max(len(words) - _LONGEST_ITEM - 1, 0), -1):
        if words[place].lower() in ARTICLES:
            return " ".join(words[place:])
        if words[place - 1] in PREPOSITIONS or may_be_verb(words[place - 1]):
            return " ".join(words[place:])
    return text if len(words) <= _LONGEST_ITEM else words[-1]
