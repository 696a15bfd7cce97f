"""An outline as a web page that has no script, asks for nothing, and shows all values as text."""

from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from citewatch.report import changes, check, series, timeline, wording
from citewatch.report.addresses import readable
from citewatch.report.diff import word_diff
from citewatch.report.escape import clip, href, kept_lines, plain, visible
from citewatch.report.figures import around_answer
from citewatch.report.funnel import funnel
from citewatch.report.html.script import direction, script
from citewatch.report.outline import Figure, Outline, notes_in, spaced, unshortened
from citewatch.report.reasons import search_reason
from citewatch.report.table import wording as cells

_PACKAGE = "citewatch.report.html"
_STYLE_SHEETS = ("page.css", "evidence.css", "charts.css", "print.css")


def page(outline: Outline, *own_sheets: str) -> str:
    if outline.contents:
        return _rendered("document.html", outline, "page.css", "document.css")
    return _rendered("page.html", outline, *_STYLE_SHEETS, *own_sheets)


def _rendered(name: str, outline: Outline, *sheets: str) -> str:
    style = "".join(files(_PACKAGE).joinpath("templates", sheet).read_text("utf-8") for sheet in sheets)
    digest = b64encode(sha256(style.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'sha256-{digest}'; base-uri 'none'; form-action 'none'"
    template = _environment().get_template(name)
    return template.render(style=Markup(style), policy=Markup(policy), outline=outline)


def _draw(figure: Figure) -> Markup:
    template, _, macro = figure.macro.partition(".")
    return Markup(getattr(_environment().get_template(f"{template}.html").module, macro)(*figure.values))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(_PACKAGE),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_without_controls,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(clip=clip, href=href, plain=plain, script=script, direction=direction)
    environment.filters.update(kept_lines=kept_lines, around_answer=around_answer, readable=readable)
    environment.filters.update(unshortened=unshortened, spaced=spaced, notes_in=notes_in)
    environment.tests.update(drawn=lambda section: bool(section.items or section.lead))
    environment.globals.update(draw=_draw, stages_of=funnel, search_reason=search_reason, word_diff=word_diff)
    environment.globals.update(wording=wording, changes=changes, series=series, timeline=timeline)
    environment.globals.update(check=check, cells=cells)
    return environment


def _without_controls(value: object) -> object:
    return visible(value) if isinstance(value, str) and not isinstance(value, Markup) else value
