"""The table of wordings against the code that names it, since many failures are too rare to meet in a test."""

import ast
from string import Formatter

from citewatch.causes import CANDIDATES, FILES, GAPS, PAGES, SEARCHES, WORDINGS
from tests.support.project import ROOT

MAKERS = {"Cause.of", "Gap.of", "Refusal", "ChatError"}
FILLED_WHEN_SHOWN = {"because", "cure", "other"}
SOURCES = [
    ast.parse(path.read_text(encoding="utf-8"))
    for folder in ("src", "flows", "tasks", "storage")
    for path in (ROOT / folder).rglob("*.py")
    if path.parent.name != "causes" or path.name == "__init__.py"
]


def named_codes(code):
    if isinstance(code, ast.IfExp):
        return named_codes(code.body) + named_codes(code.orelse)
    return [code.value] if isinstance(code, ast.Constant) else []


def arguments_of(wording):
    texts = (wording.short, wording.sentence, wording.cure)
    return {name for text in texts for _, name, _, _ in Formatter().parse(text) if name} - FILLED_WHEN_SHOWN


def test_each_cause_that_is_made_has_a_wording_and_the_arguments_for_it():
    nodes = (node for source in SOURCES for node in ast.walk(source))
    calls = [node for node in nodes if isinstance(node, ast.Call) and ast.unparse(node.func) in MAKERS]
    assert len(calls) > 100
    for call in calls:
        for code in named_codes(call.args[0]):
            assert arguments_of(WORDINGS[code]) <= {given.arg for given in call.keywords}, ast.unparse(call)


def test_each_wording_is_used_and_has_a_code_of_its_own():
    texts = {node.value for source in SOURCES for node in ast.walk(source) if isinstance(node, ast.Constant)}
    assert WORDINGS.keys() - texts == set()
    assert len(WORDINGS) == sum(map(len, (PAGES, SEARCHES, CANDIDATES, GAPS, FILES)))
