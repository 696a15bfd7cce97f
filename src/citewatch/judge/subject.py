"""Is this text about the same subject? The signs for and against, which each fitted score weighs.

None of them decides alone. A sign is 1 if it is there, or a share from 0 to 1.
"""

from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

from citewatch.judge.owner import ITSELF, is_report_of
from citewatch.judge.sections import PAGE_TOP, Sections, page_index, row_key, sections_about, words_of
from citewatch.models.document import Source
from citewatch.models.parts import Span
from citewatch.text.concepts import key_terms
from citewatch.text.facts import read_names
from citewatch.text.identifiers import has_identifier, identifiers
from citewatch.text.languages import PRONOUN, language_of
from citewatch.text.names import OPENERS, are_namesakes, capitals_show_names
from citewatch.text.patterns import Pattern
from citewatch.text.statements import cells_in
from citewatch.text.subject import Subject, names_of_subject
from citewatch.text.terms import content_terms, fold, is_unspaced

Signs = dict[str, float]

_KIND_OF_THING = Pattern(r"\b(?=([A-Z]\w{1,30} [A-Za-z]{3,30})\b)")
_ITS = Pattern(r"^(?:Its|Their) ")
_LONGEST_SEARCHED = 500_000
_POINTS_BACK = 400


class _Named(NamedTuple):
    """The subject's terms that name whole cells of one row."""

    key: frozenset[str]
    cells: frozenset[str]

    def yields_to(self, other: "_Named") -> bool:
        """A key counts before other cells, since a claim names the cell with its figure, right or wrong."""
        return self.key <= other.key and (self.cells < other.cells or not other.key <= self.cells)


class About:
    """One subject on one page."""

    def __init__(self, subject: Subject, source: Source) -> None:
        self._subject, self._source, self._document = subject, source, source.document
        self._index = page_index(source.document)
        self._language = language_of(subject.text)
        # All of a report is about its owner, so only the other names have to be found in it.
        self._owners = [name.text for name in subject.names if is_report_of(name.text, source)]
        self._sought = [name for name in subject.names if name.text not in self._owners]
        self._owner_terms = self._terms(" ".join(self._owners))
        self._words = set(content_terms(subject.text)).difference(*map(content_terms, self._owners))
        self._openings = {word[:3] for word in self._words}
        self._terms_of_code = [name.text for name in self._sought if name.is_code and not name.text.isalpha()]
        self._rows: dict[int, list[_Named]] = {}

    @cached_property
    def sections(self) -> Sections | None:
        return sections_about(self._subject, self._source)

    def signs(self, start: int, end: int) -> Signs:
        """For one sentence or row of the page."""
        text, labels = self._document.text[start:end], self._document.context_at(start)
        above = "\n".join([self._document.title or "", *labels])
        is_inside = bool(self.sections and self.sections.touch(start, end))
        has_entry = bool(self.sections and self.sections.how == "entry")
        lacking = [term for term in self._terms_of_code if not has_identifier(f"{above}\n{text}", term)]
        # `work_mem` settles which thing is meant, though the page never says PostgreSQL.
        is_settled = (is_inside and self._subject.is_given) or (bool(self._terms_of_code) and not lacking)
        unnamed = frozenset[str]() if is_settled else self._unnamed(start, end, above)
        # A question's ordinary words name a heading by chance too often, so only terms of code count.
        instead = self.label_named_instead(start, end) if self._terms_of_code else None
        signs = {
            "in_entry": has_entry and is_inside,
            "outside_entry": has_entry and not is_inside,
            "term_missing": len(lacking) / max(1, len(self._terms_of_code)),
            "under_other_term": bool(instead and self._is_term_of_code(instead[0])),
            "unnamed": bool(unnamed) and not self._is_spelt_otherwise(unnamed),
            "absent": bool(unnamed)
            and unnamed == self._subject.terms - self._owner_terms
            and not self._is_on_page(any),
            "namesake": self._names_a_namesake(unnamed, f"{above}\n{text}")
            or self._names_a_sibling(start, end),
            "other_topic": self.is_said_of_another(start, end),
            "label_named": max(map(self._share_of_label, labels[-2:]), default=0.0),
            **self._row_signs(start, end, above),
        }
        return {name: float(value) for name, value in signs.items()}

    def names_another_row(self, start: int, end: int) -> bool:
        """Whether the subject's words name another row of this table more fully: `Pro Max`, beside `Pro`."""
        if not self._document.row_at(start):
            return False
        return any(map(self._named(start, end).yields_to, self._rows_around(start)))

    def label_named_instead(self, start: int, end: int) -> tuple[str, str] | None:
        """The text's own term, card or caption, and the one that the subject names in its place."""
        labels = self._document.context_at(start)
        near = "\n".join([*labels, self._document.text[start:end]])
        # One term of code is not another, even if the page has no entry for the subject's.
        if labels and self._terms_of_code and self._is_term_of_code(labels[-1]):
            around = f"{self._document.title or ''}\n{near}"
            if not any(has_identifier(around, term.rpartition(".")[2]) for term in self._terms_of_code):
                return labels[-1], self._terms_of_code[0]
        for depth, own in enumerate(labels):
            above = tuple(labels[:depth])
            for other in self._labels_touched.get(above, ()):
                mine, theirs = (self._index.outline[above].get(label, frozenset()) for label in (own, other))
                if mine == theirs or (mine - theirs and _has_words(self._subject.text, mine - theirs)):
                    continue
                telling = theirs - mine
                if _has_words(self._subject.text, telling or theirs) and not _has_words(near, telling):
                    return own, other
        return None

    def _is_term_of_code(self, label: str) -> bool:
        term = self._index.terms.get(label, "").partition(" ")[0]
        return not term.isalnum() and any(map(term.startswith, identifiers(term)))

    @cached_property
    def _labels_touched(self) -> dict[tuple[str, ...], list[str]]:
        """By what they stand under, the labels of which the subject has a word."""
        asked = self._subject.text.lower()
        return {
            above: [label for label, words in beside.items() if any(word.lower() in asked for word in words)]
            for above, beside in self._index.outline.items()
        }

    @property
    def is_known(self) -> bool:
        """The page calls the subject by these names, so any other name on it means something else."""
        return all(map(self._index.may_have, self._sought))

    def is_said_of_another(self, start: int, end: int) -> bool:
        """The sentence's own subject has another name, or is a pronoun that points to something else."""
        document, terms = self._document, self._subject.terms
        text, above = document.text[start:end], "\n".join([document.title or "", *document.context_at(start)])
        if self._owners and self._is_said_of_owner(text):
            terms -= self._owner_terms
        if terms <= self._terms(text):
            return False
        asked = self._terms(self._subject.text)
        named = list(map(self._terms, names_of_subject(text, document.text)))
        if named and not named[0] <= asked:
            # `Its rival Litware was founded in 1988` points back, but gives no date for what it points to.
            points_back = PRONOUN.search(_ITS.sub("", text))
            is_unmentioned = terms.isdisjoint(self._terms(text)) and not points_back
            return is_unmentioned or are_namesakes(named[0], terms)
        if not terms <= self._terms(above) and are_namesakes(self._terms(document.title or ""), terms):
            return not named
        before = document.text[max(0, start - _POINTS_BACK) : end]
        return bool(PRONOUN.match(text)) and terms.isdisjoint(self._terms(f"{above}\n{before}"))

    def _is_said_of_owner(self, text: str) -> bool:
        """In a report, so is whatever names nobody else."""
        names = names_of_subject(text, self._document.text)
        return not names or bool(ITSELF.search(text)) or is_report_of(names[0], self._source)

    def _terms(self, text: str) -> frozenset[str]:
        return key_terms(text, self._language)

    def _passage(self, start: int, end: int) -> str:
        span = self._document.span_at(start)
        return self._document.text[min(start, span.start) : max(end, span.end)]

    def _unnamed(self, start: int, end: int, above: str) -> frozenset[str]:
        """The terms of the subject's names that are nowhere near."""
        around = (above, self._passage(start, end), self._document.text[:PAGE_TOP])
        return self._subject.terms.difference(self._owner_terms, *map(self._terms, around))

    def _is_spelt_otherwise(self, unnamed: frozenset[str]) -> bool:
        """Most of the names are near, and the page has the opening of each: `Italian` for `Italy`."""
        is_mostly_near = 2 * len(unnamed) < len(self._subject.terms) or is_unspaced(self._subject.text)
        return is_mostly_near and self._is_on_page(all)

    def _is_on_page(self, how_many: Callable[[Iterable[bool]], bool]) -> bool:
        """By the opening of a word of the names. An acronym counts as there, since a page may spell it in full."""
        return how_many(
            name.text.isupper()
            or any(
                word[: 2 if is_unspaced(word) else 4] in self._index.words for word in fold(name.text).split()
            )
            for name in self._sought
        )

    def _names_a_namesake(self, unnamed: frozenset[str], near: str) -> bool:
        """The Alder Bridge, for the Cedar Bridge."""
        lacking = [name for name in self._subject.names if self._terms(name.text) & unnamed]
        if any(is_unspaced(name.text) for name in lacking):
            return not self._is_spelt_otherwise(unnamed)
        others = [self._terms(name.text) for name in read_names(near) if name.sure] if lacking else []
        asked = self._terms(self._subject.text)
        return any(
            are_namesakes(self._terms(name.text), other)
            for name in lacking
            for other in others
            if other - asked
        )

    def _names_a_sibling(self, start: int, end: int) -> bool:
        """`The Basic plan costs $5` says nothing of the Pro plan, though the page speaks of both."""
        if self._language == "german":
            return False
        asked, text = self._subject.text, self._document.text[start:end]
        words = content_terms(asked)
        kinds = _kinds_of_thing(self._passage(start, end))
        kinds |= _kinds_of_thing(asked) if capitals_show_names(asked) else set()
        return any(
            name not in content_terms("\n".join([self._document.title or "", *self._owners, text]))
            for name, noun in kinds.intersection(pairwise(words))
            for other, other_noun in _kinds_of_thing(text)
            if noun == other_noun and other not in words
        )

    def _share_of_label(self, label: str) -> float:
        """How far the subject's words name a term, card or heading, whose type or arguments do not count."""
        own = set(content_terms(label.partition("(")[0])) if label != self._document.title else set()
        return len(own & self._words) / len(own) * min(1.0, 0.5 + len(own & self._words) / 4) if own else 0.0

    def _row_signs(self, start: int, end: int, above: str) -> Signs:
        cells = cells_in(self._document, start, end)
        if len(cells) < 2:
            return {}
        terms = [own for cell in cells if (own := set(content_terms(cell.value)))]
        is_another, is_named = self.names_another_row(start, end), bool(self._named(start, end).cells)
        has_no_word = self._words.isdisjoint(set(content_terms(above)).union(*terms))
        return {
            "row_named": max((len(own & self._words) / len(own) for own in terms), default=0.0),
            "other_row": is_another and is_named,
            "row_unnamed": is_another and not is_named,
            "row_missing": has_no_word and len(self._rows_around(start)) > 2 and self._lacks_a_word,
        }

    def _named(self, start: int, end: int) -> _Named:
        values = (cell.value for cell in cells_in(self._document, start, end))
        likely = (value for value in values if any(map(fold(value).__contains__, self._openings)))
        named = {value: own for value in likely if (own := frozenset(content_terms(value))) <= self._words}
        key = row_key(self._document, Span(start, end)) if named else ""
        return _Named(named.get(key, frozenset()), frozenset[str]().union(*named.values()))

    def _rows_around(self, start: int) -> list[_Named]:
        """What is named in each row of the table at `start`."""
        group = self._document.group_at(start)
        if not group:
            return []
        if group.start not in self._rows:
            lines = self._document.lines(group.start, min(group.end, group.start + _LONGEST_SEARCHED))
            self._rows[group.start] = [self._named(*line) for line in lines]
        return self._rows[group.start]

    @cached_property
    def _lacks_a_word(self) -> bool:
        return any(word.rstrip("i") not in self._index.words for word in self._words)


def _has_words(text: str, words: frozenset[str]) -> bool:
    """One word alone needs its capitals: `the city` does not name the heading `City`."""
    if len(words) > 1:
        text, words = text.lower(), frozenset(map(str.lower, words))
    return bool(words) and all(word in (text if is_unspaced(word) else words_of(text)) for word in words)


@lru_cache(maxsize=64)
def _kinds_of_thing(text: str) -> frozenset[tuple[str, ...]]:
    """The terms of each word with a capital and the word after it."""
    pairs = (
        match[1] for match in _KIND_OF_THING.finditer(text) if match[1].split()[0].lower() not in OPENERS
    )
    return frozenset(terms for pair in pairs if len(terms := tuple(content_terms(pair))) == 2)
