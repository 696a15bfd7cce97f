"""How far a quote reaches: through the list, table or code that it belongs with."""

import re
from bisect import bisect_right
from itertools import takewhile

from citewatch import lang
from citewatch.models.parts import Group
from citewatch.tasks.answer.quotes import LONGEST, Quote, is_statement
from citewatch.text.lists import quote_start
from citewatch.text.question_form import Shape
from citewatch.text.sentences import sentence_spans

LONGEST_GROUP = 8000
# Up to this many characters, a list is quoted whole though one fact is asked for.
_SHORT_GROUP = 500
_LONGEST_EXPLANATION = 400
_LONGEST_LEAD_IN = 300
_SHORT_REPLY = 40
_MOST_SENTENCES_LISTED = 4
_YES_OR_NO = lang.pattern("<spaced answers.yes_or_no>[,.!]|<unspaced answers.yes_or_no>")
_FIGURE = re.compile(r"[$€£¥￥]?\d[^:：]*")
_LABEL = re.compile(r"[^\W\d][^:：]{0,80}(?<![.!?。！？])")
_COLONS = (":", "：")


def completed(quote: Quote, shape: Shape) -> Quote:
    return introduced(_extended(quote, shape))


def introduced(quote: Quote) -> Quote:
    """From the line that introduces it, if it is an item that says something else without that."""
    start = quote_start(quote.source.document, quote.start)
    return quote._replace(start=start) if quote.start - start <= LONGEST_GROUP else quote


def _extended(quote: Quote, shape: Shape) -> Quote:
    document, wants_all = quote.source.document, shape in ("list", "steps")
    own, following = document.group_at(quote.sentence_start), document.group_at(quote.end + 1)
    if following and following is not own and following.start == quote.end + 1:
        is_its_kind = following.kind != "table" if shape == "steps" else following.kind == "list"
        is_short = following.end - following.start <= _SHORT_GROUP
        # A large table's rows are candidates of their own, and one of them is likely the answer.
        is_needed = wants_all or is_short or (following.kind != "table" and is_statement(quote.sentence))
        if (wants_all and is_its_kind) or (following.intro is not None and is_needed):
            return through(quote, following)
    if own and own.kind != "table":
        is_short = own.end - own.start <= _SHORT_GROUP
        if wants_all or (is_short and (own.kind == "code" or not is_prose(quote.sentence))):
            return all_of(quote, own)
    if shape == "explanation" and not quote.is_row:
        quote = _with_next_sentences(quote)
    return quote if own and not quote.text.endswith(_COLONS) else _with_neighbours(quote)


def all_of(quote: Quote, group: Group) -> Quote:
    """All of the group that `quote` is in, from its introduction."""
    return through(quote._replace(start=group.start if group.intro is None else group.intro), group)


def through(quote: Quote, group: Group) -> Quote:
    """To the end of `group`, or of its last line that fits."""
    text = quote.source.document.text
    if group.end - quote.start <= LONGEST_GROUP:
        return quote._replace(end=group.end)
    end = text.rfind("\n", quote.start, quote.start + LONGEST_GROUP)
    if end < quote.end:  # The line that answers lies past the cut.
        start = quote.sentence_start
        return quote._replace(start=start, lines_cut=text.count("\n", group.start, group.end))
    return quote._replace(end=end, lines_cut=text.count("\n", end, group.end))


def _with_next_sentences(quote: Quote) -> Quote:
    """An explanation seldom ends with the sentence that opens it."""
    text, limit = quote.source.document.text, quote.start + _LONGEST_EXPLANATION
    rest = text[quote.end : limit + 1].partition("\n")[0]
    ends = [
        quote.end + end
        for _, end in sentence_spans(rest)
        if quote.end + end <= limit and is_prose(rest[:end])
    ]
    return quote._replace(end=max(ends, default=quote.end))


def _with_neighbours(quote: Quote) -> Quote:
    """Where no markup says what is a list, as in plain text, colons and short lines do."""
    text = quote.source.document.text
    low = max(0, quote.start - _LONGEST_LEAD_IN)
    *above, opening = text[low : quote.start].split("\n")
    high = min(_section_end(quote), quote.start + LONGEST - _LONGEST_LEAD_IN)
    ending, *below = text[quote.end : high].split("\n")
    # The first and the last line may be cut short.
    above = above[1:] if low else above
    below = below if text[high : high + 1] in ("", "\n") else below[:-1]
    before = [] if opening else _lead_in(quote.text, above)
    after = [] if ending else _sequel(quote.text, below)
    if before and before[0].endswith(_COLONS):
        before[0] = before[0][sentence_spans(before[0])[-1][0] :]
        after = [] if ending else list(takewhile(_is_item, below))
    return quote._replace(start=quote.start - _length(before), end=quote.end + _length(after))


def is_prose(line: str) -> bool:
    return line.rstrip('"”)」').endswith((".", "!", "。"))


def _lead_in(quote: str, above: list[str]) -> list[str]:
    """The question that it replies to, the label of its figure, or the start of the list that it is in."""
    if not above:
        return []
    if above[-1].endswith(("?", "？")) and (len(quote) < _SHORT_REPLY or _YES_OR_NO.match(quote)):
        return above[-1:]
    if not _is_item(quote):
        return []
    if _FIGURE.fullmatch(quote) and _LABEL.fullmatch(above[-1]):
        return above[-1:]
    taken = 1 + len(list(takewhile(_is_item, reversed(above))))
    return above[-taken:] if taken <= len(above) and above[-taken].endswith(_COLONS) else []


def _sequel(quote: str, below: list[str]) -> list[str]:
    """The list that it announces, or the figure that it labels."""
    if not below:
        return []
    if not quote.endswith(_COLONS):
        is_pair = _LABEL.fullmatch(quote) and _FIGURE.fullmatch(below[0]) and not is_prose(below[0])
        return below[:1] if is_pair else []
    listed = list(takewhile(lambda line: not line.endswith(_COLONS), below))
    if is_prose(below[0]):
        return listed[:_MOST_SENTENCES_LISTED]
    return list(takewhile(lambda line: not is_prose(line), listed))


def _is_item(line: str) -> bool:
    """A table's row is none: it names its own subject."""
    return not is_prose(line) and not line.endswith(_COLONS) and ": " not in line


def _section_end(quote: Quote) -> int:
    """Where the passage ends, or the next one if nothing parts them."""
    passage, spans = quote.passage, quote.source.document.spans
    index = bisect_right(spans, passage.start, key=lambda span: span.start)
    goes_on = index < len(spans) and (spans[index].page, spans[index].heading) == (
        passage.page,
        passage.heading,
    )
    return spans[index].end if goes_on else passage.end


def _length(lines: list[str]) -> int:
    return sum(len(line) + 1 for line in lines)
