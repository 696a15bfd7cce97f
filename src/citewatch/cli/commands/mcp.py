"""`mcp`"""

from citewatch.cli import options
from citewatch.cli.running import configure_prefect
from citewatch.settings.load import load_settings


def mcp(*, verbose: options.Verbose = False) -> None:
    load_settings()
    configure_prefect(verbose=verbose)
    from citewatch.mcp.tools import server

    server.run("stdio")
