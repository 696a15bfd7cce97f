"""Filling a template, so that the page has no script, asks for nothing, and shows all values as text."""

from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from citewatch.report import changes, series, timeline, wording
from citewatch.report.addresses import readable
from citewatch.report.diff import word_diff
from citewatch.report.escape import clip, href, kept_lines, plain, visible
from citewatch.report.html.script import direction, script
from citewatch.report.reasons import gap_reason, page_reason, search_reason
from citewatch.text.marks import around_mark

_PACKAGE = "citewatch.report.html"
_STYLE_SHEETS = ("page.css", "evidence.css", "charts.css", "print.css")


def page(name: str, /, *own_sheets: str, **values: object) -> str:
    style = "".join(
        files(_PACKAGE).joinpath("templates", sheet).read_text("utf-8")
        for sheet in (*_STYLE_SHEETS, *own_sheets)
    )
    digest = b64encode(sha256(style.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'sha256-{digest}'; base-uri 'none'; form-action 'none'"
    template = _environment().get_template(f"{name}.html")
    return template.render(style=Markup(style), policy=Markup(policy), **values)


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
    environment.filters.update(kept_lines=kept_lines, around_mark=around_mark, readable=readable)
    environment.globals.update(wording=wording, word_diff=word_diff)
    environment.globals.update(changes=changes, series=series, timeline=timeline)
    environment.globals.update(gap_reason=gap_reason, page_reason=page_reason, search_reason=search_reason)
    return environment


def _without_controls(value: object) -> object:
    return visible(value) if isinstance(value, str) and not isinstance(value, Markup) else value
