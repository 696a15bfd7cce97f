"""As many pages as a query needs, and the one record that they make together."""

from math import ceil

from citewatch.causes import Cause
from citewatch.models.search import Discovery, Query, Search
from citewatch.tasks.search.parse import ParsedCapture, parse_capture
from citewatch.tasks.search.rows import rows_from
from citewatch.tasks.search.session import SearchSession


def search_pages(session: SearchSession, query: Query) -> ParsedCapture:
    """Ask page after page, and return how the last one ended."""
    engine = session.engine
    last = session.ask(engine.request(query, 0, session.account))
    if last.state == "empty" and (broader := engine.broaden(query)):
        query = broader
        last = session.ask(engine.request(query, 0, session.account))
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
        last = session.ask(engine.request(query, page, session.account))
    return last


def assemble(session: SearchSession, last: ParsedCapture, search: Search, query: Query | None) -> Discovery:
    """The rows of every page that came, under the state of the search as a whole."""
    engine = session.engine
    pages = [parse_capture(capture, engine) for capture in session.captures]
    leads = [lead for parsed in pages for lead in parsed.leads][: query.limit if query else None]
    state, status, cause = last.state, last.status, last.cause
    partial = bool(leads) and state not in ("observed", "empty")
    if leads and state != "pending":
        state, status = "observed", 200
    if partial:
        cause = Cause.of("first_results", cause, count=len(leads))
    elif query and query.limit > engine.max_results and len(leads) >= engine.max_results:
        cause = Cause.of("most_results", engine=session.name, limit=engine.max_results)
    # A broadened query is recorded as the request that found the rows.
    found = (capture for capture, parsed in zip(session.captures, pages, strict=True) if parsed.leads)
    first = next(found, session.captures[0] if session.captures else search)
    search = search.replace(
        request=first.request,
        state=state,
        http_status=status,
        task_id=None if last.task_id is None else str(last.task_id),
        partial=partial,
    ).with_cause(cause and cause.cleaned(session.redactor.clean))
    via = "search" if query else "capture"
    rows = [row.replace(search_id=search.search_id, found_via=via) for row in rows_from(leads, engine)]
    return Discovery(
        search=search,
        captures=session.captures,
        candidates=rows,
        paid_requests=session.paid_requests,
        query=query,
    )
