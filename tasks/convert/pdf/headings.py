"""Find the headings: by the file's outline, and by their type."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from math import inf
from operator import attrgetter

from citewatch.tasks.convert.clean import clean
from citewatch.tasks.convert.currency import SIGNS
from citewatch.tasks.convert.grid.tiers import is_time
from citewatch.tasks.convert.pdf.capitals import lines_in_capitals, weights_of
from citewatch.tasks.convert.pdf.catalog import Bookmark
from citewatch.tasks.convert.pdf.layout import Part
from citewatch.tasks.convert.pdf.paragraphs import Paragraph
from citewatch.tasks.convert.pdf.table import CAPTION, Table, is_scale_note
from citewatch.tasks.convert.pdf.text import BULLET, is_in_capitals
from citewatch.values.scale import scale_note

Style = tuple[int, float]
"""The size of a type, and its weight: 0 for plain, 1 for bold."""

_LARGER = 1.14
_LONGEST = 120
_MOST_TITLE_LINES = 4
_MOST_ITALIC_WORDS = 8
_DEPTHS = 4
_NUMBERING = re.compile(r"(?:[A-Z]|\d{1,2})((?:\.\d{1,2})+)\.? ")
_LEADING_NUMBER = re.compile(r"^(?:(?:chapter|appendix|part|section) \w{1,4}\b|[a-z](?=[. ]))?[\d. :]*")
_STATEMENT = re.compile(rf"[.,;。、]$|[{SIGNS}] ?\d|\d ?%|: \S*\d|=| … ")


def mark_headings(parts: Sequence[Part], bookmarks: list[Bookmark]) -> None:
    paragraphs = [part for part in parts if isinstance(part, Paragraph) and not part.is_aside]
    waiting = {(each.page, _key(each.title)): each.level for each in bookmarks}
    outlined: dict[Style, Counter[int]] = {}
    for paragraph in paragraphs:
        if (
            waiting
            and len(paragraph.text) < 300
            and (level := waiting.pop((paragraph.page, _key(paragraph.text)), 0))
        ):
            paragraph.level = level
            outlined.setdefault(_style(paragraph), Counter())[level] += 1
    body, nearby = _body_style(paragraphs), _nearby_body_styles(paragraphs)
    capitals = lines_in_capitals(parts)
    found = [
        part
        for part, following in pairwise(parts)
        if isinstance(part, Paragraph)
        and not part.level
        and _is_heading(
            part,
            following,
            min(body, nearby.get(part.page, body)) if part.is_bold else body,
            part in capitals,
        )
    ]
    titles = dict(_titles(parts))
    plain = {each for each in found if each in capitals and each.size <= _LARGER * body[0]}
    weights = {} if outlined else weights_of(plain, found, parts)
    styles = {each: (round(each.size), weights.get(each, each.is_bold)) for each in found}
    only_titles = {each for title in titles for each in title if scale_note(each.text) or is_time(each.text)}
    for title, is_apart in titles.items():
        if is_apart and not any(each.level or each in styles for each in title):
            styles[title[0]] = max(round(title[0].size), body[0]), True
            only_titles.add(title[0])
    levels = _levels(set(styles.values()), outlined)
    for paragraph, style in styles.items():
        paragraph.level = levels[style]
        if not outlined:  # One type may serve several depths, which the numbers tell apart.
            number = _NUMBERING.match(paragraph.text)
            paragraph.level = _DEPTHS * (paragraph.level - 1) + 1 + (number[1].count(".") if number else 0)
    for title in titles:  # Its second line, such as a date, must not take the place of its first.
        for above, below in pairwise(each for each in title if each in styles):
            if styles[below] == styles[above]:
                below.level = above.level + 1
    _end_with_their_pages(only_titles, [paragraph for paragraph in paragraphs if paragraph.level])
    ranks = sorted({paragraph.level for paragraph in paragraphs} | {0})
    for paragraph in paragraphs:
        paragraph.level = ranks.index(paragraph.level)


def _end_with_their_pages(titles: set[Paragraph], headings: list[Paragraph]) -> None:
    """A table's title has no sections. The outermost headings of later pages stand beside it."""
    title, outermost = None, inf
    for heading in headings:
        if title and heading.level <= title.level:
            title = None
        elif title and heading.page > title.page and heading.level <= outermost:
            outermost, heading.level = heading.level, title.level
        if heading in titles and not title:
            title, outermost = heading, inf


def _titles(parts: Sequence[Part]) -> Iterator[tuple[tuple[Paragraph, ...], bool]]:
    """The few bold or centred lines over each table, whatever their size, and whether they start afresh."""
    for index, table in enumerate(parts):
        if not isinstance(table, Table) or not table.header_rows:
            continue
        title: list[Paragraph] = []
        top = table.top
        for part in reversed(parts[max(0, index - _MOST_TITLE_LINES) : index]):
            if isinstance(part, Table) or part.page != table.page or not _is_title_line(part, top):
                break
            if (part.is_bold or _is_centred(part, table)) and not is_scale_note(part.text):
                title.insert(0, part)
            top = part.top
        if title and not any(CAPTION.match(part.text) for part in title):
            yield tuple(title), title[0].opens_column or _is_centred(title[0], table)


def _is_title_line(paragraph: Paragraph, top: float) -> bool:
    """`top` is that of what stands under it."""
    text = paragraph.text.strip()
    is_short = paragraph.lines <= _MOST_TITLE_LINES and 1 < sum(map(str.isalpha, text)) < 1.5 * _LONGEST
    is_words = is_scale_note(text) or not (
        _STATEMENT.search(text) or text[:1].islower() or text.endswith(":")
    )
    return (
        is_short and is_words and not paragraph.is_aside and 0 < top - paragraph.bottom < 5 * paragraph.size
    )


def _is_centred(paragraph: Paragraph, table: Table) -> bool:
    left, right = table.columns[0][0], table.columns[-1][1]
    before, after = paragraph.left - left, right - paragraph.right
    return before > 3 * paragraph.size and abs(before - after) < 2 * paragraph.size


def _key(text: str) -> str:
    text = clean(text).casefold()
    return "".join(filter(str.isalnum, _LEADING_NUMBER.sub("", text))) or text


def _style(paragraph: Paragraph) -> Style:
    return round(paragraph.size), paragraph.is_bold


def _body_style(paragraphs: list[Paragraph]) -> Style:
    lengths: Counter[Style] = Counter()
    for paragraph in paragraphs:
        lengths[_style(paragraph)] += 0 if paragraph.is_mono else len(paragraph.text)
    # Where small print outweighs it, the body is still the largest type that is much used.
    most = max(lengths.values(), default=0)
    used = [style for style, length in lengths.items() if length == most or length > max(500, 0.3 * most)]
    return max(used, default=(0, False))


def _nearby_body_styles(paragraphs: list[Paragraph]) -> dict[int, Style]:
    """For each page. A report's appendices may be in larger type than the report and its headings."""
    pages = {page: list(own) for page, own in groupby(paragraphs, key=attrgetter("page"))}
    return {
        page: _body_style([each for near in range(page - 2, page + 3) for each in pages.get(near, [])])
        for page in pages
    }


def _is_heading(paragraph: Paragraph, following: Part, body: Style, in_capitals: bool) -> bool:
    text, (size, is_bold) = paragraph.text.strip(), body
    is_marked = (paragraph.is_bold and not is_bold) or in_capitals or _heads_in_italics(paragraph, following)
    stands_out = paragraph.size > _LARGER * size or (is_marked and paragraph.size > 0.93 * size)
    if not stands_out or paragraph.is_aside or paragraph.lines > 3 or len(text) > _LONGEST:
        return False
    if sum(map(str.isalpha, text)) < 2 or text[0].islower() or BULLET.match(text) or CAPTION.match(text):
        return False
    is_banner = paragraph.is_bold and " " in text and is_in_capitals(text)
    is_label = text.endswith(":") and paragraph.size <= _LARGER * size and not is_banner
    return (
        not _STATEMENT.search(text)
        and not is_label
        and not (isinstance(following, Table) and is_scale_note(text))
        and not (isinstance(following, Paragraph) and paragraph.is_full and following.text[:1].islower())
    )


def _heads_in_italics(paragraph: Paragraph, following: Part) -> bool:
    """A few words over upright prose, as a report names a segment. Italics also set notes, dates and credits."""
    text = paragraph.text.strip()
    is_name = text[:1].isupper() and len(text.split()) <= _MOST_ITALIC_WORDS and not is_time(text)
    return (
        paragraph.is_italic
        and is_name
        and isinstance(following, Paragraph)
        and not following.is_italic
        and (following.is_ended or following.is_full or following.text.endswith(":"))
        and abs(following.left - paragraph.left) < 4 * paragraph.size
    )


def _levels(styles: set[Style], outlined: dict[Style, Counter[int]]) -> dict[Style, int]:
    """A type that the outline uses has its level there. Any other is one below the next larger."""
    levels, level = {}, 0
    for style in sorted(styles | set(outlined), reverse=True):
        if style in outlined:
            level = outlined[style].most_common(1)[0][0]
        else:
            level += 1 if not outlined or not level or any(each > style for each in outlined) else 0
        levels[style] = level
    return levels
