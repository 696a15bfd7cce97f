"""What a page says of other pages, and what it keeps outside its text."""

import json

import pytest

from tests.tasks.convert.reading import PARAGRAPHS, article, document, lines, page


@pytest.mark.parametrize(
    ("markup", "previous", "following"),
    [
        ('<link rel="next" href="?page=2">', None, "?page=2"),
        ('<link rel="next" href="suppliers-2.html">', None, "suppliers-2.html"),
        ('<p><a href="/list?start=20">Next &raquo;</a></p>', None, "/list?start=20"),
        ('<p>Page 2 of 3 <a href="a.html">Previous</a> <a href="c.html">Next</a></p>', "a.html", "c.html"),
        ('<div class="pager"><a href="a">1</a> <b>2</b> <a href="c">3</a> <a href="z">»</a></div>', "a", "c"),
        ('<ul class="pagination"><li class="active"><a href="#">1</a><li><a href="b">2</a></ul>', None, "b"),
        ('<nav aria-label="Pagination"><a href="a">1</a><a href="b" aria-current="page">2</a></nav>', "a", None),
        ('<ul class="pagination"><li><a href="?page=1">‹</a><li class="disabled"><a href="#">›</a></ul>', "?page=1", None),  # noqa: E501
        ('<p>全45件中 1〜20件 <a href="b.html">次へ</a></p>', None, "b.html"),
        ("<p>Showing 1–20 of 134</p>", None, ""),
        ("<p>Page 2 of 2</p>", "", None),
        ("<button>Load more</button>", None, ""),
    ],
)  # fmt: skip
def test_the_pages_before_and_after(markup, previous, following):
    assert document(article(beside=markup)).pager[:2] == (previous, following)


@pytest.mark.parametrize(
    "markup",
    [
        '<link rel="next" title="Installing" href="install.html"><a href="install.html" accesskey="n">next</a>',
        '<link rel="next" href="ch02.html"><a href="ch02.html">Next</a>',
        '<nav class="pagination-nav"><a rel="next" href="/docs/setup">Next <b>Setting up</b></a></nav>',
        '<nav class="pagination"><a href="/manual/gplv3-license">Next</a></nav>',
        '<a rel="next" href="/?p=214">Why we moved</a>',
        '<div class="swiper-pagination"><button>1</button><button>2</button></div><button>Next</button>',
        '<div class="reviews"><div class="pagination"><a href="?page=2">Next</a></div></div>',
        "<p>Page 1 of 2</p><p>More of the printout.</p><p>Page 2 of 2</p>",
        "<p>Showing 1–6 of 6</p>",
    ],
)
def test_a_next_chapter_post_or_picture_is_no_next_page(markup):
    assert document(article(beside=markup)).pager is None


def shop(aside):
    return page(f"<main><h1>Oak desk</h1><h2>Care</h2>{PARAGRAPHS}</main><aside>{aside}</aside>")


def test_stock_and_price_in_an_aside_follow_the_headline():
    read = lines(shop("<h2>£240</h2><p>Out of stock</p><a href='/delivery'>About delivery</a>"))
    assert read[:4] == ["Oak desk", "£240", "Out of stock", "Care"]


@pytest.mark.parametrize(
    "aside",
    [
        "<h3>You may like</h3><p><a href='/chair'>Ash chair</a></p><p>£90</p><p>Sold out</p>",
        "<p>£10 to £50</p><label><input type=checkbox>In stock</label><br><label>Out of stock</label>",
        "<p>Coming soon</p>",
    ],
)
def test_another_products_stock_or_a_filter_stays_out(aside):
    assert lines(shop(aside)) == lines(shop(""))


RECIPE = {
    "@type": ["Recipe"],
    "name": "Rye bread",
    "cookTime": "PT1H5M",
    "recipeYield": ["1", "1 loaf"],
    "nutrition": {"@type": "NutritionInformation", "saturatedFatContent": "2 g"},
    "recipeIngredient": ["500 g rye flour", "1/2 tsp caraway"],
    "recipeInstructions": [
        {
            "@type": "HowToSection",
            "itemListElement": [{"text": "Knead the dough."}, {"text": "Bake it slowly."}],
        }
    ],
}
RECIPE_DATA = f'<script type="application/ld+json">{json.dumps({"@graph": [RECIPE]})}</script>'


def test_a_recipe_that_only_scripts_would_show():
    read = document(page('<div id="root"></div>', RECIPE_DATA))
    assert read.text.split("\n") == [
        *("Rye bread", "Cook time: 1 hour 5 minutes", "Yield: 1 loaf", "Saturated fat: 2 g"),
        *("Ingredients:", "500 g rye flour", "1/2 tsp caraway"),
        *("Instructions:", "Knead the dough.", "Bake it slowly."),
    ]
    assert [group.label for group in read.groups] == ["Ingredients:", "Instructions:"]


def test_what_the_page_shows_of_a_recipe_is_not_repeated_or_overruled():
    shown = "<p>Cook time: 50 minutes</p><ul><li>500g rye flour</li><li>½ tsp caraway</li></ul>"
    text = document(article(shown, RECIPE_DATA)).text
    assert (text.count("Cook time"), text.count("caraway"), text.count("Knead")) == (1, 1, 1)
