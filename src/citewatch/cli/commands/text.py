"""`text`"""

import sys
from typing import Annotated

from cyclopts import Parameter

from citewatch.cli.stored import open_store
from citewatch.report.escape import plain, visible
from citewatch.storage.runs import retrieval_text


def text(retrieval: Annotated[str, Parameter(help="A retrieval_id from a report.")], /) -> None:
    with open_store().reading() as db:
        stored = retrieval_text(db, plain(retrieval))
    if sys.stdout.isatty():
        print(visible(stored))
    else:
        sys.stdout.buffer.write(stored.encode())  # As bytes, since offsets count every line end.
