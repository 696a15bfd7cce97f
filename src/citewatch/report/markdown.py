"""An outline as Markdown."""

from collections.abc import Iterator

from citewatch.models.report import Report
from citewatch.report.escape import href, markdown_link, markdown_text
from citewatch.report.outline import Item, Line, Outline, Section, Words
from citewatch.report.outlines.watch import changes_section


def markdown(outline: Outline) -> str:
    blocks = [f"# {markdown_text(outline.title)}", _line(outline.summary)]
    for section in outline.sections:
        blocks += _section(section)
    if outline.footer:
        blocks += ["---", markdown_text(outline.footer)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def changes_markdown(report: Report) -> str:
    """The changes section alone. Empty for a run that is not a watch's."""
    return "\n".join(f"{block}\n" for block in _section(changes_section(report)))


def _section(section: Section) -> Iterator[str]:
    if not section.items:
        return
    if section.heading:
        yield f"## {section.heading}"
    numbered = section.layout == "numbered"
    yield "\n".join(
        line
        for number, item in enumerate(section.items, 1)
        for line in _item(item, f"{number}. " if numbered else "- ")
    )


def _item(item: Item, marker: str) -> Iterator[str]:
    indent = " " * len(marker)
    # Two spaces before a line's end keep the break.
    yield marker + f"  \n{indent}".join(map(_line, [item.line, *item.notes]))
    for child in item.children:
        yield from _item(child, f"{indent}- ")


def _line(line: Line) -> str:
    return " ".join(map(_words, line))


def _words(words: Words) -> str:
    if words.style == "command":
        return f"`{words.text}`"
    if words.style == "address" and words.text == href(words.url):
        return f"<{words.text}>"
    if words.url:
        return markdown_link(words.text, words.url)
    text = markdown_text(words.text)
    return f"**{text}**" if words.style in ("strong", "good", "warn", "bad") else text
