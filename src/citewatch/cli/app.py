"""The commands, and the line that says what each is for."""

from cyclopts import App, Group, Parameter

from citewatch.version import VERSION

_COMMANDS = {
    "Research": {
        "ask": "Research a question, and answer with exact quotes.",
        "brief": "Write a brief in sections, with a quote for each sentence.",
        "table": "Ask the same questions of many rows, with a quote for each cell.",
        "demo": "Try it offline, on a sample site.",
        "check": "Audit the citations in someone else's text.",
        "search": "Search without reading any page.",
        "candidates": "Turn a saved search reply into a review queue.",
    },
    "Stored runs": {
        "runs": "List runs.",
        "show": "Print a run's report.",
        "text": "Print a source's stored text, exactly.",
        "verify": "Check a run's hashes, offsets and quotes against the store.",
        "export": "Write a run's whole evidence to a folder.",
        "review": "Show a run's pages, or decide which may be cited.",
        "resume": "Finish a table or a brief, answer from the approved pages, or collect pending searches.",
    },
    "Services": {
        "serve": "Run the schedules, with Prefect's server and UI.",
        "ui": "Print a link that signs in to serve's UI, and the line that Prefect's own commands need.",
        "mcp": "Serve agents over MCP on stdio.",
    },
    "Upkeep": {
        "engines": "List the search engines, and whether each is ready.",
        "doctor": "Check the settings, the store, Prefect and the models.",
        "models": "Fetch the models now, for a slow link or an offline machine.",
        "prune": "Free the space of cached pages that no run cites.",
        "completion": "Print a shell completion script.",
    },
}
_WATCH_COMMANDS = {
    "list": "List the watches, with each one's next run, last success and searches spent.",
    "run": "Run a watch now, and tell its owner of any change.",
    "history": "Show how a watch's answer has changed.",
    "test": "Send a trial notification.",
}

app = App(
    name="citewatch",
    help="Web research that shows its receipts. Start with: citewatch demo",
    help_format="plaintext",
    version=VERSION,
    default_parameter=Parameter(negative="", json_list=False),
)
_groups = {title: Group(title, sort_key=place) for place, title in enumerate(_COMMANDS)}
for _title, _commands in _COMMANDS.items():
    for _place, (_name, _help) in enumerate(_commands.items()):
        _path = f"citewatch.cli.commands.{_name}:{_name}"
        app.command(_path, name=_name, help=_help, group=_groups[_title], sort_key=_place)

_watch = App(
    name="watch", help="Questions on a schedule: list, run, history, test.", group=_groups["Services"]
)
app.command(_watch)
for _place, (_name, _help) in enumerate(_WATCH_COMMANDS.items()):
    _watch.command(f"citewatch.cli.commands.watch:watch_{_name}", name=_name, help=_help, sort_key=_place)
app["--help"].group = app["--version"].group = Group("Options", sort_key=len(_groups))
