"""The fragments of links. `answer/test_cite_in_browser.py` opens such links."""

from urllib.parse import unquote

import pytest

from citewatch.storage.database import Store
from citewatch.storage.pages import load_documents, save_documents
from citewatch.tasks.cite import cite

UNIT = "If this value is given without units, it is taken as seconds."
NOTE = '<sup><a href="#note">[2]</a></sup>'
PROSE = "<p>The line was opened in the spring, and has carried goods and people ever since.</p>"


def fragment(source, quote):
    """Of the last place where the quote stands."""
    start = source.document.text.rindex(quote)
    return unquote(cite(source, start, start + len(quote)).link.partition("#:~:text=")[2])


def table(*rows):
    head, *body = (row.split("|") for row in rows)
    cells = (["th", head], *(["td", row] for row in body))
    return (
        "<table>"
        + "".join("<tr>" + "".join(f"<{tag}>{cell}</{tag}>" for cell in row) for tag, row in cells)
        + "</table>"
    )


@pytest.mark.parametrize(
    ("html", "quote", "expected"),
    [
        ("<p>It costs $5.</p>", "It costs $5.", "It costs $5."),
        (f"<p>{UNIT}</p>", UNIT, "If this value is,taken as seconds."),
        (
            f"<p>Sets the idle time. {UNIT}</p><p>Sets the time to sign in. {UNIT}</p>",
            UNIT,
            "time to sign in.-,If this value is,taken as seconds.",
        ),
        (f"<p>It is 53.85 km{NOTE} long.</p>", "It is 53.85 km long.", "It is 53.85 km,long."),
        (f"<p>全長は53.85km{NOTE}である。</p>", "全長は53.85kmである。", "全長は53.85km,である。"),
        ("<p>It was <s>$9</s> $5 then.</p>", "It was $5 then.", "It was,$5 then."),
        (
            "<nav><a href=#a>Returns are free</a></nav><p>We ship daily. Returns are free</p>",
            "Returns are free",
            "We ship daily.-,Returns are free",
        ),
        (
            table("Model|Lid|Base", "Aurora|steel|cork", "Boreal|steel|oak"),
            "Model: Boreal; Lid: steel; Base: oak",
            "Boreal,oak",
        ),
        (
            table("Size|Lid|Base", "Large|steel|cork", "Large|glass|oak"),
            "Size: Large; Lid: glass; Base: oak",
            "cork-,Large,oak",
        ),
        (
            "<p>The <b>north</b> tower took nine years to build, and cost more than the rest.</p>",
            "The north tower took nine years to build, and cost more than the rest.",
            "The north tower,than the rest.&text=tower took nine",
        ),
    ],
)
def test_a_fragment_is_made_of_the_pages_own_words(read, html, quote, expected):
    assert fragment(read(html + PROSE, "text/html"), quote) == expected


def test_a_heading_sign_that_may_be_hidden_is_no_prefix(read):
    sections = (
        f'<h2>{name}<a class="headerlink" href="#{name}">¶</a></h2><p>Only on Unix.</p>{PROSE}'
        for name in ("fork", "wait")
    )
    assert fragment(read("".join(sections), "text/html"), "Only on Unix.") == "wait,Only on Unix."


def test_a_hidden_copy_does_not_cost_the_link(read):
    html = f"<div hidden>{PROSE}<p>Tolls ended.</p>{PROSE}</div>{PROSE}<p>Tolls ended.</p>{PROSE}"
    assert fragment(read(html, "text/html"), "Tolls ended.") == "Tolls ended."


@pytest.mark.parametrize("steps", [40, 600])
def test_a_quote_that_cannot_be_told_from_its_copy_marks_nothing(read, steps):
    lines = "".join(f"<li>Step {number} is to wait.</li>" for number in range(steps))
    source = read(f"<h2>Mac</h2><ol>{lines}</ol><h2>Linux</h2><ol>{lines}</ol>", "text/html")
    assert fragment(source, f"Step {steps // 2} is to wait.") == ""


def test_no_term_spans_a_line_of_plain_text(read):
    text = "Work on the north tower of the bridge was begun. It\ntook nine years and cost more than all the rest\ndid."
    assert fragment(read(text), "It took nine years and cost more than all the rest did.").startswith(
        "It,did."
    )


@pytest.mark.parametrize("quote", [UNIT, "Model: Boreal; Lid: steel; Base: oak"])
def test_a_document_of_an_earlier_converter_is_linked_by_its_text(read, quote):
    rows = table("Model|Lid|Base", "Aurora|steel|cork", "Boreal|steel|oak")
    source = read(
        f"<p>Sets the idle time. {UNIT}</p><p>Sets the time to sign in. {UNIT}</p>{rows}", "text/html"
    )
    earlier = source.replace(document=source.document.replace(rendered=b""))
    assert fragment(earlier, quote) == fragment(source, quote) != ""


def test_signs_of_the_syntax_are_escaped(read):
    source = read(f"<p>R&amp;D rose - by 5%, to #1.</p>{PROSE}", "text/html")
    link = cite(source, 0, source.document.text.index("\n")).link
    assert link.endswith("#:~:text=R%26D%20rose%20%2D%20by%205%25%2C%20to%20%231%2E")


def test_what_a_browser_searches_comes_back_from_the_store(read, tmp_path):
    source = read(f"<p>It is 53.85 km{NOTE} long.</p>{PROSE}", "text/html")
    with Store(tmp_path).writing() as db:
        save_documents(db, [source.document])
        [loaded] = load_documents(db, [source.document.document_id]).values()
    assert fragment(source.replace(document=loaded), "It is 53.85 km long.") == "It is 53.85 km,long."
