"""Google's results through SerpApi."""

from typing import Any

from citewatch.models.search import Query
from citewatch.tasks.search.engine import (
    Account,
    Problem,
    Request,
    dig,
    message_in,
)
from citewatch.tasks.search.engines.google_results import GoogleResults, google_params


class SerpApi(GoogleResults):
    base_url = "https://serpapi.com"
    key_variables = ("SERPAPI_API_KEY", "SERPAPI_KEY")

    def request(self, query: Query, page: int, account: Account) -> Request:
        url = f"{account.base_url}/search.json"
        return Request(url, self.params(query, page), secret_params={"api_key": account.key})

    def params(self, query: Query, page: int) -> dict[str, Any]:
        return {"engine": "google", **google_params(query), "start": page * 10}

    def rows(self, reply: Any) -> Any:
        # Nothing found is a success with an `error` string and no list.
        if dig(reply, "search_metadata", "status") == "Success" and "error" in reply:
            return reply.get("organic_results", [])
        return reply["organic_results"]

    def problem(self, status: int, reply: Any) -> Problem | None:
        message = message_in(reply)
        if status == 429 and "run out" in message.lower():
            return Problem("quota", message)
        if status == 200 and dig(reply, "search_metadata", "status") == "Error":
            return Problem("unavailable", message)
        return super().problem(status, reply)
