import os

import pytest

import citewatch
from citewatch.api import run_for_report
from citewatch.flows.watch import watch
from citewatch.settings.load import load_settings
from tests.support.bridge import QUESTION, length, quotes


@pytest.fixture
def docs(project):
    folder = project.folder / "docs"
    (folder / "deep").mkdir(parents=True)
    for number in range(8):
        (folder / f"note {number}.md").write_text(f"Rye dough number {number} needs a slow rise.")
    (folder / "deep/z.txt").write_text(length())
    return folder


def test_a_folder_is_read_whole_whatever_max_pages_says_and_counts_what_it_skips(project, docs):
    project.configure(fetch={"max_pages": 2})
    (project.folder / "secret.txt").write_text(length("777"))
    (docs / "leak.txt").symlink_to("../secret.txt")
    (docs / ".draft.txt").write_text(length("888"))
    (docs / "logo.gif").write_bytes(b"GIF89a")
    (docs / "broken.pdf").write_bytes(b"%PDF-1.4 and no more")
    (docs / os.fsdecode(b"caf\xe9.txt")).write_text("Its name is not UTF-8.")
    report = citewatch.research(QUESTION, files="docs")
    assert (report.status, quotes(report)) == ("answered", [length()])
    assert sorted(each.outcome for each in report.retrievals) == ["ok"] * 10 + ["unreadable"]
    skipped = "1 of another type (.gif), 1 hidden, 1 linked from outside the folder"
    assert [(gap.reason, skipped in gap.detail) for gap in report.gaps] == [("files_skipped", True)]
    project.run("verify", report.run_id)


def test_only_a_file_whose_bytes_changed_is_converted_again(project, docs, prefect_api):
    citewatch.research(QUESTION, files=["docs"])
    fact, before = docs / "deep/z.txt", (docs / "deep/z.txt").stat()
    fact.write_text(length("1,450"))
    os.utime(fact, ns=(before.st_atime_ns, before.st_mtime_ns))
    (docs / "note 0.md").rename(docs / "moved.md")
    report = citewatch.research(QUESTION, files=["docs/**/*.{md,txt}"], max_age=0)
    assert quotes(report) == [length("1,450")]
    assert [each.url for each in report.retrievals if each.cache != "hit"] == [fact.as_uri()]
    assert (report.usage.cache_hits, report.usage.fetches) == (8, 0)
    project.run("verify", report.run_id)


@pytest.mark.heavy
def test_more_paths_from_the_shell_than_prefect_would_store(project):
    folder = project.folder.joinpath(*["f" * 250] * 12)
    folder.mkdir(parents=True)
    for number in range(200):
        (folder / f"{number}.txt").write_text(length() if number == 199 else "Rye dough needs a slow rise.")
    report = project.json("ask", "--file", *sorted(folder.iterdir()), QUESTION)
    assert (report["status"], len(report["retrievals"])) == ("answered", 200)
    with pytest.raises(citewatch.InputError, match="Give their folder"):
        citewatch.trigger(QUESTION, files=list(folder.iterdir()))


def test_an_empty_path_is_not_the_current_folder(project, docs):
    assert "a path is empty" in project.run("ask", QUESTION, "--file", "", code=2).stderr


def test_a_watch_on_a_folder_sees_a_new_file(project, docs):
    project.configure(watch=[{"name": "varde", "question": QUESTION, "files": "docs"}])
    first = run_for_report(load_settings(), lambda: watch("varde"))
    (docs / "survey.md").write_text(length("1,450"))
    second = run_for_report(load_settings(), lambda: watch("varde"))
    assert not first.changes.changed
    assert [(each.kind, each.after) for each in second.changes.items] == [("added", length("1,450"))]
