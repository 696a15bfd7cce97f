"""Columns that are named by a range of days, or by their place: the prior year, the eighth."""

import pytest

from citewatch.judge.support.verifier import load_verifier
from citewatch.settings.root import Settings
from citewatch.tasks.rank.ranker import load_ranker
from citewatch.tasks.verify.audit import audit
from citewatch.values.periods import period_in
from tests.tasks.answer.test_figures import page, table

RANGES = page(
    "連結損益計算書",
    "<p>（単位：千円）</p>",
    table(
        "|前連結会計年度 (自 平成28年４月１日 至 平成29年３月31日)"
        "|当連結会計年度 (自 平成29年４月１日 至 平成30年３月31日)",
        "売上高|81,200|86,900",
        "営業利益|5,310|6,420",
        "当期純利益|3,150|3,980",
    ),
)
NUMBERED = page(
    "主要な経営指標等の推移",
    table(
        "回次||第7期|第8期|第9期",
        "決算年月||2022年2月|2023年2月|2024年2月",
        "売上高|(百万円)|4,100|4,350|4,720",
        "経常利益|(百万円)|310|△125|405",
        "営業活動によるキャッシュ・フロー|(百万円)|520|480|615",
    ),
)
GROUP = page(
    "有価証券報告書",
    "<h2>(1) 連結経営指標等</h2>",
    table("回次||第8期|第9期", "売上高|(百万円)|4,350|4,720", "総資産額|(百万円)|9,100|9,300"),
    "<h2>(2) 提出会社の経営指標等</h2>",
    table("回次||第8期|第9期", "売上高|(百万円)|3,050|3,260", "総資産額|(百万円)|7,400|7,700"),
)
PLACED = page("Accounts", table("|Current year|Prior year", "Revenue|$9,400|$8,700", "Wages|$2,100|$1,950"))
DATED = page(
    "Accounts", table("|2025|2024", "Revenue|$9,400|$8,700", "Prior year adjustment|$35|$12", "Tax|$410|$380")
)


@pytest.mark.parametrize(
    ("text", "years", "part"),
    [
        ("(自 平成28年4月1日 至 平成29年3月31日)", {2017}, ""),
        ("2024年4月1日から2024年9月30日まで", {2024}, "half"),
        ("2024年4月～2025年3月", {2025}, ""),
        ("April 1, 2024 to March 31, 2025", {2025}, ""),
        ("1 November 2024 – 31 January 2025", {2025}, "quarter"),
        ("from December 31, 2024 to March 31, 2025", {2024, 2025}, ""),
        ("April 1, 2024 and March 31, 2025", {2024, 2025}, ""),
        ("April 1, 2020 to March 31, 2025", {2020, 2025}, ""),
    ],
)
def test_one_period_is_named_by_its_end_and_two_stay_two(text, years, part):
    assert (period_in(text).years, period_in(text).part) == (years, part)


def test_a_dash_does_not_part_a_month_from_its_year():
    assert period_in("October 2015").fit(period_in("November - 2015")) == "other"


@pytest.mark.parametrize(
    ("html", "question", "figures"),
    [
        (RANGES, "平成29年3月期の営業利益はいくらですか？", ["5,310千円"]),
        (RANGES, "前期の当期純利益はいくらですか？", ["3,150千円"]),
        (RANGES, "当期の売上高はいくらですか？", ["86,900千円"]),
        (NUMBERED, "2023年2月期の経常利益はいくらですか？", ["△125百万円"]),
        (NUMBERED, "第7期の売上高はいくらですか？", ["4,100百万円"]),
        (NUMBERED, "前期の売上高はいくらですか？", ["4,350百万円"]),
        (NUMBERED, "第10期の売上高はいくらですか？", []),
        (NUMBERED, "2024年2月期の営業利益はいくらですか？", []),
        (GROUP, "第9期の連結売上高はいくらですか？", ["4,720百万円"]),
        (GROUP, "第9期の総資産はいくらですか？", ["9,300百万円"]),
        (GROUP, "第9期の提出会社の売上高はいくらですか？", ["3,260百万円"]),
        (PLACED, "What was revenue last year?", ["$8,700"]),
        (PLACED, "What was revenue in the current year?", ["$9,400"]),
        (DATED, "What was revenue in the prior year?", ["$8,700"]),
        (DATED, "What was the prior year adjustment?", ["$35"]),
    ],
)
def test_the_column_and_the_row_are_those_asked_for(answered, read, html, question, figures):
    ranker = load_ranker(Settings(rank={"model": "none"}), question)
    found = answered(question, read(html, "text/html", 0), ranker=ranker)
    assert [answer.text for answer in found.answers] == figures


@pytest.mark.parametrize(
    ("html", "claim", "is_true"),
    [
        (RANGES, "平成29年3月期の営業利益は5,310千円だった。", True),
        (RANGES, "平成29年3月期の営業利益は6,420千円だった。", False),
        (RANGES, "前期の当期純利益は3,150千円だった。", True),
        (NUMBERED, "2024年2月期の経常利益は405百万円だった。", True),
        (NUMBERED, "2022年2月期の経常利益は405百万円だった。", False),
        (NUMBERED, "2024年2月期の営業利益は405百万円だった。", False),
        (PLACED, "Revenue was $8,700 last year.", True),
        (PLACED, "Revenue was $9,400 last year.", False),
    ],
)
def test_a_claim_is_supported_only_by_its_own_column_and_row(read, html, claim, is_true):
    verifier = load_verifier(Settings(verify={"model": "none"}), claim)
    citation = audit(claim, read(html, "text/html", 0), verifier).citation
    assert (citation.verdict == "supported") == is_true, citation.reason
