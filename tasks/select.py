"""Selection: which candidates are read within the budget, and a reason for each, chosen or not."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from math import ceil, log

from citewatch.causes import Cause
from citewatch.models.search import Candidate, Selection
from citewatch.models.urls import host_in, hostname, page_url
from citewatch.settings.fetch import FetchSettings
from citewatch.text.languages import language_of
from citewatch.text.terms import content_terms, terms

# The usual constant of reciprocal rank fusion. With it, agreement between lists counts for more than rank.
FUSION_K = 60
FIT_WEIGHT = 2.0
HOST_SHARE = 1 / 3
LONGEST_LEAD = 1000

FREE = ("file", "standing_claim", "earlier_run")
"""Candidates that come these ways do not count towards `max_pages`."""

_OWN = {
    "file": "a file that you gave",
    "url": "a URL that you gave",
    "standing_claim": "cited by the watch's answer",
    "earlier_run": "read by the run that this one follows",
}


@dataclass
class _CandidateGroup:
    """The candidates that name one page."""

    url: str
    host: str
    preferred: bool
    rows: list[Candidate] = field(default_factory=list)
    fit: float = 0.0
    score: float = 0.0
    chosen: bool = False
    reason: str = ""
    cause: Cause | None = None

    @property
    def own(self) -> str | None:
        return next((_OWN[row.found_via] for row in self.rows if row.found_via in _OWN), None)


def select(
    question: str,
    candidates: Sequence[Candidate],
    fetch: FetchSettings,
    budget: int,
    already: Collection[str] = (),
    *,
    is_share: bool = False,
) -> Selection:
    """Choose up to `budget` pages. Those that are `FREE` or read `already` cost nothing."""
    rows = [_screen(row, fetch) for row in candidates]
    pages = _pages([row for row in rows if row.review_state != "excluded"], fetch)
    _score(question, pages)
    # The sort is stable, so the user's own stay in the order given.
    pages.sort(key=lambda page: (0, 0.0) if page.own else (1 if page.preferred else 2, -page.score))
    unread = Cause.of("later_round" if is_share else "outranked", limit=fetch.max_pages)
    pages = _spend(pages, budget, set(already), unread)
    decided = {row.candidate_id: _with_reason(row, page) for page in pages for row in page.rows}
    return Selection(
        candidates=[decided.get(row.candidate_id, row) for row in rows],
        chosen={row.candidate_id: page.url for page in pages if page.chosen for row in page.rows},
    )


def _screen(row: Candidate, fetch: FetchSettings) -> Candidate:
    if row.review_state == "excluded":
        return row if row.selection_reason else row.excluded(Cause.of(str(row.exclusion_reason)))
    if row.found_via == "file" or (row.found_via == "library" and row.url.startswith("file:")):
        return row
    host = hostname(row.resolved_url or row.url)
    if not host:
        return row.excluded(Cause.of("invalid_web_url"))
    if host_in(host, fetch.deny_hosts):
        return row.excluded(Cause.of("deny_hosts"))
    if fetch.allow_hosts and not host_in(host, fetch.allow_hosts):
        return row.excluded(Cause.of("allow_hosts"))
    return row


def _pages(rows: list[Candidate], fetch: FetchSettings) -> list[_CandidateGroup]:
    pages: dict[str, _CandidateGroup] = {}
    for row in rows:
        url = page_url(row.resolved_url or row.url)
        if url not in pages:
            host = hostname(url) or ""
            pages[url] = _CandidateGroup(url, host.removeprefix("www."), host_in(host, fetch.prefer_hosts))
        pages[url].rows.append(row)
    return list(pages.values())


def _score(question: str, pages: list[_CandidateGroup]) -> None:
    """Fit is the share of the question's terms in the titles and snippets; rarer terms weigh more."""
    language = language_of(question)
    wanted = set(content_terms(question, language))
    matches = [wanted.intersection(terms(_lead_text(page), language)) for page in pages]
    frequency = Counter(term for matched in matches for term in matched)
    weight = {term: log(1 + len(pages) / (1 + frequency[term])) for term in wanted}
    whole = sum(sorted(weight.values())) or 1.0
    fused = [_fused_rank(page) for page in pages]
    best = max(fused, default=1.0)
    for page, matched, rank in zip(pages, matches, fused, strict=True):
        page.fit = sum(sorted(weight[term] for term in matched)) / whole
        page.score = FIT_WEIGHT * page.fit + rank / best


def _lead_text(page: _CandidateGroup) -> str:
    texts = (text for row in page.rows for text in (row.title, row.snippet) if isinstance(text, str))
    return "\n".join(text[:LONGEST_LEAD] for text in dict.fromkeys(texts))


def _fused_rank(page: _CandidateGroup) -> float:
    """Each list votes once, with its best place for the page."""
    places: dict[str | None, int] = {}
    for row in page.rows:
        source = row.search_id or row.led_by
        places[source] = min(row.ordinal, places.get(source, row.ordinal))
    return sum(1 / (FUSION_K + 1 + place) for place in places.values())


def _spend(
    pages: list[_CandidateGroup], budget: int, already: set[str], unread: Cause
) -> list[_CandidateGroup]:
    """Decide on each page, and return them all in the order of reading."""
    share = ceil(budget * HOST_SHARE)
    per_host: Counter[str] = Counter()
    free: list[_CandidateGroup] = []
    within_share: list[_CandidateGroup] = []
    beyond_share: list[_CandidateGroup] = []
    for page in pages:
        if page.url in already or any(row.found_via in FREE for row in page.rows):
            page.chosen, page.reason = True, page.own or "already read in this run"
            free.append(page)
            continue
        per_host[page.host] += 1
        fair = page.own or page.preferred or per_host[page.host] <= share
        (within_share if fair else beyond_share).append(page)
    # A host's further pages wait behind the other hosts' pages, and are read if any budget remains.
    queue = within_share + beyond_share
    for place, page in enumerate(queue, 1):
        page.chosen = place <= budget
        merits = page.own or _merits(page)
        if place > len(within_share):
            merits += f"; waited behind other hosts, as {page.host} had its share"
        page.cause = None if page.chosen else unread
        verdict = "chosen" if page.chosen else unread.detail
        page.reason = f"{verdict}; ranked {place} of {len(queue)}: {merits}"
    return free + queue


def _merits(page: _CandidateGroup) -> str:
    searches = len({row.search_id for row in page.rows if row.found_via != "link"})
    merits = [
        "in prefer_hosts" if page.preferred else "",
        f"title and snippet fit {page.fit:.0%} of the question",
        f"found by {searches} searches" if searches > 1 else "",
    ]
    return ", ".join(filter(None, merits))


def _with_reason(row: Candidate, page: _CandidateGroup) -> Candidate:
    cause, reason = page.cause, page.reason
    if row is not page.rows[0]:
        cause = Cause.of("same_page", candidate=page.rows[0].candidate_id)
        reason = f"{cause.detail}; {reason}"
    # One that was read in an earlier round keeps the cause of its review.
    return row.replace(selection_reason=reason, cause=row.cause if row.retrieval_id else cause)
