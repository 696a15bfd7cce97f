"""A document's sentences, each with its footnote, and the working of those that no source states."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import count

from citewatch.models.answer import Citation, Claim
from citewatch.models.report import Report
from citewatch.models.retrieval import Retrieval
from citewatch.report import wording
from citewatch.report.escape import clip, kept_lines, plain, source_href
from citewatch.report.outline import Item, Line, Note, Words
from citewatch.report.working import worked_out
from citewatch.text.phrases import Phrases
from citewatch.text.scripts import WIDE

_SENTENCES_IN_A_PARAGRAPH = 5
# Of a quote that the text itself gives whole.
_LONGEST_REPEAT = 300
_ENDED = re.compile(r"[.!?。！？][\"'”’)）」』]*$")
_UNSPACED_END = re.compile(r"[。！？][”）」』]*$")
_WIDE = re.compile(f"[{WIDE}]")
_SCHEME = re.compile(r"\b(?:https?|file)://")


def uncited(text: str) -> str:
    """For words that cite nothing. An address in them would be taken for their source."""
    return _SCHEME.sub("", text)


def small(text: str) -> Line:
    return [Words(uncited(text), "faint")]


def source_address(page: Retrieval, link: str | None = None) -> Words:
    return Words(page.url, "source", link or page.url)


class Sentences:
    """Draws claims in the order in which they are read, since that numbers their notes."""

    def __init__(self, report: Report, say: Phrases) -> None:
        self._claims, self._say = report.claims, say
        self._pages = {page.retrieval_id: page for page in report.retrievals}
        self._numbers = count(1)
        self.cited: dict[tuple[str, str | None], Retrieval] = {}
        """Each page that a note names, in order."""

    def prose(self, indexes: Sequence[int], worked_elsewhere: Collection[int] = ()) -> Iterator[Item]:
        """Paragraphs. What is no whole sentence, such as a table's row or a list, has one of its own."""
        paragraph: list[int] = []
        for place, index in enumerate(indexes):
            runs_on = self._is_sentence(self._claims[index])
            if paragraph and (not runs_on or len(paragraph) == _SENTENCES_IN_A_PARAGRAPH):
                yield self._paragraph(paragraph)
                paragraph = []
            if runs_on:
                paragraph.append(index)
            elif index in worked_elsewhere and self._claims[index].premises:
                yield self._result(self._claims[index], [small(self._say("worked_below"))])
            else:
                yield self.item(index, set(indexes[:place]))
        if paragraph:
            yield self._paragraph(paragraph)

    def listed(self, indexes: Sequence[int]) -> list[Item]:
        return [self.item(index, set(indexes[:place])) for place, index in enumerate(indexes)]

    def item(self, index: int, above: set[int]) -> Item:
        """Premises that stand `above` in its section are not said again. It adds those that it says."""
        claim, say = self._claims[index], self._say
        above.add(index)
        notes = [small(say("scope", claim.scope))] if _has_scope(claim) else []
        if not claim.premises:
            return Item(self._stated(claim, with_scope=False), notes)
        if claim.calculation:
            notes.append(small(say("working", worked_out(claim, self._claims, say("holds")))))
        else:
            notes.append(small(say("reasoning")))
        if not above.isdisjoint(claim.premises):
            notes.append(small(say("rests_on_above")))
        premises = [self.item(premise, above) for premise in claim.premises if premise not in above]
        return self._result(claim, notes)._replace(children=premises)

    def quoted(self, text: str, page: Retrieval, link: str) -> Item:
        """A page's own words, which are no claim."""
        return Item([Words(text, keeps_lines=True), self._mark([self._origin(page, link)], text)])

    def pages_of(self, index: int) -> list[Retrieval]:
        ids = dict.fromkeys(citation.retrieval_id for citation in self._claims[index].citations)
        return [self._pages[retrieval_id] for retrieval_id in ids]

    def _result(self, claim: Claim, notes: Sequence[Line]) -> Item:
        kind = Words(self._say(claim.kind), "strong", role="kind")
        return Item([kind, Words(uncited(claim.text))], notes, role="worked")

    def _is_sentence(self, claim: Claim) -> bool:
        text = kept_lines(claim.text)
        return not claim.premises and "\n" not in text and bool(_ENDED.search(text))

    def _paragraph(self, indexes: Iterable[int]) -> Item:
        line: list[Words] = []
        before = ""
        for claim in (self._claims[index] for index in indexes):
            words, mark = self._stated(claim, with_scope=True)
            is_joined = bool(_UNSPACED_END.search(before) and _WIDE.match(plain(claim.text)))
            line += [words._replace(is_joined=is_joined), mark]
            before = plain(claim.text)
        return Item(line)

    def _stated(self, claim: Claim, *, with_scope: bool) -> Line:
        lines = [self._receipt(citation, claim) for citation in claim.citations]
        if with_scope and _has_scope(claim):
            lines.append([Words(uncited(self._say("scope", claim.scope)))])
        return [Words(claim.text, keeps_lines=True), self._mark(lines, claim.text)]

    def _mark(self, lines: Sequence[Line], after: str) -> Words:
        """Straight after `120 m`, a raised number would read as a power."""
        number = next(self._numbers)
        return Words(
            f"[{number}]", "mark", note=Note(number, lines), is_joined=bool(_ENDED.search(plain(after)))
        )

    def _receipt(self, citation: Citation, claim: Claim) -> Line:
        page, quote = self._pages[citation.retrieval_id], plain(citation.quote)
        quote = clip(quote, _LONGEST_REPEAT) if quote == plain(claim.text) else quote
        origin = self._origin(page, citation.link, wording.innermost(citation.context, page))
        scanned = [Words(self._say("scanned"))] if citation.scanned else []
        return [Words(self._say("quote", quote), "quote"), *origin, *scanned]

    def _origin(self, page: Retrieval, link: str, label: str = "") -> Line:
        self.cited.setdefault((page.url, page.content_sha256), page)
        say, number = self._say, wording.PAGE.search(link)
        place = [wording.title(page), label, say("page", number[1]) if number else ""]
        # Only a browser finds a text fragment, and a word processor would look for a file of that name.
        link = link if source_href(link) and not link.startswith("file:") else page.url
        return [
            Words(uncited(say("place", say("between").join(filter(None, place))))),
            source_address(page, link + number[0] if number and "#" not in link else link),
            Words(say("read_on", wording.day(page.retrieved_at))),
        ]


def _has_scope(claim: Claim) -> bool:
    return bool(claim.scope and claim.scope not in claim.text)
