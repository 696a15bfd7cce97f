import pytest

from citewatch.causes import Cause, status_cause
from citewatch.models.answer import Gap
from citewatch.models.report import Report
from citewatch.models.retrieval import Retrieval
from citewatch.models.search import Candidate
from citewatch.report.table.wording import lack, reason
from citewatch.tasks.table.cell import cell_from
from citewatch.text.questions import read_question
from tests.support.grids import PAGE, REFUSED, THEN

QUESTION = "How long is the Alder Bridge?"
READ = Retrieval(retrieval_id="r0", requested_url=PAGE, retrieved_at=THEN, outcome="ok")
FAILED = READ.replace(retrieval_id="r1", requested_url=REFUSED, outcome="http_error", cause=status_cause(403))


def candidate(url, way="url", **fields):
    return Candidate(candidate_id=f"{way}-{url}", ordinal=0, url=url, found_via=way, **fields)


def empty_cell(candidates, retrievals=()):
    report = Report(
        run_id="abc",
        question=QUESTION,
        started_at=THEN,
        finished_at=THEN,
        status="no_evidence",
        candidates=[candidate(PAGE), *candidates],
        gaps=[Gap.of("no_answer")],
    )
    return cell_from(report, read_question(QUESTION), [READ, *retrievals])


@pytest.mark.parametrize(
    ("found", "gaps"),
    [
        ([candidate(REFUSED)], ["source_unread", "no_answer"]),
        ([candidate(REFUSED), candidate(REFUSED, "search")], ["source_unread", "no_answer"]),
        ([candidate(f"{REFUSED}#top", "link")], ["no_answer", "links_unread"]),
        ([candidate(REFUSED, "search"), candidate(["odd"], "search")], ["no_answer", "results_unread"]),
        ([candidate("/goto?x", "capture", resolved_url=REFUSED)], ["no_answer", "results_unread"]),
    ],
)
def test_an_empty_cell_names_a_refused_page_once_however_it_was_found(found, gaps):
    cell = empty_cell(found, [FAILED])
    assert ([gap.reason for gap in cell.gaps], lack(cell).text) == (gaps, "1 page unread")
    assert f"could not be read: {REFUSED}. The site refused" in reason(cell)


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        (REFUSED, Cause.of("deny_hosts")),
        (REFUSED, Cause.of("allow_hosts")),
        (REFUSED, Cause.of("outranked", limit=1)),
        ("ftp://b.example/x", Cause.of("invalid_web_url")),
    ],
)
def test_an_empty_cell_names_a_page_of_its_row_that_was_never_fetched(url, cause):
    assert f"could not be read: {url}. {cause.sentence}" in reason(empty_cell([candidate(url, cause=cause)]))


def test_a_remark_among_the_addresses_and_a_denied_result_are_no_unread_pages():
    remark = candidate("(old)", cause=Cause.of("invalid_web_url"))
    assert lack(empty_cell([remark, candidate(REFUSED, "search", cause=Cause.of("deny_hosts"))])) is None
