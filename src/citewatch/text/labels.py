"""The labels that a quote stands under, apart from its page's title."""

import re
from collections.abc import Sequence

# Between a page's own name and its site's.
_TITLE_SEPARATOR = re.compile(r" [-–—|·•»›/]+ |:+ |｜")

QUOTED_MESSAGE = "Quoted from an earlier message"


def beyond_title(context: Sequence[str], title: str | None) -> list[str]:
    """`context` without an outermost label that merely repeats the title, with or without the site's name."""
    if context and f"\n{_parts(context[0])}\n" in f"\n{_parts(title or '')}\n":
        return list(context[1:])
    return list(context)


def _parts(title: str) -> str:
    return "\n".join(" ".join(part.split()) for part in _TITLE_SEPARATOR.split(title.casefold()))


def quoted_message(labels: Sequence[str]) -> str | None:
    """What the labels tell of who wrote the earlier message that a mail quotes. None for a text's own words."""
    told = (
        label.removeprefix(QUOTED_MESSAGE) for label in reversed(labels) if label.startswith(QUOTED_MESSAGE)
    )
    return next(told, None)
