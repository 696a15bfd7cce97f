"""An outline as Markdown."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator

from citewatch.models.report import Report
from citewatch.report.escape import href, markdown_link, markdown_text, plain
from citewatch.report.outline import Item, Line, Note, Outline, Section, Words, notes_in, spaced
from citewatch.report.outlines.watch import changes_section


def markdown(outline: Outline) -> str:
    blocks = [f"# {markdown_text(outline.title)}", _line(outline.summary)]
    for section in outline.sections:
        blocks += _section(section)
    if outline.footer:
        blocks += ["---", markdown_text(outline.footer)]
    blocks += map(_note, notes_in(outline.sections))
    return "\n\n".join(filter(None, blocks)) + "\n"


def changes_markdown(report: Report) -> str:
    """The changes section alone. Empty for a run that is not a watch's."""
    return "\n".join(f"{block}\n" for block in _section(changes_section(report)))


def sections_markdown(sections: Iterable[Section]) -> str:
    return "\n\n".join(block for section in sections for block in _section(section))


def _section(section: Section) -> Iterator[str]:
    if not (section.items or section.lead or section.grid):
        return
    if section.heading:
        yield f"## {markdown_text(section.heading + section.aside)}"
    if section.lead:
        yield _line(section.lead)
    if section.grid:
        heads, *rows = (list(map(_line, row)) for row in section.grid)
        yield "\n".join(f"| {' | '.join(cells)} |" for cells in [heads, ["---"] * len(heads), *rows])
    if section.layout == "prose":
        for item in section.items:
            yield "  \n".join(map(_line, [item.line, *item.notes]))
            if item.children:
                yield "\n".join(line for child in item.children for line in _item(child, "- "))
        return
    numbered = section.layout == "numbered"
    yield "\n".join(
        line
        for number, item in enumerate(section.items, 1)
        for line in _item(item, f"{number}. " if numbered else "- ")
    )


def _item(item: Item, marker: str) -> Iterator[str]:
    indent = " " * len(marker)
    # Two spaces before a line's end keep the break.
    yield marker + "  \n".join(map(_line, [item.line, *item.notes])).replace("\n", f"\n{indent}")
    for child in item.children:
        yield from _item(child, f"{indent}- ")


def _note(note: Note) -> str:
    return f"[^{note.number}]: " + "  \n    ".join(map(_line, note.lines))


def _line(line: Line) -> str:
    has_note = any(words.note for words in line)
    return "".join(space + _words(words, may_fence=not has_note) for space, words in spaced(line))


def _words(words: Words, *, may_fence: bool = True) -> str:
    if words.note:
        return f"[^{words.note.number}]"
    if words.style == "source":
        return markdown_link("".join(words.pieces()), words.url, is_source=True)
    if words.style in ("command", "code"):
        return _code(words.text)
    if words.style == "address":
        shown = "".join(words.pieces())
        return f"<{shown}>" if shown == href(words.url) else markdown_link(shown, words.url)
    if words.url:
        return markdown_link(words.text, words.url)
    before, mark, after = words.pieces()
    if "\n" in (whole := before + mark + after):
        return _lines(whole, words) if may_fence else _unfenced(whole, words.code_lines)
    text = _marked(before, mark, after)
    return f"**{text}**" if words.style in ("strong", "good", "warn", "bad") else text


def _lines(text: str, words: Words) -> str:
    """Only a code block keeps indents and empty lines."""
    lines = text.split("\n")
    if all(line[:1].strip() for line in lines):
        return "  \n".join(_words(words._replace(text=line)) for line in lines)
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}\n{text}\n{fence}"


def _code(text: str) -> str:
    text = plain(text)
    ticks = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{ticks} {text} {ticks}" if "`" in text else f"`{text}`"


def _unfenced(text: str, code_lines: Collection[str]) -> str:
    """A code block can have no footnote, so spaces that do not break keep the indents."""
    lines = filter(str.strip, text.split("\n"))
    return "  \n".join(
        "\xa0" * (len(line) - len(line.lstrip()))
        + (_code(line) if plain(line) in code_lines else markdown_text(line))
        for line in lines
    )


def _marked(before: str, mark: str, after: str) -> str:
    # Between a letter and a sign, as in `US**$5**`, Markdown shows the stars. The sign then stays outside.
    while mark and not mark[0].isalnum() and not (_is_break(before[-1:]) and mark[0].strip()):
        before, mark = before + mark[0], mark[1:]
    while mark and not mark[-1].isalnum() and not (_is_break(after[:1]) and mark[-1].strip()):
        mark, after = mark[:-1], mark[-1] + after
    if not mark:
        return markdown_text(before + after)
    opening = markdown_text(before) + " " * before.endswith(" ")
    return f"{opening}**{markdown_text(mark)}**{' ' * after.startswith(' ')}{markdown_text(after)}"


def _is_break(character: str) -> bool:
    return not character.strip() or unicodedata.category(character).startswith("P")
