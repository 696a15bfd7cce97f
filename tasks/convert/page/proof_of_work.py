"""Tell a gate that makes the browser solve a puzzle, such as Anubis, go-away or ALTCHA.

Such a page explains itself at length, in the words that an article about it would use. So it is known by
being at work: a status line, a solver, a demand for scripts.
"""

import re

from citewatch import lang
from citewatch.tasks.convert.page.lines import Line
from citewatch.tasks.convert.page.parse import Element, text_of

LONGEST_GATE = 4000

_OWN_FILE = re.compile(
    r"^anubis_challenge$|/\.within\.website/x/cmd/anubis/|/cmd/go-away/|/\.(?:powxy|basedflare)/"
)
_SOLVER = re.compile(
    r"altcha|mcaptcha|hashcash|anubis|frc-captcha|cap-widget|proof.?of.?work|\b(?:pow|challenge)\b",
    re.IGNORECASE,
)
_TOPIC = lang.pattern("<gates.topic>", re.IGNORECASE)
_TITLE = lang.pattern("<wall_titles.bot_check>|<gates.title>", re.IGNORECASE)
_STATUS = lang.pattern("<gates.status>", re.IGNORECASE)
_EXPLANATION = lang.pattern("<gates.explanation>", re.IGNORECASE)
_IN_PROGRESS = lang.pattern("<gates.in_progress>", re.IGNORECASE)
_DEMAND = lang.pattern("<gates.demand>", re.IGNORECASE)
_FIELDS = ".//textarea | .//input[@type='email' or @type='password']"


def is_gate(root: Element, titles: list[str], said: list[str], content: list[Line]) -> bool:
    """`said` is each line of a short page, without what it only quotes."""
    wording = any(map(_TITLE.fullmatch, titles)) + any(map(_EXPLANATION.search, said))
    machinery = [
        name
        for element in root.iter("script", "link", "altcha-widget", "cap-widget")
        if element.tag != "link" or element.get("rel") == "stylesheet"
        for name in (str(element.tag), element.get("id", ""), element.get("src") or element.get("href", ""))
    ]
    if any(map(_OWN_FILE.search, machinery)):
        return True
    if not wording or not any(map(_TOPIC.search, titles + said + machinery)):
        return False
    notices = [text_of(element) for element in root.iter("noscript")]
    at_work = (
        any(map(_STATUS.match, said))
        + any(map(_IN_PROGRESS.search, said))
        + any(map(_DEMAND.search, notices))
        # A form for messages may have a solver of its own.
        + (any(map(_SOLVER.search, machinery)) and not root.xpath(_FIELDS))
    )
    is_writing = next(root.iter("article", "time"), None) is not None or any(
        line.is_row or line.box.is_code for line in content
    )
    return at_work > 0 and at_work + wording >= (4 if is_writing else 2)
