"""Brave's own index."""

from typing import Any

from citewatch.models.search import Query
from citewatch.tasks.search.engine import (
    OPTIONS,
    Account,
    Engine,
    Lead,
    Problem,
    ProblemCause,
    Request,
    dig,
    message_in,
)
from citewatch.tasks.search.locales import codes, nearest_language, unsent

# Any other country or language is refused, and the search with it.
_COUNTRIES = codes("""
    ar at au be br ca ch cl cn de dk es fi fr gb hk id in it jp kr mx my nl no nz ph pl pt ru sa se tr tw
    us za
""")
_LANGUAGES = codes("""
    ar bg bn ca cs da de en en-gb es et eu fi fr gl gu he hi hr hu is it jp kn ko lt lv ml mr ms nb nl pa
    pl pt-br pt-pt ro ru sk sl sr sv ta te th tr uk vi zh-hans zh-hant
""")
_OWN_NAMES = {"ja": "jp", "no": "nb", "pt": "pt-br", "zh": "zh-hans"}
_CAUSES: dict[str, ProblemCause] = {"SUBSCRIPTION_TOKEN_INVALID": "key", "QUOTA_LIMITED": "quota"}


class Brave(Engine):
    base_url = "https://api.search.brave.com"
    key_variables = ("BRAVE_API_KEY", "BRAVE_SEARCH_API_KEY")
    options = OPTIONS
    page_size = 20
    max_results = 200

    def request(self, query: Query, page: int, account: Account) -> Request:
        # At most 50 words and 400 characters, with room kept for the site.
        text = " ".join(query.text.split()[:49])[: 394 - len(query.site or "")]
        params = {
            "q": query.replace(text=text).text_with_site,
            "count": min(query.limit, 20),
            "offset": page,
            "country": query.country.upper() if query.country and query.country in _COUNTRIES else None,
            "search_lang": _language(query),
            "freshness": f"p{query.since[0]}" if query.since else None,
            "text_decorations": "false",
        }
        headers = {"X-Subscription-Token": account.key, "Accept": "application/json"}
        return Request(f"{account.base_url}/res/v1/web/search", params, headers=headers)

    def rows(self, reply: Any) -> Any:
        return [] if "web" not in reply and reply["type"] == "search" else reply["web"]["results"]

    def lead(self, row: dict[str, Any]) -> Lead:
        return Lead(row.get("url"), row.get("title"), row.get("description"))

    def problem(self, status: int, reply: Any) -> Problem | None:
        if cause := _CAUSES.get(str(dig(reply, "error", "code"))):
            return Problem(cause, message_in(reply))
        return super().problem(status, reply)

    def ignored(self, query: Query) -> list[str]:
        return unsent(query, country=query.country in _COUNTRIES, language=_language(query))


def _language(query: Query) -> str | None:
    return nearest_language(query.language, _LANGUAGES, _OWN_NAMES)
