"""Loading Prefect with less than it asks for. Only for a process that is all ours, such as a command's."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import Any

# Prefect imports these at once, and our flows never touch them. With each, the classes that it names as it loads.
DEFERRED: dict[str, tuple[str, ...]] = {
    "coolname": (),
    "graphviz": ("Digraph",),
    "jsonschema": (),
    "pathspec": ("GitIgnoreSpec",),
    "prefect.blocks.notifications": (),
    "prefect.blocks.system": (),
    "prefect.blocks.webhook": (),
    "referencing": ("Registry",),
    "referencing.exceptions": (),
    "rich.traceback": ("Traceback",),
}


def load_prefect() -> None:
    if "prefect" in sys.modules:
        return
    sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]  # Its optional command line.
    with _deferring():
        import_module("prefect.main")
        import_module("prefect.utilities.visualization")  # Every call of a flow does.


class _DeferredClass:
    """Enough of a class to annotate with it, call it or call its class methods."""

    def __init__(self, real: Callable[[], Any]) -> None:
        self._real = real

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._real()(*args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._real(), name)


class _Deferred(ModuleType):
    """Imports the module of its name when something in it is first asked for."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):  # The import system's own questions.
            raise AttributeError(name)
        if name in DEFERRED[self.__name__]:
            return _DeferredClass(partial(self._real, name))
        return self._real(name)

    def _real(self, name: str) -> Any:
        self.withdraw()
        return getattr(import_module(self.__name__), name)

    def withdraw(self) -> None:
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]


@contextmanager
def _deferring() -> Iterator[None]:
    """An import after this gets the real module."""
    deferred = {name: _Deferred(name) for name in DEFERRED if name not in sys.modules}
    sys.modules.update(deferred)
    try:
        yield
    finally:
        for module in deferred.values():
            module.withdraw()
