"""What a claim is judged against: whole sentences of a source, and what stands around them."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from citewatch.models.document import Source
from citewatch.text.labels import beyond_title
from citewatch.text.lists import Item, item_at
from citewatch.text.statements import whole_sentences

# A longer run of text is no sentence, and a model would not read to its end.
_PIECE = re.compile(r".{1,1200}(?:\s|$)|.{1,1200}")
_LONGEST_LABEL = 150
_MOST_LABELS = 5
_LEAD_IN = 400


class SourceSpan(NamedTuple):
    source: Source
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.document.text[self.start : self.end]

    @property
    def item(self) -> Item:
        return item_at(self.source.document, self.start)

    @property
    def statement(self) -> str:
        """Its text, after the line that it goes on from if it is an item of a list."""
        return self.item.statement(self.text)

    @property
    def labels(self) -> list[str]:
        """Its page's title, and what it stands under there."""
        title = self.source.document.title
        return [label[:_LONGEST_LABEL] for label in (title, *self.own_labels[-_MOST_LABELS:]) if label]

    @property
    def own_labels(self) -> list[str]:
        """Those that set it apart from the rest of its page, outermost first."""
        document = self.source.document
        labels = beyond_title(document.context_at(self.start), document.title)
        introductions = (each.text for each in self.item.introductions)
        return [
            *labels,
            *(text for text in introductions if not any(text[:_LONGEST_LABEL] in it for it in labels)),
        ]

    @property
    def is_label(self) -> bool:
        """Whether it is a title, a heading or an entry's term, which names a subject and says nothing of it."""
        # A numbered heading is split like two sentences.
        document, text = self.source.document, self.text.strip()
        labels = (document.title or "", *document.context_at(self.start))
        return any(label.startswith(text) or label.endswith(text) for label in labels)

    @property
    def is_in_row(self) -> bool:
        return bool(self.source.document.row_at(self.start))

    @property
    def lead_in(self) -> str:
        """The text before it, where its `he` or `the company` is named."""
        return self.source.document.text[max(0, self.start - _LEAD_IN) : self.start]

    def overlaps(self, other: "SourceSpan") -> bool:
        return self.source is other.source and self.start < other.end and other.start < self.end


class Premise(NamedTuple):
    sentences: Sequence[SourceSpan]
    """The one nearest to the claim comes first."""
    others: Sequence[SourceSpan] = ()
    """All that their pages say near to the claim, whether or not it was quoted."""

    @property
    def text(self) -> str:
        ordered = sorted(self.sentences, key=lambda each: (each.source.candidate_id, each.start))
        return "\n".join(sentence.statement for sentence in ordered)

    @property
    def labels(self) -> str:
        return "\n".join(dict.fromkeys(label for each in self.sentences for label in each.labels))

    @property
    def own_labels(self) -> str:
        return "\n".join(dict.fromkeys(label for each in self.sentences for label in each.own_labels))

    @property
    def labelled_text(self) -> str:
        """The text as a model reads it, after its labels."""
        # Read twice, a `shall not` would be a double negative.
        said = {it.text for each in self.sentences if each.item.needs_them for it in each.item.introductions}
        labels = " › ".join(label for label in self.labels.split("\n") if label not in said)
        text = self.text.replace("\n", " ")
        return f"{labels}: {text}" if labels else text

    @property
    def page(self) -> str:
        """All the text of the nearest sentence's page."""
        return self.sentences[0].source.document.text

    @property
    def context(self) -> str:
        return "\n".join([self.labels, *(sentence.lead_in for sentence in self.sentences)])


class Objection(NamedTuple):
    reason: str
    contradicts: bool = False
    """The source says otherwise, if it is speaking of the same thing."""
    lacking: str | None = None
    """The figure or name of the claim that the source does not have."""

    def as_judgement(self, denying: Sequence[SourceSpan] = ()) -> "Judgement":
        return Judgement(
            "contradicted" if denying else "not_found", self.reason, denying, lacking=self.lacking
        )


class Judgement(NamedTuple):
    verdict: Literal["supported", "contradicted", "not_found"]
    reason: str
    sentences: Sequence[SourceSpan] = ()
    """Those that the verdict rests on."""
    is_close: bool = False
    """It is supported, with little to spare."""
    is_verbatim: bool = False
    is_by_cells: bool = False
    """Each of its figures was found in a cell that it speaks of."""
    lacking: str | None = None


def sentences_in(quote: SourceSpan) -> list[SourceSpan]:
    """Each sentence that the quote has a part of, whole, so that a `not` which was cut off is seen."""
    text = quote.source.document.text
    spans = whole_sentences(text, quote.start, quote.end)
    pieces = (
        SourceSpan(quote.source, *piece.span()) for span in spans for piece in _PIECE.finditer(text, *span)
    )
    return [piece for piece in pieces if piece.overlaps(quote)]
