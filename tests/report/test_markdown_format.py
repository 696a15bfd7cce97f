from lxml import html
from markdown_it import MarkdownIt

from citewatch.report.escape import plain
from citewatch.report.formats import render, render_check, render_history
from citewatch.report.markdown import changes_markdown
from tests.support.reports import HOSTILE, PAGES, check_report, full_report, history, hostile_report


def shown(markdown):
    return html.fromstring(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown))


def test_marks_open_their_quotes_and_agree_with_the_list():
    page = shown(render(full_report(), "markdown"))
    listed = page.xpath("//ol/li/a/@href")
    assert listed == [url for url, *_ in PAGES]
    for number, url in enumerate(listed, 1):
        assert page.xpath(f"//a[.='[{number}]']/@href")[0].startswith(f"{url}#:~:text=")


def test_page_text_stays_text():
    page = shown(render(hostile_report(), "markdown"))
    assert {each.tag for each in page.iter()} <= {
        "div",
        "h1",
        "h2",
        "p",
        "ul",
        "ol",
        "li",
        "a",
        "strong",
        "br",
        "hr",
    }
    assert page.xpath("//h1/text()") == [plain(HOSTILE)]
    assert all(url.startswith("https://a.example/") for url in page.xpath("//@href"))


def test_the_changes_alone():
    changes = changes_markdown(full_report())
    assert changes in render(full_report(), "markdown")
    assert shown(changes).xpath("//h1/text() | //h2/text()") == ["Changes"]
    assert "Before “The wind farm has 40 turbines.”" in shown(changes).text_content().replace(":", "")
    assert changes_markdown(full_report().replace(changes=None)) == ""


def test_an_audit_and_a_history():
    audit = shown(render_check(check_report(), "markdown"))
    assert audit.xpath("//li/strong/text()") == ["Supported:", "Contradicted:", "Not found:", "Inaccessible:"]
    assert shown(render_history("skarvik", history(), "markdown")).xpath("//li//li/strong/text()") == [
        "Revised"
    ]
