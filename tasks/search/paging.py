"""As many pages as a query needs, and the one record that they make together."""

from math import ceil

from citewatch.models.search import Discovery, Query, Search
from citewatch.tasks.search.exchange import Exchange
from citewatch.tasks.search.reading import Reading, read
from citewatch.tasks.search.rows import rows_from


def search_pages(exchange: Exchange, query: Query) -> Reading:
    """Ask page after page, and return how the last one ended."""
    engine = exchange.engine
    last = exchange.ask(engine.request(query, 0, exchange.account))
    if last.state == "empty" and (broader := engine.broaden(query)):
        query = broader
        last = exchange.ask(engine.request(query, 0, exchange.account))
    if not engine.page_size or not engine.pages_through(query):
        return last
    # Pages often come a little short, so up to twice the nominal number may be needed.
    most_pages = ceil(min(2 * query.limit, engine.max_results) / engine.page_size)
    seen: set[str] = set()
    rows = 0
    for page in range(1, most_pages):
        urls = {str(lead.url) for lead in last.leads}
        rows += len(last.leads)
        if urls <= seen or rows >= query.limit:
            break
        seen |= urls
        last = exchange.ask(engine.request(query, page, exchange.account))
    return last


def assemble(exchange: Exchange, last: Reading, search: Search, query: Query | None) -> Discovery:
    """The rows of every page that came, under the state of the search as a whole."""
    engine = exchange.engine
    readings = [read(capture, engine) for capture in exchange.captures]
    leads = [lead for reading in readings for lead in reading.leads][: query.limit if query else None]
    state, status, detail = last.state, last.status, last.detail
    partial = bool(leads) and state not in ("observed", "empty")
    if leads and state != "pending":
        state, status = "observed", 200
    if partial:
        detail = f"Only the first {len(leads)} results came. {detail}"
    elif query and query.limit > engine.max_results and len(leads) >= engine.max_results:
        detail = f"{exchange.name} gives at most {engine.max_results} results."
    # A broadened query is recorded as the request that found the rows.
    found = (capture for capture, reading in zip(exchange.captures, readings, strict=True) if reading.leads)
    first = next(found, exchange.captures[0] if exchange.captures else search)
    search = search.replace(
        request=first.request,
        state=state,
        http_status=status,
        task_id=None if last.task_id is None else str(last.task_id),
        detail=detail and exchange.redactor.clean(detail),
        partial=partial,
    )
    via = "search" if query else "capture"
    rows = [row.replace(search_id=search.search_id, found_via=via) for row in rows_from(leads, engine)]
    return Discovery(
        search=search,
        captures=exchange.captures,
        candidates=rows,
        paid_requests=exchange.paid_requests,
        query=query,
    )
