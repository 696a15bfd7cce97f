"""Which part may import which."""

import ast
import re
from importlib import import_module

import pytest
from prefect import Flow

from tests.support.project import ROOT

BASE = {"causes", "models", "errors", "version"}
LIBRARIES = {"http", "inference", "judge", "lang", "llm", "text", "values"}
MAY_IMPORT = {
    **{f"src/citewatch/{name}": BASE | LIBRARIES | {"settings"} for name in sorted(LIBRARIES)},
    "src/citewatch/causes": BASE,
    "src/citewatch/models": BASE,
    "src/citewatch/settings": BASE | {"settings"},
    "src/citewatch/report": BASE | {"report", "text", "values"},
    "src/citewatch/orchestration": BASE | {"orchestration"},
    "storage": BASE | {"storage"},
    "tasks": BASE | LIBRARIES | {"tasks", "settings", "orchestration"},
    "flows": BASE | LIBRARIES | {"flows", "tasks", "storage", "settings", "report", "orchestration"},
}
WITH_THE_STORE = {"tasks/cache.py", "tasks/write.py"}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def sources(folder):
    found = {path.relative_to(ROOT).as_posix(): path for path in (ROOT / folder).rglob("*.py")}
    assert found
    return found


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_imports_go_one_way(folder):
    for name, path in sources(folder).items():
        parts = {each.split(".")[1] for each in imports(path) if each.startswith("citewatch.")}
        assert parts <= MAY_IMPORT[folder] | ({"storage"} if name in WITH_THE_STORE else set()), name


def test_no_two_steps_import_each_other():
    uses = set()
    for name, path in sources("tasks").items():
        steps = (each.split(".")[2] for each in imports(path) if each.startswith("citewatch.tasks."))
        uses |= {(name.split("/")[1].removesuffix(".py"), step) for step in steps}
    assert [(one, other) for one, other in uses if one < other and (other, one) in uses] == []


def test_only_flows_stand_at_the_top_of_flows():
    """Beside the loop that they all call."""
    for path in set((ROOT / "flows").glob("[!_]*.py")) - {ROOT / "flows/investigate.py"}:
        assert isinstance(getattr(import_module(f"citewatch.flows.{path.stem}"), path.stem), Flow)


@pytest.mark.parametrize("name", sorted(LIBRARIES))
def test_the_libraries_know_nothing_of_prefect(name):
    for path in sources(f"src/citewatch/{name}").values():
        assert not any(each.startswith("prefect") for each in imports(path)), path


def test_only_storage_speaks_to_duckdb():
    for folder in ("src", "tasks", "flows"):
        for name, path in sources(folder).items():
            assert not any(each.startswith("duckdb") for each in imports(path)), name
            assert not re.search(r"\bdb\.(rows|insert|lookup|delete)\(", path.read_text(encoding="utf-8")), (
                name
            )


def test_every_benchmark_still_imports():
    """All but the scripts that run in Haystack's own environment."""
    paths = [path for path in (ROOT / "benchmarks").rglob("*.py") if "haystack" not in path.name]
    modules = [import_module(".".join(path.relative_to(ROOT).with_suffix("").parts)) for path in paths]
    assert len(modules) > 30
