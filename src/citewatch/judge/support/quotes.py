"""Finding a quote in a text, forgiving only space, case, width and typographic quotes and dashes."""

import unicodedata
from functools import cache

_TYPOGRAPHY = str.maketrans(
    dict.fromkeys('‘’‚‛“”„‟«»‹›"', "'") | dict.fromkeys("‐‑‒–—―−", "-") | dict.fromkeys("\u00ad\u200b", "")
)


def normalized(text: str) -> str:
    return "".join(map(_normalize, text))


def find_quote(quote: str, text: str) -> tuple[int, int] | None:
    """Where `quote` stands in `text`, in the text's own characters."""
    if quote.strip() and (start := text.find(quote.strip())) >= 0:
        return start, start + len(quote.strip())
    wanted = normalized(quote)
    at = normalized(text).find(wanted)
    if not wanted or at < 0:
        return None
    origins = [offset for offset, character in enumerate(text) for _ in _normalize(character)]
    start, end = origins[at], origins[at + len(wanted) - 1] + 1
    # `cafe` is the start of `café` once its accent is a character of its own.
    return (start, end) if normalized(text[start:end]) == wanted else None


@cache
def _normalize(character: str) -> str:
    # Not NFKC throughout, which would also take 10⁶ for 106.
    has_width = unicodedata.decomposition(character).startswith(("<wide>", "<narrow>"))
    letters = unicodedata.normalize("NFKD" if has_width else "NFD", character.casefold())
    return "" if character.isspace() else letters.translate(_TYPOGRAPHY)
