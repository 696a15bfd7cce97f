"""Links are opened in Chromium, which must scroll to the quote."""

import textwrap

import pytest

from citewatch.models.parts import Body
from citewatch.settings.convert import ConvertSettings
from citewatch.tasks.cite import cite
from citewatch.tasks.convert.converter import convert
from citewatch.text.sentences import sentence_spans
from tests.support.browser import chromium
from tests.support.sources import source
from tests.support.web import Reply

pytestmark = pytest.mark.heavy

OPENING = "The bridge over the river is known in France, and so is the story of its height and its builders."
FILLER = "".join(f"<p>Paragraph {n} tells of the town, its markets and its people.</p>" for n in range(80))
NOTE = '<sup><a href="#note">[1]</a></sup>'
SIGN = '<a class="headerlink" href="#top">¶</a>'
UNIT = "If this value is given without units, it is taken as seconds."
SIZES = "<tr><th>Size<th>Lanes<th>Decks"
# The same words as some of the cases have, far above them.
COPIES = (
    f"<nav><a href=#tolls>Tolls are paid by card</a></nav><dl><dt>idle_timeout<dd>Time to idle. {UNIT}</dl>"
    f"<h2>fork{SIGN}</h2><p>Only on Unix.</p><table>{SIZES}<tr><td>Large<td>4<td>1</table>"
)

# What the page has, and words of the sentence to cite.
CASES = {
    "short": ("<p>It is 1,200 m long.</p>", "1,200"),
    "reserved characters": ("<p>R&amp;D costs - 5%, or #1 - rose.</p>", "R&D"),
    "opens like an earlier one": (
        "<p>The bridge over the river was rebuilt in stone after the great flood of the winter of 1931.</p>",
        "flood",
    ),
    "markup and notes": (
        f"<p>Work on the <b>north</b> tower took nine years,{NOTE} and it cost more than all the rest{NOTE}.</p>",
        "nine years",
    ),
    "a note in a short one": (f"<p>Tolls ended in 1950,{NOTE} after a long vote.</p>", "Tolls"),
    "a power": ("<p>About 10<sup>6</sup> rivets hold the deck.</p>", "rivets"),
    "japanese": (
        f"<p>前の文です。青葉橋は1932年に開通し{NOTE}、全長は1,200メートルである{NOTE}。</p>",
        "青葉橋",
    ),
    "chinese": ("<p>这是前一句。青叶大桥全长一千二百米并于一九三二年正式建成通车。</p>", "青叶"),
    "row under headers": (
        "<table><tr><th>Country</th><th>Capital</th><th>Code</th></tr><tr><td>Spain</td><td>Madrid</td>"
        "<td>34</td></tr><tr><td>France</td><td>Paris</td><td>33</td></tr></table>",
        "Paris",
    ),
    "row under a tall cell": (
        "<table><tr><th>Land</th><th>City</th><th>Rank</th></tr><tr><td rowspan=2>France</td><td>Lyon</td>"
        "<td>3</td></tr><tr><td>Nice</td><td>5</td></tr></table>",
        "Nice",
    ),
    "row with its own header": (
        "<table><tr><th>Height</th><td>300 m</td></tr><tr><th>Builders</th><td><ul><li>Ada Stone</li>"
        "<li>Ben Ives</li></ul></td></tr></table>",
        "Ada",
    ),
    "a label in prose": ("<p>Height: 300 m</p>", "300"),
    "a note between its words": (f"<p>It is 53.85 km{NOTE} long.</p>", "53.85"),
    "a note between japanese words": (f"<p>全長は53.85km{NOTE}である。</p>", "53.85"),
    "a bare note after its last digit": (
        f'<table>{SIZES}<tr><td>Huge<td>8<td>2025<sup><a href="#note">1</a></sup></table>',
        "Huge",
    ),
    "a bare note before its first word": (
        '<p><sup><a href="#note">a</a></sup>Lorries pay twice</p>',
        "twice",
    ),
    "said under an earlier setting": (f"<dl><dt>sign_in_timeout<dd>Time to sign in. {UNIT}</dl>", "seconds"),
    "said in the menu": ("<p>Tolls are paid by card</p>", "by card"),
    "first under a heading with a hidden sign": (f"<h2>wait{SIGN}</h2><p>Only on Unix.</p>", "Unix"),
    "a row that opens like an earlier one": (f"<table>{SIZES}<tr><td>Large<td>4<td>2</table>", "Large"),
    "markup that is set as a block": (
        "<p><b style='display: block'>Note</b> the ferry no longer runs in winter.</p>",
        "ferry",
    ),
    "spaces that are kept": ("<pre>max_span   =   120;</pre>", "max_span"),
}


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


def open_at(browser, site, page, media_type, words):
    site["/page"] = Reply(page, type=f"{media_type}; charset=utf-8")
    body = Body(data=page.encode(), content_type=f"{media_type}; charset=utf-8", url=site.url("/page"))
    document = convert(body, ConvertSettings()).document
    *_, span = [span for span in sentence_spans(document.text) if words in document.text[slice(*span)]]
    tab = browser.new_page()
    tab.goto(cite(source("x", url=body.url).replace(document=document), *span).link)
    return tab


@pytest.mark.parametrize("case", CASES)
def test_the_link_scrolls_to_the_quote(browser, site, case):
    html, words = CASES[case]
    page = (
        "<title>Bridge</title><style>h2 a[href] { visibility: hidden }</style>"
        f"<article><p>{OPENING}</p>{COPIES}{FILLER}<div id=here>{html}</div>{FILLER}</article>"
    )
    tab = open_at(browser, site, page, "text/html", words)
    tab.wait_for_function(
        "Math.abs(here.getBoundingClientRect().top - innerHeight / 2) < 150", timeout=10_000
    )
    tab.close()


@pytest.mark.parametrize("lead", ["", "Here is some text that fills most of the line before it. "])
def test_the_link_scrolls_in_wrapped_plain_text(browser, site, lead):
    filler = "".join(f"Paragraph {n} tells of the town.\n\n" for n in range(80))
    sentence = "Work on the north tower took nine years and cost more than all the rest of the bridge did."
    wrapped = textwrap.fill(f"{lead}{sentence} {OPENING} {OPENING}", 70)
    tab = open_at(browser, site, f"{filler}{wrapped}\n\n{filler}", "text/plain", "nine years")
    tab.wait_for_function("scrollY > 1500", timeout=10_000)
    tab.close()
