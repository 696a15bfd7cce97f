"""Does a question name a company or product that none of the sources covers?"""

from collections import Counter
from collections.abc import Collection
from urllib.parse import unquote

from citewatch.judge.owner import is_owner
from citewatch.judge.sections import page_index
from citewatch.models.document import Source
from citewatch.text.facts import read_names
from citewatch.text.subject import Subject
from citewatch.text.terms import fold, is_unspaced

_READ = 20_000
_OPENING = 5
_LONGEST_ACRONYM = 4
_OFTEN = 2


def is_uncovered(subject: Subject, sources: Collection[Source]) -> bool:
    """None of its proper names is on any page or in any address, and the pages have a name of their own.

    A manual's page that names no product at all may well be the one that is asked about.
    """
    names = [name.text for name in subject.names if _is_proper(name.text)]
    if not names or any(_is_mentioned(name, source) for name in names for source in sources):
        return False
    return any(source.document.subject or _repeats_a_name(source, subject) for source in sources)


def unmentioned(subject: Subject, sources: Collection[Source]) -> list[str]:
    """Its names, acronyms too, that are on no page and in no address."""
    names = (name.text for name in subject.names if name.text.isalpha() and not is_unspaced(name.text))
    return [name for name in names if not any(_is_mentioned(name, source) for source in sources)]


def _is_proper(name: str) -> bool:
    """No term of code, and no acronym, which a page may spell in full."""
    is_acronym = name.isupper() and len(name) <= _LONGEST_ACRONYM
    return name[0].isupper() and "_" not in name and not is_acronym and not is_unspaced(name)


def _is_mentioned(name: str, source: Source) -> bool:
    """By the opening of any of its words, so that `Italian` will do for `Italy`."""
    words, address = page_index(source.document).words, unquote(source.retrieval.url).lower()
    openings = [word[: min(_OPENING, max(4, len(word) - 1))] for word in fold(name).replace("-", " ").split()]
    return any(opening in words or opening in address for opening in openings) or is_owner(name, source)


def _repeats_a_name(source: Source, subject: Subject) -> bool:
    lines = source.document.text[:_READ].split("\n")
    found = (name.text for line in lines for name in read_names(line) if name.sure and _is_proper(name.text))
    return any(count >= _OFTEN and name not in subject.text for name, count in Counter(found).items())
