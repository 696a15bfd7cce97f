"""`prune`"""

from typing import Annotated

from cyclopts import Parameter
from rich.filesize import decimal

from citewatch.cli.output import tell
from citewatch.cli.stored import open_store
from citewatch.report.wording import count
from citewatch.storage import prune as pruning


def prune(
    *, dry_run: Annotated[bool, Parameter(help="Only say what would go.", show_default=False)] = False
) -> None:
    pruned = pruning.prune(open_store(), dry_run=dry_run)
    pages, size = count(pruned.documents, "cached page"), decimal(pruned.freed_bytes)
    print(
        f"Would remove {pages} and free at least {size}." if dry_run else f"Removed {pages} and freed {size}."
    )
    print(
        f"Every run stays, with {count(pruned.kept_documents, 'page')} that a citation, review or watch rests on."
    )
    if pruned.lacked_room:
        tell(
            "The disk has no room to rewrite the database, so that keeps its size. Prune again when there is.",
            "yellow",
        )
