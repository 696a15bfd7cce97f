"""What a sentence claims: its words without the naming of its source, and with its `it` spelled out.

Pronouns are known in English and Japanese. Other languages keep theirs.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile

from citewatch import lang
from citewatch.models.check import Sentence
from citewatch.models.document import Source
from citewatch.models.urls import hostname
from citewatch.text.facts import read_names
from citewatch.text.grammar import PREPOSITIONS, subject_of, subject_start
from citewatch.text.scripts import has_kana

_WHO = r"(?P<who>(?:[^,]|,(?! )|, (?=\d{4})){1,300}?)"
_AS_TOLD = r"(?:according to|as per|per|as (?:reported|stated|noted|described|shown|documented|seen) (?:by|in|on|at))"
_TELLS = (
    r"(?:says?|said|state[sd]?|report(?:s|ed)?|note[sd]?|show(?:s|ed)?|finds?|found|writes?|wrote|explain(?:s|ed)?"
    r"|confirm(?:s|ed)?|argue[sd]?|conclude[sd]?)"
)
_ATTRIBUTIONS = [
    lang.pattern(each, re.IGNORECASE)
    for each in (
        rf"^{_AS_TOLD} {_WHO}(?:, |: )",
        rf"^{_AS_TOLD} (?P<who>https?://\S+) ",
        rf"^as {_WHO} {_TELLS}, ",
        rf", {_AS_TOLD} {_WHO},(?= )",
        rf"(?:,| [—–-])? \(?{_AS_TOLD} {_WHO}\)?(?=\.?$)",
        r"[,;:]? \(?(?:see(?: also)?|via|source:) (?P<who>https?://\S+?)\)?(?=\.?$)",
        rf"^{_WHO} {_TELLS}(?: that|:|(?= (?:the|an?|it|they) )) ",
        r"^(?P<who>[^、。]{1,300}?)<citing.after_teller>、?",
    )
]
_PRONOUN = re.compile(r"(It|They|He|She|Its|Their|His|Her)(['’](?:s|re))?(?= )")
_LATE_PRONOUN = re.compile(r"(it|they|he|she|its|their|his|her)(['’](?:s|re))?\b")
_JAPANESE_PRONOUN = lang.pattern("<ja grammar.subject_pronouns>")
_OWNER_PRONOUNS = tuple(lang.words("grammar.owner_pronouns", "ja"))
[_POSSESSIVE] = lang.words("grammar.possessive", "ja")
# In `It is likely that…`, the word stands for nothing.
_EMPTY_IT = re.compile(
    r"it(?:['’]s| is| was| (?:may|can|should|must|would) be| has been| seems| appears| remains| turns out)"
    r"(?: [a-z]+){0,3}? (?:that|whether)\b|it(?:['’]s| is| was) (?:[a-z]+ly |not |also )?(?:worth|[a-z]+(?<!ed) to)\b"
    r"|it takes .{1,40} to\b",
    re.IGNORECASE,
)
_PLURAL = re.compile(r"[^sui\W]s\b| and |\b(?:people|children|men|women)\b")
_NO_THING = re.compile(
    r"^(?:it|they|he|she|this|that|these|those|there|we|you|i)\b(?! \w)|\b(?:its|their|his|her|them)\b",
    re.IGNORECASE,
)
_LONGEST_PUBLISHER = 8


def without_attribution(text: str, is_source: Callable[[str], bool]) -> str:
    """A page does not say `according to` itself."""
    for pattern in _ATTRIBUTIONS:
        if (match := pattern.search(text)) and is_source(match["who"]):
            rest = text[: match.start()] + text[match.end() :]
            return (
                rest[:1].upper() + rest[1:]
                if rest.partition(" ")[0].isalpha() and rest.partition(" ")[0].islower()
                else rest
            )
    return text


def is_publisher(words: str, source: Source) -> bool:
    """Whether `words` name the site itself, as `the Coast Courier` does coastcourier.example."""
    labels = (hostname(source.retrieval.url) or "").replace("-", "").split(".")[:-1]
    spelled = ["".join(name.words) for name in read_names(words)]
    return len(words.split()) <= _LONGEST_PUBLISHER and any({it, f"the{it}"} & {*labels} for it in spelled)


def with_subjects(sentences: Sequence[Sentence]) -> Iterator[Sentence]:
    """Each with the subject of the sentence before in place of its own pronoun, if nothing else can be meant."""
    subject, named, last = "", "", None
    for sentence in sentences:
        if last and sentence.block != last.block and _are_apart(last, sentence):
            subject = named = ""
        claim = sentence.claim or sentence.text
        if pronoun := _pronoun(claim):
            resolved = _resolved(claim, pronoun, subject, named)
            sentence = sentence.replace(claim=resolved) if resolved != claim else sentence
        elif sentence.kind == "heading":
            # `History` is no subject, but the bridge that the title names still is.
            subject = named = (
                claim if [each.text for each in read_names(claim) if each.sure] == [claim] else ""
            )
        else:
            subject = _subject(claim)
            names = [each.text for each in read_names(claim) if each.sure]
            named = names[0] if len(names) == 1 else ""
        last = sentence
        yield sentence


def _are_apart(one: Sentence, other: Sentence) -> bool:
    """A new paragraph's `it` may be anything that the last one spoke of."""
    return "row" in (one.kind, other.kind) or one.kind == other.kind == "paragraph"


def _subject(claim: str) -> str:
    """Empty if it names no thing, or if the verb's object is a name too, as in `Acme bought Globex`."""
    subject = subject_of(claim)
    if not subject or _NO_THING.search(subject):
        return ""
    end = claim.index(subject) + len(subject)
    later = [name for name in read_names(claim) if name.sure and name.start > end]
    has_rival = later and not has_kana(claim) and PREPOSITIONS.isdisjoint(claim[end : later[0].start].split())
    return "" if has_rival else subject


def _is_plural(subject: str) -> bool:
    """By its words before any preposition. A name such as `Acme Systems` is one thing."""
    head = " ".join(takewhile(lambda word: word not in PREPOSITIONS, subject.split()))
    is_name = any(name.sure and head.endswith(name.text) for name in read_names(head))
    return " and " in head or (not is_name and bool(_PLURAL.search(head.rpartition(" ")[2])))


def _pronoun(claim: str) -> re.Match[str] | None:
    if has_kana(claim):
        return _JAPANESE_PRONOUN.match(claim)
    match = _PRONOUN.match(claim) or _LATE_PRONOUN.match(claim, subject_start(claim))
    return match if match and not _EMPTY_IT.match(claim, match.start()) else None


def _resolved(claim: str, pronoun: re.Match[str], subject: str, named: str) -> str:
    word = pronoun[0].lower()
    # A `she` is a person, and `The bridge was designed by Jane Roe` has one only by name.
    if re.match(r"(?:he|she|his|her)\b", word) and not subject.istitle():
        subject = named if named not in subject else ""
    # After 青葉電機の売上は, a 同社 is the company, not its sales.
    if word.startswith(_OWNER_PRONOUNS):
        subject = subject.partition(_POSSESSIVE)[0]
    # After `The lake has otters`, a `they` is not the lake.
    if not subject or (word.startswith("the") and not _PLURAL.search(subject)):
        return claim
    if word.startswith("it") and _is_plural(subject):
        return claim
    if word in ("its", "their", "his", "her"):
        subject += "'s"
    elif word.isascii() and pronoun[2]:
        subject += " are" if pronoun[2].endswith("re") else " is"
    if not pronoun.start():
        subject = (
            subject[0].upper() + subject[1:] if subject.partition(" ")[0] in ("the", "a", "an") else subject
        )
    return claim[: pronoun.start()] + subject + claim[pronoun.end() :]
