import pytest

from benchmarks.runs import one_round, read
from citewatch.settings.root import Settings
from citewatch.tasks.answer.columns import in_plain_words
from citewatch.tasks.rank.ranker import load_ranker
from citewatch.text.questions import read_question
from citewatch.text.subject import Subject
from citewatch.text.subject_names import KnownNames, SubjectName

MANUAL = """<title>Kestrel settings</title><main><h1>Kestrel settings</h1><dl>
<dt>work_mem</dt><dd><p>How much a sort may use before it writes to the disk.</p>
<p>Default: 4 MB</p><p>Context: server</p><p>New in version 2.5.</p></dd>
<dt>max_files</dt><dd><p>How many files each worker may hold open at one time.</p><p>Default: 900</p></dd>
</dl></main>"""
PAGES = [read(MANUAL, "https://kestrel.example/settings")]


def cell(column, name="work_mem"):
    text = column.format(name)
    return read_question(text, subject=Subject(text, (SubjectName(name, KnownNames(())),), is_given=True))


@pytest.fixture
def ranker(tmp_path):
    return load_ranker(Settings(home=tmp_path), "What is it?")


@pytest.mark.parametrize(
    ("column", "value"),
    [
        ("What do I end up with if I leave out {}?", "4 MB"),
        ("Which Kestrel first had {}?", "2.5"),
        ("Where in kestrel.conf is {} allowed to go?", "server"),
    ],
)
def test_a_column_in_its_own_words_gets_the_value_that_the_entry_labels(ranker, column, value):
    [answer] = one_round(cell(column), PAGES, ranker, None)[1].answers
    assert (answer.question, answer.text) == (column.format("work_mem"), value)


def test_an_entry_without_that_fact_gives_no_other(ranker):
    assert not one_round(cell("Which Kestrel first had {}?", "max_files"), PAGES, ranker, None)[1].claims


@pytest.mark.parametrize(
    "column",
    [
        "Who is allowed to alter {}?",
        "Must I reboot after editing {}?",
        "What happens if {} is negative?",
        "What did {} start out as in version 1.0?",
    ],
)
def test_a_column_that_means_something_else_is_left_as_it_is(ranker, column):
    assert in_plain_words(cell(column), PAGES, ranker).text == column.format("work_mem")
