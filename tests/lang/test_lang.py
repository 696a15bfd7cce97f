"""Each language's words are data, and stand nowhere else."""

import ast
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from citewatch import lang
from tests.support.project import ROOT

SOURCES = [path for folder in ("src", "tasks", "flows", "storage") for path in (ROOT / folder).rglob("*.py")]
# As characters, or as the escapes of a raw string. The middle dot, U+30FB, is punctuation.
KANA_OR_HAN = re.compile(
    r"[\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff]|\\u(?:30[4-9a-f]|3[4-9a-f]\w|[4-9]\w\w)\w"
)


def strings(path):
    nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    constants = (node for node in nodes if isinstance(node, ast.Constant) and node not in docstrings)
    return [node.value for node in constants if isinstance(node.value, str)]


def test_no_code_but_the_scripts_ranges_holds_kana_or_han():
    holding = {
        path.relative_to(ROOT).as_posix() for path in SOURCES if any(map(KANA_OR_HAN.search, strings(path)))
    }
    assert holding == {"src/citewatch/text/scripts.py"}


def test_english_has_every_list_that_a_language_or_a_pattern_names():
    english, *others = lang.languages()
    texts = [text for path in SOURCES for text in strings(path)]
    texts += [text for language in lang.languages() for text in language.lists.values()]
    named = {name for text in texts for name in re.findall(r"<(?:\w+ )?([a-z_]+\.[\w.]+)>", text)}
    assert "negation.words" in named
    assert named.union(*(language.lists for language in others)) <= english.lists.keys()


def test_words_come_for_one_language_one_kind_or_all():
    assert lang.words("numbers.range", "de") == ["bis"]
    assert lang.words("numbers.range", "unspaced") == ["から", "至", "到"]
    assert lang.words("numbers.range") == ["to", "and", "or", "bis", "から", "至", "到"]
    assert lang.table("cardinals", "fr")["3"] == ["trois"]


def test_a_list_that_is_missing_or_is_not_plain_is_refused():
    with pytest.raises(KeyError, match=r"numbers\.rnage"):
        lang.words("numbers.rnage")
    with pytest.raises(ValueError, match=r"negation\.words"):
        lang.words("negation.words")


@pytest.mark.parametrize(
    ("template", "text", "found"),
    [
        ("<numbers.range>", "bison 1から", ["bis", "から"]),
        ("<whole numbers.range>", "bison bis 1から2", ["bis", "から"]),
        ("<spaced numbers.range>", "bis から", ["bis"]),
        ("<hedges_before.about>", "ca. 5 cat", ["ca."]),
        ("<th numbers.range>", "bis", []),
        ("(?P<low><digit>) <de numbers.range> <digit>", "1 bis 2", ["1 bis 2"]),
    ],
)
def test_a_pattern_takes_lists_and_parts(template, text, found):
    assert lang.pattern(template, digit=r"\d").findall(text) == found


def test_a_new_language_is_one_file(tmp_path):
    shutil.copytree(Path(lang.__file__).parent, tmp_path / "lang")
    (tmp_path / "lang/fi.toml").write_text(
        "language = {name = 'finnish', order = 30, has_spaces = true}\n"
        "words.function = 'ja, on, mikä, kuinka'\nnegation.words = 'ei'\nunits.day = 'päivää'\n",
        encoding="utf-8",
    )
    program = (
        "import sys, citewatch; citewatch.__path__.insert(0, sys.argv[1])\n"
        "from citewatch.text import facts, languages, negation\n"
        "text = 'Mikä ei kestä 3 päivää ja kuinka?'\n"
        "print(languages.language_of(text), negation.is_negated(text), facts.read_values(text)[0].kind)"
    )
    output = subprocess.check_output([sys.executable, "-c", program, tmp_path], text=True)
    assert output.split() == ["finnish", "True", "duration"]
