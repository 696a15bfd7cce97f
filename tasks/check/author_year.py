"""Citations such as `(Roe et al., 2020)`, and the entries of a reference list that they lead to."""

import re
from collections.abc import Sequence

from citewatch import lang
from citewatch.tasks.check.inline import InlineSpan, InlineSpans
from citewatch.tasks.check.references import YEAR, Entry
from citewatch.text.cldr import month_names
from citewatch.text.names import OPENERS
from citewatch.text.scripts import ALL_HAN, HAN_REPEAT, HIRAGANA, KATAKANA_BLOCK
from citewatch.text.terms import fold

_WORD = r"[A-ZÀ-ÞĀ-ž][\w'’-]*"
_JAPANESE_NAME = f"[{KATAKANA_BLOCK}{ALL_HAN}{HAN_REPEAT}]{{1,20}}"
_NAME = rf"(?:<citing.before_surname> )*{_WORD}(?:(?: (?:of|for|the|on))* {_WORD}){{0,6}}"
_OTHERS = rf"(?:(?:, {_NAME}){{0,5}},? (?:&|and) {_NAME}| et al\.?)?"
_AUTHORS = rf"(?P<authors>{_NAME}{_OTHERS}|{_JAPANESE_NAME}<citing.and_others>?)"
_YEARS = rf"(?P<years>{YEAR}(?:, ?{YEAR}){{0,5}})(?:(?:, ?|: ?)(?:pp?\. ?|ch\. ?)?\d[\d–-]{{0,10}})?"
_ONE = lang.pattern(rf"(?:(?:see(?: also)?|e\.g\.|cf\.),? )?{_AUTHORS}[,，、]? ?{_YEARS}")
_BRACKETS = re.compile(r"[(（\[]([^()（）\[\]]{4,400})[)）\]]")
_IN_SENTENCE = lang.pattern(rf"{_AUTHORS}(?:['’]s)? ?[(（]{_YEARS}[)）]")
_NOT_A_SURNAME = frozenset({"et", "al", "and", *lang.words("citing.and_others")})


class AuthorYear:
    def __init__(self, entries: Sequence[Entry], spans: InlineSpans, *, is_the_style: bool) -> None:
        """`is_the_style` if the text is known to cite this way, so that an unlisted name may be invented."""
        self._spans, self._is_the_style = spans, is_the_style
        self._by_year: dict[str, list[tuple[str, Entry]]] = {}
        for entry in entries:
            for year in set(re.findall(YEAR, entry.text)):
                self._by_year.setdefault(year, []).append((fold(entry.text), entry))

    def resolve(self, text: str) -> str:
        """`text` with each citation held as a span. One that is part of its sentence keeps its words."""
        if not re.search(YEAR, text):
            return text
        return _IN_SENTENCE.sub(self._in_sentence, _BRACKETS.sub(self._in_brackets, text))

    def _in_brackets(self, brackets: re.Match[str]) -> str:
        cited = [_ONE.fullmatch(each.strip()) for each in re.split("[;；]", brackets[1])]
        found = [(each, self._entries(each["authors"], each["years"])) for each in cited if each]
        if len(found) < len(cited) or not any(own or self._cites(each["authors"]) for each, own in found):
            return brackets[0]
        return "".join(self._held("", each[0], own) for each, own in found)

    def _cites(self, unlisted: str) -> bool:
        """In other texts, `(Paris, 1998)` is no citation unless the list says so. `(May 1998)` never is."""
        is_month = any(unlisted.lower() in month_names("en", width) for width in ("wide", "abbreviated"))
        return "et al" in unlisted or (self._is_the_style and not is_month)

    def _in_sentence(self, match: re.Match[str]) -> str:
        """The words that open a sentence have capitals too, so the name may be only the last of them."""
        for word in re.finditer(r"\S+", match["authors"]):
            authors = match["authors"][word.start() :]
            if word[0].lower() not in OPENERS and (entries := self._entries(authors, match["years"])):
                words = match[0][word.start() :]
                return match[0][: word.start()] + self._held(words, words, entries)
        return match[0]

    def _entries(self, authors: str, years: str) -> list[Entry]:
        names = [
            each for each in re.findall(rf"[^\W\d{HIRAGANA}]+", fold(authors)) if each not in _NOT_A_SURNAME
        ]
        found = []
        for year in re.findall(YEAR, years):
            places = [
                (place, entry)
                for text, entry in self._by_year.get(year, [])
                if (place := _place_of(names, text.partition(year)[0])) is not None
            ]
            # Of two papers that Roe had a hand in, the one that she leads is meant.
            found += [min(places, key=lambda each: each[0])[1]] if places else []
        return found

    def _held(self, words: str, written: str, entries: Sequence[Entry]) -> str:
        urls = tuple(url for entry in entries for url in entry.urls)
        return self._spans.hold(InlineSpan(words, urls, () if urls else (f"({written})",)))


def _place_of(names: Sequence[str], head: str) -> int | None:
    """Where the first name stands before the entry's year, if all do. `WHO` is the World Health Organization."""
    words = [each for each in re.findall(r"[^\W\d]+", head) if each not in ("of", "for", "the", "on", "and")]
    if len(names) == 1 and len(names[0]) > 2 and names[0] == "".join(word[0] for word in words):
        return 0
    places = [re.search(rf"(?<![a-z]){re.escape(name)}(?![a-z])", head) for name in names]
    return places[0].start() if places and places[0] and all(places) else None
