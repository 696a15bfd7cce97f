"""Arabic and Hebrew: from the order of the glyphs on the page to the order of reading."""

import re
import unicodedata
from dataclasses import replace

from citewatch.tasks.convert.currency import SIGNS
from citewatch.tasks.convert.pdf.geometry import Word

RIGHT_TO_LEFT = re.compile("[\u0590-\u065f\u066d-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_PRESENTATION_FORMS = re.compile("[\ufb1d-\ufdff\ufe70-\ufefc]+")
_FORWARD = re.compile(r"(?<!\S)[(\[«]\w|\w[)\]»](?!\w)")
_BACKWARD = re.compile(r"(?<!\S)[)\]»]\w|\w[(\[«](?!\w)")
_MIRRORED = str.maketrans("()[]«»", ")(][»«")
# A number keeps its own order, with its separators and its sign; so does a phrase in another script.
_NUMBER = rf"[{SIGNS}]?\d+(?:[.,:/٫٬-]\d+)*%?"
_OTHER = r"[^\u0590-\u08ff\ufb1d-\ufefc]"
_OTHER_LETTER = r"[^\W\d\u0590-\u08ff\ufb1d-\ufefc]"
_LEFT_TO_RIGHT = re.compile(rf"[0-9]*{_OTHER_LETTER}(?:{_OTHER}*(?:{_OTHER_LETTER}|[0-9]))?|{_NUMBER}")
_PHRASE = re.compile(rf"{RIGHT_TO_LEFT.pattern}(?:(?:(?!{_OTHER_LETTER}).)*{RIGHT_TO_LEFT.pattern})?")


def is_read_from_right(words: list[Word]) -> bool:
    text = "".join(word.text for word in words)
    return not text.isascii() and 2 * len(RIGHT_TO_LEFT.findall(text)) > sum(map(str.isalpha, text))


def with_whole_glyphs(words: list[Word]) -> list[Word]:
    """A ligature's letters share one box, and a vowel sign sits on its letter: sorting must not part them."""
    glyphs: list[Word] = []
    signs = []
    for word in words:
        last = glyphs[-1] if glyphs else None
        if not RIGHT_TO_LEFT.match(word.text):
            glyphs.append(word)
        elif last and (last.left, last.right, last.base) == (word.left, word.right, word.base):
            last.text += word.text
        elif unicodedata.combining(word.text):
            signs.append((len(glyphs), word))
        else:
            glyphs.append(word)
    for index, sign in signs:
        if near := glyphs[max(0, index - 2) : index + 2]:
            middle = sign.left + sign.right
            min(near, key=lambda glyph: abs(glyph.left + glyph.right - middle)).text += sign.text
    return glyphs


def mirrored(word: Word) -> Word:
    return replace(word, left=-word.right, right=-word.left, is_mirrored=True, after_space=False)


def in_reading_order(pieces: list[str], *, from_right: bool) -> str:
    """`pieces` are words, glyphs and spaces as they follow each other from the side where reading starts."""
    pieces = pieces[::-1] if from_right else pieces
    if not RIGHT_TO_LEFT.search(text := "".join(pieces)):
        return text
    drawn = "".join(piece[::-1] if RIGHT_TO_LEFT.match(piece) else piece for piece in pieces)
    text = _reversed(drawn) if from_right else _PHRASE.sub(lambda phrase: _reversed(phrase[0]), drawn)
    return _PRESENTATION_FORMS.sub(lambda forms: unicodedata.normalize("NFKC", forms[0]), text)


def _reversed(drawn: str) -> str:
    text = _LEFT_TO_RIGHT.sub(lambda run: run[0][::-1], drawn)[::-1]
    # Fonts disagree on whether a mirrored bracket is named for its shape or for its meaning.
    if len(_BACKWARD.findall(text)) > len(_FORWARD.findall(text)):
        text = text.translate(_MIRRORED)
    # PDFium turns one of a pair round if the other stands beside Latin letters.
    return _BACKWARD.sub(lambda match: match[0].translate(_MIRRORED), text)
