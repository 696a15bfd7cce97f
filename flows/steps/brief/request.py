"""What a brief is asked, the checks on it, and what it will cost. None of it needs Prefect."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from citewatch.errors import InputError
from citewatch.flows.steps.preflight import check_inquiry, read_inquiry, settings_for
from citewatch.flows.steps.search_cache import reusable_searches
from citewatch.models.base import Record
from citewatch.models.inquiry import Inquiry
from citewatch.report.wording import count
from citewatch.settings import Settings
from citewatch.settings.watch import WatchSettings
from citewatch.storage.database import Store
from citewatch.tasks.brief.outline import read_outline
from citewatch.tasks.brief.sections import MOST_PLANNED, PlannedSection, outlined


class BriefRequest(NamedTuple):
    inquiry: Inquiry
    """Its question is the topic."""
    outline: list[str] | None


def read_brief(
    topic: str, outline: Iterable[str] | str | Path | None, options: Mapping[str, Any]
) -> BriefRequest:
    inquiry = read_inquiry({"question": topic, **options})
    return BriefRequest(inquiry, None if outline is None else read_outline(outline))


def watched_brief(standing: WatchSettings) -> BriefRequest:
    """The outline's file is read at each run, so it may be edited between two."""
    return BriefRequest(standing, read_outline(standing.outline) if standing.outline else None)


def check_brief(request: BriefRequest, settings: Settings) -> list[str]:
    """Returns the engines to search."""
    if not (request.outline or settings_for(request.inquiry, settings).llm.model):
        raise InputError(
            "A brief needs an outline, or a language model to plan one. Give an outline with one question "
            "a line (--outline FILE, or `outline`), or name a model (--llm, or `llm.model`)."
        )
    return check_inquiry(request.inquiry, settings)


def queries_for(inquiry: Inquiry, section: PlannedSection | None) -> list[str]:
    """The user's own queries are all that is searched for."""
    own = [section.query] if section and section.query else []
    return inquiry.queries or list(dict.fromkeys([*own, inquiry.question]))


def looks_allowed(inquiry: Inquiry, settings: Settings, *, is_planned: bool) -> int:
    """For a section. A plan takes a section's first look for it, and each further round needs one."""
    return min(settings.limits.looks, inquiry.depth + (0 if is_planned else 1))


class Estimate(Record):
    sections: int
    is_planned: bool
    """By a model, so the sections and the searches are at most so many."""
    searches: int
    cached_searches: int
    engines: list[str]
    llm_calls: int
    """At most, unless a server refuses a call or its reply cannot be read."""
    tokens: int
    may_follow_up: bool

    @property
    def words(self) -> str:
        where = f" ({', '.join(self.engines)})" if self.searches else ""
        bound = "up to " if self.is_planned and self.searches else ""
        told = (
            f"{'Up to ' if self.is_planned else ''}{count(self.sections, 'section')} to write, "
            f"with {bound}{count(self.searches, 'search', 'searches')}{where} and "
        )
        if self.llm_calls:
            told += f"up to {self.llm_calls:,} model calls ({self.tokens:,} tokens at most)."
        else:
            told += "no language model."
        if self.cached_searches:
            told += f" The cache has {count(self.cached_searches, 'more search', 'more searches')}."
        if self.may_follow_up:
            told += " Further rounds may add searches."
        return told


def estimate(request: BriefRequest, engines: list[str], settings: Settings) -> Estimate:
    inquiry, outline = request
    settings = settings_for(inquiry, settings)
    planned = outlined(inquiry.question, outline).sections if outline else []
    texts = dict.fromkeys(text for section in (None, *planned) for text in queries_for(inquiry, section))
    queries = [inquiry.query(engine, text) for text in texts for engine in engines]
    numbered = {str(number): query for number, query in enumerate(queries)}
    cached = len(reusable_searches(Store(settings.home), settings, numbered)) if queries else 0
    unknown = 0 if outline or inquiry.queries else MOST_PLANNED * len(engines)
    sections, llm = len(planned) or MOST_PLANNED, settings.llm
    # In each round a section is written and mended, and between two its searches are planned.
    each = looks_allowed(inquiry, settings, is_planned=not outline) + 3 * inquiry.depth - 1
    own = 1 if outline else 2
    longest_call = llm.max_input_tokens + llm.max_output_tokens
    tokens = sections * min(settings.limits.tokens, each * longest_call) + own * longest_call
    return Estimate(
        sections=sections,
        is_planned=not outline,
        searches=len(queries) - cached + unknown,
        cached_searches=cached,
        engines=engines,
        llm_calls=sections * each + own if llm.model else 0,
        tokens=tokens if llm.model else 0,
        may_follow_up=bool(engines and llm.model and inquiry.depth > 1),
    )
