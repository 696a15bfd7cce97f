"""A list of suppliers that runs over several pages, and a manual in several versions."""

from citewatch.models.parts import Body
from citewatch.settings.convert import ConvertSettings
from citewatch.tasks.convert.converter import convert
from tests.support.sources import source

SUPPLIERS = "Which suppliers does Harwick Council use?"
TIMEOUT = "What is the default request timeout in Quillon?"
NAMES = ["Birch Paving", "Colne Lighting", "Dray Haulage", "Elm Catering", "Firth Security", "Gale Roofing"]


def address(number):
    return "/list" if number == 1 else f"/list/page/{number}"


def supplier_pages(names, size=3, cells=None):
    """By path. Only the first says what it lists. With `cells` for each name, it is a table."""
    runs, pages = [names[start : start + size] for start in range(0, len(names), size)], {}
    for number, run in enumerate(runs, 1):
        intro = "<p>Harwick Council uses these approved suppliers:</p>" if number == 1 else ""
        items = "<ul>" + "".join(f"<li>{name}</li>" for name in run) + "</ul>"
        if cells:
            rows = "".join(f"<tr><td>{name}</td><td>{cells[name]}</td></tr>" for name in run)
            items = f"<table><tr><th>Supplier</th><th>Town</th></tr>{rows}</table>"
        back = f'<a rel="prev" href="{address(number - 1)}">Previous</a>' if number > 1 else ""
        on = f'<a rel="next" href="{address(number + 1)}">Next</a>' if number < len(runs) else ""
        pages[address(number)] = (
            f"<title>Approved suppliers, page {number}</title><main><h1>Approved suppliers</h1>{intro}{items}"
            f'<nav class="pagination">{back} Page {number} of {len(runs)} {on}</nav></main>'
        )
    return pages


def manual_page(version, seconds, canonical=None, banner=""):
    head = f'<link rel="canonical" href="{canonical}">' if canonical else ""
    return (
        f"<title>Timeouts - Quillon {version}</title>{head}<main>{banner}<h1>Timeouts</h1>"
        "<p>These settings are read once, when Quillon starts. Restart it after you change any of them.</p>"
        f"<p>The default request timeout is {seconds} seconds.</p></main>"
    )


def converted(pages):
    """The sources that a run would have, from HTML by path."""
    sources = []
    for number, (path, html) in enumerate(pages.items()):
        url = f"https://example.org{path}"
        body = Body(data=html.encode(), content_type="text/html; charset=utf-8", url=url)
        document, read = convert(body, ConvertSettings()).document, source("", number, url=url)
        retrieval = read.retrieval.replace(document_id=document.document_id)
        sources.append(read.replace(document=document, retrieval=retrieval))
    return sources
