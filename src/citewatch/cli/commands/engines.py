"""`engines`"""

from contextlib import suppress

from citewatch.cli import options
from citewatch.cli.output import print_json, print_table
from citewatch.errors import InputError
from citewatch.settings.load import load_settings
from citewatch.tasks.search.registry import choose_engines, engine_statuses


def engines(*, format: options.ListFormat = "text") -> None:
    settings, defaults = load_settings(), []
    statuses = engine_statuses(settings)
    with suppress(InputError):  # The table says what a chosen engine lacks.
        defaults = choose_engines([], settings)
    if format == "json":
        print_json([{**each.model_dump(), "default": each.name in defaults} for each in statuses])
        return
    rows = [
        (each.name, "yes, in use" if each.name in defaults else "yes" if each.ready else "no", each.note)
        for each in statuses
    ]
    print_table(["Engine", "Ready", "Note"], rows)
