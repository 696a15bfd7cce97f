"""The characters of each writing system, and which one a text uses."""

from citewatch.text.patterns import Pattern

# Each range is for use in a character class.
KANA = "ぁ-ヺ"
HIRAGANA = "ぁ-ゖ"
HIRAGANA_BLOCK = "\u3041-\u309f"
"""With the marks for voicing and repetition."""
KATAKANA = "ァ-ヺ"
LONG_VOWEL = "ー"
KATAKANA_AND_MARKS = "ァ-ー"
"""With the middle dot and the long vowel."""
KATAKANA_BLOCK = "\u30a1-\u30ff"
HAN = "\u4e00-\u9fff"
ALL_HAN = "\u3400-\u9fff"
"""With the rare characters."""
HAN_REPEAT = "々"
KANA_AND_HAN = f"\u3040-\u30ff{ALL_HAN}"
KATAKANA_TO_HAN = "\u30a1-\u9fff"
"""What a Japanese name or sentence may open with."""
HIRAGANA_TO_HAN = "\u3041-\u9fff"
UP_TO_KATAKANA = "\0-\u30a0"
FROM_THAI_ON = "\u0e00-\U0010ffff"
CJK = f"\u3000-\u30ff{ALL_HAN}\uff00-\uffef"
"""Kana and Han with their punctuation, and the full-width forms."""
CJK_BLOCKS = "\u3000-\u9fff\uff00-\uffef"
"""Those, and the signs and squared units that lie between them."""
HANGUL = "\uac00-\ud7a3"
THAI = "\u0e01-\u0e5b"
THAI_LETTERS = "\u0e01-\u0e4c"
THAI_AND_LAO = "\u0e00-\u0eff"
SOUTHEAST_ASIAN = f"{THAI_AND_LAO}\u1000-\u109f\u1780-\u17ff"
"""Thai, Lao, Myanmar and Khmer."""

MATCHED_IN_PAIRS = f"{SOUTHEAST_ASIAN}{HAN_REPEAT}{KANA}{LONG_VOWEL}{ALL_HAN}{HANGUL}"
"""Letters without spaces between their words. Korean has spaces, but joins its particles to the word."""
JOINING = f"{THAI_AND_LAO}\u2e80-\ud7af\uf900-\uffef"
"""Where a word may end with no space or sign after it."""
DENSE = f"{SOUTHEAST_ASIAN}\u3000-\u30ff{ALL_HAN}\uff00-\uff9f"
"""A character says about twice as much as a Latin letter."""
WIDE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uff9f\U00020000-\U0003ffff"
"""A line may break between any two."""
NEVER_FIRST = "ー々ゃゅょっァィゥェォャュョッ"
"""But not before these."""
WORD_EACH = f"{SOUTHEAST_ASIAN}\u2e80-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff"
"""Where two texts are compared character by character."""

# For comparing a character with the start of a script.
FIRST_THAI_BLOCK, FIRST_THAI, FIRST_KANA, FIRST_KATAKANA = "\u0e00", "ก", "ぁ", "ァ"
A_PARTICLE = "の"
"""Put in the place of words taken out, it is no term and keeps the text Japanese."""

_KANA = Pattern(f"[{KANA}]")


def has_kana(text: str) -> bool:
    """Kana tell Japanese from Chinese."""
    return bool(_KANA.search(text))
