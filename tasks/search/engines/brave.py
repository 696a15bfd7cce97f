"""Brave's own index."""

from typing import Any

from citewatch.models.search import Query
from citewatch.tasks.search.engine import (
    OPTIONS,
    Account,
    Cause,
    Engine,
    Lead,
    Problem,
    Request,
    dig,
    message_in,
)

# Brave's names for these languages are its own.
_LANGUAGES = {
    "ja": "jp",
    "no": "nb",
    "pt": "pt-br",
    "zh": "zh-hans",
    "zh-tw": "zh-hant",
    "zh-hk": "zh-hant",
    **{code: code for code in ("en-gb", "pt-pt", "zh-hant")},
}
# Any other country is refused, and the search with it.
_COUNTRIES = frozenset(
    {
        "ar",
        "at",
        "au",
        "be",
        "br",
        "ca",
        "ch",
        "cl",
        "cn",
        "de",
        "dk",
        "es",
        "fi",
        "fr",
        "gb",
        "hk",
        "id",
        "in",
    }
    | {
        "it",
        "jp",
        "kr",
        "mx",
        "my",
        "nl",
        "no",
        "nz",
        "ph",
        "pl",
        "pt",
        "ru",
        "sa",
        "se",
        "tr",
        "tw",
        "us",
        "za",
    }
)
_CAUSES: dict[str, Cause] = {"SUBSCRIPTION_TOKEN_INVALID": "key", "QUOTA_LIMITED": "quota"}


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
            "search_lang": query.language and _language(query.language),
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
        return ["country"] if query.country and query.country not in _COUNTRIES else []


def _language(code: str) -> str:
    language = code.partition("-")[0]
    return _LANGUAGES.get(code) or _LANGUAGES.get(language, language)
