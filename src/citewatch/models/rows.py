"""What a table's rows go by. Plain, so that the converter which reads them starts without pydantic."""

import unicodedata

MOST_CELLS = 10_000
LIST_HEADER = "subject"
"""What a plain list's one column is called."""


def header_key(header: str) -> str:
    """Headers match whatever their letter case, width and spacing."""
    return " ".join(unicodedata.normalize("NFKC", header).casefold().split())
