"""Exa's search by meaning."""

from datetime import timedelta
from typing import Any

from citewatch.models.base import now
from citewatch.models.search import Query
from citewatch.tasks.search.engine import (
    DAYS,
    Account,
    Engine,
    Lead,
    Request,
)


class Exa(Engine):
    base_url = "https://api.exa.ai"
    key_variables = ("EXA_API_KEY",)
    options = ("country", "since", "site")
    max_results = 100
    interval = 0.1

    def request(self, query: Query, page: int, account: Account) -> Request:
        start = now() - timedelta(days=DAYS[query.since]) if query.since else None
        body = {
            "query": query.text,
            "numResults": min(query.limit, self.max_results),
            "type": "auto",
            "contents": {"highlights": True},
            "includeDomains": [query.site] if query.site else None,
            "startPublishedDate": f"{start:%Y-%m-%dT%H:%M:%S}.000Z" if start else None,
            "userLocation": query.country and query.country.upper(),
        }
        return Request(f"{account.base_url}/search", json=body, headers={"x-api-key": account.key})

    def rows(self, reply: Any) -> Any:
        return reply["results"]

    def lead(self, row: dict[str, Any]) -> Lead:
        highlights = row.get("highlights")
        snippet = " … ".join(map(str, highlights)) if isinstance(highlights, list) else highlights
        return Lead(row.get("url"), row.get("title"), snippet or None)
