"""The notifications of a watch's answer: that it has changed, is in doubt, or has lost a page."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from citewatch.models.changes import AnswerChange, Change, Changes, PageOutage, Side
from citewatch.models.report import Report
from citewatch.report import wording
from citewatch.report.changes import (
    DOUBTS,
    doubt_and_advice,
    from_and_to,
    headline,
    how_it_came,
    row_change,
    short,
    stored_text_command,
)
from citewatch.report.diff import around_difference
from citewatch.report.escape import clip, href
from citewatch.report.outages import pages_missed, why_down
from citewatch.report.working import KINDS

# About one message on Discord, which takes 2,000 characters. A tighter service gets it in parts.
LONGEST_BODY = 1_800
# Names go on past one message, up to here.
LONGEST_NAMING = 40_000
_LONGEST_QUOTE = 280
_LONGEST_NAME = 100
_MOST_PAGES = 3
_MOST_NAMED = 50
_SENTENCES = ("claim", "conclusion")
_OF_A_LIST = {"added": "Added", "withdrawn": "Removed", "revised": "Changed"}


def change_notice(watch_name: str, report: Report) -> tuple[str, str]:
    """A title and a plain-text body. A link is given whole or not at all."""
    changes = report.changes or Changes(previous_run_id=None, changed=False)
    news, told = changes.news, headline(changes)
    if report.sections:
        return f"{clip(watch_name, 40)}: {told}", _of_sections(report, changes)
    if told == wording.tally_changes(news):
        told = f"the answer changed ({told})"
    opening = [clip(report.question, 200)]
    if news and not any(each.of == "cell" for each in news):
        answers = [f"{clip(each.question, 200)} {_with_working(each)}" for each in changes.answer_changes]
        opening = ["\n".join(answers) if answers else "\n".join([*opening, *_still_standing(changes)])]
        opening += _disputes(changes)
    command = f"citewatch show {report.run_id}"
    rows = [_listed([row_change(change) for change in changes.row_changes])] if changes.row_changes else []
    room = LONGEST_BODY - len("\n\n".join([*opening, *rows, f"{len(news):,} more not shown. {command}"]))

    claims, others = (
        [each for each in news if each.of in _SENTENCES],
        [each for each in news if each.of not in _SENTENCES],
    )
    blocks = list(_fitting(claims, room))
    untold = len(claims) - len(blocks)
    room -= sum(len(block) + 2 for block in blocks)
    named = _in_full(others, changes)
    if sum(len(block) + 2 for block in named) > room:
        named, unnamed = _by_name(others, changes)
        untold += unnamed
    closing = f"{untold:,} more not shown. {command}" if untold else command
    return f"{clip(watch_name, 40)}: {told}", "\n\n".join([*opening, *blocks, *named, *rows, closing])


def _of_sections(report: Report, changes: Changes) -> str:
    """Each section that changed, with its sentences before and after, and the pages that the news is from."""
    blocks = [clip(report.question, 200)]
    length = max(_LONGEST_QUOTE, LONGEST_BODY // (3 * max(1, len(changes.answer_changes))))
    for change in changes.answer_changes:
        before, after = around_difference(change.before or "", change.after or "", length)
        own = [item for item in changes.news if item.section == change.section]
        if not after:  # The page may say something else now, though the section has dropped the point.
            after = clip(" ".join(f"“{item.after}”" for item in own if item.after), length)
        lines = [
            clip(change.section, 2 * _LONGEST_NAME),
            before and f"Before: {before}",
            f"{'Now' if before else 'Added'}: {after}" if after else "Now: the source no longer says so.",
            *list(dict.fromkeys(href(item.url) for item in own))[:_MOST_PAGES],
        ]
        blocks.append("\n".join(filter(None, lines)))
    blocks += _fitting([item for item in changes.news if item.turned_down], LONGEST_BODY // 2)
    return "\n\n".join([*blocks, f"citewatch show {report.run_id}"])


def doubt_notice(watch_name: str, report: Report) -> tuple[str, str]:
    assert report.changes
    assert report.changes.doubt
    title = f"{clip(watch_name, 40)}: its baseline holds {DOUBTS[report.changes.doubt]}"
    return (
        title,
        f"{clip(report.question, 200)}\n\n{doubt_and_advice(report)}\n\ncitewatch show {report.run_id}",
    )


def outage_notice(watch_name: str, report: Report, due: Sequence[PageOutage]) -> tuple[str, str]:
    """Of the pages that are `due`, which went down in the same run."""
    assert report.changes
    lines = [
        f"{why} Last read on {wording.moment(outage.last_read_at)}." if outage.last_read_at else why
        for outage, why in zip(due, why_down(report, [outage.url for outage in due]), strict=True)
    ]
    blocks = [clip(report.question, 300), f"A change would go unseen on:\n{_listed(lines)}"]
    if older := [outage.url for outage in report.changes.page_outages if outage.runs > due[0].runs]:
        blocks.append(f"Still down from before:\n{_listed(older, _MOST_PAGES)}")
    title = f"{clip(watch_name, 40)}: {pages_missed(due)}"
    return title, "\n\n".join([*blocks, f"citewatch watch history {watch_name}"])


def _listed(lines: Sequence[str], most: int = _MOST_NAMED) -> str:
    rest = [f"and {len(lines) - most:,} more"] if len(lines) > most else []
    return "\n".join([*(f"• {line}" for line in lines[:most]), *rest])


def _with_working(change: AnswerChange) -> str:
    return "\n".join([from_and_to(change), *how_it_came(change)])


def _disputes(changes: Changes) -> list[str]:
    """Who says what, since the edits name only the side that moved."""

    def line(side: Side) -> str:
        page = href(side.claim.url) or wording.site(side.claim.url)
        return f"{clip(side.text or side.claim.quote, _LONGEST_NAME)} on {page}"

    disputed = (answer for answer in changes.answers if answer.sides)
    return [f"Sources disagree\n{_listed(list(map(line, answer.sides)), _MOST_PAGES)}" for answer in disputed]


def _still_standing(changes: Changes) -> list[str]:
    """An input may move and leave the result as it was."""
    worked = (answer for answer in changes.answers if answer.working and not answer.has_lapsed)
    return [f"Still {short(answer)} ({KINDS[answer.kind]})" for answer in worked]


def _fitting(changes: Sequence[Change], room: int) -> Iterator[str]:
    for change in changes:
        if block := next((block for block in _tellings(change) if len(block) + 2 <= room), None):
            room -= len(block) + 2
            yield block


def _tellings(change: Change) -> list[str]:
    kind, label = wording.kind_of_change(change).text, wording.innermost(change.context)
    opening = [kind, f"Under: {label}"] if label else [kind]
    return ["\n".join([*opening, *form]) for form in _forms(change)]


def _forms(change: Change) -> list[list[str]]:
    """From the fullest to the shortest: a link to a Japanese quote can take a thousand characters."""
    before, after = around_difference(change.before or "", change.after or "", _LONGEST_QUOTE)
    was, now = before and f"Before: “{before}”", after and f"Now: “{after}”"
    page, stored = href(change.url), stored_text_command(change)
    before_link, after_link = None if stored else href(change.before_link), href(change.after_link)
    last_link = after_link or (page if after or not before_link else None)
    forms: list[list[str | None]] = [
        [was, before_link or f"(stored: {stored})" * bool(stored), now, last_link],
        [was, now, last_link or page],
        [was, now, page],
        [was, now],
    ]
    return [list(filter(None, form)) for form in forms]


def _in_full(news: Sequence[Change], changes: Changes) -> list[str]:
    """Items by their kind, and each entry and cell on its own."""
    items = _grouped([each for each in news if each.of == "item"], lambda each: _item(each, _LONGEST_QUOTE))
    cells = _cells(changes)
    blocks = [
        "\n".join([f"• {cells.get(each.context[-1], '')}", *_forms(each)[1]])
        if each.of == "cell"
        else _entry(each)
        for each in news
        if each.of != "item"
    ]
    return items + blocks


def _by_name(news: Sequence[Change], changes: Changes) -> tuple[list[str], int]:
    """And how many are left unnamed."""
    cells = _cells(changes)

    def name(change: Change) -> str:
        if change.of == "cell":
            return cells.get(change.context[-1], "")
        if change.of == "entry":
            return clip(" — ".join(filter(None, _heading_and_text(change))), 2 * _LONGEST_NAME)
        return _item(change, _LONGEST_NAME) if change.kind == "revised" else _name(change)

    room, fitting = LONGEST_NAMING, []
    for change in news:
        room -= len(name(change)) + 3
        fitting += [change] * (room >= 0)
    return _grouped(fitting, name), len(news) - len(fitting)


def _grouped(news: Sequence[Change], line: Callable[[Change], str]) -> list[str]:
    def order(change: Change) -> int:
        return list(_OF_A_LIST).index(change.kind)

    blocks = []
    for _, group in groupby(sorted(news, key=order), order):
        own = list(group)
        blocks.append(
            "\n".join([f"{_OF_A_LIST[own[0].kind]} ({len(own):,})", *(f"• {line(each)}" for each in own)])
        )
    pages = list(filter(None, dict.fromkeys(href(each.url) for each in news)))
    return [*blocks, "\n".join(pages[:5])] if pages else blocks


def _cells(changes: Changes) -> dict[str | None, str]:
    return {each.cell: _with_working(each) for each in changes.answer_changes}


def _name(change: Change) -> str:
    return clip(change.row.name if change.row else change.after or change.before, _LONGEST_NAME)


def _item(change: Change, length: int) -> str:
    if change.kind != "revised":
        return clip(change.after or change.before, length)
    if change.row:
        was, now = "; ".join(change.row.before), "; ".join(change.row.after)
        return "{} — “{}” → “{}”".format(_name(change), *around_difference(was, now, length))
    return "“{}” → “{}”".format(*around_difference(change.before or "", change.after or "", length))


def _entry(change: Change) -> str:
    if change.kind != "added":
        return _tellings(change)[1]
    heading, text = _heading_and_text(change)
    lines = [f"New: {heading}" if heading else "New", text and f"“{clip(text, 400)}”"]
    return "\n".join(filter(None, [*lines, href(change.after_link) or href(change.url)]))


def _heading_and_text(change: Change) -> tuple[str, str]:
    text = change.after or ""
    first, _, rest = text.partition("\n")
    return wording.innermost(change.context), rest if [first] == change.context[-1:] else text
