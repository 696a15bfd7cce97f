"""`mcp`"""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators

from citewatch.cli import options
from citewatch.cli.running import configure_prefect
from citewatch.settings.load import load_settings

_Wait = Annotated[
    int,
    Parameter(
        help="Seconds after which a call returns its run's id, for get_report to collect.",
        validator=validators.Number(gte=0, lte=86_400),
    ),
]
_Folders = Annotated[
    list[Path] | None,
    Parameter(help="Let agents open the files in this folder; repeatable. By default, none."),
]


def mcp(*, folder: _Folders = None, wait: _Wait = 45, verbose: options.Verbose = False) -> None:
    settings = load_settings()
    configure_prefect(verbose=verbose)
    from citewatch.mcp.folders import Folders
    from citewatch.mcp.tools import serve

    serve(wait, Folders(folder or [], settings.home))
