"""For `what's new in …` and `any news on …`: each new entry, section, feed item or page, told once."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from urllib.parse import unquote

from rapidfuzz import fuzz, process

from citewatch import lang
from citewatch.judge.fact import relation
from citewatch.models.changes import Change
from citewatch.tasks.cite import cite
from citewatch.tasks.compare.noise import is_in_advert, without_noise
from citewatch.tasks.compare.page import PageSentence, PageVersion
from citewatch.tasks.compare.versions import Versions
from citewatch.text.facts import read_values, without_values
from citewatch.text.questions import Question
from citewatch.text.terms import content_terms, fold, terms
from citewatch.text.wording import wording

MOST_TOLD = 2000
# What is left of the question without these is its subject.
_WHAT_IS_NEW = lang.pattern("<watches.what_is_new>")
_ANY_NEWS = lang.pattern("<watches.any_news>")
_REWORDED = 70
_MOST_PAIRS_COMPARED = 1_000_000
_FIRST_LINES = 400
_SENTENCES_THAT_IDENTIFY = 12
_SAME_STORY = 0.7


def asks_for_news(asked: Question) -> bool:
    return any(pattern.search(fold(asked.text).strip()) for pattern in (_WHAT_IS_NEW, _ANY_NEWS))


class News:
    """What is new, to one part of a question, on the pages of a run."""

    def __init__(self, asked: Question, versions: Versions, told: list[str]) -> None:
        """The fingerprint of each entry that it tells is added to `told`."""
        self._asked, self._versions, self._told = asked, versions, told
        question = fold(asked.text).strip()
        self._subject = set(
            content_terms(_WHAT_IS_NEW.sub(" ", _ANY_NEWS.sub(" ", question)), asked.language)
        )
        self._takes_given_pages = bool(_WHAT_IS_NEW.search(question))
        self._stories: list[set[str]] = []

    @cached_property
    def pages(self) -> list[str]:
        """Those that bear on the subject, or that the user gave."""
        return [
            url
            for url in self._versions.urls.values()
            if url in self._versions.given
            or self._is_about(url)
            or self._names_subject(self._versions.now[url].document.text)
        ]

    def changes(self) -> Iterator[Change]:
        for url in self.pages:
            old = self._versions.earlier_version(url)
            if old is None:
                yield from self._new_page(url)
            elif not old.is_same_as(self._versions.now[url]):
                yield from self._new_on_page(url, old)

    def _names_subject(self, *texts: str) -> bool:
        """All its words, or all but one in three of a long one."""
        missing = self._subject - set(terms("\n".join(texts), self._asked.language))
        return len(missing) <= (len(self._subject) - 1) // 3 if self._subject else True

    def _is_about(self, url: str) -> bool:
        """Whether all of the page is about the subject, so that an entry need not name it."""
        page = self._versions.now[url]
        if self._names_subject(f"{page.document.title or ''} {unquote(url)}"):
            return True
        # A changelog that the user points at seldom names its product. It may name one of several in a heading.
        headings = {label for span in page.document.spans for label in span.labels}
        return self._takes_given_pages and url in self._versions.given and not self._names_subject(*headings)

    def _new_page(self, url: str) -> Iterator[Change]:
        page = self._versions.now[url]
        title, is_about = page.document.title or "", self._is_about(url)
        lines = [line for line in page.all_lines if line.wording != wording(title)]
        telling = [line for line in lines if is_about or self._names_subject(page.text_of(line))]
        if (
            not telling or url in self._versions.given
        ):  # A page that the user adds gets a baseline of its own.
            return
        first = [line for line in lines if line.start >= telling[0].start]
        opening = [each for each in page.sentences if each.start >= first[0].start][:_SENTENCES_THAT_IDENTIFY]
        # A site repeats its byline and its footer under each story, and that makes none a repost.
        opening = [
            each
            for each in opening
            if self._names_subject(page.text_of(each))
            or _fingerprint(each.wording) in self._told
            or not self._versions.was_anywhere(each.wording)
        ]
        story = _story(page)
        is_retold = any(
            len(story & other) >= _SAME_STORY * len(story | other) for other in self._known_stories
        )
        self._stories.append(story)
        if not is_retold and self._is_untold(opening):
            yield self._entry(url, first).replace(context=[title] if title else [])

    @property
    def _known_stories(self) -> list[set[str]]:
        return [*self._earlier_stories, *self._stories]

    @cached_property
    def _earlier_stories(self) -> list[set[str]]:
        return [_story(page) for page in self._versions.before.values()]

    def _new_on_page(self, url: str, old: PageVersion) -> Iterator[Change]:
        page, is_about = self._versions.now[url], self._is_about(url)
        gone = {each: each.wording for each in old.sentences if each.wording not in page.wordings}
        changed = [each for each in page.sentences if each.wording not in old.wordings]
        can_compare = len(gone) * len(changed) <= _MOST_PAIRS_COMPARED
        new = []
        for each in changed:
            if is_in_advert(page.document.text, each.start) or not self._says_something(page.text_of(each)):
                continue
            alike = can_compare and process.extractOne(
                each.wording, gone, scorer=fuzz.ratio, score_cutoff=_REWORDED
            )
            if not alike or _is_another(each, page, alike[2], old):
                new.append(each)
            elif not is_about and self._names_subject(*each.labels, page.text_of(each)):
                before, after = old.statement(alike[2], self._asked), page.statement(each, self._asked)
                if relation(before, after, self._asked, is_edit=True) == "differs":
                    yield self._versions.change("revised", url, before=alike[2], after=each, of="entry")
        for lines in _entries(page, new):
            if not is_about:
                lines = [line for line in lines if self._names_subject(*line.labels, page.text_of(line))]
            own = [each for each in new if lines and lines[0].start <= each.start < lines[-1].end]
            if own and self._is_untold(own):
                yield self._entry(url, lines)

    def _says_something(self, text: str) -> bool:
        """More than a stamp or a counter."""
        rest = without_noise(text, self._asked)
        return bool(content_terms(without_values(rest))) or any(
            each.kind == "version" for each in read_values(rest)
        )

    def _is_untold(self, sentences: Sequence[PageSentence]) -> bool:
        """A repost has mostly sentences that were told, or that are on a page read before. Records it as told."""
        sentences = sentences[:_SENTENCES_THAT_IDENTIFY]
        marks, told = [_fingerprint(each.wording) for each in sentences], set(self._told)
        known = (
            len(each.wording)
            for each, mark in zip(sentences, marks, strict=True)
            if mark in told or self._versions.was_anywhere(each.wording)
        )
        is_untold = 2 * sum(known) < sum(len(each.wording) for each in sentences)
        self._told += [mark for mark in marks if is_untold and mark not in told]
        return is_untold

    def _entry(self, url: str, lines: Sequence[PageSentence]) -> Change:
        """Its heading and its first lines."""
        source, page, start = self._versions.source(url), self._versions.now[url], lines[0].start
        ends = (
            each.end
            for each in page.sentences
            if start < each.end <= min(lines[-1].end, start + _FIRST_LINES)
        )
        end = max(ends, default=min(lines[0].end, start + _FIRST_LINES))
        labels, first = page.labels_at(start), page.text_of(lines[0])
        return Change(
            kind="added",
            of="entry",
            after=page.document.text[start:end],
            url=source.retrieval.url,
            after_link=cite(source, start, min(end, lines[0].end)).link,
            context=labels[: labels.index(first) + 1] if first in labels else labels,
        )


def _is_another(new: PageSentence, page: PageVersion, gone: PageSentence, old: PageVersion) -> bool:
    """A feed drops `Release 1.0` as it gains `Release 1.9`. They are alike, and under headings of their own."""
    if (name := page.row_name(new.start)) and name not in old.row_names:
        return _figures(name) != _figures(old.row_name(gone.start) or "")
    return _figures(*new.labels) != _figures(*gone.labels) and _figures(new.wording) != _figures(gone.wording)


def _figures(*texts: str) -> list[str]:
    return re.findall(r"\d+", " ".join(texts))


def _entries(page: PageVersion, new: Sequence[PageSentence]) -> Iterator[list[PageSentence]]:
    """Runs of lines with new sentences, cut at each row and at each heading as high as the run's first."""
    starts = {page.document.text.rfind("\n", 0, each.start) + 1 for each in new}
    entry: list[PageSentence] = []
    top: int | None = None
    for line in page.all_lines:
        depth = line.labels.index(text) if (text := page.text_of(line)) in line.labels else None
        is_new, is_row = line.start in starts, page.row_name(line.start) is not None
        is_below = top is not None and (depth is None or depth > top)
        if entry and not (is_below or (is_new and depth is None and not is_row)):
            yield entry
            entry, top = [], None
        if is_new and not entry:
            top = depth
        if is_new or (entry and is_below):
            entry.append(line)
    if entry:
        yield entry


def _story(page: PageVersion) -> set[str]:
    return set(content_terms(f"{page.document.title or ''} {page.document.text[:_FIRST_LINES]}"))


def _fingerprint(words: str) -> str:
    return hashlib.sha256(words.encode()).hexdigest()[:12]
