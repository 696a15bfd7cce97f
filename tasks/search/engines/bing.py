"""Bing's results through SerpApi, since Microsoft retired its own API."""

from datetime import date
from typing import Any

from citewatch.models.base import now
from citewatch.models.search import Query
from citewatch.tasks.search.engine import (
    DAYS,
)
from citewatch.tasks.search.engines.serpapi import SerpApi


class Bing(SerpApi):
    def params(self, query: Query, page: int) -> dict[str, Any]:
        market = _market(query)
        return {
            "engine": "bing",
            "q": query.text_with_site,
            "first": page * 10 + 1,
            "mkt": market,
            "cc": None if market else query.country,
            "filters": f'ex1:"{_period(query.since)}"' if query.since else None,
        }

    def ignored(self, query: Query) -> list[str]:
        return ["language"] if query.language and not _market(query) else []


def _market(query: Query) -> str | None:
    """Bing takes a language only together with a country."""
    language, _, region = (query.language or "").partition("-")
    country = query.country or (region if len(region) == 2 else None)
    return f"{language}-{country.upper()}" if language and country else None


def _period(since: str) -> str:
    today = (now().date() - date(1970, 1, 1)).days
    return {"day": "ez1", "week": "ez2", "month": "ez3", "year": f"ez5_{today - DAYS['year']}_{today}"}[since]
