"""Every format leads with the answer, and never leaves a reader with nothing."""

import json
import random
from datetime import date

import pytest
from lxml import html
from rich.console import Console

from citewatch.mcp.results import findings
from citewatch.models.answer import Gap
from citewatch.report.escape import plain
from citewatch.report.formats import render, render_history
from citewatch.report.terminal import report_view
from citewatch.text.marks import around_mark
from tests.report.test_csv import rows
from tests.report.test_markdown_format import shown
from tests.support.reports import (
    HOSTILE,
    PAGES,
    START,
    claim,
    full_report,
    hostile_report,
    nearest,
    part,
    report,
    with_answers,
)

TURBINES, POWER = "The wind farm has 42 turbines.", "Together they can deliver 588 MW."
STEPS = "Run this:\nfor name in *; do\n    echo ``` <b>\n\ndone"


@pytest.fixture(params=["text", "markdown", "html"])
def read(request):
    """The words that a person sees, on one line."""

    def read(run):
        text = render(run, request.param)
        if request.param != "text":
            text = (shown(text) if request.param == "markdown" else html.fromstring(text).body).text_content()
        return " ".join(text.split())

    return read


def in_order(text, *pieces):
    for piece in pieces:
        assert piece in text
        text = text.partition(piece)[2]


def quoting(text, short=None, **fields):
    pages = [(*PAGES[0][:3], text)]
    return report(pages=pages, claims=[claim(0, text, pages)], answers=[part(short, **fields)])


def test_the_answer_comes_before_its_quote_and_the_status(read):
    in_order(read(quoting(TURBINES, "42", sources=3)), "42 · sure · 3 sources agree", TURBINES, "Answered")


@pytest.mark.parametrize(
    ("confidence", "word"), [(0.8, "sure"), (0.799, "likely"), (0.55, "likely"), (0.549, "unsure")]
)
def test_confidence_is_a_word(confidence, word):
    assert f"\n42 · {word} · 1 source\n" in render(quoting(TURBINES, "42", confidence=confidence), "text")


def test_two_pages_that_count_as_one_source_say_why():
    run = full_report().replace(answers=[part("588 MW", [1])])
    assert "588 MW · sure · 1 independent source\n" in render(run, "text")


def test_each_part_has_its_question_and_a_dispute_its_rival_answers(read):
    first, second = "Disputed: 42 or 38", "588 MW · sure · 2 sources agree"
    in_order(
        read(with_answers()),
        "How many turbines?",
        first,
        "42 or 38",
        "38 turbines",
        "How much power?",
        second,
    )


def test_a_disputed_answer_has_no_winner_for_programs_either():
    run = with_answers()
    told, entity = findings(run).answers[0], json.loads(render(run, "prov"))["entity"]["run:answer/0"]
    assert (told["headline"], told["text"], told["confidence"]) == ("Disputed: 42 or 38", None, None)
    assert (entity["cw:sure"], entity.get("prov:value")) == ("disputed", None)


@pytest.mark.parametrize(
    ("question", "quote", "words"),
    [
        ("Is the parser leakproof?", "A parser which throws errors is not leakproof.", "is not leakproof"),
        ("Does it have a cycle lane?", "It is red, and the bridge has a cycle lane.", "has a cycle lane"),
        ("この橋は有料ですか？", "この橋は有料ではありません。", "有料ではありません"),
    ],
)
def test_a_yes_or_no_is_settled_by_marked_words_and_not_by_a_green_sure(question, quote, words):
    run = quoting(quote, question=question)
    page = html.fromstring(render(run, "html"))
    assert "\nSure that this quote answers · 1 source\n" in render(run, "text")
    assert page.xpath("//*[contains(@class, 'headline')]//*[contains(@class, 'good')]") == []
    assert words in page.xpath("//mark/text()")


def test_a_user_with_no_language_model_is_told_once_what_one_adds(read):
    run = report("no_evidence", PAGES[:2], nearest=[nearest(0, TURBINES), nearest(0, POWER)])
    assert read(run).count("set llm.model") == 1
    assert "set llm.model" not in read(run.replace(usage=run.usage.replace(llm_calls=1)))
    assert "set llm.model" not in read(run.replace(gaps=[Gap.of("llm_timeout")]))
    assert "set llm.model" not in read(with_answers())


def test_claims_of_no_answer_are_set_apart(read):
    run = report(pages=PAGES[:1], claims=[claim(0, POWER), claim(0, TURBINES)], answers=[part("42", [1])])
    in_order(read(run), TURBINES, "Also found", POWER)


def test_a_cut_list_says_so(read):
    assert "Sure · 1 source · cut short" in read(quoting("Narvik\nKemi", complete=False))


def test_the_short_answer_is_marked():
    run = quoting("Of 142 planned, 42 stand.", "42")
    assert "Of 142 planned, **42** stand." in render(run, "markdown")
    for page in (render(run, "html"), render_history("skarvik", [run], "html")):
        assert "Of 142 planned, <mark>42</mark> stand." in page
    marked = [each.text for each in Console().render(report_view(run)) if each.style and each.style.underline]
    assert marked == ["42"]


@pytest.mark.parametrize(
    ("text", "short", "before"),
    [
        ("1,200 or 200 m", "200", "1,200 or "),
        ("2.5 or 2.", "2", "2.5 or "),
        ("Mann, Man", "Man", "Mann, "),
        ("全長は5kmです", "5km", "全長は"),
    ],
)
def test_a_mark_is_never_part_of_a_word_or_figure(text, short, before):
    assert around_mark(text, ["absent", short])[:2] == (before, short)


def test_a_mark_never_changes_the_words_in_markdown():
    chance = random.Random(4)
    for _ in range(300):
        pieces = ["".join(chance.choices("aは1 $*_「」!<&\\[`.#-", k=chance.randint(0, 4))) for _ in range(3)]
        text = plain(f"x{''.join(pieces)}")
        page = shown(render(quoting(text, pieces[1].strip() or None), "markdown"))
        assert page.xpath("//li")[0].text_content().strip() == f"{text} [1]"


def test_code_and_lists_keep_their_lines():
    run = quoting(STEPS)
    assert "  • Run this:\n    for name in *; do\n        echo ``` <b>\n    \n    done\n    [1]\n" in render(
        run, "text"
    )
    assert shown(render(run, "markdown")).xpath("//li/pre/code/text()") == [f"{STEPS}\n"]
    assert html.fromstring(render(run, "html")).xpath("//p[@class='statement lines']/text()") == [STEPS]
    listed = shown(render(quoting("Ports:\n- Narvik\n1. Kemi"), "markdown")).xpath("//ul/li")[0]
    assert listed.text_content().splitlines() == ["Ports:", "- Narvik", "1. Kemi", "[1]"]


def test_highlights_stand_under_their_headings(read):
    claims = [
        each.replace(citations=[each.citations[0].replace(context=["News", heading])])
        for each, heading in [(claim(0, TURBINES), "Machines"), (claim(0, POWER), "Output")]
    ]
    text = read(report(pages=PAGES[:1], claims=claims, answers=[part(None, [0, 1])]))
    in_order(text, "Machines", TURBINES, "Output", POWER)
    assert "Under:" not in text


def test_with_no_answer_the_nearest_text_and_the_pages_read_are_shown(read):
    gaps = [
        Gap(reason="no_answer", detail="No sentence answers."),
        Gap(reason="only_old_pages", detail="Too old."),
    ]
    run = report(
        "no_evidence", PAGES, nearest=[nearest(1, "Skarvik has 38 turbines.", ["Permit"])], gaps=gaps
    )
    text = read(run)
    in_order(text, "Too old.", "Nearest", "38 turbines", "Permit", "2023-06-19", "Pages read", PAGES[2][0])
    assert "No sentence answers." not in text
    found = findings(run)
    assert [(each["link"], each["published_at"]) for each in found.nearest] == [(PAGES[1][0], "2023-06-19")]
    assert [each["url"] for each in found.pages_read] == [url for url, *_ in PAGES]
    assert json.loads(render(run, "prov"))["entity"]["run:nearest/0"]["cw:context"] == "Permit"


def test_an_open_part_has_its_nearest_text_and_the_other_pages(read):
    run = report(pages=PAGES, claims=[claim(0, TURBINES)], answers=[part("42")], nearest=[nearest(0, POWER)])
    in_order(read(run), "How many turbines?", "42 · sure", "Nearest", POWER, "Also read", PAGES[1][0])


def test_a_report_with_no_short_answers_or_nearest_text_shows_what_it_has(read):
    in_order(read(report("no_evidence", PAGES)), "Pages read", PAGES[0][0])
    assert "Also found" not in read(full_report())


def test_as_of_is_shown_unless_it_is_the_day_of_the_run(read):
    assert "As of 2024-03-22." in read(with_answers().replace(as_of=date(2024, 3, 22)))
    assert "As of" not in read(with_answers().replace(as_of=START.date()))


def test_formats_for_programs_have_the_answers():
    run = with_answers()
    assert [(row["answer"], row["sure"], row["rival_answers"]) for row in rows(run)] == [
        ("", "disputed", "42 or 38"),
        *[("588 MW", "sure", "")] * 2,
        ("", "", "42 or 38"),
    ]
    assert findings(run).answers[1]["headline"] == "588 MW · sure · 2 sources agree"
    graph = json.loads(render(run, "prov"))
    assert graph["entity"]["run:answer/1"]["prov:value"] == "588 MW"
    link = {"prov:generatedEntity": "run:answer/1", "prov:usedEntity": "run:claim/1"}
    assert link in graph["wasDerivedFrom"].values()


def test_page_text_stays_text_in_answers():
    base = hostile_report()
    run = base.replace(
        answers=[part(HOSTILE, question=HOSTILE), part(HOSTILE[:40], [1], question=HOSTILE)],
        conflicts=[base.conflicts[0].replace(answers=[HOSTILE, HOSTILE[:40]])],
        nearest=[nearest(0, TURBINES, [HOSTILE]).replace(text=f"{HOSTILE}\n {HOSTILE}")],
    )
    for page in (shown(render(run, "markdown")), html.fromstring(render(run, "html"))):
        assert page.xpath("//script | //img | //@onclick | //@onerror | //h1[.='Heading']") == []
        assert all(url.startswith(("https://a.example/", "#")) for url in page.xpath("//@href"))
    assert not set(render(run, "text")) & set("\x1b\x07\x9b\u202e")
    assert rows(run.replace(answers=[part("=1+1")], conflicts=[]))[0]["answer"] == "'=1+1"
