"""`ui`"""

import shlex

from citewatch.cli.output import tell
from citewatch.errors import ServerError
from citewatch.server.serving import served_apis, server_at
from citewatch.server.sign_in import new_link
from citewatch.settings.load import load_settings


def ui() -> None:
    home = load_settings().home
    api_urls = served_apis(home)
    if not api_urls:
        raise ServerError(f"Nothing is serving the store in {home}. Start `citewatch serve`.")
    servers = [server for api_url in sorted(set(api_urls)) if (server := server_at(api_url, home))]
    if not servers:
        raise ServerError("`serve` uses the Prefect server that PREFECT_API_URL names. Sign in to that one.")
    for server in servers:
        print(f"Prefect UI: {new_link(server)}", flush=True)
        tell("The link signs one browser in, within an hour. For Prefect's own commands:")
        if server.password:
            password = f'"$(cat {shlex.quote(str(server.password_file))})"'
        else:
            password = '"$PREFECT_SERVER_API_AUTH_STRING"'
        print(f"export PREFECT_API_URL={server.origin}/api PREFECT_API_AUTH_STRING={password}")
