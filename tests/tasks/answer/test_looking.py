"""A language model's looks: find, outline, read and search."""

import re

import pytest

from citewatch.mcp.looking import found as found_for_agent
from citewatch.models.conversation import Conversation
from citewatch.settings import Settings
from citewatch.tasks.answer.figures.pick import FigurePicks
from citewatch.tasks.answer.generate import DraftLook
from citewatch.tasks.answer.looking import look
from citewatch.tasks.answer.prompt import Turn, build_prompt
from citewatch.tasks.answer.written import open_conversation
from citewatch.tasks.look.find import ranker_for_a_look
from citewatch.tasks.look.outline import Section, outline, section_named, statements_named
from citewatch.tasks.look.read import stretch_named
from citewatch.tasks.rank.ranker import load_ranker
from citewatch.text.questions import read_question
from tests.support.annual_report import MARGIN, annual_report
from tests.support.conversation import conversation_of
from tests.support.sources import evidence, source

QUESTION = read_question(MARGIN)


@pytest.fixture
def report(read):
    return read(annual_report(), "text/html")


@pytest.fixture
def start(report):
    return conversation_of(evidence(report, source("Birch has inventories of oak.", 1)))


def looked(conversation, tool, text, source=None, may_search=False):
    return look(DraftLook(tool=tool, text=text, source=source), QUESTION, conversation, may_search=may_search)


def found(conversation):
    return [conversation.passages[number - 1].text for number in conversation.looks[-1].passages]


def test_find_ranks_for_its_own_words_in_one_source_or_all(start):
    everywhere, in_one = looked(start, "find", "inventories"), looked(start, "find", "inventories", 2)
    assert (len(found(everywhere)), found(in_one)) == (2, ["Birch has inventories of oak."])
    assert [each.steps[0].retrieval_id for each in (everywhere, in_one)] == [None, "run-r1"]


@pytest.mark.parametrize(
    ("text", "source", "missing"),
    [
        ("Inventories  of OAK", None, None),
        ("inventories of oak", 1, "oak."),
        ("oak inventories", None, "oak inventories."),
        ("goodwill and inventories of teak", 2, "goodwill, teak."),
    ],
)
def test_find_says_which_words_stand_nowhere(start, text, source, missing):
    after = looked(start, "find", text, source)
    note = after.looks[-1].note
    assert found(after)
    assert (note and note.partition(": ")[2]) == missing


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        ("Going by the P&L, is Aster doing well?", ["Cost of sales"]),
        ("Is Aster sound, by its statement of financial position?", ["Total assets"]),
        ("Use the income statement and balance sheet.", ["Cost of sales", "Total assets"]),
        ("Is Aster sound, by its cash flow statement?", []),
    ],
)
def test_the_first_passages_have_the_statements_that_the_question_names(report, question, rows):
    sources = [source("Birch has no balance sheet.", 1), report]
    ranker = load_ranker(Settings(rank={"model": "none"}), question)
    opened = open_conversation(read_question(question), Conversation(), sources, [], ranker, FigurePicks())
    sent = build_prompt(QUESTION, opened, Turn(1), 12_000).user
    assert [row for row in ("Cost of sales", "Total assets", "Prepaid rent") if row in sent] == rows


def test_a_statement_goes_before_its_summary_though_its_title_has_a_scale(read):
    rows = "<tr><th></th><th>2022</th><th>2021</th></tr><tr><td>{}</td><td>90</td><td>80</td></tr>"
    page = (
        f"<h2>Balance Sheet Data</h2><table>{rows.format('Debt')}</table>"
        "<h2>Consolidated Balance Sheets (Amounts in millions, except share data)</h2>"
        f"<h3>At December 31</h3><table>{rows.format('Total assets')}</table>"
    )
    document = read(page, "text/html").document
    [table] = statements_named("Use the balance sheet.", document)
    assert "Total assets" in document.text[table.start : table.end]


@pytest.mark.parametrize(
    ("name", "row"),
    [
        ("Consolidated Statements of Earnings", "Cost of sales"),
        ("income statement", "Cost of sales"),
        ("statement of operations", "Cost of sales"),
        ("balance sheet", "Total assets"),
        ("Supplemental Balance Sheet Information", "Prepaid rent"),
        ("tools", "Prepaid rent"),
    ],
)
def test_read_gives_a_whole_table_by_any_of_its_names_with_its_scale(start, name, row):
    after = looked(start, "read", name, 1)
    assert row in "".join(found(after))
    lines = build_prompt(QUESTION, after, Turn(1), 12_000).user.splitlines()
    assert "In millions" in next(line for line in lines if row in line)


def test_read_takes_pages():
    page = source("One.\nTwo.\nThree.")
    spans = [span._replace(page=number) for number, span in enumerate(page.document.spans, 1)]
    start = Conversation(sources=[page.replace(document=page.document.replace(spans=spans))])
    assert [found(looked(start, "read", text)) for text in ("page 2", 3, "pages 1-2", "page 9")] == [
        ["Two."],
        ["Three."],
        ["One.", "Two."],
        [],
    ]


def test_a_long_section_is_cut_and_can_be_read_on(start):
    cut = looked(start, "read", "Risk Factors")
    assert "goes on" in cut.looks[-1].note
    further = looked(cut, "read", f"passage {cut.looks[-1].passages[-1]}")
    assert max(further.looks[-1].passages) > len(cut.passages)


def test_an_outline_has_the_titles_and_a_short_one_keeps_the_statements(start, report):
    assert "Risk Factors" in looked(start, "outline", None, 1).looks[-1].outline
    assert [each.title for each in outline(report.document, 2, "risk")] == [
        "Consolidated Statements of Earnings",
        "Consolidated Balance Sheets",
    ]


def test_passages_keep_their_numbers_and_the_latest_look_has_the_room(start):
    def sent(conversation, tokens):
        lines = build_prompt(QUESTION, conversation, Turn(1), tokens).user
        return set(re.findall(r'^\{"passage".*', lines, re.MULTILINE))

    after = looked(looked(start, "read", "Risk Factors"), "read", "balance sheet")
    assert sent(start, 12_000) < sent(after, 12_000)
    assert "Total assets" in "".join(sent(after, 1500))
    assert "did not fit" in build_prompt(QUESTION, after, Turn(1), 1500).user


@pytest.mark.parametrize("tool", ["find", "read", "fetch"])
@pytest.mark.parametrize("text", ["", None, "???", "passage 999", "zzyzx"])
def test_a_look_that_finds_nothing_says_so(start, tool, text):
    after = looked(start, tool, text, 99)
    assert (after.passages, "Nothing" in after.looks[-1].note) == (start.passages, True)


def test_a_path_is_only_words_to_look_for(start, tmp_path):
    (tmp_path / "zzyzx.txt").write_text("quillfish")
    assert "quillfish" not in "".join(found(looked(start, "read", str(tmp_path / "zzyzx.txt"))))


@pytest.mark.parametrize(
    ("query", "is_offered", "is_made"),
    [
        ("Aster operating margin freight", True, True),
        ("Aster operating margin", False, False),
        ("Aster margin site:made.example", True, False),
        ("https://made.example/aster", True, False),
    ],
)
def test_a_search_is_made_only_if_offered_and_in_plain_words(start, query, is_offered, is_made):
    assert looked(start, "search", query, may_search=is_offered).searches == ([query] if is_made else [])


@pytest.mark.parametrize(
    "extra", ["", "quillfish", "q u i l l", "4471", "秘密", "ひみつ", ".-.. -", "márgìn"]
)
def test_beside_a_local_file_a_search_has_only_the_questions_words(extra):
    start = conversation_of(evidence(source(f"Aster {extra}.", url="file:///memo.txt")))
    after = looked(start, "search", f"Aster operating margins {extra}", may_search=True)
    assert bool(after.searches) == (not extra)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("Consolidated Statements of Income", "Fares"),
        ("income statement", "Fares"),
        ("Income Statement Information", "Advertising"),
        ("Commitments and Contingencies", "guarantee"),
    ],
)
def test_a_title_is_read_with_its_text_and_not_its_namesake(name, words, read):
    def table(row):
        rows = "".join(f"<tr><td>{each}</td><td>$1,200</td><td>$1,100</td></tr>" for each in (row, "Other"))
        return f"<table><tr><th></th><th>2025</th><th>2024</th></tr>{rows}</table>"

    sections = {
        "Consolidated Statements of Income Tarn Ferries Inc. and Subsidiaries": table("Fares"),
        "Commitments and contingencies (Note 16)": table("Common stock"),
        "Income Statement Information": table("Advertising"),
        "Note 16. Commitments and Contingencies": "",
        "Loans": "<p>We guarantee the loans of two harbours until they are repaid.</p>",
        "Note 17. Leases": "<p>We lease nine of our piers from the towns that they stand in.</p>",
    }
    html = "".join(f"<h2>{title}</h2>{body}" for title, body in sections.items())
    own, start, end = stretch_named(
        name, [source("Report").replace(document=read(html, "text/html").document)]
    )
    assert words in own.document.text[start:end]
    assert "piers" not in own.document.text[start:end]


@pytest.mark.heavy
@pytest.mark.parametrize(("model", "first"), [("auto", ["PostgreSQL listens on 5432."]), ("none", [])])
def test_an_agents_find_turns_to_meaning(model, first, tmp_path):
    sources = [source("Bake the rye bread for an hour.\nPostgreSQL listens on 5432.")]
    ranker = ranker_for_a_look(Settings(home=tmp_path, rank={"model": model}), sources)
    assert [
        each.untrusted_text for each in found_for_agent("Postgres port", sources, 1, ranker).passages
    ] == first


def test_an_exact_title_goes_before_a_longer_section_with_a_like_one():
    sections = [Section("States", 0, None, 0, 900, False), Section("State", 0, None, 900, 1000, False)]
    assert [section_named(name, sections).title for name in ("state", "States")] == ["State", "States"]
