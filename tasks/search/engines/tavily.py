"""Tavily, with a key or in its keyless mode."""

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
from citewatch.tasks.search.locales import codes, unsent

# Any other country is refused, and the search with it.
_COUNTRIES = codes("""
    ad ae af al am ao ar at au az ba bb bd be bf bg bh bi bj bn bo br bs bt bw by bz ca cf cg ch cl cm cn
    co cr cu cv cy cz de dj dk do dz ec ee eg er es et fi fj fr ga gb ge gh gm gn gq gr gt hn hr ht hu id
    ie il in iq ir is it jm jo jp ke kg kh km kp kr kw kz lb li lk lr ls lt lu lv ly ma mc md me mg mk ml
    mm mn mr mt mu mv mw mx my mz na ne ng ni nl no np nz om pa pe pg ph pk pl pt py qa ro rs ru rw sa sd
    se sg si sk sn so ss sv sy td tg th tj tm tn tr tt tw tz ua ug us uy uz ve vn ye za zm zw
""")
# Where CLDR's name for a country is not the one that Tavily takes.
_NAMES = {"cg": "congo", "cz": "czech republic", "mm": "myanmar", "tr": "turkey"}


class Tavily(Engine):
    base_url = "https://api.tavily.com"
    key_variables = ("TAVILY_API_KEY",)
    key_optional = True
    options = OPTIONS
    max_results = 20

    def request(self, query: Query, page: int, account: Account) -> Request:
        body = {
            "query": query.text[:400],
            "max_results": min(query.limit, self.max_results),
            "search_depth": "basic",
            "time_range": query.since,
            "include_domains": [query.site] if query.site else None,
            "country": _country_name(query.country),
            "language": query.language,
        }
        access = (
            {"Authorization": f"Bearer {account.key}"} if account.key else {"X-Tavily-Access-Mode": "keyless"}
        )
        return Request(f"{account.base_url}/search", json=body, headers=access)

    def rows(self, reply: Any) -> Any:
        return reply["results"]

    def lead(self, row: dict[str, Any]) -> Lead:
        return Lead(row.get("url"), row.get("title"), row.get("content"))

    def problem(self, status: int, reply: Any) -> Problem | None:
        if status in (432, 433):
            return Problem("quota", message_in(reply))
        if status == 429 and (code := dig(reply, "error", "code")):
            # The keyless cap's text tells its reader to pay. A model may read our message, so it stays out.
            lasting = any(window in str(code) for window in ("hour", "daily", "month"))
            cure = "The keyless mode is for light use: set TAVILY_API_KEY, or try again later"
            return Problem("quota" if lasting else "throttled", cure=cure)
        return super().problem(status, reply)

    def ignored(self, query: Query) -> list[str]:
        return unsent(query, country=query.country in _COUNTRIES)


def _country_name(code: str | None) -> str | None:
    if code is None or code not in _COUNTRIES:
        return None
    from babel import Locale

    return _NAMES.get(code) or Locale("en").territories[code.upper()].lower().replace("&", "and")
