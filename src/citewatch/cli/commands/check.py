"""`check`"""

import sys
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from citewatch.cli import options
from citewatch.cli.destination import destination
from citewatch.cli.exits import NOTHING_FOUND
from citewatch.cli.output import print_check
from citewatch.cli.running import running
from citewatch.models.parts import Body
from citewatch.models.paths import expanded
from citewatch.models.urls import web_url
from citewatch.report.escape import plain


def check(
    file: Annotated[
        str,
        Parameter(
            help="A Markdown, DOCX, PDF or HTML file, a URL, or - for standard input.",
            allow_leading_hyphen=True,
        ),
    ],
    /,
    *,
    scope: Annotated[
        Literal["sentence", "paragraph"],
        Parameter(
            help="With paragraph, sentences that only a later mark covers count for the exit code too."
        ),
    ] = "sentence",
    llm: Annotated[
        list[str] | None,
        Parameter(
            help="Ask a language model about the doubtful sentences: the one named, or else llm.model.",
            consume_multiple=(0, 1),
            negative=(),
        ),
    ] = None,
    output: options.Output = None,
    format: options.FormatWithoutProv = "text",
    verbose: options.Verbose = False,
) -> int:
    from citewatch.flows.steps.check import read_text
    from citewatch.settings.load import load_settings
    from citewatch.tasks.check.document import MOST_BYTES, read_body

    to = destination(format, output, options.FormatWithoutProv, keep=[Path(file)])
    if file == "-":
        body = Body(data=sys.stdin.buffer.read(MOST_BYTES + 1), url="")
        text, name = read_body(body, load_settings()), "standard input"
    else:
        text, name = read_text(file if web_url(file) else expanded(file))
    with running(verbose=verbose):
        from citewatch import api

        report = api.check(text, name=plain(name), llm=llm[-1] if llm else llm is not None)
    print_check(report, to)
    implied = report.implied if scope == "paragraph" else []
    return 0 if report.passed and all(statement.passed for statement in implied) else NOTHING_FOUND
