"""Change detection as a Prefect task."""

from citewatch.orchestration.task import task
from citewatch.tasks.compare import compare as comparing
from citewatch.tasks.compare.sections import compare_sections

compare = task("compare")(comparing.compare)
compare_brief = task("compare sections")(compare_sections)
