"""A table's page in a browser that runs none of the page's scripts, as it has none."""

import io
import re

import pytest
from pypdf import PdfReader

from citewatch.models.table import Row
from citewatch.report.html.page import page as page_of
from citewatch.report.outline import Outline
from citewatch.report.outlines.table import grid_sections
from citewatch.report.table.formats import render_table
from citewatch.report.table.grid import Marks
from tests.support.browser import chromium
from tests.support.grids import JAPANESE, LIKELY, PAGE, REFUSED, answered, bridges

pytestmark = pytest.mark.heavy
PHONE, TABLET, DESKTOP = 360, 920, 1280


def html(rows=30, columns=4):
    return render_table(bridges(rows, columns), "html").decode()


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser, site):
    with browser.new_context(java_script_enabled=False, has_touch=True) as context:

        def visit(text, width=DESKTOP):
            site["/"] = text
            page = context.new_page()
            page.set_viewport_size({"width": width, "height": 700})
            page.goto(site.url("/"))
            return page

        yield visit


def cell(page, row, column):
    return page.locator(f"td:has([popovertarget=cell-{row}-{column}])")


def focused(page):
    """The cell whose button has the focus, or else the focused text."""
    return page.evaluate("document.activeElement.closest('td > button')?.getAttribute('popovertarget')") or (
        page.evaluate("document.activeElement.innerText")
    )


def opened(page):
    return page.locator("dialog:visible").evaluate_all("dialogs => dialogs.map(dialog => dialog.id)")


def printed(page):
    """Each A4 page's text, without spaces."""
    pdf = PdfReader(io.BytesIO(page.pdf(format="A4")))
    return ["".join(each.extract_text().split()) for each in pdf.pages]


def is_uncovered(place):
    return place.evaluate(
        """node => {
            const box = node.getBoundingClientRect();
            return node.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
        }"""
    )


@pytest.mark.parametrize("columns", [2, 4, 12])
def test_print_keeps_every_column_and_all_evidence_though_a_badge_hides_rows(visit, columns):
    table = bridges(24, columns)
    page = visit(render_table(table, "html").decode())
    page.get_by_role("link", name="likely").click()
    pages = printed(page)
    first = next(number for number, text in enumerate(pages) if "bytherow" in text)
    grid, evidence = "".join(pages[:first]), "".join(pages[first:])
    for row in (1, 2, *range(5, 25)):
        for column in range(1, columns + 1):
            assert f"r{row}c{column}x" in grid
            assert evidence.count(f"Theregistergivesr{row}c{column}x") == 1
    assert all(f"Fact{columns}x" in text for text in pages[:first])
    assert (PAGE in evidence, f"{REFUSED}:HTTP403" in evidence, "Close" in grid + evidence) == (
        True,
        True,
        False,
    )


def test_an_open_quote_is_printed_first_and_covers_nothing(visit):
    page = visit(html(2))
    cell(page, 2, 2).click()
    first, second, *_ = printed(page)
    assert ("Bridge2›Fact2x" in first, "Theregistergivesr2c2x" in first, "r1c1x" in first) == (
        True,
        True,
        False,
    )
    assert "r1c1x" in second


@pytest.mark.parametrize(
    ("width", "columns"), [(PHONE, 1), (PHONE, 4), (PHONE, 12), (TABLET, 4), (DESKTOP, 4)]
)
def test_no_column_is_cut_and_japanese_keeps_several_characters_to_a_line(visit, width, columns):
    page = visit(html(5, columns), width)
    boxes = page.locator("tbody :is(th, td)").evaluate_all(
        "all => all.map(each => each.getBoundingClientRect())"
    )
    assert max(box["right"] for box in boxes) <= width
    for text in page.locator(".grid .value", has_text=JAPANESE).all():
        assert text.bounding_box()["height"] < 3 * 22


@pytest.mark.parametrize(("width", "columns"), [(DESKTOP, 4), (TABLET, 12), (PHONE, 4)])
def test_a_far_cell_s_row_and_column_are_named_beside_it(visit, width, columns):
    page = visit(html(30, columns), width)
    far = cell(page, 25, columns)
    far.evaluate("node => node.scrollIntoView({block: 'center', inline: 'end'})")
    column = far.locator(".label") if width == PHONE else page.locator("th.asks").last
    assert f"Fact{columns}x" in column.inner_text()
    assert is_uncovered(far if width == PHONE else column)
    assert column.is_visible()
    assert is_uncovered(page.locator("tbody th", has_text="Bridge 25"))


def test_the_keyboard_never_leaves_its_cell_beneath_the_heads(visit):
    page = visit(html(12, 8), TABLET)
    cell(page, 12, 8).locator("button").focus()
    for _ in range(80):
        page.keyboard.press("Shift+Tab")
        assert is_uncovered(page.locator(":focus"))


@pytest.mark.parametrize("knows_commands", [True, False])
@pytest.mark.parametrize("way", ["Escape", "Enter", "button", "click outside", "tap outside"])
def test_a_whole_cell_opens_its_quote_and_closing_returns_to_it(visit, way, knows_commands):
    text = html(8) if knows_commands else re.sub(r'commandfor="\S+" command="\S+"', "", html(8))
    page = visit(text)
    box = cell(page, 1, 1).bounding_box()
    page.mouse.click(box["x"] + box["width"] - 3, box["y"] + box["height"] - 3)
    assert opened(page) == ["cell-1-1"]
    assert page.locator("#cell-1-1 mark").inner_text() == "r1c1x"
    # Beneath this point lies another cell.
    other = cell(page, 1, 4).bounding_box()
    outside = other["x"] + other["width"] - 3, other["y"] + 3
    if way == "button":
        page.locator("#cell-1-1").get_by_role("button", name="Close").click()
    elif way.endswith("outside"):
        (page.mouse.click if way == "click outside" else page.touchscreen.tap)(*outside)
    else:
        page.keyboard.press(way)
    assert (opened(page), focused(page)) == ([], "cell-1-1")


def test_tab_does_not_reach_the_grid_behind_an_open_quote(visit):
    page = visit(html(5))
    cell(page, 1, 1).locator("button").press("Enter")
    for _ in range(6):
        page.keyboard.press("Tab")
        assert page.locator(".grid :focus").count() == 0


def test_a_long_quote_scrolls_beneath_its_close_button_and_hostile_text_fits_a_phone(visit, site):
    attack = f'"><img src="{site.url("/pixel")}"> {"W" * 300} '
    table = bridges(1, 1)
    row = Row(input={attack: attack, "url": attack}, cells={"Fact1x": answered(attack, attack * 9)})
    page = visit(render_table(table.replace(rows=[row]), "html").decode(), 320)
    assert page.evaluate("[document.documentElement.scrollWidth, document.images.length]") == [320, 0]
    cell(page, 1, 1).click()
    page.locator("dialog .live").focus()
    assert is_uncovered(page.locator("dialog .live"))
    assert is_uncovered(page.get_by_role("button", name="Close"))


@pytest.mark.parametrize("width", [PHONE, DESKTOP])
def test_a_badge_leads_to_its_cells_by_the_keyboard_alone(visit, width):
    page = visit(html(), width)
    stops = []
    for key in ("Tab", "Tab", "Enter", "Tab", "Tab", "Tab", "Tab"):
        page.keyboard.press(key)
        stops.append(focused(page))
    assert stops[1:] == [
        *("3 likely", stops[2], "Show all"),
        *(f"cell-{row}-{column}" for row, column in LIKELY),
    ]
    assert "showing 2 of 30 rows" in stops[2]
    page.keyboard.press("Enter")
    assert opened(page) == ["cell-17-1"]
    page.keyboard.press("Escape")
    assert (focused(page), page.locator("tbody tr:visible").count()) == ("cell-17-1", 2)


def test_every_badge_shows_just_its_rows_and_any_cell_of_them_still_opens(visit):
    table = bridges(10, 1)
    sure = table.rows[0].cells["Fact1x"]
    empty = sure.replace(claims=[], text=None)
    cells = [sure.replace(confidence=each) for each in (None, 0.6, 0.1)]
    cells += [empty.replace(status=each) for each in ("conflicting", "failed", "pending")]
    rows = [*table.rows[:4], *(table.rows[0].replace(cells={"Fact1x": each}) for each in cells)]
    sections = grid_sections(table.replace(rows=rows), Marks({(0, "Fact1x"): "1"}, [1], [3]))
    page = visit(page_of(Outline("Watch", [], sections), "table.css"))
    badges = page.locator(".tally a").all()
    assert len(badges) == 12
    for badge in badges:
        badge.click()
        assert page.locator("tbody tr:visible").count() == int(badge.inner_text().split()[0])
    page.get_by_role("link", name="Show all").click()
    assert page.locator("tbody tr:visible").count() == 10

    page = visit(html())
    page.get_by_role("link", name="likely").click()
    cell(page, 2, 1).click()
    assert opened(page) == ["cell-2-1"]
