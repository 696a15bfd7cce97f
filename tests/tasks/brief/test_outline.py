"""An outline as people save it, and what a brief says that it will cost."""

import pytest

from citewatch.errors import InputError
from citewatch.flows.steps.brief.request import check_brief, estimate, read_brief
from citewatch.settings import Settings
from citewatch.tasks.brief.outline import read_outline
from citewatch.tasks.brief.sections import outlined

QUESTIONS = ["What broke, and why?", "3.5 mm 端子は残りますか？", "-O2 or -O3?"]


@pytest.mark.parametrize(
    ("form", "encoding"),
    [
        ("{}\n{}\n{}", "utf-8"),
        ("{} \r\n\r\n{}\r\n{}\r\n", "utf-8-sig"),
        ("{}\r{}\r{}", "utf-16"),
        ("# Outline\n\n1. {}\n2) {}\n- {}\n---\n", "utf-8"),
        ("```\n## {}\n・{}\n• {}\n```", "utf-8"),
        ('"{0}"\n{1}\n{2}\n{0}', "utf-8"),
    ],
)
def test_a_file_gives_its_questions(tmp_path, form, encoding):
    (tmp_path / "outline.txt").write_bytes(form.format(*QUESTIONS).encode(encoding))
    assert read_outline(tmp_path / "outline.txt") == QUESTIONS


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "has no questions"),
        (b"\n \n", "has no questions"),
        ("料金は？".encode("cp932"), "Save it as UTF-8"),
        (b"PK\x03\x04\0\0", "not plain Unicode text"),
        (b"Why?\n" * 31, "has 31 questions, and a brief takes 30"),
        (b"Why?\n" + b"x" * 2001, "question 2: it is longer than 2000"),
    ],
)
def test_an_unusable_file_says_why(tmp_path, data, message):
    (tmp_path / "outline.txt").write_bytes(data)
    with pytest.raises(InputError, match=message):
        read_outline(tmp_path / "outline.txt")


def test_a_section_is_searched_for_with_its_topic():
    plan = outlined("Crossing the Varde Bridge", ["What is the toll?", "Is the Varde Bridge open?"])
    assert "Varde Bridge" in plan.sections[0].query
    assert plan.sections[1].query.count("Varde") == 1


def test_a_brief_needs_an_outline_or_a_model():
    with pytest.raises(InputError, match="needs an outline, or a language model"):
        check_brief(read_brief("Tolls", None, {}), Settings())


@pytest.mark.parametrize(("outline", "calls"), [(None, 20), ([f"Why {n}?" for n in range(6)], 25)])
def test_six_sections_take_at_most_25_calls(tmp_path, outline, calls):
    ahead = estimate(read_brief("Tolls", outline, {"llm": "any"}), ["wikipedia"], Settings(home=tmp_path))
    assert (ahead.sections, ahead.searches, ahead.llm_calls) == (6, 7, calls)
