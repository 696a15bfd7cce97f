"""What each of a row of notes cites, also where it only says "Ibid." """

import re
from collections.abc import Iterable, Iterator

from citewatch import lang
from citewatch.tasks.check.addresses import addresses_in
from citewatch.tasks.check.inline import InlineSpans

IBID = lang.pattern(r"[\W\d]{0,12}(?:<citing.source_labels>:? )?<citing.ibid>(?![a-z])", re.IGNORECASE)
IBID_IN_BRACKETS = lang.pattern(r"[(（]<citing.ibid>(?![a-z])[^()（）\x00]{0,20}[)）]", re.IGNORECASE)
_OP_CIT = lang.pattern(
    r"[\W\d]{0,12}(?:<citing.source_labels>:? )?(?P<author>[^\W\d]{2,40}?)"
    r"(?: [^,、]{0,40})?[\s,、・]{0,3}<whole citing.op_cit>",
    re.IGNORECASE,
)
# The whole of a quote that opens a line, up to the last sign that could close it.
_OPENING_QUOTE = re.compile(r"(?:^|(?<=[\r\n]))\s*[“„「«][^\r\n]*[”“」»]")
_QUOTES = [re.compile(rf'[“„「«"](.{{4,}}{least})[”“」»"]') for least in ("", "?")]
_LONGEST_QUOTING = 3000
_AUTHORS_END = 80


def cited_by(text: str, spans: InlineSpans) -> list[str]:
    """The addresses of a note or an entry. One that its quote only mentions is not its source."""
    quoted = {
        url
        for quote in _OPENING_QUOTE.findall(text)
        for span in spans.within(quote)
        for url in span.urls
        if url == span.text
    }
    linked = spans.urls(text)
    return [url for url in linked if url not in quoted] or linked or list(addresses_in(text))


def quotes_in(text: str, spans: InlineSpans) -> list[str]:
    """What a note quotes before each of its links. A quote may hold another, so the widest reading comes first."""
    chunks = [""]
    for part in spans.split(text):
        if isinstance(part, str) or not part.cites:
            chunks[-1] += part if isinstance(part, str) else part.text
        else:
            chunks.append("")
    found = (pattern.findall(chunk[:_LONGEST_QUOTING]) for chunk in chunks for pattern in _QUOTES)
    return list(dict.fromkeys(quote.strip() for quotes in found for quote in quotes))


def with_back_references(notes: Iterable[tuple[str, list[str]]]) -> Iterator[list[str]]:
    """The addresses of each note, given its words and its own, in the order in which the text cites them."""
    before: list[str] = []
    by_word: dict[str, list[str]] = {}
    for words, own in notes:
        if IBID.match(words):
            before = [*before, *own]
        elif not own and (earlier := _OP_CIT.match(words)):
            before = by_word.get(earlier["author"].casefold(), [])
        else:
            before = own
            by_word |= dict.fromkeys(re.findall(r"[^\W\d]+", words[:_AUTHORS_END].casefold()), own)
        yield before
