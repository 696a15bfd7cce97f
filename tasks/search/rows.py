"""Leads as rows of a review queue. This is a check of shape, not the fetcher's policy."""

import re
from collections.abc import Iterable

from citewatch.causes import Cause
from citewatch.models.search import Candidate
from citewatch.models.urls import host_in, hostname
from citewatch.tasks.search.engine import Engine, Lead

# Browsers would mend `https:///path`, `http:path` and `https://@host`. As written, they are not sound.
_NAMES_A_HOST = re.compile(r"\s*https?://[^/\\?#@]+(?:[/\\?#]|$)", re.IGNORECASE)


def rows_from(leads: Iterable[Lead], engine: Engine) -> list[Candidate]:
    rows, seen = [], set()
    for ordinal, lead in enumerate(leads):
        host = hostname(lead.url) if isinstance(lead.url, str) and _NAMES_A_HOST.match(lead.url) else None
        reason = "invalid_web_url" if not host else "duplicate_exact_url" if lead.url in seen else None
        if host:
            seen.add(lead.url)
        in_list_order = lead.position is None and not engine.gives_positions
        rows.append(
            Candidate(
                candidate_id=f"source-{ordinal}",
                ordinal=ordinal,
                position=ordinal + 1 if in_list_order else lead.position,
                title=lead.title,
                url=lead.url,
                hostname=host,
                snippet=lead.snippet,
                review_state="excluded" if reason else "needs_review",
                exclusion_reason=reason,
            )
        )
    return rows


def keep_to_site(rows: list[Candidate], site: str) -> list[Candidate]:
    """Engines take a site as a hint, and some cannot take one at all."""
    return [
        row
        if row.review_state == "excluded" or host_in(row.hostname or "", [site.removeprefix("www.")])
        else row.excluded(Cause.of("outside_site", site=site))
        for row in rows
    ]
