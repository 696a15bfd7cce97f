from citewatch.report.funnel import funnel
from tests.support.reports import PAGES, RUN, START, candidate, claim, full_report, report


def summary(run):
    return [(stage.name, stage.kept, *(drop.reason for drop in stage.dropped)) for stage in funnel(run)]


def test_each_candidate_is_cited_or_dropped_with_a_reason():
    assert summary(full_report()) == [
        ("Found", 8),
        ("Eligible", 6, "duplicate exact url", "invalid web url"),
        ("Chosen", 5, "max_pages"),
        ("Read", 4, "HTTP 404"),
        ("Relevant", 3, "irrelevant: No passage is about the question."),
        ("Cited", 3),
    ]


def test_a_person_is_named_for_a_decision():
    run = report("no_evidence", PAGES[:2])
    rows = [each.replace(review_state="irrelevant", review_reason="old") for each in run.candidates]
    rows[1] = rows[1].replace(reviewed_by="ana", reviewed_at=START)
    reasons = summary(run.replace(candidates=rows))[-2][2:]
    assert reasons == ("irrelevant: old", "irrelevant: old (decided by ana)")


def test_a_watchs_own_page_is_no_duplicate_of_the_result_that_names_it():
    run = report(pages=PAGES[:2], claims=[claim(0, "The wind farm has 42 turbines.")])
    standing = candidate(9, PAGES[0][0], retrieval_id=f"{RUN}-r0", found_via="standing_claim")
    assert summary(run.replace(candidates=[*run.candidates, standing]))[:2] == [("Found", 2), ("Eligible", 2)]


def test_a_page_that_two_results_name_counts_once():
    run = report(pages=PAGES[:2], claims=[claim(0, "The wind farm has 42 turbines.")])
    twin = candidate(9, PAGES[0][0], retrieval_id=f"{RUN}-r0", review_state="superseded")
    stages = summary(run.replace(candidates=[twin, *run.candidates]))
    assert stages[1] == ("Eligible", 2, "the same page as another result")
    assert stages[-1] == ("Cited", 1, "relevant, but the answer quotes nothing from it")
