"""`models`"""

from typing import Annotated

from cyclopts import Parameter

from citewatch.cli.exits import BAD_INPUT
from citewatch.cli.model_names import embedders, judges, readers, rerankers, verifiers
from citewatch.cli.output import complain
from citewatch.cli.progress import showing_progress
from citewatch.flows.runtime.progress import Tracker, listening
from citewatch.inference.classifier import open_classifier, require_runtime
from citewatch.inference.errors import ModelError
from citewatch.inference.prepare import graph_folder, hub_graphs
from citewatch.report.escape import plain
from citewatch.settings.load import load_settings


def models(
    *,
    english: Annotated[
        bool, Parameter(help="Leave out the models for other languages.", show_default=False)
    ] = False,
) -> int:
    settings = load_settings()
    jobs = (rerankers, embedders, judges, readers, verifiers)
    names = [name for job in jobs for name in job(settings)[: 1 if english else None]]
    if not names:
        print("The settings call for no model.")
        return 0
    require_runtime()
    folders = []
    for name in names:
        try:
            folder = graph_folder(name, settings.home)
            with showing_progress(live=True) as show, listening(show):
                open_classifier(name, folder, Tracker().downloading)
        except ModelError as error:
            complain(str(error))
        else:
            folders.append(folder)
            print(f"{plain(name)} is ready.")
    if any(folder.parent == hub_graphs() for folder in folders):
        print(f"For an offline machine, copy {plain(str(hub_graphs()))} to the same place there.")
    return 0 if len(folders) == len(names) else BAD_INPUT
