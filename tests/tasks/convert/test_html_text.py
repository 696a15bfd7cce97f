import pytest

from tests.tasks.convert.reading import PARAGRAPHS, PROSE, added_lines, article, document, lines, page


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("About 10<sup>6</sup> cells, at $19<sup>99</sup>.", "About 10^6 cells, at $19^99."),
        ("It is $6<sup>a</sup> or <b>2.5</b><sup>e</sup> now.", "It is $6^a or 2.5^e now."),
        ('<span lang="en">It has 412<sup>a</sup> arches.</span>', "It has 412^a arches."),
        ('<span lang="es">Es la 2<sup>a</sup> vez.</span>', "Es la 2a vez."),
        ("It costs <span>$19</span><span>99</span> today.", "It costs $19 99 today."),
        ("On the 3<sup>rd</sup> day, H<sub>2</sub>O froze.", "On the 3rd day, H2O froze."),
        ('It opened in 1987<sup><a href="#n2">2</a></sup>.', "It opened in 1987."),
        ("It opened in 1987.<sup>[citation needed]</sup>", "It opened in 1987."),
        ("It is un<b>believ</b>able&nbsp;&amp; true.", "It is unbelievable & true."),
        ("It costs <del>$30</del> $20 now.", "It costs $20 now."),
        ("<ruby>東京<rt>とうきょう</rt></ruby>に行く。", "東京に行く。"),
        ("The lock is long,<br>and it is deep.", "The lock is long, and it is deep."),
        ("A soft&shy;ware \u202eflaw\x1b.", "A software flaw."),
        ("The \x1b[32mgreen\x1b[0m light.", "The green light."),
        ('So <math alttext="x^2"><mi>x</mi><mn>2</mn></math> grows.', "So x^2 grows."),
    ],
)
def test_inline_markup_never_changes_a_figure_or_a_word(markup, expected):
    assert added_lines(f"<p>{markup}</p>") == [expected]


@pytest.mark.parametrize(
    "markup",
    [
        "<p hidden>{}</p>",
        '<div style="color:red; DISPLAY : none"><p>{}</p></div>',
        '<p style="visibility:hidden">{}</p>',
        '<p style="font-size:0">{}</p>',
        '<p style="position:absolute;left:-9999px">{}</p>',
        '<span class="sr-only">{}</span>',
        '<p class="secret">{}</p>',
        '<p id="gone">{}</p>',
        "<!-- {} -->",
        "<template><p>{}</p></template>",
        "<script>'{}'</script>",
        "<table><tr><th>A</th><th>B</th></tr><tr hidden><td>1</td><td>{}</td></tr></table>",
    ],
)
def test_hidden_text_is_no_evidence(markup):
    styles = "<style>.secret, #gone { display: none }</style>"
    text = "\n".join(lines(article(markup.format("The lock is closed for ever, the mayor says."), styles)))
    assert "mayor" not in text
    assert PROSE[3] in text


@pytest.mark.parametrize(
    "markup",
    [
        '<p class="wide">{}</p>',
        '<p class="hidden md:block">{}</p>',
        '<div hidden="until-found">{}</div>',
        "<details><summary></summary><p>{}</p></details>",
    ],
)
def test_text_that_a_reader_can_see_or_open_is_kept(markup):
    styles = "<style>@media (max-width: 40em) { .wide { display: none } }</style>"
    sentence = "The lock is closed on Sundays, the mayor says."
    assert added_lines(markup.format(sentence), styles) == [sentence]


def test_code_keeps_its_lines():
    code = '<pre><span class="linenos">1</span>pip install x\n<span>a</span><span>B</span> = 1</pre>'
    assert added_lines(code) == ["pip install x", "aB = 1"]


def test_text_after_the_end_of_the_body_is_read():
    assert lines(page("<p>The first sentence.</p>") + PARAGRAPHS)[-1] == PROSE[-1]
    assert lines(page("<p>The first sentence.</p>").upper() + PARAGRAPHS)[-1] == PROSE[-1]


def test_xhtml_with_empty_tags_is_read():
    markup = f'<?xml version="1.0"?><html><head><script src="a.js"/></head><body>{PARAGRAPHS}</body></html>'
    assert lines(markup, "application/xhtml+xml") == PROSE


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ('<meta charset="latin-1"><p>Café Nord opens at noon.</p>'.encode(), "Café Nord opens at noon."),
        (b"<p>Caf\xe9 Nord opens at noon.</p>", "Caf\ufffd Nord opens at noon."),
        ("<p>Café Nord opens at noon.</p>".encode("utf-16"), "Café Nord opens at noon."),
        ("<p>Café Nord opens at noon.</p>".encode("utf-8-sig"), "Café Nord opens at noon."),
    ],
)
def test_a_page_that_is_sent_as_utf8_is_read_whatever_its_bytes_are(data, expected):
    assert lines(data, "text/html; charset=utf-8") == [expected]


@pytest.mark.parametrize(
    ("style", "is_read"),
    [
        ("color: #FFF; background: white", False),
        ("color: white", True),
        ("color: #fff; background: #222", True),
    ],
)
def test_text_in_the_colour_of_its_own_background_is_hidden(style, is_read):
    made = document(page(f'<p>The fare is $4.</p><p style="{style}">The fare is $1.</p>'))
    assert ("$1" in made.text) == is_read
