"""What walls talk about, for those that say it in words of their own.

A topic alone proves nothing, since articles and manuals have the same ones. The page must also plead with
its reader, here and now.
"""

import re
from typing import NamedTuple

from citewatch import lang
from citewatch.tasks.convert.page import wall_phrases
from citewatch.tasks.convert.page.wall_phrases import Wall
from citewatch.text.patterns import Pattern


class Topic(NamedTuple):
    wall: Wall
    words: Pattern
    plea: Pattern


def _topic(wall: Wall, key: str) -> Topic:
    return Topic(
        wall,
        lang.pattern(f"<wall_topics.{key}>", re.IGNORECASE),
        lang.pattern(f"<wall_pleas.{key}>", re.IGNORECASE),
    )


_LOGIN = _topic(wall_phrases.LOGIN, "login_page")
LOGIN_WORDS = _LOGIN.words
TOPICS = (
    _topic(wall_phrases.BOT_CHECK, "bot_check"),
    _topic(wall_phrases.NOT_FOUND, "missing_page"),
    _topic(wall_phrases.CONSENT, "consent_page"),
    _topic(wall_phrases.SCRIPT_SHELL, "loading"),
    _topic(wall_phrases.SCRIPT_SHELL, "scripts"),
    _LOGIN,
)
