"""Google's results through Serper."""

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


class Serper(GoogleResults):
    base_url = "https://google.serper.dev"
    key_variables = ("SERPER_API_KEY",)

    def request(self, query: Query, page: int, account: Account) -> Request:
        # More than 10 a page costs double, and free accounts are refused it.
        body = {**google_params(query), "num": 10, "page": page + 1}
        return Request(f"{account.base_url}/search", json=body, headers={"X-API-KEY": account.key})

    def rows(self, reply: Any) -> Any:
        return reply["organic"]

    def problem(self, status: int, reply: Any) -> Problem | None:
        message = message_in(reply)
        if status == 400 and "credits" in message.lower():
            return Problem("quota", message)
        if status == 400 and "free accounts" in message.lower():
            return Problem(
                "refused", message, "Leave out quotes, operators and --site, or use a paid account"
            )
        if status == 200 and dig(reply, "statusCode") not in (None, 200):
            return Problem("refused", message)
        return super().problem(status, reply)
