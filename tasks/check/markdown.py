"""The sentences of a Markdown text or a draft, each with the addresses that it cites."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import dataclass, replace

from citewatch.errors import InputError
from citewatch.models.check import Sentence
from citewatch.models.draft import LONGEST_DRAFT, Draft
from citewatch.tasks.check.addresses import PAPER_IN_BRACKETS, addresses_in, is_web
from citewatch.tasks.check.author_year import AuthorYear
from citewatch.tasks.check.bare_numbers import bracketed
from citewatch.tasks.check.blocks import MarkdownBlock, Parsed, parse
from citewatch.tasks.check.claim import with_subjects, without_attribution
from citewatch.tasks.check.draft import parse_draft
from citewatch.tasks.check.inline import PLACEHOLDER, InlineSpan, InlineSpans
from citewatch.tasks.check.labels import names_its_source, only_cites, without_labels
from citewatch.tasks.check.marks import MARK, is_notation, labels
from citewatch.tasks.check.notes import IBID_IN_BRACKETS
from citewatch.tasks.check.references import Entry, split_references
from citewatch.text.scripts import CJK_BLOCKS, KATAKANA_TO_HAN
from citewatch.text.sentences import sentence_spans

_BREAK_WITHIN_CJK = re.compile(rf"(?<=[{CJK_BLOCKS}])\n(?=[{CJK_BLOCKS}])")
_BREAK_AFTER_SPAN = re.compile(rf"({PLACEHOLDER})\n(?=[A-Z{KATAKANA_TO_HAN}])")
_STOP_THEN_LOWER_CASE = re.compile(r"(?:\.|(?<=\.)) +([a-z])")
_STOP_THEN_CAPITAL = re.compile(r"\. +[A-Z\d]")
_BETWEEN_MARKS = re.compile(r"[ ,，、;]{0,3}")


def read_sentences(text: str | Draft) -> list[Sentence]:
    if isinstance(text, str) and len(text) > LONGEST_DRAFT:
        raise InputError(
            f"The text has {len(text):,} characters; the limit is {LONGEST_DRAFT:,}. Check it in parts."
        )
    parsed = parse(text) if isinstance(text, str) else parse_draft(text)
    blocks, entries = split_references(parsed)
    references = _References(parsed, entries, blocks)
    sentences: list[Sentence] = []
    for position, block in enumerate(references.with_bare_numbers(blocks)):
        marked = references.resolve(block.text, position)
        if not _is_source_line(marked, parsed.spans):
            number = sentences[-1].block + 1 if sentences else 0
            sentences += _sentences(without_labels(marked, parsed.spans), parsed.spans, block, number)
        elif sentences and (names_its_source(marked) or block.kind == "paragraph"):
            sentences[-1] = _citing(sentences[-1], parsed.spans.within(marked))
    return list(with_subjects(sentences))


class _References:
    def __init__(self, parsed: Parsed, entries: list[Entry], blocks: list[MarkdownBlock]) -> None:
        self._parsed = parsed
        self._entries: defaultdict[str | None, list[Entry]] = defaultdict(list)
        for entry in entries:
            self._entries[entry.label].append(entry)
        sure = AuthorYear(entries, parsed.spans, is_the_style=False)
        self._last_cited = InlineSpan("", (), ("(ibid.)",))
        self._is_by_author = any(sure.resolve(each.text) != each.text for each in blocks)
        self._author_year = AuthorYear(entries, parsed.spans, is_the_style=self._is_by_author)

    def with_bare_numbers(self, blocks: list[MarkdownBlock]) -> list[MarkdownBlock]:
        """Only in a text that has a numbered list, and next to no other marks for it."""
        listed = {label for label, entries in self._entries.items() if any(each.urls for each in entries)}
        # Beside footnotes, such a list is a bibliography.
        listed = set() if self._parsed.note_labels else listed
        marked = [
            block
            if block.kind == "heading"
            else replace(block, text=bracketed(block.text, block.kind, listed))
            for block in (blocks if listed else [])
        ]
        before, after = (sum(len(MARK.findall(block.text)) for block in each) for each in (blocks, marked))
        return marked if after > 3 * before and not self._is_by_author else blocks

    def resolve(self, text: str, position: int) -> str:
        """`text` with each mark made a citation that has no words."""

        def cite(mark: re.Match[str]) -> str:
            found = {label: self._urls(label, position) for label in labels(mark)}
            if is_notation(mark, listed=all(found.values())):
                return mark[0]
            names = self._parsed.note_labels
            unresolved = tuple(f"[{names.get(label, label)}]" for label, urls in found.items() if not urls)
            quotes = tuple(quote for label in found for quote in self._parsed.quoted.get(label, ()))
            return self._parsed.spans.hold(
                InlineSpan("", tuple(url for urls in found.values() for url in urls), unresolved, quotes)
            )

        def cite_paper(written: re.Match[str]) -> str:
            urls = tuple(addresses_in(written[0]))
            return self._parsed.spans.hold(InlineSpan("", urls)) if urls else written[0]

        text = PAPER_IN_BRACKETS.sub(cite_paper, text)
        return self._with_ibids(self._author_year.resolve(MARK.sub(cite, text)))

    def _with_ibids(self, text: str) -> str:
        """Each `(ibid.)` cites what was cited last."""
        spans, pieces = self._parsed.spans, []
        for place, piece in enumerate(IBID_IN_BRACKETS.split(text)):
            pieces += [spans.hold(self._last_cited._replace(text="")), piece] if place else [piece]
            self._last_cited = [self._last_cited, *(span for span in spans.within(piece) if span.cites)][-1]
        return "".join(pieces)

    def _urls(self, label: str, position: int) -> list[str]:
        """Answers pasted one after another each count from 1, so the next list is the one meant."""
        entries = self._entries[label] or self._entries[label.removeprefix("^")]
        following = bisect_right(entries, position, key=lambda entry: entry.position)
        listed = entries[min(following, len(entries) - 1)].urls if entries else []
        return self._parsed.defined.get(label) or listed


def _is_source_line(text: str, spans: InlineSpans) -> bool:
    """Links alone state nothing, unless a link's own words are a sentence."""
    return only_cites(text, spans) and (
        names_its_source(text) or not spans.words(text).rstrip().endswith((".", "。"))
    )


@dataclass
class _Plain:
    """A block's words, and where each citation stood in them."""

    text: str
    masked: str
    """The same, with no stops in its code."""
    anchors: list[tuple[int, InlineSpan]]


def _unwrapped(marked: str, spans: InlineSpans) -> str:
    """Keeps the line breaks that end a sentence: hard ones, and those between a mark and a fresh start."""

    def after_citation(match: re.Match[str]) -> str:
        return match[0] if spans.words(match[1]) else f"{match[1]}\r"

    text = _BREAK_WITHIN_CJK.sub("", _BREAK_AFTER_SPAN.sub(after_citation, marked))
    return text.replace("\n", " ").replace("\r", "\n")


def _plain(marked: str, spans: InlineSpans) -> _Plain:
    parts = spans.split(_unwrapped(marked, spans))
    silent = [isinstance(part, InlineSpan) and not part.text for part in parts] + [False]
    words, masked, anchors, length = [], [], [], 0
    for index, part in enumerate(parts):
        if isinstance(part, InlineSpan):
            text = part.text
            anchors.append((length + bool(text), part))
        else:
            text = part.rstrip(" ") if silent[index + 1] else part
            if silent[index - 1] and silent[index + 1] and _BETWEEN_MARKS.fullmatch(text):
                text = ""
            # "It is 5.[1]Next" is two sentences.
            if silent[index - 1] and text[:1].isascii() and text[:1].isalnum():
                text = f" {text}"
        words.append(text)
        masked.append("X" * len(text) if isinstance(part, InlineSpan) and not part.cites else text)
        length += len(text)
    return _Plain("".join(words), "".join(masked), anchors)


def _sentences(marked: str, spans: InlineSpans, block: MarkdownBlock, number: int) -> list[Sentence]:
    plain = _plain(marked, spans)
    bounds = [(0, len(plain.text))] if block.kind == "row" else sentence_spans(_opened_after_marks(plain))
    bounds = [(start, end) for start, end in bounds if any(map(str.isalnum, plain.text[start:end]))]
    starts = [start for start, _ in bounds]
    cited: defaultdict[int, list[InlineSpan]] = defaultdict(list)
    for offset, span in plain.anchors:
        # A mark just after a full stop belongs to the sentence before it.
        cited[max(bisect_left(starts, offset) - 1, 0)].append(span)
    return [
        _citing(
            Sentence(text=" ".join(plain.text[start:end].split()), block=number, kind=block.kind),
            cited[index],
        )
        for index, (start, end) in enumerate(bounds)
    ]


def _opened_after_marks(plain: _Plain) -> str:
    """With a capital after each mark that stands at a full stop, since `pip` may open the next sentence.

    Such a stop ends its sentence even after `Inc`.
    """
    letters = list(plain.masked)
    for offset, span in plain.anchors:
        if not span.text and (found := _STOP_THEN_LOWER_CASE.match(plain.masked, offset)):
            letters[found.start(1)] = found[1].upper()
        elif not span.text and offset and _STOP_THEN_CAPITAL.match(plain.masked, offset - 1):
            letters[offset - 1] = "!"
    return "".join(letters)


def _citing(sentence: Sentence, spans: list[InlineSpan]) -> Sentence:
    links = [*sentence.urls, *sentence.local_links, *(url for span in spans for url in span.urls)]
    unresolved = [*sentence.unresolved, *(mark for span in spans for mark in span.unresolved)]
    names = [span.text for span in spans if span.cites and span.text]
    claim = without_attribution(
        sentence.claim or sentence.text, lambda who: any(each in who for each in names)
    )
    return sentence.replace(
        urls=list(dict.fromkeys(filter(is_web, links))),
        local_links=list(dict.fromkeys(link for link in links if not is_web(link))),
        unresolved=list(dict.fromkeys(unresolved)),
        quotes=[*sentence.quotes, *(quote for span in spans for quote in span.quotes)],
        claim=None if claim == sentence.text else claim,
    )
