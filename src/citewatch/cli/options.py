"""The options that several commands share."""

from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import Parameter, validators

_FORMAT = Parameter(name="--format", help="How to print the result.")
ReportFormat = Annotated[Literal["text", "json", "markdown", "html", "docx", "prov"], _FORMAT]
FormatWithoutProv = Annotated[Literal["text", "json", "markdown", "html"], _FORMAT]
HistoryFormat = Annotated[Literal["text", "json", "markdown", "html", "csv"], _FORMAT]
TableFormat = Annotated[Literal["text", "json", "markdown", "html", "csv", "xlsx"], _FORMAT]
AnyFormat = Annotated[
    Literal["text", "json", "markdown", "html", "docx", "prov", "csv", "xlsx"],
    Parameter(name="--format", help="How to print the result. Only a table has csv and xlsx."),
]
Output = Annotated[Path | None, Parameter(help="Write the result to this file, in the format of its suffix.")]
ListFormat = Annotated[Literal["text", "json"], _FORMAT]
Verbose = Annotated[
    bool, Parameter(alias="-v", help="Show Prefect's log in place of the progress.", show_default=False)
]
RunName = Annotated[str, Parameter(help="A run's id, the start of one, or: last")]
MostRuns = Annotated[
    int, Parameter(help="How many runs, at most.", validator=validators.Number(gte=1, lte=10**9))
]

Engines = Annotated[
    list[str] | None,
    Parameter(help="Where to search; repeatable. By default those with a key, else the keyless."),
]
Limit = Annotated[int, Parameter(help="Results for each search.")]
Country = Annotated[str | None, Parameter(help="Search from this country, such as jp.")]
Language = Annotated[str | None, Parameter(help="Search in this language, such as ja.")]
Since = Annotated[Literal["day", "week", "month", "year"] | None, Parameter(help="Only recent results.")]
Site = Annotated[str | None, Parameter(help="Only results from this host.")]

_PLURALS = {"query": "queries", "engine": "engines", "url": "urls", "file": "files", "capture": "captures"}


def as_in_python(flags: dict[str, Any]) -> dict[str, Any]:
    """The options of `ask`, under the names that `research` has for them."""
    return {_PLURALS.get(flag, flag): value for flag, value in flags.items()}
