"""Change detection as a Prefect task."""

from citewatch.tasks.compare import compare as comparing
from citewatch.tasks.step import step

compare = step("compare")(comparing.compare)
