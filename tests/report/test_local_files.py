"""What is handed to others names local files, and not the user's folders."""

from io import BytesIO
from zipfile import ZipFile

import pytest

from citewatch.report.formats import render, render_docx, render_history
from citewatch.report.local_files import without_folders
from tests.report.test_document import brief, picked

FOLDER = "file:///home/kim/clients"


def unpacked(data):
    with ZipFile(BytesIO(data)) as package:
        return "".join(package.read(name).decode() for name in package.namelist())


@pytest.mark.parametrize("made", [brief, picked])
def test_no_folder_is_in_the_text_the_links_or_the_properties(made):
    report = made(FOLDER)
    shown = [unpacked(render_docx(report))]
    for format in ("html", "markdown"):
        shown += [render(each, format) for each in (report, report.replace(sections=[], summary=[]))]
        shown.append(render_history("harbour", [report], format))
    assert [word for text in shown for word in ("kim", "clients", "file:") if word in text] == []
    assert report.retrievals[0].url.rpartition("/")[2] in shown[1]
    assert FOLDER in render(report, "json")


def test_files_of_one_name_keep_the_folders_that_tell_them_apart():
    report = brief(FOLDER)
    paths = ["2023/q4/annual%20report.pdf", "2024/q4/annual%20report.pdf", "2024/notes.md"]
    pages = [report.retrievals[0].replace(requested_url=f"{FOLDER}/{path}", final_url=None) for path in paths]
    [shown] = without_folders(report.replace(retrievals=pages))
    assert [page.url.removeprefix("file:./") for page in shown.retrievals] == [*paths[:2], "notes.md"]
