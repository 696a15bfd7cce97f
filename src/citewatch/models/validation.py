"""Pydantic's complaints, reworded as one message that names the cause and the cure."""

from collections.abc import Callable, Mapping
from difflib import get_close_matches
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from citewatch.errors import InputError

Model = TypeVar("Model", bound=BaseModel)
Location = tuple[int | str, ...]


def validated(model: type[Model], values: Mapping[str, Any], describe: Callable[[Location], str]) -> Model:
    """`describe` names the place of a value as its user knows it."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        problems = error.errors(include_input=False)
    # A misspelt key also shows up as a missing one, and the misspelling is the cause.
    problem = min(problems, key=lambda each: each["type"] != "extra_forbidden")
    raise InputError(f"{describe(problem['loc'])}: {_explain(model, problem).rstrip('.')}.")


def _explain(model: type[BaseModel], problem: ErrorDetails) -> str:
    match problem["type"]:
        case "extra_forbidden":
            return f"there is no such key. {_suggest(model, problem['loc'])}"
        case "missing":
            return "it is missing. Add it"
        case "model_type" | "dict_type":
            return "it must be a table. Write it as a [heading] with its keys below"
        case "list_type" if problem["loc"] == ("watch",):
            return "each watch needs double brackets. Write its heading as [[watch]]"
        case _:
            return problem["msg"].removeprefix("Value error, ").replace("Input should", "it must")


def _suggest(root: type[BaseModel], location: Location) -> str:
    table = root
    for part in location[:-1]:
        if part in table.model_fields:
            table = _table_in(table.model_fields[str(part)].annotation) or table
    key = str(location[-1])
    if f"{key}s" in table.model_fields:  # A watch's `engine` is not the `[engine]` of the top.
        return f"Did you mean `{key}s`? If not, remove it"
    if table is not root and key in root.model_fields:
        return "It belongs at the top of the file, above the first [heading]"
    for name, field in root.model_fields.items():
        other = _table_in(field.annotation)
        if other and other is not table and key in other.model_fields:
            return f"It belongs under [{name}]"
    if near := get_close_matches(key, table.model_fields, n=1, cutoff=0.55):
        return f"Did you mean `{near[0]}`? If not, remove it"
    return f"The keys here are {', '.join(table.model_fields)}"


def _table_in(annotation: Any) -> type[BaseModel] | None:
    inner = (annotation, *get_args(annotation))
    return next((each for each in inner if isinstance(each, type) and issubclass(each, BaseModel)), None)
