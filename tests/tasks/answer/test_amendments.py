import pytest

from citewatch.models.answer import Answer, Claim
from citewatch.tasks.answer.conflicts import find_conflicts
from citewatch.tasks.cite import cite
from citewatch.text.questions import read_question
from tests.support.sources import evidence, source

LEASE = (
    "<p>1. The annual rent is £84,000, payable in advance.</p><p>2. The lease expires on 31 January 2029.</p>"
)
RENT = "What is the annual rent?"


def rates(frozen):
    rows = f"<tr><td>Ambient storage<td>€3.10<tr><td>Frozen storage<td>{frozen}<tr><td>Picking<td>€0.22"
    return f"<table><tr><th>Service<th>Rate{rows}</table>"


@pytest.mark.parametrize(
    ("question", "later", "answers"),
    [
        (RENT, "<h2>First Amendment</h2><p>The annual rent is £91,500.</p>", {"£84,000", "£91,500"}),
        (
            RENT,
            "<p>3. With effect from 1 July 2026, clause 1 is replaced: the annual rent is £91,500.</p>",
            {"£84,000", "£91,500"},
        ),
        (
            RENT,
            "<p>Addendum 1</p><p>From 1 May 2025 the annual rent is £88,000.</p>"
            "<p>Addendum 2</p><p>From 1 May 2026 the annual rent is £91,500.</p>",
            {"£84,000", "£88,000", "£91,500"},
        ),
        (
            RENT,
            "<h2>Amendment 1</h2><p>1. In clause 1, £84,000 is replaced by £91,500.</p>",
            {"£84,000", "£91,500"},
        ),
        (
            "When does the lease expire?",
            "<h2>Deed of Variation</h2><p>The Term is extended to 31 January 2031.</p>",
            {"31 January 2029", "31 January 2031"},
        ),
        (
            "When does the lease expire?",
            "<p>The lease is extended and now expires on 31 January 2031.</p>",
            {"31 January 2029", "31 January 2031"},
        ),
        (
            "What is the rate for frozen storage?",
            f"{rates('€7.85')}<h2>Amendment No. 1</h2>{rates('€8.20')}",
            {"€7.85", "€8.20"},
        ),
    ],
)
def test_an_amendment_is_shown_beside_what_it_changes(ask, page, question, later, answers):
    found = ask(question, page("Lease of Tarn Park", LEASE + later))
    assert [set(conflict.answers) for conflict in found.conflicts] == [answers]
    assert found.answers[0].text is None
    assert found.answers[0].confidence < 0.8


@pytest.mark.parametrize(
    "later",
    [
        "<h2>Amendment 1</h2><p>The deposit is £25,000.</p><p>The annual rent is £84,000.</p>",
        "<h2>Amendment 1</h2><p>The annual service charge is £2,000.</p>",
        "<h2>Garage</h2><p>The annual rent is £900.</p>",
        "<p>If the tenant sublets, the annual rent is increased to £90,000.</p>",
        "<p>In 2019 the annual rent was £70,000.</p>",
    ],
)
def test_a_documents_other_figures_dispute_nothing(ask, page, later):
    found = ask(RENT, page("Lease of Tarn Park", LEASE + later))
    assert found.claims
    assert found.conflicts == []


@pytest.mark.parametrize(
    ("quote", "is_disputed"), [("The rent is $1,800.", True), ("The rent is $2,150.", False)]
)
def test_a_language_model_is_disputed_only_if_it_missed_the_amendment(quote, is_disputed):
    lease = source("The rent is $1,800.\nAmendment 1\nThe rent is $2,150.")
    start = lease.document.text.index(quote)
    answer = Answer(claims=[Claim(text=quote, citations=[cite(lease, start, start + len(quote))])])
    found = find_conflicts(read_question("How much is the rent?"), answer, evidence(lease))
    assert bool(found.conflicts) == is_disputed
