"""A SearXNG server of the user's own."""

from typing import Any

from citewatch.models.search import Query
from citewatch.tasks.search.engine import (
    Account,
    Engine,
    Lead,
    Problem,
    Request,
    dig,
)


class Searxng(Engine):
    options = ("language", "since", "site")
    page_size = 10

    def request(self, query: Query, page: int, account: Account) -> Request:
        params = {
            "q": query.text_with_site,
            "format": "json",
            "pageno": page + 1,
            "language": query.language and _language(query.language),
            "time_range": query.since,
        }
        return Request(f"{account.base_url}/search", params)

    def rows(self, reply: Any) -> Any:
        return reply["results"]

    def lead(self, row: dict[str, Any]) -> Lead:
        return Lead(row.get("url"), row.get("title"), row.get("content"))

    def problem(self, status: int, reply: Any) -> Problem | None:
        if status == 403:
            return Problem("refused", cure="Add json to search.formats in the server's settings.yml")
        blocked = dig(reply, "unresponsive_engines")
        if status == 200 and blocked and not dig(reply, "results"):
            cure = "Try again later, or enable other engines on the server"
            return Problem("refused", f"its own engines did not answer: {blocked}", cure)
        return super().problem(status, reply)


def _language(code: str) -> str:
    """After the language, SearXNG takes two letters and refuses a script or a numbered region."""
    language, _, region = {"zh-hans": "zh-cn", "zh-hant": "zh-tw"}.get(code, code).partition("-")
    return f"{language}-{region.upper()}" if len(region) == 2 and region.isalpha() else language
