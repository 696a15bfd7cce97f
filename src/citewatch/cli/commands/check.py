"""`check`"""

import os
import sys
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from citewatch.cli import options
from citewatch.cli.destination import destination
from citewatch.cli.exits import NOTHING_FOUND
from citewatch.cli.output import print_check
from citewatch.cli.running import running
from citewatch.errors import InputError
from citewatch.models.parts import Body
from citewatch.models.paths import expanded
from citewatch.models.urls import web_url
from citewatch.report.escape import plain


def check(
    draft: Annotated[
        str | None,
        Parameter(
            name="FILE",
            help="A Markdown, DOCX, ODT, RTF, EPUB, PDF or HTML file, a URL, or - for standard input.",
            allow_leading_hyphen=True,
        ),
    ] = None,
    /,
    *,
    file: Annotated[
        list[Path] | None,
        Parameter(help="A local file, folder or glob that the text may cite; repeatable. No other is read."),
    ] = None,
    scope: Annotated[
        Literal["sentence", "paragraph"],
        Parameter(
            help="With paragraph, sentences that only a later mark covers count for the exit code too."
        ),
    ] = "sentence",
    llm: Annotated[
        list[str] | None,
        Parameter(
            help="Ask a language model about the sentences that are unclear: the one named, or else llm.model.",
            consume_multiple=(0, 1),
            negative=(),
        ),
    ] = None,
    output: options.Output = None,
    format: options.FormatWithoutProv = "text",
    verbose: options.Verbose = False,
) -> int:
    from citewatch.flows.steps.check import read_text, with_second_opinion
    from citewatch.flows.steps.preflight import read_statements
    from citewatch.settings.load import load_settings, using
    from citewatch.tasks.check.document import MOST_BYTES, read_body

    if draft is None and llm and _is_a_text(llm[-1]):  # As in `check --llm report.md`.
        draft, llm = llm[-1], llm[:-1]
    if draft is None:
        raise InputError("Name the text to check: a file, a URL, or - for standard input.")
    settings = with_second_opinion(load_settings(), llm[-1] if llm else llm is not None)
    to = destination(format, output, options.FormatWithoutProv, keep=[Path(draft)])
    if draft == "-":
        piped = read_body(Body(data=sys.stdin.buffer.read(MOST_BYTES + 1), url=""), settings)
        manuscript, name = read_text("", file or ())[0]._replace(text=piped), "standard input"
    else:
        manuscript, name = read_text(draft if web_url(draft) else expanded(draft), file or ())
    sentences = read_statements(manuscript, settings)
    cited = {url for sentence in sentences for url in sentence.urls}
    destination(
        format,
        output,
        options.FormatWithoutProv,
        keep=[path for path in manuscript.files if path.as_uri() in cited],
    )
    with running(verbose=verbose), using(settings):
        from citewatch.flows import check as checking
        from citewatch.orchestration.task import opaque
        from citewatch.server.connect import connected

        with connected(settings):
            report = checking.check(plain(name), opaque(sentences), opaque(manuscript.unread))
    print_check(report, to)
    implied = report.implied if scope == "paragraph" else []
    return 0 if report.passed and all(statement.passed for statement in implied) else NOTHING_FOUND


def _is_a_text(word: str) -> bool:
    """And no model's name. A missing file with the suffix of one is then told as missing."""
    suffixes = (".md", ".markdown", ".txt", ".docx", ".pdf", ".html", ".htm")
    return word == "-" or bool(web_url(word)) or os.path.lexists(word) or word.lower().endswith(suffixes)
