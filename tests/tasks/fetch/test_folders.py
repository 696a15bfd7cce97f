import os

import pytest

from citewatch.errors import InputError
from citewatch.tasks.fetch import folders
from citewatch.tasks.fetch.folders import list_files

NAMES = "a.md B.PDF logo.gif Makefile guide.adoc .env.txt ~$open.docx .git/log.txt sub/c.txt sub/deep/d.md"


@pytest.fixture
def docs(tmp_path):
    folder = tmp_path / "[work] docs"
    for name in NAMES.split():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("text")
    return folder


def names(docs, *given):
    return " ".join(
        path.relative_to(docs).as_posix() for path in list_files([docs / each for each in given]).paths
    )


def test_a_folder_gives_its_documents_in_order_and_counts_the_rest(docs):
    assert names(docs, ".") == "B.PDF a.md sub/c.txt sub/deep/d.md"
    assert list_files([docs]).left_out == "3 of another type (no suffix, .adoc, .gif), 3 hidden"


@pytest.mark.parametrize(
    ("glob", "found"),
    [
        ("*.md", "a.md"),
        ("*.pdf", "B.PDF"),
        ("**/*.md", "a.md sub/deep/d.md"),
        ("*/*.txt", "sub/c.txt"),
        ("**/*.txt", "sub/c.txt"),
        ("s*", "sub/c.txt sub/deep/d.md"),
        ("sub/**", "sub/c.txt sub/deep/d.md"),
        ("**/deep/?.md", "sub/deep/d.md"),
        ("*.{md,pdf}", "B.PDF a.md"),
        ("[ab].*", "B.PDF a.md"),
        ("*.adoc", "guide.adoc"),
        (".git/*", ".git/log.txt"),
    ],
)
def test_globs(docs, glob, found):
    assert names(docs, glob) == found


def test_a_named_file_is_taken_whatever_its_name_and_only_once(docs):
    (docs / "q[1]*.md").write_text("text")
    assert names(docs, "q[1]*.md", ".env.txt", "Makefile", "sub/c.txt", "sub") == (
        "q[1]*.md .env.txt Makefile sub/c.txt sub/deep/d.md"
    )


@pytest.mark.parametrize("given", ["sub", "sub/**/*.*", "sub/*"])
def test_links_that_leave_the_folder_loops_and_pipes_are_not_read(docs, given):
    sub = docs / "sub"
    (sub / ".secret.md").write_text("text")
    links = {"out.md": "../a.md", "up": "..", "loop": ".", "self.md": "self.md", "gone.md": "nothing.md"}
    for name, target in (links | {"shown.md": ".secret.md", "alias.txt": "c.txt"}).items():
        (sub / name).symlink_to(target)
    os.mkfifo(sub / "pipe.txt")
    assert names(docs, given) == "sub/alias.txt sub/c.txt sub/deep/d.md"
    assert list_files([docs / given]).skipped == {
        "hidden": 2,
        "linked from outside the folder": 2,
        "linked to another folder inside": 1,
        "that cannot be opened": 3,
    }


def test_the_folder_itself_may_be_a_link(docs):
    (docs / "short").symlink_to("sub/deep")
    assert names(docs, "short") == "short/d.md"


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("nowhere", "Cannot read .*nowhere"),
        ("x" * 5000, "Cannot read"),
        ("*.docx", "no file to read .* 1 hidden"),
        ("*.csv", "No file matches"),
        ("nowhere/*.md", "No file matches"),
        ("logo.*", r"no file to read .* 1 of another type \(.gif\)"),
        ("{a,b}" * 30, "more than 100 alternatives"),
    ],
    ids=lambda value: value[:20],
)
def test_nothing_to_read_is_a_clear_error(docs, given, message):
    with pytest.raises(InputError, match=message):
        list_files([docs / given])


@pytest.mark.parametrize("limit", ["MOST_FILES", "MOST_ENTRIES"])
def test_too_many_files_are_refused_and_not_cut(docs, monkeypatch, limit):
    monkeypatch.setattr(folders, limit, 3)
    with pytest.raises(InputError, match=r"more than 3 files.*smaller folder"):
        list_files([docs])


def test_pictures_are_read_only_with_ocr(tmp_path, monkeypatch):
    for name in ("a.eml", "b.JPG"):
        (tmp_path / name).touch()
    monkeypatch.setattr("citewatch.tasks.fetch.folders.has_ocr", lambda: True)
    assert len(list_files([tmp_path]).paths) == 2
    monkeypatch.setattr("citewatch.tasks.fetch.folders.has_ocr", lambda: False)
    assert list_files([tmp_path]).left_out == "1 with pictures, for which citewatch needs its extra ocr"
