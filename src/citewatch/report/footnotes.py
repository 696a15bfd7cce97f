"""A document's sentences, each with its footnote, and the working of those that no source states."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import count, groupby, pairwise

from citewatch.models.answer import Citation, Claim, with_premises
from citewatch.models.report import Report
from citewatch.models.retrieval import Retrieval
from citewatch.report import wording
from citewatch.report.escape import clip, kept_lines, plain
from citewatch.report.outline import Item, Line, Note, Words
from citewatch.report.working import worked_out
from citewatch.text.phrases import Phrases
from citewatch.text.scripts import WIDE

_SENTENCES_IN_A_PARAGRAPH = 5
# Of a quote that the text itself gives whole.
_LONGEST_REPEAT = 300
_ENDED = re.compile(r"[.!?。．！？][\"'”’)）」』]*$")
_UNSPACED_END = re.compile(r"[。．！？][”）」』]*$")
_WIDE = re.compile(f"[{WIDE}]")
_CODE = re.compile(r"(?<!`)`([^`\s](?:[^`]*[^`\s])?)`(?!`)")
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

    def __init__(self, report: Report, say: Phrases, later_notes: Mapping[int, int] | None = None) -> None:
        """`later_notes` are the `notes` of a first drawing, for a summary to point at."""
        self._claims, self._say = report.claims, say
        self._pages = {page.retrieval_id: page for page in report.retrievals}
        self._code = {plain(line) for section in report.sections for line in section.code}
        self._numbers = count(1)
        self.notes = dict(later_notes or {})
        """The number of each stated claim's last note."""
        self.cited: dict[tuple[str, str | None], Retrieval] = {}
        """Each page that a note names, in order."""

    def prose(self, indexes: Sequence[int], elsewhere: Iterable[int] = ()) -> Iterator[Item]:
        """Paragraphs. What is no whole sentence, such as a table's row or a list, has one of its own.

        A premise is pointed at, and not said again, if it stands above or `elsewhere`.
        """
        paragraph: list[int] = []
        said = set(elsewhere)
        for place, index in enumerate(indexes):
            runs_on = _is_sentence(self._claims[index])
            is_full = len(paragraph) >= _SENTENCES_IN_A_PARAGRAPH and place < len(indexes) - 1
            if paragraph and (not runs_on or is_full):
                yield self._paragraph(paragraph)
                paragraph = []
            if runs_on:
                paragraph.append(index)
                said.add(index)
            else:
                yield self.item(index, said)
        if paragraph:
            yield self._paragraph(paragraph)

    def summed_up(self, indexes: Sequence[int]) -> Item:
        """Conclusions from sentences that stand elsewhere, as one paragraph with one notice."""
        say = self._say
        line = [Words(say("concluded"), "strong", role="kind")]
        for claim in (self._claims[index] for index in indexes):
            premises = with_premises(claim.premises, self._claims)
            numbers = sorted(self.notes[own] for own in premises if own in self.notes)
            line += _with_code(uncited(claim.text))
            line += small(say("from_notes", say("between").join(map(str, numbers))))
        return Item(line, [small(say("reasoning"))], role="worked")

    def listed(self, indexes: Sequence[int]) -> list[Item]:
        said: set[int] = set()
        return [self.item(index, said) for index in indexes]

    def item(self, index: int, said: set[int]) -> Item:
        """It adds to `said` the claims that it says."""
        claim, say = self._claims[index], self._say
        said.add(index)
        notes = [small(say("scope", claim.scope))] if _has_scope(claim) else []
        if not claim.premises:
            return Item(self._stated(index, with_scope=False), [*notes, *self._label(claim)])
        if claim.calculation:
            notes.append(small(say("working", worked_out(claim, self._claims, say("holds")))))
        else:
            notes.append(small(say("reasoning")))
        known = with_premises((premise for premise in claim.premises if premise in said), self._claims)
        if numbers := sorted(self.notes[premise] for premise in known if premise in self.notes):
            notes.append(small(say("rests_on", say("between").join(map(str, numbers)))))
        premises = [self.item(premise, said) for premise in claim.premises if premise not in said]
        kind = Words(say(claim.kind), "strong", role="kind")
        return Item([kind, *_with_code(uncited(claim.text))], notes, premises, role="worked")

    def quoted(self, text: str, page: Retrieval, link: str) -> Item:
        """A page's own words, which are no claim."""
        note = Note(next(self._numbers), [self._origin(page, link)])
        return Item([Words(text, keeps_lines=True), _mark(note, text)])

    def pages_of(self, index: int) -> list[Retrieval]:
        ids = dict.fromkeys(citation.retrieval_id for citation in self._claims[index].citations)
        return [self._pages[retrieval_id] for retrieval_id in ids]

    def _label(self, claim: Claim) -> list[Line]:
        """A page's own line, such as `Default: 60`, says nothing without what it stands under."""
        first = claim.citations[0]
        is_bare = plain(first.quote) == plain(claim.text)
        label = wording.innermost(first.context, self._pages[first.retrieval_id]) if is_bare else ""
        return [small(self._say("under", label))] if label else []

    def _paragraph(self, indexes: Iterable[int]) -> Item:
        line: list[Words] = []
        before = ""
        for index in indexes:
            first, *rest = self._stated(index, with_scope=True)
            text = plain(self._claims[index].text)
            line += [
                first._replace(is_joined=bool(_UNSPACED_END.search(before) and _WIDE.match(text))),
                *rest,
            ]
            before = text
        return Item(line)

    def _stated(self, index: int, *, with_scope: bool) -> Line:
        claim = self._claims[index]
        lines = [
            self._receipt(list(citations), claim) for _, citations in groupby(claim.citations, self._place)
        ]
        if with_scope and _has_scope(claim):
            lines.append([Words(uncited(self._say("scope", claim.scope)))])
        self.notes[index] = next(self._numbers)
        return [*_with_code(claim.text, self._code), _mark(Note(self.notes[index], lines), claim.text)]

    def _place(self, citation: Citation) -> object:
        page, number = self._pages[citation.retrieval_id], wording.PAGE.search(citation.link)
        return citation.retrieval_id, wording.heading_over(citation.context, page), number and number[1]

    def _receipt(self, citations: Sequence[Citation], claim: Claim) -> Line:
        """Of quotes from one place."""
        first, page = citations[0], self._pages[citations[0].retrieval_id]
        quotes = (
            clip(quote, _LONGEST_REPEAT) if quote == plain(claim.text) else quote
            for quote in _run_together(citations)
        )
        origin = self._origin(page, first.link, wording.heading_over(first.context, page))
        return [*(Words(self._say("quote", quote), "quote") for quote in quotes), *origin]

    def _origin(self, page: Retrieval, link: str, label: str = "") -> Line:
        self.cited.setdefault((page.url, page.content_sha256), page)
        say, number = self._say, wording.PAGE.search(link)
        place = [wording.title(page), label.rstrip(":：.。"), say("page", number[1]) if number else ""]
        if link.startswith("file:"):  # Only a browser finds a text fragment.
            link = page.url + (number[0] if number else "")
        return [
            Words(uncited(say("place", say("between").join(filter(None, place))))),
            source_address(page, link),
            Words(say("read_on", wording.day(page.retrieved_at))),
        ]


def _mark(note: Note, after: str) -> Words:
    """Straight after `120 m`, a raised number would read as a power."""
    return Words(f"[{note.number}]", "mark", note=note, is_joined=bool(_ENDED.search(plain(after))))


def _with_code(text: str, code_lines: Collection[str] = ()) -> list[Words]:
    """Models set names in backticks."""
    if "\n" in kept_lines(text):
        return [Words(text, keeps_lines=True, code_lines=code_lines)]
    if plain(text) in code_lines:
        return [Words(text, "code")]
    line, before = [], " "
    for place, piece in enumerate(_CODE.split(plain(text))):
        if piece.strip():
            is_joined = not (before.endswith(" ") or piece.startswith(" "))
            line.append(Words(piece, "code" if place % 2 else None, is_joined=is_joined))
        before = piece or before
    return line or [Words(text)]


def _run_together(citations: Sequence[Citation]) -> list[str]:
    """The quotes, with those that only a space or a line's end parts as one."""
    quotes = [citations[0].quote]
    for before, citation in pairwise(citations):
        gap = citation.start - before.end
        if gap in (0, 1):
            quotes[-1] += " " * gap + citation.quote
        else:
            quotes.append(citation.quote)
    return list(map(plain, quotes))


def _is_sentence(claim: Claim) -> bool:
    text = kept_lines(claim.text)
    return not claim.premises and "\n" not in text and bool(_ENDED.search(text))


def _has_scope(claim: Claim) -> bool:
    return bool(claim.scope and claim.scope not in claim.text)
