"""Whose a document is: the company or product that its `we` and its tables' figures mean."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate, dropwhile, islice
from urllib.parse import unquote

from citewatch import lang
from citewatch.models.document import Source
from citewatch.text.concepts import FAMILY, key_terms
from citewatch.text.facts import read_names
from citewatch.text.names import capitals_show_names
from citewatch.text.subject_names import matchable
from citewatch.text.terms import is_unspaced

ITSELF = lang.pattern("<whole cover.itself>", re.IGNORECASE)
"""How a report speaks of its owner."""

_WHOSE = lang.pattern(r"\b<figures.whose> $")
_COVER = 6000
_SEARCHED = 100_000
_FORMS = frozenset(lang.words("figures.legal_forms", "spaced")) | {"the", "and", "com"}
_UNSPACED_FORM = lang.pattern("<unspaced figures.legal_forms>")
_TITLE_WORDS = frozenset(lang.words("cover.title_words"))
_COMMON_OPENERS = frozenset(lang.words("cover.common_openers"))
_WORD = re.compile(r"[^\W_]+")
_NUMBERING = re.compile(r"(?:fy|q|h)?\d+(?:[kq]\d?)?|[kq]|for|of")
_TITLE_BREAK = re.compile(r" [-–—·] |[|:｜]")
_LISTED = lang.pattern(r"(?i:<cover.before_symbol>)([A-Z\d.]{1,6})\b")
_SHARES = lang.pattern(
    r"(?i:<cover.shares>).{0,90}?[ ;]([A-Z]{1,5}(?:\.[A-Z])?)(?=;| [A-Z][a-z]+ [A-Za-z]+|$)", re.M
)


def is_owner(name: str, source: Source) -> bool:
    """By its cover or its file's name. The title counts where there is no cover."""
    document = source.document
    return _is_owner(name, document.subject, document.title, source.retrieval.url, _opening(document.text))


def is_report_of(name: str, source: Source) -> bool:
    """Whether it has a cover and is `name`'s own, so that all of it is about `name`."""
    return bool(source.document.subject) and is_owner(name, source)


def other_party(labels: Iterable[str], source: Source, said: str) -> str | None:
    """In a report, the name in an introduction such as `the results of Rivian`, unless `said` has it too."""
    document = source.document
    for label in labels if document.subject else ():
        for name in read_names(label) if capitals_show_names(label) else ():
            is_whose = _WHOSE.before(label, name.start, 8) and not name.text.isupper()
            is_proper = is_whose and not any(
                _is_common(word, _opening(document.text)) for word in name.text.split()[:1]
            )
            if is_proper and name.text.lower() not in said.lower() and not is_owner(name.text, source):
                return name.text
    return None


def with_a_say(names: Iterable[str], sources: Iterable[Source]) -> list[Source]:
    """Without other companies' reports, if a company that is named has its own among them."""
    names, sources = list(names), list(sources)
    owned = [any(is_report_of(name, source) for name in names) for source in sources]
    if not any(owned):
        return sources
    return [source for source, own in zip(sources, owned, strict=True) if own or not source.document.subject]


@lru_cache(maxsize=16)
def _opening(text: str) -> str:
    """The same string each time, so that its hash is worked out once."""
    return text[:_SEARCHED]


@lru_cache(maxsize=256)
def _is_owner(name: str, subject: str | None, title: str | None, url: str, text: str) -> bool:
    words = _words(name)
    if not words or all(map(_names_nobody, words)):
        return False
    if subject and (_is_called(name, subject, text) or name in _symbols(text)):
        return True
    headings = [] if subject else _TITLE_BREAK.split(title or "")
    if url.startswith("file:"):
        headings.append(
            re.sub(r"(?<=[a-z]{3})(?=\d)", " ", unquote(url).rpartition("/")[2].rpartition(".")[0])
        )
    opens = any(_opens(words, list(dropwhile(_names_nobody, _words(heading)))) for heading in headings)
    return opens and not _is_common(name, text)


def _words(name: str) -> list[str]:
    """Those that tell it from other names."""
    words = _WORD.findall(re.sub("['’]", "", matchable(_UNSPACED_FORM.sub(" ", name))))
    return [word for word in words if word not in _FORMS]


def _names_nobody(word: str) -> bool:
    return word in _TITLE_WORDS or bool(_NUMBERING.fullmatch(word))


def _opens(words: list[str], whole: list[str]) -> bool:
    """However they are spaced: `Best Buy` opens `BESTBUY 2023`."""
    joined = "".join(words)
    return "".join(whole).startswith(joined) if is_unspaced(joined) else joined in accumulate(whole)


def _is_called(name: str, subject: str, text: str) -> bool:
    words, whole = _words(name), _words(subject)
    joined = "".join(words)
    if "".join(whole) in (joined, f"{joined}s", f"{joined}co") or _abbreviates(name, whole):
        return True
    if _opens(words, whole):
        return len(words) > 1 or not _is_common(name, text)
    # `Disney's`, in the report of The Walt Disney Company.
    is_its_end = len(whole) > 1 and words == whole[-1:]
    return is_its_end and bool(re.search(rf"(?i)(?<!{whole[-2]}.)(?<!& )\b{joined}['’]s", text))


def _abbreviates(name: str, whole: list[str]) -> bool:
    """`P&G`, `JnJ`, `IBM` or `Amex`."""
    if len(whole) < 2:
        return False
    initials = "[&n]?".join(re.escape(word[0].upper()) for word in whole)
    is_by_initials = re.fullmatch(initials, re.sub(r"[ .]", "", name))
    return bool(is_by_initials) or (name[0].isupper() and name.lower() == "".join(word[:2] for word in whole))


def _is_common(name: str, text: str) -> bool:
    """An everyday word: a known one, or one that the text often has in small letters."""
    small = name.lower()
    if small in _COMMON_OPENERS or len(small) < 2 or key_terms(name, "english") <= FAMILY.keys():
        return True
    found = re.findall(rf"(?<![\w./@-]){re.escape(small)}(?![\w/@-]|\.\w)", text, re.IGNORECASE)
    return name != small and 4 * sum(map(str.islower, found)) > len(found)


@lru_cache(maxsize=128)
def _symbols(text: str) -> frozenset[str]:
    """Its shares' symbols. A release names its own first, and may go on to those of others."""
    cover = text[:_COVER]
    found = [*islice(_LISTED.finditer(cover), 1), *_SHARES.finditer(cover)]
    return frozenset(match[1] for match in found) - {"A", "B", "C", "NYSE", "LLC"}
