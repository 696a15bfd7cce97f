"""What walls say. A phrase speaks to the reader or of this very page, as an article on walls does not."""

import re
from typing import NamedTuple

from citewatch import lang
from citewatch.text.patterns import Pattern


class Wall(NamedTuple):
    code: str
    title: Pattern
    """A whole title or headline, apart from the site's name."""
    phrase: Pattern
    """For text in lower case."""


def _wall(code: str) -> Wall:
    # Matching text in lower case is several times as fast as ignoring case.
    return Wall(
        code, lang.pattern(f"<wall_titles.{code}>", re.IGNORECASE), lang.pattern(f"<wall_phrases.{code}>")
    )


CONSENT_OPENING = lang.pattern("<wall_phrases.consent_opening>")
BOT_CHECK = _wall("bot_check")
CONSENT = _wall("consent_page")
LOGIN = _wall("login_page")
PAYWALL = _wall("paywall")
NOT_FOUND = _wall("missing_page")
SCRIPT_SHELL = _wall("script_shell")
