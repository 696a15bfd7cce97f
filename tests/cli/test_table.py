import json

import pytest
from openpyxl import load_workbook

from tests.support.bridge import QUESTION, bridge_page
from tests.support.drills import FLAGS, catalogue, texts


def test_a_table_is_filled_stored_verified_and_exported(project, site):
    catalogue(project, site, [200, 300])
    done = project.run("table", "drills.csv", *FLAGS, "--limit", 2, "--output", "out.xlsx")
    assert done.stdout == ""
    assert done.stderr.index("4 cells to fill, with 4 searches") < done.stderr.index("Searching")
    assert list(load_workbook(project.folder / "out.xlsx").active.values)[2] == ("Acme X300", 300, 300)
    assert [(run["kind"], run["question"]) for run in project.json("runs")] == [("table", "drills.csv")]
    assert "Acme X300  $300" in project.run("show", "last").stdout
    for _ in range(2):
        project.run("export", "last", "all")
    assert texts(json.loads((project.folder / "all/table.json").read_text()), "Price") == ["$200", "$300"]
    assert len(list((project.folder / "all/sources").iterdir())) == 2
    assert "is a table" in project.run("review", "last", code=2).stderr
    project.run("prune")
    assert project.json("verify", "last")["quotes"] == 4
    project.sql("UPDATE cells SET cell = replace(cell, 'Weight: 300 g', 'Weight: 301 g')")
    assert "in row 2, Weight" in project.run("verify", "last", code=1).stdout


def test_a_list_of_questions_needs_no_column_and_no_answer_is_exit_1(project, site):
    site["/page"] = bridge_page()
    (project.folder / "questions.txt").write_text("Who painted the Mona Lisa?\n")
    table = project.json("table", "questions.txt", "--url", site.url("/page"), code=1)
    assert table["rows"][0]["cells"]["Answer"]["question"] == "Who painted the Mona Lisa?"


def test_a_dry_run_counts_and_pays_nothing(offline_project, site):
    engine = catalogue(offline_project, site, [200, 300, 200])
    ahead = offline_project.json("table", "drills.csv", *FLAGS, "--dry-run")
    assert (ahead["cells"], ahead["searches"], engine.requests, offline_project.json("runs")) == (
        6,
        4,
        [],
        [],
    )


@pytest.mark.parametrize(
    ("flags", "told"),
    [
        (["--column", "Price=How much is the {item}?"], "{item}"),
        ([*FLAGS, "--output", "drills.csv"], "would be lost"),
        ([*FLAGS, "--output", "nowhere/out.csv"], "does not exist"),
        ([*FLAGS, "--output", "out.pdf"], "shows no format"),
        ([*FLAGS, "--output", "out.csv", "--format", "json"], "against its name"),
    ],
)
def test_a_mistake_is_told_before_anything_is_paid_for(offline_project, site, flags, told):
    engine = catalogue(offline_project, site, [200])
    assert (told in offline_project.run("table", "drills.csv", *flags, code=2).stderr, engine.requests) == (
        True,
        [],
    )


def test_any_report_goes_to_a_file_in_the_format_of_its_suffix(project, site):
    site["/page"] = bridge_page()
    assert project.run("ask", QUESTION, "--url", site.url("/page"), "--output", "a.HTML").stdout == ""
    assert (project.folder / "a.HTML").read_text().startswith("<!doctype html>")
    project.run("show", "last", "--output", "a.md")
    assert (project.folder / "a.md").read_text() == project.run("show", "last", "--format", "markdown").stdout
    assert "no XLSX form" in project.run("show", "last", "--output", "a.xlsx", code=2).stderr


def test_the_demo_has_a_table(project):
    assert texts(project.json("demo", "--table"), "Monthly pass") == ["€60", "€210", None]
