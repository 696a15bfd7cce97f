"""The step to format 3: a passage's heading, which was one string, becomes its labels."""

from typing import TYPE_CHECKING

from citewatch.storage.rewriting import Json, rewrite_column

if TYPE_CHECKING:
    from citewatch.storage.database import Database


def part_headings(db: "Database") -> None:
    """No cells are added: only a converter knows them."""
    rewrite_column(db, "documents", "details", _with_labels)


def _with_labels(details: Json) -> Json:
    spans = [(*span[:3], span[3].split(" › ") if span[3] else ()) for span in details["spans"]]
    return details | {"spans": spans}
