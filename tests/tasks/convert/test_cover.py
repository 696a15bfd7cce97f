import pytest

from citewatch.models.parts import Block
from citewatch.tasks.convert.cover import read_cover
from tests.tasks.convert.reading import PARAGRAPHS, document, page

FILING = """UNITED STATES
SECURITIES AND EXCHANGE COMMISSION
FORM {form}
{period}
Commission File Number 1-6075 {name}
(Exact name of registrant as specified in its charter)
Common Stock, $0.01 par value; NWT; New York Stock Exchange
"""
YEAR = "fiscal year ended September 28, 2024"
TEN_K = FILING.format(form="10-K", period=f"For the {YEAR}", name="Northwind Inc.")


def cover_of(text, title):
    return read_cover([Block(line) for line in text.split("\n")], title)


@pytest.mark.parametrize(
    "title",
    [None, "0000012927-23-000007", "nwt-20240928", "Microsoft Word - x.doc", "09.28.2024 10K Document"],
)
def test_a_filing_without_a_real_title_gets_one(title):
    assert cover_of(TEN_K, title) == (f"Northwind Inc. Form 10-K, {YEAR}", "Northwind Inc.", YEAR)


def test_a_real_title_is_kept():
    assert cover_of(TEN_K, "Our year in figures") == ("Our year in figures", "Northwind Inc.", YEAR)


@pytest.mark.parametrize(
    ("text", "subject", "period"),
    [
        (
            FILING.format(form="10-Q", period="For the quarterly period ended July 29, 2023", name="4Q CO."),
            "4Q CO.",
            "quarterly period ended July 29, 2023",
        ),
        (
            FILING.format(
                form="8-K", period="(Date of earliest event reported): May 3, 2023", name="Contoso"
            ),
            "Contoso",
            "May 3, 2023",
        ),
        (
            FILING.format(form="10-K", period=YEAR, name="") + "It is The Fabrikam Company that sells.\n" * 3,
            "The Fabrikam Company",
            YEAR,
        ),
        (
            "Contoso Reports First-Quarter 2023 Results\nOSLO - Contoso, Inc. (NYSE: CTS) today reported a gain.",
            "Contoso, Inc.",
            "First-Quarter 2023",
        ),
        ("Tailspin Toys PLC Annual Report & Accounts 2022", "Tailspin Toys PLC", "2022"),
        (
            "A line of the letterhead\n" * 15 + "CONTOSO, INC. REPORTS THIRD QUARTER NET INCOME\n"
            "Contoso, Inc. announced today its sales for the quarter ended November 2, 2024.",
            "CONTOSO, INC.",
            "quarter ended November 2, 2024",
        ),
        (
            "Onwards\n" + "It is Litware Ltd that sells.\n" * 3 + "Consolidated balance sheet",
            "Litware Ltd",
            None,
        ),
        (
            "Sales grew 6%\nOslo - Contoso (NYSE: CTS) today announced results for second-quarter 2023. It grew.",
            "Contoso",
            "second-quarter 2023",
        ),
        ("Growing together\nAnnual Report and Accounts 2023\nTailspin Toys plc", "Tailspin Toys plc", "2023"),
        ("2023\nANNUAL REPORT\nLITWARE\nDear owners,\nLitware grew. Litware hired.", "LITWARE", "2023"),
        (
            "2024年３月期 決算短信〔日本基準〕（連結）\n上場会社名 ヤマネ電機株式会社 上場取引所 東\nコード番号 9999",
            "ヤマネ電機株式会社",
            "2024年3月期",
        ),
    ],
)
def test_a_cover_says_whose_it_is_and_for_when(text, subject, period):
    assert cover_of(text, None)[1:] == (subject, period)


@pytest.mark.parametrize(
    "text",
    [
        "How To Read An Annual Report In 2024\n" + "Take Northwind Inc. as an example.\n" * 3,
        f"Form 10-K\nNorthwind Inc. sent one to the Securities and Exchange Commission for the {YEAR}.",
        "Northwind reports weak results\nAnalysts had hoped for more from Northwind Inc.",
        "Pricing\nNorthwind Inc.\nThe Pro plan costs $5.",
    ],
)
def test_an_ordinary_page_is_left_as_it_is(text):
    assert cover_of(text, "page-17") == ("page-17", None, None)


@pytest.mark.parametrize("form", ["<table><tr><td>Form</td><td>10-K</td></tr></table>", "<p>Form10-K</p>"])
def test_a_cover_that_is_laid_out_as_a_table(form):
    lines = [
        "<p>UNITED STATES, SECURITIES AND EXCHANGE COMMISSION</p>",
        form,
        "<p>For the fiscal year ended December 31, 2024</p>",
        "<p>Tessel Ferries Incorporated</p>",
        "<p>(Exact name of registrant as specified in its charter)</p>",
    ]
    assert document(page("".join(lines) + PARAGRAPHS)).subject == "Tessel Ferries Incorporated"
