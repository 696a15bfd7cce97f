"""Choose the lines that are the page's main text."""

from citewatch.tasks.convert.page.layout import Layout, Line


def main_text(layout: Layout) -> list[Line]:
    chrome = {i for box in layout.boxes if box.tag in ("nav", "footer") for i in range(box.start, box.end)}
    return [line for index, line in enumerate(layout.lines) if index not in chrome]
