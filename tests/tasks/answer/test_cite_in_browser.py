"""Links are opened in Chromium, which must scroll to the quote."""

import shutil
import textwrap

import pytest

from citewatch.models.parts import Body
from citewatch.settings.convert import ConvertSettings
from citewatch.tasks.cite import cite
from citewatch.tasks.convert.converter import convert
from citewatch.text.sentences import sentence_spans
from tests.support.sources import source
from tests.support.web import Reply

pytestmark = pytest.mark.heavy

OPENING = "The bridge over the river is known in France, and so is the story of its height and its builders."
FILLER = "".join(f"<p>Paragraph {n} tells of the town, its markets and its people.</p>" for n in range(80))
NOTE = '<sup><a href="#note">[1]</a></sup>'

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
}


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)


def open_at(browser, site, page, media_type, words):
    site["/page"] = Reply(page, type=f"{media_type}; charset=utf-8")
    body = Body(data=page.encode(), content_type=f"{media_type}; charset=utf-8", url=site.url("/page"))
    document = convert(body, ConvertSettings()).document
    [span] = [span for span in sentence_spans(document.text) if words in document.text[slice(*span)]]
    tab = browser.new_page()
    tab.goto(cite(source("x", url=body.url).replace(document=document), *span).link)
    return tab


@pytest.mark.parametrize("case", CASES)
def test_the_link_scrolls_to_the_quote(browser, site, case):
    html, words = CASES[case]
    page = (
        f"<title>Bridge</title><article><p>{OPENING}</p>{FILLER}<div id=here>{html}</div>{FILLER}</article>"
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
