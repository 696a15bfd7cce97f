"""`verify`"""

from citewatch.cli import options
from citewatch.cli.exits import NOTHING_FOUND
from citewatch.cli.output import print_json
from citewatch.cli.stored import open_store
from citewatch.report.escape import plain
from citewatch.report.wording import count
from citewatch.storage.integrity import inspect_run


def verify(run: options.RunName, /, *, format: options.ListFormat = "text") -> int:
    from citewatch.tasks.verify.recompute import working_faults

    found = inspect_run(open_store(), run, working_faults)
    if format == "json":
        print_json(found.model_dump(mode="json"))
    elif found.faults:
        print(f"Run {found.run_id} does not match the store:")
        print(*(f"  {plain(fault)}" for fault in found.faults), sep="\n")
    else:
        checked = f"{count(found.pages, 'page')}, {count(found.passages, 'passage')} and {count(found.quotes, 'quote')}"
        pruned = f" Not checked: {count(found.pruned, 'uncited page')}, pruned." if found.pruned else ""
        worked = f" {count(found.calculations, 'calculation')} computed again." if found.calculations else ""
        if found.conclusions:
            worked += f" {count(found.conclusions, 'conclusion')} by a model: only the premises are checked."
        print(f"Run {found.run_id} matches the store: {checked}.{worked}{pruned}")
    return NOTHING_FOUND if found.faults else 0
