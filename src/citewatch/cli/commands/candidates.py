"""`candidates`"""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from citewatch.cli.output import print_json
from citewatch.tasks.search.capture import read_capture, review_queue


def candidates(
    file: Annotated[Path, Parameter(help="A search reply, as `search --save` writes it.")], /
) -> None:
    print_json(review_queue(read_capture(file)))
