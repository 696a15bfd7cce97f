"""How promising an unread page is, going by its address and by the words of the links to it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from math import log

from citewatch.tasks.crawl.links import SiteLink
from citewatch.tasks.crawl.scope import Place

# What a term counts for beside a link, where in its label it counts 1.
CONTEXT = 0.75
# Beside the best single link stand all the links together, scored as BM25 scores a text.
ALL_LINKS = 1.0
K1, B = 1.2, 0.5
STEP_COST = 0.02
QUERY_COST = 0.1
_MOST_WORDINGS = 8
_LONGEST_MENTION = 160
_LONGEST_DESCRIPTION = 260

Terms = frozenset[str]


@dataclass
class Lead:
    url: str
    place: Place
    origin: str | None
    """The page or the list in which it was first seen. None for an address to start at."""
    steps: int
    in_address: Terms = frozenset()
    breadth: float = 0.0
    """How much it looks like a list of further pages."""
    label: str = ""
    """Of the link that fits best."""
    links: int = 0
    mentions: dict[tuple[Terms, Terms], str] = field(default_factory=dict)
    """From the question's terms in a link's label and beside it, to the first link's words that had them."""
    wordings: list[str] = field(default_factory=list)
    """What the first few links say of it, whatever the question."""
    uses: dict[str, float] = field(default_factory=dict)
    fit: float = 0.0
    score: float = 0.0
    is_near: bool = False
    """In meaning, it is among the nearest to the question."""

    def note_link(self, link: SiteLink, in_label: Terms, beside: Terms) -> None:
        if not self.label or len(in_label) > max(len(own) for own, _ in self.mentions):
            self.label = link.label
        self.links += 1
        words = link.context if link.label in link.context else link.label
        self.mentions.setdefault((in_label, beside - in_label), words[:_LONGEST_MENTION])
        if words and len(self.wordings) < _MOST_WORDINGS and words[:_LONGEST_MENTION] not in self.wordings:
            self.wordings.append(words[:_LONGEST_MENTION])
        for term in in_label | beside:
            self.uses[term] = self.uses.get(term, 0.0) + (1.0 if term in in_label else CONTEXT)

    def take_links_of(self, other: "Lead") -> None:
        """For a page that no link has named yet."""
        if not self.links:
            self.label, self.links, self.breadth = other.label, other.links, other.breadth
            self.mentions, self.uses, self.wordings = (
                dict(other.mentions),
                dict(other.uses),
                list(other.wordings),
            )

    @property
    def name(self) -> str:
        return (self.place.route or self.place.path).rpartition("/")[2].removesuffix(".html")

    @property
    def description(self) -> str:
        """For a model to read: its name, the first link to it, and the two links that fit best."""
        first = next(iter(self.mentions.values()), "")[: _LONGEST_MENTION // 2]
        best = sorted(self.mentions, key=lambda terms: -len(terms[0]) - len(terms[1]))[:2]
        parts = [self.name, first, *(self.mentions[terms] for terms in best)]
        return ". ".join(dict.fromkeys(filter(None, parts)))[:_LONGEST_DESCRIPTION]

    @property
    def merits(self) -> str:
        if self.origin is None:
            return "an address that you gave to crawl"
        broad = "it looks like a list of pages, and " * bool(self.breadth)
        near = ", and are near it in meaning" if self.is_near else ""
        return f"{broad}its address and the best link to it fit {self.fit:.0%} of the question{near}"


def rank_leads(leads: Sequence[Lead], wanted: Mapping[str, float], read: int) -> list[Lead]:
    """Best first, each with its score. A term counts for more the fewer pages it leads to."""
    holders = Counter(term for lead in leads for term in lead.in_address.union(lead.uses))
    rarity = {term: wanted[term] * log(1 + (len(leads) + read) / (1 + holders[term])) for term in wanted}
    whole = sum(rarity.values()) or 1.0
    usual_links = max(1.0, sum(lead.links for lead in leads) / max(1, len(leads)))

    @cache
    def share(terms: Terms) -> float:
        return sum(weight for term, weight in rarity.items() if term in terms) / whole

    for lead in leads:
        address = lead.in_address
        fits = (share(label | address) + CONTEXT * share(beside - address) for label, beside in lead.mentions)
        lead.fit = max(fits, default=share(address))
        damping = K1 * (1 - B + B * lead.links / usual_links)
        uses = lead.uses | {term: lead.uses.get(term, 0.0) + 1 for term in address}
        together = (
            sum(rarity[term] * count / (count + damping) for term, count in sorted(uses.items())) / whole
        )
        lead.score = (
            lead.fit + ALL_LINKS * together - STEP_COST * lead.steps - QUERY_COST * bool(lead.place.query)
        )
    return sorted(leads, key=lambda lead: -lead.score)
