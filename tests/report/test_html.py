import pytest
from lxml import html

from citewatch.models.answer import Gap
from citewatch.report.escape import plain
from citewatch.report.formats import render, render_check, render_history
from tests.support.reports import (
    HOSTILE,
    PAGES,
    check_report,
    claim,
    full_report,
    history,
    hostile_pages,
    report,
)


def test_each_quote_is_marked_within_its_passage():
    run = full_report()
    page = html.fromstring(render(run, "html"))
    assert set(page.xpath("//mark/text()")) == {each.quote for one in run.claims for each in one.citations}
    assert {quote.text_content() for quote in page.xpath("//details//blockquote")} == {
        each[3] for each in PAGES
    }
    assert page.xpath("//summary/span/text()") == ["1", "2", "1", "3"]
    assert page.xpath("//section/@id") == [
        "answer",
        "conflicts",
        "sources",
        "read",
        "changes",
        "gaps",
        "funnel",
        "rejected",
        "next",
    ]


def test_a_page_has_the_headings_of_markdown_in_their_order():
    headings = [line[3:] for line in render(full_report(), "markdown").splitlines() if line.startswith("## ")]
    on_page = [text.strip() for text in html.fromstring(render(full_report(), "html")).xpath("//h2/text()")]
    shared = [
        heading.partition(":")[0] for heading in headings if heading not in ("Could not read", "Searches")
    ]
    assert [heading for heading in on_page if heading in shared] == shared


def test_a_page_lists_what_text_only_counts():
    run = report(gaps=[Gap(reason="other", detail=f"Gap {number}.") for number in range(25)])
    assert "and 5 more" in render(run, "text")
    page = html.fromstring(render(run, "html"))
    assert [gap.text_content().strip() for gap in page.xpath("//li")] == [gap.detail for gap in run.gaps]


def test_a_quote_that_overruns_its_passage_is_whole():
    run = report(pages=PAGES[1:2], claims=[claim(0, "Skarvik has 38 turbines.", PAGES[1:2])])
    start = run.claims[0].citations[0].start + len("Skarvik ")
    run = run.replace(passages=[run.passages[0].replace(start=start, end=start + 6, text="has 38")])
    assert html.fromstring(render(run, "html")).xpath("string(//blockquote)") == "Skarvik has 38 turbines."


def test_a_quotes_place_names_the_title_once():
    run = report(pages=PAGES[1:2], claims=[claim(0, "Skarvik has 38 turbines.", PAGES[1:2])])
    place = f"{PAGES[1][1]} › Permit › Size"
    run = run.replace(passages=[run.passages[0].replace(heading=place, page=3)])
    caption = html.fromstring(render(run, "html")).xpath("normalize-space(//figcaption)")
    assert caption.startswith(f"{place}, page 3")


def test_changes_are_word_diffs():
    page = html.fromstring(render(full_report(), "html"))
    assert page.xpath("//del/text()") == ["40", "予定", "55"]
    assert page.xpath("//ins/text()") == ["42", "開始", "60"]
    assert page.xpath("//dd/@lang") == ["ja", "ja"]


def test_an_audit_marks_its_text_by_verdict():
    page = html.fromstring(render_check(check_report(), "html"))
    verdicts = page.xpath("//*[@id='text']//a/small/text()")
    assert verdicts == ["supported", "contradicted", "not found", "inaccessible"]
    assert "It is big." in page.xpath("string(//*[@id='text'])")


def test_a_history_draws_each_run_at_its_time():
    page = html.fromstring(render_history("skarvik", history(), "html"))
    places = sorted(float(place.rstrip("%")) for place in page.xpath("//circle/@cx"))
    assert places == pytest.approx([100 * week / 6 for week in range(7)], abs=0.01)
    assert page.xpath("//*[@id='answer']//mark/text()") == ["The wind farm has 42 turbines."]


@pytest.mark.parametrize("kind", ["report", "check", "history"])
def test_page_text_stays_text(kind):
    page = html.fromstring(hostile_pages()[kind])
    assert not page.xpath("//script | //img | //@src | //@*[starts-with(name(), 'on')]")
    assert all(url.startswith(("#", "https://a.example/")) for url in page.xpath("//@href"))
    assert plain(HOSTILE) in plain(page.body.text_content())
    assert not set("\x1b\x9b\u202e") & set(page.text_content())
