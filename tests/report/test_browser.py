import io

import pytest
from pypdf import PdfReader

from citewatch.report.formats import render, render_check, render_history
from tests.support.browser import chromium
from tests.support.reports import check_report, full_report, history, hostile_pages, hostile_report

pytestmark = pytest.mark.heavy


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser, site):
    with browser.new_context() as context:

        def visit(text, width=1000):
            site["/"] = text
            page = context.new_page()
            page.set_viewport_size({"width": width, "height": 700})
            page.goto(site.url("/"))
            return page

        yield visit


def test_a_citation_opens_its_quote(visit):
    citation = visit(render(full_report(), "html")).locator(".citation").first
    assert not citation.locator("mark").is_visible()
    citation.locator("summary").click()
    assert citation.locator("mark").is_visible()
    assert "retrieved 2026-03-02 08:00 UTC" in citation.inner_text()
    assert citation.locator("a").get_attribute("href") == full_report().claims[0].citations[0].link


def test_quotes_are_open_in_print(visit):
    pdf = PdfReader(io.BytesIO(visit(render(full_report(), "html")).pdf()))
    assert "Fishinggroupssaid" in "".join("".join(page.extract_text() for page in pdf.pages).split())


@pytest.mark.parametrize(("width", "side_by_side"), [(1000, True), (360, False)])
def test_conflicts_stand_side_by_side_where_there_is_room(visit, width, side_by_side):
    first, second = visit(render(full_report(), "html"), width).locator(".side").all()
    assert (first.bounding_box()["y"] == second.bounding_box()["y"]) == side_by_side


def test_light_and_dark(visit):
    page = visit(render(full_report(), "html"))
    papers = []
    for media, scheme in [("screen", "light"), ("screen", "dark"), ("print", "dark")]:
        page.emulate_media(media=media, color_scheme=scheme)
        papers.append(page.evaluate("getComputedStyle(document.documentElement).backgroundColor"))
    assert papers == ["rgb(251, 250, 247)", "rgb(21, 24, 28)", "rgb(255, 255, 255)"]


def test_right_to_left(visit):
    page = visit(render(hostile_report("Skarvik تضم 42 توربينًا"), "html"))
    for selector in ("h1", ".statement", ".citations", "blockquote", ".change dl"):
        assert page.locator(selector).first.evaluate("node => getComputedStyle(node).direction") == "rtl"


def test_a_marked_sentence_leads_to_its_finding(visit):
    page = visit(render_check(check_report(), "html"))
    page.locator(".marked", has_text="45 turbines").click()
    assert "The wind farm has 42 turbines." in page.locator(":target").inner_text()


def test_the_timeline_runs_from_left_to_right(visit):
    page = visit(render_history("skarvik", history(), "html"))
    places = [page.locator(f"circle.{tone}").bounding_box()["x"] for tone in ("good", "bad", "warn")]
    assert places[0] < places[1] < places[2]


@pytest.mark.parametrize("kind", ["report", "check", "history"])
def test_hostile_text_runs_nothing_loads_nothing_and_fits_a_phone(visit, site, kind):
    attack = f'</title><script>window.ran=1</script>"><img src="{site.url("/pixel")}"> {"W" * 300}'
    page = visit(hostile_pages(attack)[kind], width=320)
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert attack in page.locator("body").inner_text()
    assert page.evaluate("[window.ran, document.images.length, document.scripts.length]") == [None, 0, 0]
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    assert site.hits("/pixel") == 0


def test_the_policy_would_stop_markup_that_got_through(visit, site):
    slipped = f'<script>window.ran=1</script><img src="{site.url("/pixel")}"></main>'
    page = visit(render(full_report(), "html").replace("</main>", slipped))
    assert page.evaluate("[window.ran, document.images.length]") == [None, 1]
    assert site.hits("/pixel") == 0
