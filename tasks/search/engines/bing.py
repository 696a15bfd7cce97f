"""Bing's results through SerpApi, since Microsoft retired its own API."""

from datetime import date
from typing import Any

from citewatch.models.base import now
from citewatch.models.search import Query
from citewatch.tasks.search.engine import (
    DAYS,
)
from citewatch.tasks.search.engines.serpapi import SerpApi
from citewatch.tasks.search.locales import codes, unsent

# Bing's markets, one for each country.
_MARKETS = codes("""
    da-DK de-AT de-CH de-DE en-AU en-CA en-GB en-ID en-IN en-MY en-NZ en-PH en-US en-ZA es-AR es-CL es-ES
    es-MX fi-FI fr-FR it-IT ja-JP ko-KR nl-BE nl-NL no-NO pl-PL pt-BR ru-RU sv-SE tr-TR zh-CN zh-HK zh-TW
""")


class Bing(SerpApi):
    def params(self, query: Query, page: int) -> dict[str, Any]:
        return {
            "engine": "bing",
            "q": query.text_with_site,
            "first": page * 10 + 1,
            # Never `cc`: with it, Bing often gives results that have nothing to do with the query.
            "mkt": _market(query),
            "filters": f'ex1:"{_period(query.since)}"' if query.since else None,
        }

    def ignored(self, query: Query) -> list[str]:
        market = _market(query)
        return unsent(query, country=market, language=market)


def _market(query: Query) -> str | None:
    """Bing takes a language only together with a country. A country alone gets its usual language."""
    language, _, region = (query.language or "").partition("-")
    country = (query.country or region).upper()
    if len(country) != 2:
        return None
    if language:
        return f"{language}-{country}"
    return next((market for market in _MARKETS if market.endswith(country)), None)


def _period(since: str) -> str:
    today = (now().date() - date(1970, 1, 1)).days
    return {"day": "ez1", "week": "ez2", "month": "ez3", "year": f"ez5_{today - DAYS['year']}_{today}"}[since]
