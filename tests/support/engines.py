"""Every HTTP engine on loopback, answering in its documented shapes.

    serper = FakeEngine(site, "serper", [Hit(site.url("/page"), "Title", "Snippet")])
    settings = Settings(engine={"serper": serper.settings})

`serper.script = [serper.throttled(), ...]` is answered first, in order; `serper.always` for ever.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import unquote
from xml.sax.saxutils import escape

from tests.support.web import Reply

KEY = "sk-7f3a9c1e5b2d4f60+/x"


class Hit(NamedTuple):
    url: object
    title: object = "A title"
    snippet: object = "A snippet."


def hits(count, start=0):
    return [
        Hit(f"https://site{n}.example/{n}", f"Title {n}", f"Snippet {n}") for n in range(start, start + count)
    ]


def _rows(found, url, snippet, first=None):
    rows = [{url: hit.url, "title": hit.title, snippet: hit.snippet} for hit in found]
    return rows if first is None else [{**row, "position": n} for n, row in enumerate(rows, first + 1)]


def _serpapi(found, first):
    nothing = {"error": "Google hasn't returned any results for this query."}
    body = {"organic_results": _rows(found, "link", "snippet", first)} if found else nothing
    return {"search_metadata": {"status": "Success"}, **body}


def _google(found, first):
    body = {"kind": "customsearch#search", "searchInformation": {"totalResults": str(len(found))}}
    return {**body, "items": _rows(found, "link", "snippet")} if found else body


def _wikipedia(found, first):
    """A hit's last path segment is its article, which the same site serves under /wiki/."""
    titles = [unquote(hit.url.rpartition("/")[2]).replace("_", " ") for hit in found]
    snippets = [f'<span class="searchmatch">{escape(hit.snippet)}</span>' for hit in found]
    return {"query": {"search": [{"title": t, "snippet": s} for t, s in zip(titles, snippets, strict=True)]}}


def atom(found, total=None):
    entries = "".join(
        f"<entry><id>{escape(h.url)}</id><title>{escape(h.title)}</title>"
        f"<summary>\n  {escape(h.snippet)}\n</summary></entry>"
        for h in found
    )
    return (
        '<?xml version="1.0" encoding="UTF-8"?><feed xmlns="http://www.w3.org/2005/Atom" '
        'xmlns:opensearch="http://a9.com/-/spec/opensearch/1.1/">'
        f"<opensearch:totalResults>{len(found) if total is None else total}</opensearch:totalResults>"
        f"{entries}</feed>"
    )


@dataclass
class Shape:
    path: str
    results: Callable
    window: Callable
    """From the request's fields to the first result wanted and the number of them."""
    throttled: tuple
    key: Callable | None = None
    bad_key: tuple | None = None
    quota: tuple | None = None
    extra: dict = field(default_factory=dict)


def _serpapi_shape(window):
    return Shape(
        "/search.json",
        _serpapi,
        window,
        throttled=({"error": "Your account has exceeded the hourly throughput limit."}, 429),
        key=lambda request: request.query.get("api_key"),
        bad_key=({"error": "Invalid API key."}, 401),
        quota=({"error": "Your account has run out of searches."}, 429),
    )


SHAPES = {
    "serper": Shape(
        "/search",
        lambda found, first: {"organic": _rows(found, "link", "snippet", first)},
        lambda sent: ((sent["page"] - 1) * 10, sent["num"]),
        throttled=({"message": "Too many requests", "statusCode": 429}, 429),
        key=lambda request: request.headers["X-API-KEY"],
        bad_key=({"message": "Unauthorized.", "statusCode": 403}, 403),
        quota=({"message": "Not enough credits", "statusCode": 400}, 400),
    ),
    "serpapi": _serpapi_shape(lambda sent: (int(sent["start"]), 10)),
    "bing": _serpapi_shape(lambda sent: (int(sent["first"]) - 1, 10)),
    "google": Shape(
        "/customsearch/v1",
        _google,
        lambda sent: (int(sent["start"]) - 1, int(sent["num"])),
        throttled=({"error": {"code": 429, "message": "Quota exceeded: 'Queries per minute'"}}, 429),
        key=lambda request: request.query.get("key"),
        bad_key=({"error": {"code": 400, "message": "API key not valid."}}, 400),
        quota=({"error": {"code": 429, "message": "Quota exceeded: 'Queries per day'"}}, 429),
        extra={"cx": "engine-id"},
    ),
    "scrapeless": Shape(
        "/api/v1/scraper/request",
        lambda found, first: {"organic_results": _rows(found, "link", "snippet", first)},
        lambda sent: (sent["input"].get("start", 0), 10),
        throttled=({"message": "too many requests"}, 429),
        key=lambda request: request.headers["x-api-token"],
        bad_key=({"message": "unauthorized"}, 401),
        quota=({"message": "insufficient balance"}, 402),
    ),
    "brave": Shape(
        "/res/v1/web/search",
        lambda found, first: (
            {"type": "search"} | ({"web": {"results": _rows(found, "url", "description")}} if found else {})
        ),
        lambda sent: (int(sent["offset"]) * int(sent["count"]), int(sent["count"])),
        throttled=({"error": {"code": "RATE_LIMITED", "detail": "Request rate limit exceeded"}}, 429),
        key=lambda request: request.headers["X-Subscription-Token"],
        bad_key=({"error": {"code": "SUBSCRIPTION_TOKEN_INVALID", "detail": "The token is invalid."}}, 422),
        quota=({"error": {"code": "QUOTA_LIMITED", "detail": "Request quota limit exceeded"}}, 429),
    ),
    "tavily": Shape(
        "/search",
        lambda found, first: {"results": _rows(found, "url", "content")},
        lambda sent: (0, sent["max_results"]),
        throttled=({"detail": {"error": "Too many requests."}}, 429),
        key=lambda request: (
            KEY
            if request.headers["X-Tavily-Access-Mode"] == "keyless"
            else request.headers.get("Authorization", "").removeprefix("Bearer ")
        ),
        bad_key=({"detail": {"error": "Unauthorized: missing or invalid API key."}}, 401),
        quota=({"detail": {"error": "This request exceeds your plan's usage limit."}}, 432),
    ),
    "exa": Shape(
        "/search",
        lambda found, first: {
            "results": [{"url": h.url, "title": h.title, "highlights": [h.snippet]} for h in found]
        },
        lambda sent: (0, sent["numResults"]),
        throttled=({"error": "Too many requests"}, 429),
        key=lambda request: request.headers["x-api-key"],
        bad_key=({"error": "Invalid API key", "tag": "INVALID_API_KEY"}, 401),
        quota=({"error": "No more credits", "tag": "NO_MORE_CREDITS"}, 402),
    ),
    "searxng": Shape(
        "/search",
        lambda found, first: {"results": _rows(found, "url", "content"), "unresponsive_engines": []},
        lambda sent: ((int(sent["pageno"]) - 1) * 10, 10),
        throttled=("Too Many Requests", 429),
    ),
    "wikipedia": Shape(
        "/w/api.php",
        _wikipedia,
        lambda sent: (0, int(sent["srlimit"])),
        throttled=({"error": {"code": "ratelimited", "info": "You've exceeded your rate limit."}}, 200),
    ),
    "arxiv": Shape(
        "/api/query",
        lambda found, first: atom(found),
        lambda sent: (int(sent["start"]), int(sent["max_results"])),
        throttled=("Rate exceeded.", 503),
    ),
}
NAMES = list(SHAPES)
KEYED = [name for name, shape in SHAPES.items() if shape.key]


class FakeEngine:
    """Serves `found`: a list of hits, or a function from the request's fields to one. Many fit a site."""

    def __init__(self, site, name, found=(), *, delay=0.0):
        self.site, self.name, self.found, self.delay = site, name, found, delay
        self.shape = SHAPES[name]
        self.script, self.always, self.requests = [], None, []
        # Wikipedia's articles are at the root of its host, so it alone has no prefix.
        self._prefix = "" if name == "wikipedia" else f"/{name}"
        site[self._prefix + self.shape.path] = self._answer

    @property
    def settings(self):
        """Its `[engine.NAME]` table."""
        key = {"api_key": KEY} if self.shape.key else {}
        return {"base_url": self.site.url(self._prefix), **key, **self.shape.extra}

    @property
    def sent(self):
        """The parameters or JSON body of each search request."""
        return [_fields(request) for request in self.requests]

    def results(self, found, first=0):
        return Reply(self.shape.results(found, first))

    def throttled(self, retry_after=None):
        return Reply(
            *self.shape.throttled, headers={} if retry_after is None else {"Retry-After": retry_after}
        )

    def quota_spent(self):
        return Reply(*self.shape.quota)

    def defer(self, task_id="task-1"):
        """Scrapeless: the next search answers 201, and so do its polls until `finish`."""
        pending = Reply({"message": "task in progress", "taskId": task_id}, 201)
        self.script.append(pending)
        self.finish(task_id, pending)

    def finish(self, task_id="task-1", reply=None):
        reply = reply or self.results(self.found)
        self.site[f"{self._prefix}/api/v1/scraper/result/{task_id}"] = lambda request: (
            reply if self.shape.key(request) == KEY else Reply(*self.shape.bad_key)
        )

    def _answer(self, request):
        self.requests.append(request)
        time.sleep(self.delay)
        if self.shape.key and self.shape.key(request) != KEY:
            return Reply(*self.shape.bad_key)
        if reply := self.script.pop(0) if self.script else self.always:
            return reply(request) if callable(reply) else reply
        first, count = self.shape.window(_fields(request))
        found = self.found(_fields(request)) if callable(self.found) else self.found
        return self.results(list(found)[first : first + count], first)


def _fields(request):
    return request.json if request.method == "POST" else request.query
