import pytest

from citewatch.judge.support.premise import SourceSpan
from citewatch.judge.support.verifier import load_verifier
from citewatch.models.answer import Claim
from citewatch.models.parts import Body
from citewatch.settings import Settings
from citewatch.settings.convert import ConvertSettings
from citewatch.tasks.convert.converter import convert
from citewatch.tasks.verify.audit import audit
from citewatch.tasks.verify.claims import verify_claim
from tests.support.sources import source


def table(headers, *rows):
    head = "".join(f"<th>{header}</th>" for header in headers)
    lines = [
        f'<td colspan="{len(headers)}"><b>{row}</b></td>'
        if isinstance(row, str)
        else "".join(f"<td>{cell}</td>" for cell in row)
        for row in rows
    ]
    return f"<table>{''.join(f'<tr>{line}</tr>' for line in [head, *lines])}</table>"


def page(title, html, **fields):
    data = f"<title>{title}</title><main><h1>{title}</h1>{html}</main>".encode()
    body = Body(data=data, content_type="text/html; charset=utf-8", url="https://site0.example/page")
    document = convert(body, ConvertSettings()).document
    return source(title).replace(document=document.replace(**fields))


@pytest.fixture(scope="module")
def report():
    years = ["", "2025", "2024"]
    html = [
        "<p>The Company builds and repairs ferries. We had 4,100 employees at the end of 2025.</p>",
        "<p>Our backlog was $9.1 billion in 2025 and $8.4 billion in 2024.</p>",
        "<h2>Baltic</h2><p>(In millions)</p>",
        table(years, ["Revenue", "$2,210", "$2,050"], ["Wages", "$310", "$290"]),
        "<h2>Consolidated statement</h2><p>(In millions, except per share amounts)</p>",
        table(
            years,
            ["Revenue", "$6,140", "$5,725"],
            ["Cost of revenue", "4,480", "4,100"],
            ["Net income (loss)", "(87)", "548"],
            ["Earnings per share", "$(0.45)", "$2.80"],
            ["Purchases of equipment", "(1,577)", "(1,373)"],
            ["Interest on 4.5% notes", "36", "38"],
        ),
        "<h2>By quarter</h2><p>(In millions)</p>",
        table(["", "Q4 2025", "Q3 2025"], ["Orders", "$1,710", "$1,490"], ["Refunds", "$12", "$14"]),
    ]
    return page("Annual report", "".join(html), subject="Tarn Ferries, Inc.", period="2025")


@pytest.mark.parametrize(
    "claim",
    [
        "Tarn Ferries' revenue was $6.14 billion in 2025.",
        "In FY2024, the company reported revenue of $5.7 billion.",
        "Revenue was $6,140 (in millions) in 2025.",
        "Revenue rose to $6.1 billion in 2025 from $5.7 billion in 2024.",
        "In 2025 and 2024, revenue was $6,140 million and $5,725 million, respectively.",
        "In 2024, revenue was $5,725 million and net income was $548 million.",
        "Baltic revenue was $2.2 billion in 2025.",
        "Net income was -$87 million in 2025.",
        "Net income was $(87) million in 2025.",
        "Tarn Ferries had a net loss of $87 million in 2025.",
        "EPS was $2.80 in 2024.",
        "Tarn spent $1,577 million on equipment in 2025.",
        "Purchases of equipment were $1,577 million in 2025.",
        "Interest on the 4.5% notes was $36 million in 2025.",
        "Orders were $1.71 billion in the fourth quarter of 2025.",
        "Tarn Ferries had 4,100 employees at the end of 2025.",
        "Tarn Ferries' backlog was $8.4 billion in 2024.",
    ],
)
def test_a_true_figure_is_supported(claim, report, verifier):
    citation = audit(claim, report, verifier).citation
    assert citation.verdict == "supported", citation.reason


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("Revenue was $6.14 billion in 2024.", "$5,725 million for 2024"),
        ("Revenue was $6.14 billion in 2021.", "$6,140 million for 2025"),
        ("Revenue was $6,140 in 2025.", "$6,140 million"),
        ("Revenue was $6.140 million in 2025.", "$6,140 million"),
        ("Revenue was $6.3 billion in 2025.", "$6,140 million"),
        ("Revenue was €6,140 million in 2025.", "$6,140 million"),
        ("Revenue was -$6,140 million in 2025.", "$6,140 million"),
        ("Revenue was $5,725 million in 2025 and $6,140 million in 2024.", "$6,140 million for 2025"),
        ("Net income was $87 million in 2025.", "$(87) million"),
        ("Earnings per share were $2.80 million in 2024.", "$2.80"),
        ("Tarn Ferries' revenue was $2,210 million in 2025.", "$6,140 million"),
        ("Revenue was $4,480 million in 2025.", "$6,140 million"),
        ("Orders were $1,710 million in 2025.", "Q4 2025"),
        ("Orders were $1,710 million in Q3 2025.", "$1,490 million"),
        ("Backlog was $9.1 billion in 2024.", "$8.4 billion for 2024"),
    ],
)
def test_another_year_scale_sign_or_row_is_contradicted(claim, given, report, rules):
    citation = audit(claim, report, rules).citation
    assert citation.verdict == "contradicted"
    assert given in citation.reason


@pytest.mark.parametrize(
    "claim",
    [
        "Orrin's revenue was $6.14 billion in 2025.",
        "In 2024, Orrin Yards reported earnings per share of $2.80.",
        "Orrin had 4,100 employees at the end of 2025.",
        "The company had a net loss of $548 million in 2024.",
        "Revenue fell to $6,140 million in 2025.",
        "Revenue was not $6,140 million in 2025.",
        "Revenue was $6,140 million in 2025, and the chairman resigned.",
        "In 2024, revenue was $548 million and net income was $5,725 million.",
        "Dividends were $1,577 million in 2025.",
    ],
)
def test_a_right_figure_does_not_carry_a_false_claim(claim, report, verifier):
    assert audit(claim, report, verifier).citation.verdict != "supported"


@pytest.mark.heavy
def test_a_model_knows_a_row_by_other_words(report):
    claim = "Tarn Ferries' capital expenditure was $1,577 million in 2025."
    assert audit(claim, report, load_verifier(Settings(), "")).citation.verdict == "supported"


def test_the_quote_is_the_row_with_its_context(report, rules):
    citation = audit("Revenue was $6.1 billion in 2025.", report, rules).citation
    assert "$6,140" in citation.quote
    assert citation.quote in report.document.text.splitlines()
    assert any("In millions" in label for label in citation.context)


def quote(report, words):
    start = report.document.text.index(words)
    return SourceSpan(report, start, start + len(words))


def test_a_language_model_may_quote_parts_of_rows(report, rules):
    claim = "Tarn Ferries' FY2024 revenue was $5,725 million and its net income was $548 million."
    kept = verify_claim(claim, "", [quote(report, "$5,725"), quote(report, "548")], rules)
    assert isinstance(kept, Claim)
    assert [citation.quote.split(":")[0] for citation in kept.citations] == ["Revenue", "Net income (loss)"]


@pytest.mark.parametrize(
    ("claim", "words"),
    [
        ("Revenue was $2,210 million in 2025.", "$2,210"),
        ("Revenue was $6,140 million in 2025.", "4,480"),
        ("Revenue was $6,140 million in 2024.", "$6,140"),
    ],
)
def test_a_language_model_that_quotes_a_part_or_another_cell_is_refused(claim, words, report, rules):
    assert not isinstance(verify_claim(claim, "", [quote(report, words)], rules), Claim)


def test_a_page_with_no_cover_is_not_another_companys(verifier):
    results = page(
        "Tarn Ferries results", table(["", "2025", "2024"], ["Fare", "$3.12", "$2.80"], ["Toll", "$9", "$8"])
    )
    assert audit("Tarn's fare was $3.12 in 2025.", results, verifier).citation.verdict == "supported"
    assert audit("Orrin's fare was $3.12 in 2025.", results, verifier).citation.verdict == "not_found"


def test_a_change_keeps_its_way_and_its_year(rules):
    rows = [["Visitors", "920", "(8)%", "1,000", "25%", "800"], ["Guides", "30", "0%", "30", "50%", "20"]]
    counts = page("Museum", table(["", "2025", "Change", "2024", "Change", "2023"], *rows))
    verdicts = {
        "Visitors fell 8% to 920 in 2025.": True,
        "Visitors rose 25% in 2024.": True,
        "Visitors rose 8% in 2025.": False,
        "Visitors fell 25% in 2024.": False,
        "Visitors rose 25% in 2025.": False,
    }
    assert {
        claim: audit(claim, counts, rules).citation.verdict == "supported" for claim in verdicts
    } == verdicts


def test_a_row_is_of_its_section(verifier):
    rows = ["Revenue", ["Goods", "$815,600"], ["Services", "$341,900"]]
    rows += ["Cost of sales", ["Goods", "$502,300"], ["Services", "$137,450"]]
    results = page("Results", table(["", "Amount"], *rows))
    verdicts = {
        "Revenue from services was $341,900.": "supported",
        "The cost of sales of services was $137,450.": "supported",
        "Revenue from services was $137,450.": "contradicted",
    }
    assert {claim: audit(claim, results, verifier).citation.verdict for claim in verdicts} == verdicts


@pytest.mark.parametrize(
    ("claim", "is_true"),
    [
        ("The lab had a net loss of $9.8 million in 2025.", True),
        ("The lab had a net profit of $9.8 million in 2025.", False),
        ("The lab's revenue was $39.1 million in 2025.", True),
        ("The lab's revenue was $39.1 million in 2024.", False),
    ],
)
def test_prose_keeps_its_signs_and_years(claim, is_true, verifier):
    text = "The lab had a net loss of $(9.8) million in 2025.\n"
    text += "In 2025 and 2024, the lab's revenue was $39.1 million and $38.3 million, respectively."
    assert (audit(claim, source(text), verifier).citation.verdict == "supported") == is_true


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("北浜工業の2025年3月期の売上高は12,345百万円だった。", "supported"),
        ("2025年3月期の売上高は123億円でした。", "supported"),
        ("2024年度の売上高は約123億円だった。", "supported"),
        ("2025年3月期の営業利益は△1,204百万円だった。", "supported"),
        ("2025年3月期の営業損失は12億円だった。", "supported"),
        ("2024年3月期の売上高は123億円だった。", "contradicted"),
        ("2025年3月期の売上高は12,345円だった。", "contradicted"),
        ("2025年3月期の営業利益は1,204百万円だった。", "contradicted"),
        ("南港商事の2025年3月期の売上高は12,345百万円だった。", "not_found"),
    ],
)
def test_a_japanese_statement(claim, verdict, rules):
    rows = [["売上高", "11,020", "12,345"], ["営業利益", "860", "△1,204"]]
    html = "<h2>経営成績</h2><p>（単位：百万円）</p>" + table(["", "2024年3月期", "2025年3月期"], *rows)
    citation = audit(claim, page("決算短信", html, subject="北浜工業株式会社"), rules).citation
    assert citation.verdict == verdict, citation.reason
