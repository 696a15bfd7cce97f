"""Wikipedia's own search, in the edition that suits the question."""

import html
import re
from dataclasses import replace
from typing import Any
from urllib.parse import quote, urljoin

from citewatch.causes.wording import ADD_CONTACT
from citewatch.models.search import Capture, Query
from citewatch.tasks.search.engine import (
    Account,
    Engine,
    Lead,
    Problem,
    Request,
    dig,
    message_in,
)
from citewatch.tasks.search.keywords import keywords
from citewatch.tasks.search.language import question_language

_BUSY = ("ratelimited", "maxlag", "cirrussearch-too-busy-error")
_OWN_SYNTAX = re.compile(r'"| OR |\b(?:intitle|incategory|insource|morelike|prefix):')
_ENGLISH = "https://en.wikipedia.org"


class Wikipedia(Engine):
    base_url = "https://{language}.wikipedia.org"
    options = ("language",)
    max_results = 500
    at_once = 3

    def notice_for(self, account: Account) -> str | None:
        return (
            None
            if account.contact
            else f"Wikipedia may refuse a program that gives no contact. {ADD_CONTACT}"
        )

    def request(self, query: Query, page: int, account: Account) -> Request:
        text = query.text if _is_own_syntax(query.text) else " ".join(_keywords(query))
        params = {
            "action": "query",
            "list": "search",
            "format": "json",
            "srsearch": text[:300],
            "srlimit": min(query.limit, self.max_results),
        }
        origin = account.base_url.replace("{language}", _edition(query))
        return Request(f"{origin}/w/api.php", params)

    def broaden(self, query: Query) -> Query | None:
        # An article must hold every word, and one word of a question is often not the article's.
        words = _keywords(query)
        return (
            query.replace(text=" OR ".join(words), language=_edition(query))
            if len(words) > 2 and not _is_own_syntax(query.text)
            else None
        )

    def rows(self, reply: Any) -> Any:
        return reply["query"]["search"]

    def lead(self, row: dict[str, Any]) -> Lead:
        title, snippet = row.get("title"), row.get("snippet")
        path = (
            "/wiki/" + quote(title.replace(" ", "_"), safe="/:,()!*;@$") if isinstance(title, str) else None
        )
        if isinstance(snippet, str):
            snippet = html.unescape(re.sub("<[^<>]*>", "", snippet))
        return Lead(path, title, snippet)

    def leads(self, rows: list[dict[str, Any]], capture: Capture) -> list[Lead]:
        # A reply does not say which edition it is from.
        edition = capture.endpoint if isinstance(capture.endpoint, str) else _ENGLISH
        return [replace(lead, url=lead.url and urljoin(edition, lead.url)) for lead in map(self.lead, rows)]

    def problem(self, status: int, reply: Any) -> Problem | None:
        cure = f"{ADD_CONTACT}. If it is set already, try again later"
        code = dig(reply, "error", "code")
        if status == 429 or code in _BUSY:
            return Problem("throttled", message_in(reply), cure)
        if status == 403:
            return Problem("refused", cure=cure)
        return super().problem(status, reply)


def _edition(query: Query) -> str:
    language = (query.language or question_language(query.text)).partition("-")[0]
    return "no" if language == "nb" else language


def _keywords(query: Query) -> list[str]:
    return keywords(query.text, question_language(query.text))


def _is_own_syntax(text: str) -> bool:
    """Quotes in a question are punctuation; in a query they are meant."""
    return bool(_OWN_SYNTAX.search(text)) and not text.rstrip().endswith(("?", "？"))
