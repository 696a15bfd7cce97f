"""Marks that lost their raised type in an export, as the 1 of `340 passengers.1`."""

import re
from collections.abc import Collection

from citewatch import lang
from citewatch.models.draft import BlockKind
from citewatch.text.grammar import PREPOSITIONS, is_verb
from citewatch.text.names import OPENERS
from citewatch.text.patterns import Pattern
from citewatch.text.scripts import HIRAGANA

_NUMBERS = r"[1-9]\d{0,2}(?:(?:, ?| )[1-9]\d{0,2}(?=[,.;。、]| [^a-z]|\s*\Z)){0,9}"
_AFTER_STOP = Pattern(
    rf"(?P<word>[^\s.]*)(?:[.!?][\"”’)]*|[。！？][」）]?)(?P<numbers>{_NUMBERS})(?=\s*\Z|\s+(?P<next>[^\sa-z]\w*))"
)
_AFTER_COLON = Pattern(rf"(?P<word>[a-z]{{3,}})(?:[:;]| (?=\d+:\s*\Z))(?P<numbers>{_NUMBERS})(?=:?\s*\Z|\s)")
_IN_SENTENCE = Pattern(
    rf"(?P<word>\b[a-z]{{2,}}s|\b(?:19|20)\d\d|[)%”\"]) (?P<numbers>{_NUMBERS})(?=[,;] [^\d])"
)
_JAPANESE = lang.pattern(
    rf"(?P<word>[{HIRAGANA}）」])<ja citing.no_particle> ?(?P<numbers>{_NUMBERS})(?=[。、])"
)
_ENDS_CELL = Pattern(rf"(?P<word>\b[a-z]{{2,}}|[)%]) (?P<numbers>{_NUMBERS})(?= \||\Z)")
_SOURCE_CELL = lang.pattern(rf" \| <citing.source_column>(?:\(s\))?: ({_NUMBERS})(?= \||\Z)")
_PRICE = re.compile(r"[$€£][\d,]+\.\d\d\Z")
_WHOLE_FIGURE = re.compile(r"\(?(?:(?:1[5-9]|20)\d\d|[$€£¥]?\d{1,3}(?:,\d{3})+)")
_BEFORE_A_NUMBER = frozenset(
    [
        "no",
        "fig",
        "vol",
        "p",
        "pp",
        "ch",
        "sec",
        "art",
        "v",
        "ver",
        "approx",
        "ca",
        "version",
        "step",
        "page",
        "level",
        "grade",
    ]
)


def bracketed(text: str, kind: BlockKind, listed: Collection[str | None]) -> str:
    """`text` with brackets round each such number that the reference list has."""

    def mark(match: re.Match[str]) -> str:
        written = match["numbers"]
        # The next sentence may open with a figure: `It is old.2 47 Danes built it`.
        first, space, rest = written.partition(" ")
        if not (first.isdecimal() and rest.isdecimal() and rest not in listed):
            first, space, rest = written, "", ""
        numbers = re.findall(r"\d+", first)
        if not all(each in listed for each in numbers) or _is_figure(match, kind):
            return match[0]
        return f"{match[0].removesuffix(written)}[{','.join(numbers)}]{space}{rest}"

    if kind == "row":
        text = _SOURCE_CELL.sub(lambda cell: f"[{','.join(re.findall('[0-9]+', cell[1]))}]", text)
    for pattern in (_AFTER_STOP, _AFTER_COLON, _IN_SENTENCE, _JAPANESE, *[_ENDS_CELL] * (kind == "row")):
        text = pattern.sub(mark, text)
    return text


def _is_figure(match: re.Match[str], kind: BlockKind) -> bool:
    word = match["word"]
    if word.lower() in _BEFORE_A_NUMBER:
        return True
    if "next" not in match.re.groupindex:  # It follows no stop.
        return word in PREPOSITIONS or is_verb(word)
    is_decimal = word[-1:].isdigit() and match[0].startswith(f"{word}.{match['numbers']}")
    is_price = _PRICE.search(match.string, max(match.start() - 20, 0), match.end("word"))
    if not is_decimal or is_price or _WHOLE_FIGURE.fullmatch(word):
        return False
    # `It rose to 4.2 The next…`: a sentence has to end somewhere.
    return match["next"].lower() not in OPENERS if match["next"] else kind != "paragraph"
