import pytest

from citewatch.judge.sections import sections_about
from citewatch.text.subject import Subject
from citewatch.text.subject_names import KnownNames, SubjectName
from tests.support.web import article

MANUAL = """<title>Memory</title><main><h1>Memory</h1><dl>
<dt>work_mem (integer)</dt><dd><p>Sets the memory for a sort. The default is 4MB.</p></dd>
<dt>maintenance_work_mem (integer)</dt><dd><p>It may be larger than work_mem or temp_mem. The default is 64MB.</p></dd>
<dt>size_limit (default: $work_mem)</dt><dd><p>The largest message that is accepted by the server.</p></dd>
</dl></main>"""


def name(text, *others):
    return SubjectName(text, KnownNames([text, *others]))


@pytest.fixture
def kept(read):
    def kept(html, *subject, url="https://a.example/", is_own=False):
        page = read(html, "text/html")
        document, page = (
            page.document,
            page.replace(retrieval=page.retrieval.replace(requested_url=url, final_url=url)),
        )
        names = [name(each) if isinstance(each, str) else each for each in subject]
        found = sections_about(Subject("", tuple(names), True, frozenset([url] if is_own else [])), page)
        text = found and " ".join(document.text[span.start : span.end] for span in found.spans)
        return text and text.replace("\n", " ")

    return kept


@pytest.mark.parametrize(
    ("subject", "text"),
    [
        ("Acme X200", "The ACME X-200 is light."),
        ("Acme X200", "Acme® X200™, in blue"),
        ("Acme X200", "The X200's motor"),
        ("Acme, Inc.", "Acme was founded in 1990."),
        ("Zoë Café (Paris)", "At Zoe Cafe."),
        ("Acme X200", "Buy the Acme X200 plus a battery."),
        ("--depth", "Give --depth=1."),
        ("C++", "It is written in C++."),
        ("青函トンネル", "この青函トンネルの全長"),
    ],
)
def test_a_name_is_found_as_pages_write_it(subject, text):
    assert name(subject).is_in(text)


@pytest.mark.parametrize(
    ("subject", "text"),
    [
        ("Acme X200", "The Acme X2000 is light."),
        ("Acme X200", "The Acme X200 Pro is light."),
        ("Acme X200", "The Acme X200-B is light."),
        ("Acme X200", "The Bolt X200 is light."),
        ("iPhone 15", "The iPhone 15 mini"),
        ("Python 3.1", "Python 3.11 is out."),
        ("Virginia", "It is in West Virginia."),
        ("work_mem", "See maintenance_work_mem."),
        ("compression", "Set core.compression."),
        ("--depth", "Give --depth-first."),
        ("-a", "Give -A."),
        ("C", "It is written in C++."),
    ],
)
def test_a_look_alike_is_not_the_name(subject, text):
    assert not name(subject).is_in(text)


def test_a_longer_name_of_another_row_is_that_rows():
    assert not name("Guinea", "Equatorial Guinea").is_in("Equatorial Guinea is small.")
    assert name("Guinea", "Equatorial Guinea").is_in("Equatorial Guinea is smaller than Guinea.")
    assert not name("Equatorial Guinea", "Guinea").has_rival_in("Equatorial Guinea is small.")
    assert not name("京都", "東京都").is_in("東京都の人口")


def test_a_term_has_its_own_entry_and_no_other(kept):
    assert kept(MANUAL, "work_mem") == "work_mem (integer) Sets the memory for a sort. The default is 4MB."
    assert kept(MANUAL, "size_limit").startswith("size_limit (default: $work_mem) The largest")
    assert kept(MANUAL, "temp_mem", is_own=True) is None


def test_a_subjects_own_page_counts_without_what_it_says_of_rivals(kept):
    page = article(
        "Acme X200", "It costs $99.", "The Acme X300 is larger. It costs $150.", "The Bolt is $20."
    )
    assert kept(page, name("Acme X200", "Bolt")).removeprefix("Acme X200 ") == "It costs $99."


def test_on_another_page_only_its_sentences_count(kept):
    page = article(
        "Acme X200 Pro", "It costs $150.", "The Acme X200 is older. It costs $99. The Zed Drill is $5."
    )
    assert kept(page, "Acme X200") == "The Acme X200 is older. It costs $99."


def test_a_page_on_two_subjects_is_the_page_of_neither(kept):
    page = article("Acme vs Bolt", "The price is $5 a month for each seat.", "Bolt has a free tier.")
    assert kept(page, name("Bolt", "Acme")) == "Bolt has a free tier."


def test_a_rows_own_site_need_not_repeat_its_name(kept):
    page = article("Pricing", "The plan costs $5 a month for each seat.")
    assert "$5" in kept(page, "Acme", url="https://www.acme.example/pricing", is_own=True)
    assert kept(page, "Acme", url="https://bolt.example/pricing", is_own=True) is None


def test_a_table_gives_the_subjects_row(kept):
    rows = "<tr><td>X200</td><td>$99</td><td>none</td></tr><tr><td>X300</td><td>$150</td><td>X200</td></tr>"
    page = f"<h1>Drills</h1><table><tr><th>Model</th><th>Price</th><th>Replaces</th></tr>{rows}</table>"
    assert kept(page, "X200") == "Model: X200; Price: $99; Replaces: none"


def test_two_headers_must_both_fit(kept):
    page = "<title>Acme plans</title><h1>Acme plans</h1><h2>Team</h2><p>It is $9.</p><h2>Solo</h2><p>It is $4.</p>"
    assert kept(page, name("Acme", "Bolt"), name("Solo", "Team")) == "It is $4."
    assert kept(page, name("Bolt", "Acme"), name("Solo", "Team")) is None


GIT = """<title>git-config(1)</title><main><h1>git-config(1)</h1><dl>
<dt>git log</dt><dd><p>Shows the history.</p></dd>
<dt>gc.auto</dt><dd><p>Packs loose objects when there are more than this. The default value is 6700.</p></dd>
</dl></main>"""


def test_a_terms_entry_needs_only_its_program_on_the_page(kept):
    setting, git = name("gc.auto", "work_mem"), name("Git", "PostgreSQL")
    assert "6700" in kept(GIT, setting, git)
    assert "6700" in kept(GIT, git, setting)
    assert kept(GIT, setting, name("PostgreSQL", "Git")) is None


def test_a_terms_entry_under_another_program_is_that_ones(kept):
    entry = "<h3>max_size</h3><p>The default is {}.</p>"
    page = f"<h1>Settings</h1><h2>Acme</h2>{entry.format(4)}<h2>Bolt</h2>{entry.format(9)}<h2>Cade</h2><p>None.</p>"
    assert kept(page, name("max_size"), name("Bolt", "Acme", "Cade")) == "The default is 9."
    assert kept(page, name("max_size"), name("Cade", "Acme", "Bolt")) is None


def test_a_contrast_on_another_rows_page_is_about_that_row(kept):
    page = (
        "<title>Initech agreement</title><main><p>Unlike Hooli, Initech charges a fee of $8,000.</p></main>"
    )
    assert kept(page, name("Hooli", "Initech")) is None


@pytest.mark.parametrize(
    ("file", "is_kept"), [("globex-2026", True), ("globex-and-hooli", False), ("misc", False)]
)
def test_a_file_that_is_named_for_one_row_is_about_it(kept, file, is_kept):
    page = "<title>Agreement</title><main><p>The annual fee for the service is $8,000.</p></main>"
    assert bool(kept(page, name("Globex", "Hooli"), url=f"file:///vendors/{file}.html")) is is_kept
