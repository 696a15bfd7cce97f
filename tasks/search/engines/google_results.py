"""What the resellers of Google's results have in common."""

from typing import Any

from citewatch.models.search import Query
from citewatch.tasks.search.engine import OPTIONS, Engine, Lead


class GoogleResults(Engine):
    options = OPTIONS
    page_size = 10
    gives_positions = True

    def lead(self, row: dict[str, Any]) -> Lead:
        return Lead(row.get("link"), row.get("title"), row.get("snippet"), row.get("position"))


def google_params(query: Query) -> dict[str, Any]:
    return {
        "q": query.text_with_site,
        "gl": query.country,
        "hl": query.language,
        "tbs": f"qdr:{query.since[0]}" if query.since else None,
    }
