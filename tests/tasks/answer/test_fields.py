import pytest

from citewatch.judge.sections import sections_about
from citewatch.models.inquiry import Inquiry
from citewatch.models.table import Column, TableRequest
from citewatch.tasks.answer.fields import labelled_fact
from citewatch.tasks.table.questions import cell_questions
from citewatch.text.questions import read_question

DEFAULT, PRICE = "What is the default value of {x}?", "How much does the {x} cost?"


def cell(template, subject):
    request = TableRequest(name="", rows=[{"x": subject}], columns=[Column(name="A", question=template)])
    (found,) = cell_questions(request, Inquiry(question="any"))
    return read_question(found.inquiry.question, subject=found.subject)


@pytest.fixture
def fields(read):
    def fields(template, subject, page):
        question, source = cell(template, subject), read(page, "text/html")
        fact = labelled_fact(question, source.document, sections_about(question.subject, source))
        return [fact.field] if fact else []

    return fields


def entry(term, *lines):
    text = "".join(f"<p>{line}</p>" for line in lines)
    return f"<h1>Reference</h1><h2>{term}</h2>{text}<h2>Other</h2><p>Default: 1</p>"


@pytest.mark.parametrize(
    ("page", "value"),
    [
        (entry("wait_time", "Default: wait_time 60", "Context: server"), "60"),
        (entry("wait_time", "Default: wait forever"), "wait forever"),
        (entry("wait_time (default: 5s)", "How long to wait for a reply."), "5s"),
        (entry("wait_time", "How long to wait. Defaults to false."), "false"),
        (entry("wait_time", "The default is 0.5, which suits most."), "0.5"),
        (entry("wait_time", "The default is used if none is given."), None),
        (entry("wait_time", "The default is 5 if it is a server."), None),
        (entry("wait_time", "Default: 5", "Default: 6"), None),
        (entry("wait_time", "Default unit: seconds"), None),
        (entry("wait_time (integer)", "How long to wait for a reply."), None),
    ],
)
def test_a_value_is_taken_only_under_the_label_that_is_asked_for(fields, page, value):
    assert [each.value for each in fields(DEFAULT, "wait_time", page)] == [value] * bool(value)


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("How much does the {x} weigh?", "2 kg"),
        (PRICE, "$99"),
        ("What is the maximum weight that the {x} can carry?", None),
        ("What was the price of the {x} in 2019?", None),
        ("What is the price of the {x} in Japan?", None),
    ],
)
def test_a_label_must_say_all_that_the_question_does(fields, question, value):
    found = fields(question, "Acme X200", entry("Acme X200", "Weight: 2 kg", "Price: $99"))
    assert [each.value for each in found] == [value] * bool(value)


@pytest.mark.parametrize("corner", ["", "Feature"])
def test_a_comparison_gives_the_subjects_column(fields, corner):
    head = f"<tr><th>{corner}</th><th>Solo</th><th>Team</th></tr>"
    page = f"<h1>Plans</h1><table>{head}<tr><td>Price</td><td>$4</td><td>$9</td></tr></table>"
    assert [each.value for each in fields(PRICE, "Team", page)] == ["$9"]


def test_pages_that_label_other_values_are_in_dispute(answered, read):
    weights = enumerate(("2 kg", "2,000 g", "3 kg"))
    pages = [read(entry("Acme X200", f"Weight: {weight}"), "text/html", number) for number, weight in weights]
    question = cell("How much does the {x} weigh?", "Acme X200")
    found = answered(question.text, *pages, subject=question.subject)
    assert (len(found.claims[0].citations), found.conflicts[0].answers) == (2, ["2 kg", "3 kg"])


@pytest.mark.parametrize("is_a_cell", [True, False])
def test_a_cell_and_a_question_find_the_same(ask, read, is_a_cell):
    page = read(entry("wait_time (default: 5s)", "How long to wait for a reply."), "text/html")
    question = cell(DEFAULT, "wait_time")
    (found,) = ask(question.text, page, subject=question.subject if is_a_cell else None).answers
    assert (found.text, found.confidence >= 0.8) == ("5s", True)


@pytest.mark.parametrize("is_a_cell", [True, False])
def test_a_cell_of_a_sheet_is_given_whole(ask, read, is_a_cell):
    sheet = read('Plan,Support,Price\nTeam,"email; phone: 24/7",$18\nSolo,forum,$4\n', "text/csv")
    question = cell("What is the support of the {x} plan?", "Team")
    found = ask(question.text, sheet, subject=question.subject if is_a_cell else None)
    assert found.answers[0].text == "email; phone: 24/7"
