"""Answering with a table's figure: the right row and period, whole, and only where a source states it."""

import pytest

from citewatch.judge.support.verifier import load_verifier
from citewatch.report.wording import LIKELY, innermost
from citewatch.settings.root import Settings
from citewatch.tasks.answer.checking import places_of
from citewatch.tasks.answer.figures.pick import FigurePicks
from citewatch.tasks.rank.ranker import load_ranker
from citewatch.tasks.verify.audit import audit
from citewatch.tasks.verify.claims import verify_claim
from citewatch.text.questions import read_question


def table(*rows):
    return (
        "<table>"
        + "".join(f"<tr><td>{'</td><td>'.join(row.split('|'))}</td></tr>" for row in rows)
        + "</table>"
    )


def page(title, *parts):
    return f"<html><head><title>{title}</title></head><body><main><h1>{title}</h1>{''.join(parts)}</main></body></html>"


SCALE = "<p>(In millions, except per share amounts)</p>"
REPORT = page(
    "Tessel Ferries annual report",
    f"<h2>Island routes segment</h2>{SCALE}",
    table("|2025|2024", "Revenue|$1,210|$1,180", "Operating income|160|150"),
    f"<h2>Statement of income</h2>{SCALE}",
    table(
        "|2025|2024",
        "Revenue:||",
        "Tickets|$4,900|$4,625",
        "Freight|1,240|1,100",
        "Total revenue|6,140|5,725",
        "Cost of sales:||",
        "Tickets|3,100|2,950",
        "Freight|870|790",
        "Total cost of sales|3,970|3,740",
        "Net income (loss)|$(87)|$548",
        "Diluted earnings per share|$(0.44)|$2.80",
    ),
    f"<h2>Quarterly data</h2>{SCALE}",
    table("|Three Months Ended December 31, 2025", "Total revenue|$1,580", "Net income (loss)|12"),
)
TANSHIN = page(
    "瀬戸内海運株式会社 決算短信",
    "<p>（単位：百万円）</p>",
    table("|売上高|営業利益", "2025年3月期|48,210|△1,234", "2024年3月期|45,900|2,310"),
)
VISITS = page(
    "Museum statistics",
    "<p>Visits by region (in thousands):</p>",
    table("Region|2023|2024", "North|1,204|1,310", "South|988|1,021", "Total|2,192|2,331"),
)


@pytest.fixture(params=["none", pytest.param("auto", marks=pytest.mark.heavy)])
def ask(request, answered, read):
    def ask(question, *pages):
        ranker = load_ranker(Settings(rank={"model": request.param}), question)
        sources = (read(html, "text/html", number) for number, html in enumerate(pages or [REPORT]))
        return answered(question, *sources, ranker=ranker)

    return ask


@pytest.mark.parametrize(
    ("html", "question", "text", "number"),
    [
        (REPORT, "What was Tessel Ferries' revenue in 2024?", "$5,725 million", 5725e6),
        (REPORT, "tessel ferries sales 2025", "$6,140 million", 6140e6),
        (REPORT, "What was the net income in 2025?", "$(87) million", -87e6),
        (REPORT, "What was diluted EPS in fiscal 2024?", "$2.80", 2.8),
        (REPORT, "What was the cost of sales of freight in 2025?", "$870 million", 870e6),
        (REPORT, "What was the revenue from freight in 2025?", "$1,240 million", 1240e6),
        (REPORT, "What was the revenue of the island routes segment in 2025?", "$1,210 million", 1210e6),
        (
            REPORT,
            "What was total revenue in the three months ended December 31, 2025?",
            "$1,580 million",
            1580e6,
        ),
        (TANSHIN, "瀬戸内海運の2025年3月期の営業利益はいくらですか？", "△1,234百万円", -1234e6),
        (TANSHIN, "2023年度の売上高は？", "45,900百万円", 45900e6),
        (VISITS, "How many visits did the South have in 2024?", "1,021 thousand", 1021e3),
    ],
)
def test_a_figure_is_whole_and_of_the_row_and_period_asked(ask, html, question, text, number):
    [answer] = ask(question, html).answers
    assert (answer.text, answer.value.number) == (text, number)


def test_the_receipt_has_the_scale_and_the_section(ask):
    found = ask("What was the cost of sales of freight in 2024?")
    [cited], [answer] = found.claims[0].citations, found.answers
    assert cited.context[-2:] == ["(In millions, except per share amounts)", "Cost of sales"]
    assert cited.quote[answer.span[0] - cited.start : answer.span[1] - cited.start] == "790"
    assert (answer.value.unit, answer.value.period) == ("USD", "2024")
    assert innermost(cited.context).endswith(
        "income › (In millions, except per share amounts) › Cost of sales"
    )


@pytest.mark.parametrize(
    "question", ["What was Tessel Ferries' revenue in 2019?", "What was Norvik Cargo's revenue in 2025?"]
)
def test_a_year_or_company_that_no_source_covers_is_withheld(ask, question):
    assert ask(question).claims == []


@pytest.mark.parametrize(
    "question",
    [
        "What was the change in total revenue from 2024 to 2025?",
        "What was the average net income in 2024 and 2025?",
    ],
)
def test_a_sum_gets_no_stated_figure_in_its_place(ask, question):
    found = ask(question)
    assert (found.claims, [gap.reason for gap in found.gaps]) == ([], ["needs_calculation"])
    assert found.nearest[0].text.startswith("Total revenue" if "revenue" in question else "Net income")


def test_two_pages_that_give_other_figures_are_shown_disagreeing(ask):
    found = ask("How many visits did the South have in 2024?", VISITS, VISITS.replace("1,021", "1,450"))
    assert sorted(found.conflicts[0].answers) == ["1,021 thousand", "1,450 thousand"]


def test_a_product_that_no_source_covers_is_withheld(ask):
    manual = page(
        "Connection settings",
        "<p>These settings tell Quillbase how to listen. You must restart Quillbase after you change one.</p>",
        "<dl><dt>max_clients (integer)</dt><dd>The most clients at a time. The default is 100.</dd></dl>",
    )
    assert ask("What is the default max_clients in Quillbase?", manual).answers[0].text == "100"
    assert ask("What is the default max_clients in Marrowdb?", manual).claims == []


QUARTERLY = page(
    "Tessel Ferries, Inc. Form 10-Q",
    "<p>FORM 10-Q</p><p>For the quarterly period ended October 29, 2025</p><p>Tessel Ferries, Inc.</p>",
    "<p>(Exact name of registrant as specified in its charter)</p>",
    f"<h2>Statement of income</h2>{SCALE}",
    table(
        "|Three Months Ended October 29, 2025|Nine Months Ended October 29, 2025|Twelve Months Ended October 29, 2025",
        "Net income|$92|$174|$230",
        "Purchases of vessels|1,204|3,310|4,020",
    ),
    f"<h2>Balance sheet</h2>{SCALE}",
    table("|October 29, 2025|January 29, 2025", "Inventories|$477|$515", "Goodwill|440|437"),
    "<h2>Investments</h2><p>This is the financial information of Norvik as it gave it (in millions):</p>",
    table("|Year Ended December 31, 2024", "Revenues|$1,658", "Gross profit|(3,123)"),
    "<h2>Liquidity</h2><p>In the quarter, our fleet spending was $1,204 million.</p>",
)


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("What were Tessel Ferries' inventories?", "$477 million"),
        ("What was net income?", "$92 million"),
        ("What was net income in Q3 2025?", "$92 million"),
        ("What was net income in Q1 2025?", None),
        ("What was the fleet spending in the quarter?", "$1,204 million"),
        ("What were Norvik's revenues in 2024?", "$1,658 million"),
        ("What were Tessel Ferries' revenues in 2024?", None),
    ],
)
def test_a_quarterly_report_answers_for_its_own_quarter_and_company(ask, question, text):
    assert [answer.text for answer in ask(question, QUARTERLY).answers] == [text] * bool(text)


@pytest.mark.parametrize(("name", "verdict"), [("Norvik", True), ("Tessel Ferries", False)])
def test_another_partys_table_supports_no_claim_about_the_owner(read, name, verdict):
    verifier = load_verifier(Settings(verify={"model": "none"}), "")
    found = audit(f"{name} had revenues of $1,658 million in 2024.", read(QUARTERLY, "text/html"), verifier)
    assert (found.citation.verdict == "supported") == verdict


def test_a_models_clipped_quote_of_a_row_is_shown_whole(read):
    source, verifier = read(REPORT, "text/html"), load_verifier(Settings(verify={"model": "none"}), "")
    quotes = places_of("Total revenue: 2025", source, 0, len(source.document.text))
    claim = verify_claim("Total revenue was $5,725 million in 2024.", "", quotes, verifier)
    assert claim.citations[0].quote == "Total revenue: 2025: 6,140; 2024: 5,725"


LOSSES = page(
    "Tessel Ferries annual report",
    f"<h2>Results of operations</h2>{SCALE}",
    table("|2025|2024", "Revenues|$1,912|$1,761", "Earnings from operations|3,329|2,727"),
    f"<h2>Consolidated statements of operations</h2>{SCALE}",
    table(
        "|2025|2024",
        "Revenues|$7,779|$6,660",
        "Loss from operations|(773)|(3,519)",
        "Other income, net|1,227|1,058",
        "Net loss|(2,242)|(5,053)",
    ),
)


@pytest.mark.parametrize(
    ("fact", "text"),
    [
        ("operating income", "$(773) million"),
        ("net income", "$(2,242) million"),
        ("net loss", "$(2,242) million"),
    ],
)
def test_the_companys_loss_goes_before_a_parts_profit(ask, fact, text):
    assert ask(f"What was the {fact} in 2025?", LOSSES).answers[0].text == text


HALF_YEAR = page(
    "Tessel Ferries, Inc. Form 10-Q",
    "<p>FORM 10-Q</p><p>For the quarterly period ended July 29, 2023</p><p>Tessel Ferries, Inc.</p>",
    "<p>(Exact name of registrant as specified in its charter)</p>",
    f"<h2>Consolidated statements of earnings</h2>{SCALE}",
    table(
        "|Three Months Ended July 29, 2023|Three Months Ended July 30, 2022"
        "|Six Months Ended July 29, 2023|Six Months Ended July 30, 2022",
        "Revenue|$958|$1,032|$1,905|$2,097",
        "Research and development|31|29|64|57",
        "Repayments of debt|12|14|22|27",
    ),
    f"<h2>Consolidated balance sheets</h2>{SCALE}",
    table(
        "|July 29, 2023|January 28, 2023",
        "Current assets:||",
        "Cash and cash equivalents|$1,093|$1,874",
        "Merchandise inventories|565|514",
        "Liabilities:||",
        "Deferred revenue|99|111",
        "Capital in excess of par value|420|410",
    ),
    f"<h2>Income taxes</h2>{SCALE}",
    table("|July 29, 2023|January 28, 2023", "Deferred tax assets:||", "Inventory|$37|$24", "Leases|61|58"),
    "<h2>Other</h2><p>Advertising expenses for the second quarter of fiscal 2024 and fiscal 2023 were $18 million "
    "and $21 million, respectively. In fiscal 2024 we have about 9,200 employees, "
    "6,100 in the U.S. and 3,100 in Norway.</p>",
    "<p>For the first six months of fiscal 2024 and 2023, we had berth fees of $66 million and $61 million, as well as "
    "pilot fees of $43 million and $40 million, respectively.</p>",
)


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("Revenue in Q2 FY24", "$958 million"),
        ("What was revenue in the second quarter of fiscal 2023?", "$1,032 million"),
        ("What was revenue in the first half of fiscal 2023?", "$2,097 million"),
        ("Year-to-date revenue", "$1,905 million"),
        ("What was revenue in the year-ago quarter?", "$1,032 million"),
        ("What was revenue in fiscal 2023?", None),
        ("What was revenue in Q1 FY24?", None),
        ("Cash and cash equivalents at the latest balance sheet date", "$1,093 million"),
        ("What were cash and cash equivalents at the end of fiscal 2023?", "$1,874 million"),
        ("R&D in Q2 FY24", "$31 million"),
        ("What was the capex at July 29, 2023?", None),
        ("What were advertising expenses in Q2 of fiscal 2023?", "$21 million"),
        ("What were berth fees in the first half of fiscal 2023?", "$61 million"),
        ("How many employees does Tessel Ferries have in the U.S.?", "6,100"),
        ("How many employees does Tessel Ferries have?", "9,200"),
    ],
)
def test_a_report_is_read_by_its_own_calendar_in_tables_and_sentences(ask, question, text):
    assert [answer.text for answer in ask(question, HALF_YEAR).answers] == [text] * bool(text)


def test_the_statements_row_goes_before_a_notes_namesake(ask):
    found = ask("What was Tessel Ferries' inventory?", HALF_YEAR)
    assert (found.claims or found.nearest)[0].text.startswith("Merchandise inventories")


def test_a_name_that_no_page_has_is_the_reason(ask):
    found = ask("What was AMD's revenue in Q2 FY24?", HALF_YEAR)
    assert (found.claims, found.gaps[0].detail) == ([], "No page that was read says anything of AMD.")


def test_a_statement_in_shares_of_its_first_row_is_in_percent(ask):
    shares = page("Costs", table("|2025|2024", "Revenue|100.0%|100.0%", "Crew wages|31.5|30.2"))
    assert ask("What were crew wages in 2024, in percent?", shares).answers[0].text == "30.2%"


def test_a_page_that_was_turned_down_after_the_pick_has_no_say_in_it(read):
    pages = [
        read(html, "text/html", number)
        for number, html in enumerate([VISITS, VISITS.replace("South", "East")])
    ]
    question, picks = read_question("How many visits did the South have in 2024?"), FigurePicks()
    ranker = load_ranker(Settings(rank={"model": "none"}), question.text)
    assert picks.of(question, pages, ranker) is picks.of(question, pages, ranker)
    again = picks.of(question, pages[1:], ranker)
    assert not again or all(each.source is pages[1] for each in again.nearest)


@pytest.mark.parametrize(
    ("asked", "is_stated"),
    [
        ("total current liabilities", True),
        ("long-term debt", True),
        ("total liabilities", False),
        ("short-term debt", False),
        ("operating income", False),
    ],
)
def test_a_row_that_is_only_named_alike_is_never_likely(ask, asked, is_stated):
    report = page(
        "Tessel Ferries annual report",
        f"<h2>Consolidated balance sheet</h2>{SCALE}",
        table(
            "|2025|2024",
            "Payables|$410|$380",
            "Total current liabilities|920|870",
            "Long-term debt|1,500|1,640",
        ),
        f"<h2>Consolidated statement of cash flows</h2>{SCALE}",
        table(
            "|2025|2024",
            "Cash flows from operating activities:||",
            "Net income|$87|$548",
            "Depreciation|61|58",
        ),
    )
    found = ask(f"What was Tessel Ferries' {asked} in 2025?", report)
    assert any(answer.confidence >= LIKELY for answer in found.answers) == is_stated
