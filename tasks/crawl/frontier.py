"""The pages of a site that are known and not yet read, and which of them to read next."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from urllib.parse import unquote

from citewatch import lang
from citewatch.tasks.crawl.leads import Lead, rank_leads
from citewatch.tasks.crawl.links import SiteLink
from citewatch.tasks.crawl.reorder import LeadModels
from citewatch.tasks.crawl.scope import Place, folder_after_move, folder_of, is_asset, place_of
from citewatch.tasks.editions import is_asked_for, readings
from citewatch.tasks.rank.ranker import Ranker
from citewatch.text.questions import Question

MOST_LEADS = 200_000
# Fewer at a time would choose better, and more would finish sooner.
AT_ONCE = 4
# How a link names a list of a whole site's pages, and how it names a part of a site.
_INDEX_LABEL = lang.pattern("<links.index>", re.IGNORECASE)
_SECTION_LABEL = lang.pattern(r"\b<spaced links.section>$|<unspaced links.section>", re.IGNORECASE)
_INDEX, _SECTION = 3.0, 0.3
_WIDENING_TURNS = 2
_readings = lru_cache(maxsize=10_000)(readings)


class Frontier:
    def __init__(self, question: Question, ranker: Ranker | None = None) -> None:
        self.folders: dict[str, str] = {}
        """For each address to start at, the folder that is crawled from it."""
        self._scopes: list[Place] = []
        self._leads: dict[Place, Lead] = {}
        self._taken: set[Place] = set()
        self._counted: set[SiteLink] = set()
        self._turns = 0
        self._question = question
        self._current: dict[str, str] = {}
        """From what stands before the version in a manual's addresses, to its current version."""
        self._models = LeadModels(question.text, ranker) if ranker else None
        self._query = query = question.query
        self._terms = lru_cache(maxsize=10_000)(lambda text: frozenset(query.count(text)))
        self._place = lru_cache(maxsize=10_000)(place_of)

    def start_at(self, urls: Sequence[str], most: int) -> list[Lead]:
        """Takes the first `most`. The others wait as leads."""
        starts = {place: Lead(url, place, None, 0) for url in urls if (place := self._place(url))}
        for lead in starts.values():
            self._cover(lead.url, folder_of(lead.url))
        self._leads |= starts
        return self._taking(list(starts.values())[:most])

    def arrived(self, lead: Lead, url: str) -> None:
        """`url` is where the lead's redirects ended. If a start has moved, the crawl moves with it."""
        if place := self._place(url):
            self._taken.add(place)
            self._leads.pop(place, None)
        if lead.origin is None and place:
            self._cover(lead.url, folder_after_move(self.folders[lead.url], url))

    def note_old(self, lead: Lead, current: str) -> None:
        """`lead` was an old version of the page at `current`, which takes its place."""
        if not self.covers(current) or is_asked_for(self._question, lead.url):
            return
        ours = {each.without_version: each for each in readings(lead.url) if each.version}
        for theirs in readings(current):
            if own := ours.get(theirs.without_version):
                self._current[own.before] = theirs.version
        if new := self._lead(SiteLink(current), lead.url, lead.steps):
            new.take_links_of(lead)

    def covers(self, url: str) -> bool:
        place = self._place(url)
        return place is not None and any(map(place.is_under, self._scopes))

    def is_on_site(self, url: str) -> bool:
        place = self._place(url)
        return place is not None and any(place.site == scope.site for scope in self._scopes)

    def add(self, links: Iterable[SiteLink], origin: str, steps: int) -> None:
        for link in links:
            # A menu that stands on every page counts once.
            if link not in self._counted and (lead := self._lead(link, origin, steps)):
                self._counted.add(link)
                lead.breadth = max(lead.breadth, _breadth(link.label))
                lead.note_link(link, self._terms(link.label), self._terms(link.context))

    def ranked(self) -> list[Lead]:
        return rank_leads(list(self._leads.values()), self._query.weights, len(self._taken))

    def take(self, most: int) -> list[Lead]:
        """The best, and beside them lists of pages, which widen what is known. Old versions wait for all others."""
        self._turns += 1
        # A long crawl takes more at a time, since each turn ranks every lead again.
        ranked, size = self.ranked(), min(most, max(AT_ONCE, len(self._taken) // 10))
        if self._current:
            ranked = [lead for lead in ranked if not self._is_old(lead)] or ranked
        if self._models and ranked:
            has_lists = self._turns <= _WIDENING_TURNS and any(lead.breadth for lead in ranked)
            can_wait = (has_lists and size < most) or len(ranked) <= most
            ranked = self._models.reordered(ranked, can_wait=can_wait)
        broad = sorted((lead for lead in ranked if lead.breadth), key=lambda lead: -lead.breadth - lead.score)
        if self._turns > _WIDENING_TURNS:
            broad = [lead for lead in broad[:1] if lead.breadth == _INDEX]
        wanted = [*ranked[:1], *broad[:2], *ranked[:size]]
        return self._taking(list({lead.place: lead for lead in wanted}.values())[:size])

    def best_lists(self, urls: Sequence[str]) -> list[str]:
        """Of a large site's many sitemaps, first those whose address names the crawled folder or the subject."""
        names = {name for scope in self._scopes for name in scope.path.split("/") if name}
        return sorted(urls, key=lambda url: (-sum(name in url for name in names), -len(self._terms(url))))

    def _is_old(self, lead: Lead) -> bool:
        versions = (each for each in _readings(lead.url) if each.version)
        is_other = any(self._current.get(each.before, each.version) != each.version for each in versions)
        return is_other and not is_asked_for(self._question, lead.url)

    def _cover(self, start: str, folder: str) -> None:
        self.folders[start] = folder
        if (scope := self._place(folder)) and scope not in self._scopes:
            self._scopes.append(scope)

    def _taking(self, leads: list[Lead]) -> list[Lead]:
        for lead in leads:
            self._taken.add(self._leads.pop(lead.place).place)
        return leads

    def _lead(self, link: SiteLink, origin: str, steps: int) -> Lead | None:
        place = self._place(link.url)
        if place is None or place in self._taken:
            return None
        if place not in self._leads:
            scope = next(filter(place.is_under, self._scopes), None)
            if scope is None or is_asset(link.url) or len(self._leads) >= MOST_LEADS:
                return None
            in_address = self._terms(place.path.removeprefix(scope.path) + unquote(place.query + place.route))
            breadth = _SECTION * link.url.endswith("/index.html")
            self._leads[place] = Lead(link.url, place, origin, steps, in_address, breadth)
        return self._leads[place]


def _breadth(label: str) -> float:
    return _INDEX if _INDEX_LABEL.fullmatch(label) else _SECTION if _SECTION_LABEL.search(label) else 0.0
