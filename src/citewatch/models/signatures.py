"""Giving a function the options of another, so that they are declared once."""

import inspect
from collections.abc import Callable, Collection
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])


def with_options_of(source: Callable[..., Any], *, without: Collection[str] = ()) -> Callable[[F], F]:
    """Its `**options` show as the keyword arguments of `source`, in `--help` and in Prefect's form."""

    def declare(function: F) -> F:
        signature = inspect.signature(function)
        own = [each for each in signature.parameters.values() if each.kind != each.VAR_KEYWORD]
        taken = [
            each
            for name, each in inspect.signature(source).parameters.items()
            if each.kind == each.KEYWORD_ONLY and name not in signature.parameters and name not in without
        ]
        vars(function)["__signature__"] = signature.replace(parameters=[*own, *taken])
        function.__annotations__ |= {each.name: each.annotation for each in taken}
        if "Args:" in (function.__doc__ or ""):  # The form takes its descriptions from there.
            told = inspect.cleandoc(source.__doc__ or "").splitlines()
            names = {each.name for each in taken}
            lines = [line for line in told if line.strip().partition(":")[0] in names]
            function.__doc__ = "\n".join([inspect.cleandoc(function.__doc__ or ""), *lines])
        return function

    return declare
