"""What the user docs show, on which programs may rely. To break one takes an upgrade step in the changelog."""

import inspect
import re

import citewatch
from citewatch import engines
from citewatch.cli.app import app
from tests.project.commands_page import commands
from tests.support.project import ROOT

ASK = "--query --engine --url --file --crawl --capture --limit --max-age --llm --review --depth"
ASK += " --country --language --since --site --as-of"
FLAGS = {
    "ask": f"{ASK} --after --output --format --verbose -v",
    "table": f"--column --dry-run --output --format --verbose -v {ASK.replace(' --review', '')}",
    "brief": f"--outline --dry-run --output --format --verbose -v {ASK}",
    "demo": "--table --output --format --verbose -v",
    "check": "--file --scope --llm --output --format --verbose -v",
    "search": "--engine --limit --output --save --country --language --since --site --format",
    "candidates": "",
    "runs": "--limit --format",
    "show": "--output --format",
    "text": "",
    "verify": "--format",
    "export": "",
    "review": "--reason --by --format",
    "resume": "--output --format --verbose -v",
    "serve": "--port --verbose -v",
    "ui": "",
    "mcp": "--folder --wait --verbose -v",
    "models": "--english",
    "engines": "--format",
    "doctor": "--search",
    "prune": "--dry-run",
    "completion": "",
    "watch list": "--format",
    "watch run": "--output --format --verbose -v",
    "watch history": "--limit --output --format",
    "watch test": "",
}
ERRORS = ["CitewatchError", "InputError", "ServerError", "StoreError"]
NAMES = ["research", "trigger", "check", "table", "brief", "Report", "CheckReport", "Table", *ERRORS]
OF_AN_ENGINE = ["Account", "Engine", "Lead", "Problem", "Query", "Request"]
OPTIONS = "queries engines urls files crawl captures limit max_age llm review depth country language since site as_of"


def test_the_names():
    assert set(NAMES) <= set(citewatch.__all__)
    assert all(getattr(citewatch, name) for name in NAMES)
    assert all(issubclass(getattr(citewatch, name), citewatch.CitewatchError) for name in ERRORS)
    assert issubclass(citewatch.InputError, ValueError)
    assert all(getattr(engines, name) for name in OF_AN_ENGINE)


def test_the_calls():
    """`bind` raises on a call that the function would refuse."""
    options, research = dict.fromkeys(OPTIONS.split()), inspect.signature(citewatch.research.fn)
    research.bind("question", **options)
    assert [research.parameters[name].default for name in ("limit", "review", "depth")] == [10, "auto", 1]
    inspect.signature(citewatch.trigger).bind("question", wait=False, **options)
    inspect.signature(citewatch.table).bind([], columns={}, urls=[])
    inspect.signature(citewatch.brief).bind("topic", outline=[], **options)
    inspect.signature(citewatch.check).bind("text", llm=None)
    inspect.signature(citewatch.TriggeredRun.result).bind("self", timeout=120)
    inspect.signature(citewatch.TriggeredRun.done).bind("self")


def test_the_commands_and_their_flags():
    found = commands()
    for name, flags in FLAGS.items():
        arguments = found[name].assemble_argument_collection(default_parameter=app.default_parameter)
        assert set(flags.split()) <= {flag for argument in arguments for flag in argument.names}, name


def test_nothing_is_pinned_that_the_docs_do_not_show():
    manual = "\n".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs").glob("*.md"))
    pinned = {*NAMES, *OF_AN_ENGINE, *OPTIONS.split(), *" ".join([*FLAGS, *FLAGS.values()]).split()}
    assert pinned - set(re.findall(r"[\w-]+", manual)) == set()
