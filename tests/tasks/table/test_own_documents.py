import pytest

from citewatch.errors import InputError
from citewatch.flows.steps.table.plan import plan_table, read_table
from citewatch.settings import Settings

REVENUE = {"Revenue": "What was the revenue of {ticker}?"}


def cells(values, columns=REVENUE, **options):
    rows = [value if isinstance(value, dict) else {"ticker": value} for value in values]
    return plan_table(read_table(rows, columns, "", options), Settings()).questions


@pytest.fixture
def filings(tmp_path):
    folder = tmp_path / "{mine}" / "filings"
    (folder / "old").mkdir(parents=True)
    for name in ("BA_2023.md", "ba_2024.TXT", "BAC_2023.md", "[x]{a,b}.md", "old/BA.md", "../secret.md"):
        (folder / name).write_text("Text.")
    return folder


@pytest.mark.parametrize(
    ("glob", "names"),
    [
        ("{ticker}*", ["BA_2023.md", "ba_2024.TXT"]),
        ("{Ticker}_202[!3].{md,txt}", ["ba_2024.TXT"]),
        ("**/{ticker}.md", ["BA.md"]),
    ],
)
def test_a_row_has_the_files_that_its_value_fits_best(filings, glob, names):
    cell, _ = cells(["BA", "BAC"], files=[filings / glob])
    assert [path.name for path in cell.inquiry.files] == names
    assert cell.subject.own_urls == {path.as_uri() for path in cell.inquiry.files}


def test_a_value_is_no_pattern_and_no_way_out(filings):
    values = ["[x]{a,b}", "*", "B?", "../secret", str(filings.parent / "secret"), "GE"]
    literal, *others = cells(values, files=[filings / "{ticker}*.md"])
    assert [path.name for path in literal.inquiry.files] == ["[x]{a,b}.md"]
    assert [cell.fault.detail for cell in others] == [f"No file matches {value}*.md." for value in values[1:]]


def test_a_value_is_quoted_in_an_address():
    urls = ["https://a.example/{ticker}/facts", "https://b.example/all"]
    quoted, dots, empty = cells(["A&B/c d?#", "..", ""], urls=urls)
    assert quoted.inquiry.urls == ["https://a.example/A%26B%2Fc%20d%3F%23/facts", urls[1]]
    assert quoted.subject.own_urls == {quoted.inquiry.urls[0]}
    assert (dots.fault.reason, empty.fault.reason) == ("bad_input", "empty_input")


def test_a_misspelt_placeholder_is_refused(filings):
    for options in ({"files": [filings / "{tiker}.md"]}, {"urls": ["https://a.example/{tiker}"]}):
        with pytest.raises(InputError, match=r"Did you mean \{ticker\}"):
            cells(["BA"], **options)


@pytest.mark.parametrize(
    ("values", "names"),
    [(["2024", "FY2023"], ["BA"]), (["2046", "7231"], ["2046"]), (["F16", "F35"], ["F16"])],
)
def test_a_period_names_no_subject(values, names):
    rows = [{"ticker": "BA", "other": value} for value in values]
    first, _ = cells(rows, {"Revenue": "{ticker} revenue {other}"}, urls=["https://a.example/"])
    assert [name.text for name in first.subject.names] == names
