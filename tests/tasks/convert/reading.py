"""Convert a test's bytes or text as the product does."""

from citewatch.models.parts import Body
from citewatch.settings.convert import ConvertSettings
from citewatch.tasks.convert.converter import convert

PROSE = [
    "The harbour authority opened its second lock in spring, after six years of building work on the quay.",
    "Ships that once waited two days at anchor now pass through in about four hours, the pilots report.",
    "Dredging of the outer channel will go on until autumn, and the cost is shared with the province.",
    "Fishermen fear that the silt will drift over their mussel beds, and have asked for monthly samples.",
    "A third lock has been drawn up, but nobody expects a decision on it before the next election.",
    "Meanwhile the old lock keeper's house is to become a museum of the river and of those who worked it.",
]
PARAGRAPHS = "".join(f"<p>{each}</p>" for each in PROSE)


def body(data, content_type="text/html", name="page"):
    data = data.encode() if isinstance(data, str) else data
    return Body(data=data, content_type=content_type, url=f"https://example.org/{name}")


def conversion(*args, **kwargs):
    return convert(body(*args, **kwargs), ConvertSettings())


def document(*args, **kwargs):
    result = conversion(*args, **kwargs)
    assert result.outcome == "ok", result.detail
    return result.document


def lines(*args, **kwargs):
    return document(*args, **kwargs).text.split("\n")


def page(content, head=""):
    return f"<!doctype html><html><head>{head}</head><body>{content}</body></html>"


def article(inner="", head="", beside=""):
    """`inner` stands in the middle of the prose."""
    paragraphs = [f"<p>{each}</p>" for each in PROSE]
    paragraphs.insert(3, inner)
    return page(f"<article>{''.join(paragraphs)}</article>{beside}", head)


def added_lines(inner, head=""):
    """What this markup adds to an article."""
    return [line for line in lines(article(inner, head)) if line not in PROSE]
