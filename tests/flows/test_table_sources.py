import shutil

import pytest

import citewatch
from citewatch.report.table.wording import reason
from tests.support.drills import COLUMNS, drill, drill_page, texts
from tests.support.engines import FakeEngine, Hit

WEIGHT = {"Weight": COLUMNS["Weight"]}
ROWS = [{"product": drill(200)}, {"product": drill(300)}]


def test_a_table_crawls_for_each_cell_and_then_finds_its_pages_in_the_library(project, site):
    project.configure(fetch={"max_pages": 2})
    site["/"] = "".join(f'<p><a href="/{each}">{drill(each)}</a>' for each in (100, 200, 300))
    site["/200"], site["/300"] = drill_page(200), drill_page(300)
    assert texts(citewatch.table(ROWS, WEIGHT, crawl=[site.url("/")]), "Weight") == ["200 g", "300 g"]
    assert [site.hits(path) for path in ("/", "/100", "/200", "/300", "/sitemap.xml")] == [1, 0, 1, 1, 1]
    site.requests.clear()
    assert texts(citewatch.table(ROWS, WEIGHT, engines=["library"], max_age=0), "Weight") == [
        "200 g",
        "300 g",
    ]
    assert site.requests == []


def test_a_table_reads_a_folder(project):
    (project.folder / "docs").mkdir()
    for name, text in {"a.html": drill_page(200), "b.html": drill_page(300), "logo.gif": ""}.items():
        (project.folder / "docs" / name).write_text(text)
    (project.folder / "rows.txt").write_text(f"{drill(200)}\n{drill(300)}\n")
    column = "Weight=" + COLUMNS["Weight"].replace("product", "subject")
    done = project.run("table", "rows.txt", "--column", column, "--file", "docs", "--format", "csv")
    assert ("200 g" in done.stdout, "300 g" in done.stdout, "(.gif)" in done.stderr) == (True, True, True)
    refused = project.run("table", "rows.txt", "--file", "docs", "--output", "docs/a.html", code=2)
    assert "would be lost" in refused.stderr


def test_a_resumed_table_uses_its_stored_files_and_names_those_that_changed(project, site):
    docs, numbers = project.folder / "my docs", (200, 300, 400, 500)
    docs.mkdir()
    for number in numbers:
        (docs / f"{number}.html").write_text(drill_page(number))
    project.use(FakeEngine(site, "serper", []))
    project.configure(limits={"table_searches": 1})
    rows = [{"product": drill(number)} for number in numbers]
    table = citewatch.table(rows, WEIGHT, files=[docs], engines=["serper"])
    assert texts(table, "Weight") == ["200 g", None, None, None]

    project.configure(limits={"table_searches": 2})
    (docs / "300.html").unlink()
    (docs / "400.html").write_text(drill_page(400, weight=450))
    done = project.run("resume", "last")
    told = " ".join(done.stderr.split())
    assert ("300.html is gone" in told, "400.html has changed" in told, "200.html" in told) == (
        True,
        True,
        False,
    )

    shutil.rmtree(docs)
    resumed = project.json("resume", "last")
    assert texts(resumed, "Weight") == ["200 g", "300 g", "400 g", "500 g"]
    gaps = [" ".join(gap["detail"] for gap in row["cells"]["Weight"]["gaps"]) for row in resumed["rows"]]
    assert [[number for number in numbers if f"{number}.html" in gap] for gap in gaps] == [
        [],
        [300],
        [400],
        [500],
    ]
    project.run("verify", "last")


def test_a_resumed_question_uses_its_stored_file_and_says_that_it_changed(project):
    memo = project.folder / "memo.html"
    memo.write_text(drill_page(200))
    report = citewatch.research(WEIGHT["Weight"].format(product=drill(200)), files=[memo])
    memo.write_text(drill_page(200, weight=250))
    resumed = project.json("resume", report.run_id)
    assert "200 g" in resumed["claims"][0]["text"]
    assert [gap["reason"] for gap in resumed["gaps"] if f"{memo.name} has changed" in gap["detail"]] == [
        "files_changed"
    ]


def test_each_document_of_a_folder_is_a_row_that_is_asked_alone(project, site):
    docs = project.folder / "docs"
    (docs / "more").mkdir(parents=True)
    pages = {"a  [1].html": drill_page(200), "broken.pdf": "%PDF-1.4", "more/b.html": drill_page(300)}
    for name, text in pages.items():
        (docs / name).write_text(text)
    column = "Weight=How much does it weigh?"
    ahead = project.run("table", "docs", "--column", column, "--dry-run")
    assert ("2 cells to fill, with 0 searches" in ahead.stdout, "broken.pdf" in ahead.stderr) == (True, True)

    project.use(FakeEngine(site, "serper", []))
    project.configure(limits={"table_searches": 1})
    table = citewatch.table(docs, {"Weight": "What is the weight of the {title}?"}, engines=["serper"])
    assert [row.input for row in table.rows] == [
        {"file": "a  [1].html", "title": drill(200)},
        {"file": "more/b.html", "title": drill(300)},
    ]
    assert texts(table, "Weight") == ["200 g", None]
    assert texts(project.json("resume", "last"), "Weight") == ["200 g", "300 g"]
    project.run("verify", "last")


def test_rows_that_ask_the_same_each_read_their_own_file(project):
    for number in (200, 300):
        (project.folder / f"{number}-data.html").write_text(drill_page(number))
    rows = [{"id": number} for number in (200, 300, 400)]
    table = citewatch.table(rows, {"Weight": "What is the weight?"}, files="{id}-*.html")
    assert texts(table, "Weight") == ["200 g", "300 g", None]
    assert table.rows[2].cells["Weight"].gaps[0].detail == "No file matches 400-*.html."


def test_a_cell_names_its_row_s_sources_that_went_unread(project, site):
    files = {"a-1.html": drill_page(200), "a-2.pdf": "%PDF-1.4", "b-1.html": drill_page(900)}
    for name, text in {**files, "b-2.pdf": "%PDF-1.4", "c-1.html": drill_page(400)}.items():
        (project.folder / name).write_text(text)
    site["/b"], site["/c"] = drill_page(900), drill_page(400)
    rows = [
        {"key": key, "product": drill(number)} for key, number in zip("abc", (200, 300, 400), strict=True)
    ]
    table = citewatch.table(
        rows, WEIGHT, files=[f"{project.folder}/{{key}}-*"], urls=[site.url("/") + "{key}"]
    )
    assert texts(table, "Weight") == ["200 g", None, "400 g"]
    filled, empty, whole = (row.cells["Weight"].gaps for row in table.rows)
    assert [(gaps[0].reason, gaps[0].cause.args["count"]) for gaps in (filled, empty)] == [
        ("source_unread", 2),
        ("source_unread", 1),
    ]
    assert [cause.kind for cause in filled[0].cause.because] == ["unreadable", "http_error"]
    assert "source_unread" not in [gap.reason for gap in whole]
    for name in ("text", "markdown", "csv", "html"):
        shown = " ".join(project.run("show", "last", "--format", name).stdout.split()).replace("\\", "")
        assert ("a-2.pdf" in shown, "could not be read: b-2.pdf" in shown) == (True, True)
    written = project.run("show", "last", "--output", str(project.folder / "drills.xlsx"))
    assert "could not be read: b-2.pdf" in written.stderr


@pytest.mark.heavy
def test_an_empty_cell_names_the_linked_page_that_could_not_be_read(project, site):
    site["/"] = f'<p><a href="/200">{drill(200)}</a><p><a href="/300">{drill(300)}</a>'
    site["/200"] = drill_page(200)
    filled, empty = (cell for _, cell in citewatch.table(ROWS, WEIGHT, crawl=[site.url("/")]).placed_cells())
    assert (filled.text, filled.gaps) == ("200 g", [])
    assert site.url("/300") in reason(empty)


@pytest.mark.heavy
def test_a_guessed_encoding_is_told_only_under_the_cells_that_quote_its_file(project):
    (project.folder / "a.html").write_text(drill_page(200))
    (project.folder / "b.csv").write_bytes(
        "Depot;Manager\nKöln;Jürgen Groß\nMalmö;Åsa Öberg\n".encode("cp1252")
    )
    questions = [COLUMNS["Weight"].format(product=drill(200)), "Who is the manager of the Köln depot?"]
    rows, files = (
        [{"question": each} for each in questions],
        [project.folder / "a.html", project.folder / "b.csv"],
    )
    table = citewatch.table(rows, {"Answer": "{question}"}, files=files)
    assert [[gap.reason for gap in cell.gaps] for _, cell in table.placed_cells()] == [
        [],
        ["encoding_guessed"],
    ]


@pytest.mark.heavy
def test_an_empty_cell_names_a_denied_page_and_a_search_result_that_failed(project, site):
    site["/other"] = drill_page(900)
    other, gone = site.url("/other"), site.url("/gone")
    denied = other.replace("127.0.0.1", "localhost")
    project.use(FakeEngine(site, "serper", [Hit(other), Hit(gone)]))
    project.configure(fetch={"deny_hosts": ["localhost"]})
    table = citewatch.table([ROWS[0] | {"url": f"{other} {denied}"}, ROWS[1]], WEIGHT)
    given, searched = (reason(row.cells["Weight"]) for row in table.rows)
    assert f"One source that was given could not be read: {denied}." in given
    assert f"One page that the search found could not be read: {gone}." in searched
    assert project.run("show", "last").stdout.count("(not found, 1 page unread)") == 2
