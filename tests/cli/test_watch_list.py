"""`watch list` when the settings do not load."""

import pytest

from citewatch.settings.last_good import read_broken_file
from tests.storage.test_released import RELEASED, unpack
from tests.support.bridge import QUESTION

GOOD = f"""contact = "me@example.org"
[[watch]]
name = "new"
question = "How high is the tower?"
[[watch]] # the bridge
name = "varde"
question = "{QUESTION}"
schedule = "6h"
timezone = "Asia/Tokyo"
"""


def write(project, right, wrong):
    assert right in GOOD
    (project.folder / "citewatch.toml").write_text(GOOD.replace(right, wrong))


def test_the_watches_and_their_health_stand_beside_the_error(offline_project):
    unpack(RELEASED / "0.2.0.tar.xz", offline_project)
    write(offline_project, "schedule", "shedule")
    listed = offline_project.run("watch", "list", code=2)
    assert all(words in listed.stdout for words in ("new", "varde", "1,280 metres", "overdue"))
    assert "Did you mean `schedule`" in listed.stderr
    write(offline_project, f'{QUESTION}"', QUESTION)
    found = offline_project.json("watch", "list", code=2)
    assert [(watch["name"], watch["answer"]) for watch in found] == [("new", None), ("varde", "1,280 metres")]


@pytest.mark.parametrize(
    ("right", "wrong", "schedule"),
    [
        ("contact", "contcat", "6h"),
        ('example.org"', "example.org", "6h"),
        ("Asia/Tokyo", "Tokyo", "6h"),
        ('"6h"', '"often"', None),
        ('"6h"', "[6]", None),
        (f'"{QUESTION}"', "7", "6h"),
        ('"varde"', "varde", None),
        ("[[watch]] # the bridge", "[[watch]", None),
        ("[[watch]]", "[[wacth]]", "6h"),
    ],
)
def test_a_mistake_costs_no_watch(offline_project, right, wrong, schedule):
    write(offline_project, right, wrong)
    new, varde = read_broken_file().watches({"varde": QUESTION, "removed": "Why?"})
    assert (new.name, varde.name, varde.question, varde.schedule) == ("new", "varde", QUESTION, schedule)


def test_no_other_store_is_listed_in_place_of_one_whose_line_is_broken(offline_project, monkeypatch):
    monkeypatch.delenv("CITEWATCH_HOME")
    write(offline_project, 'contact = "me@example.org"', 'home = "store')
    assert read_broken_file() is None
