"""Google's Custom Search JSON API."""

from typing import Any

from citewatch.models.search import Query
from citewatch.tasks.search.engine import (
    OPTIONS,
    Account,
    Engine,
    Lead,
    Problem,
    Request,
    dig,
    message_in,
)
from citewatch.tasks.search.engines.google_results import google_language
from citewatch.tasks.search.locales import unsent


class Google(Engine):
    base_url = "https://customsearch.googleapis.com"
    key_variables = ("GOOGLE_CSE_API_KEY", "GOOGLE_API_KEY")
    options = OPTIONS
    page_size = 10
    max_results = 100
    notice = (
        "Google's Custom Search API is closed to new customers and ends on 2027-01-01. "
        "For Google's results, use serper, serpapi or scrapeless instead."
    )

    def request(self, query: Query, page: int, account: Account) -> Request:
        language = google_language(query)
        params = {
            "cx": account.cx,
            "q": query.text,
            "num": min(query.limit, 10),
            "start": page * 10 + 1,
            "gl": query.country,
            "hl": language,
            "lr": f"lang_{_document_language(language)}" if language else None,
            "dateRestrict": f"{query.since[0]}1" if query.since else None,
            "siteSearch": query.site,
            "siteSearchFilter": "i" if query.site else None,
        }
        return Request(f"{account.base_url}/customsearch/v1", params, secret_params={"key": account.key})

    def rows(self, reply: Any) -> Any:
        # Nothing found leaves `items` out, so the rest must show that this is such a reply.
        total = dig(reply, "searchInformation", "totalResults")
        if total == "0" or (total is None and dig(reply, "kind") == "customsearch#search"):
            return reply.get("items", [])
        return reply["items"]

    def lead(self, row: dict[str, Any]) -> Lead:
        return Lead(row.get("link"), row.get("title"), row.get("snippet"))

    def problem(self, status: int, reply: Any) -> Problem | None:
        message = message_in(reply)
        if status == 429 and "per day" in message.lower():
            return Problem("quota", message)
        if status == 400 and "api key" in message.lower():
            return Problem("key", message)
        return super().problem(status, reply)

    def ignored(self, query: Query) -> list[str]:
        return unsent(query, language=google_language(query))


def _document_language(language: str) -> str:
    return {"zh-cn": "zh-CN", "zh-tw": "zh-TW"}.get(language, language.partition("-")[0])
