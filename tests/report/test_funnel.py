from citewatch.causes import Cause
from citewatch.report.funnel import funnel
from tests.support.reports import PAGES, RUN, START, candidate, claim, full_report, report


def summary(run):
    return [
        (stage.name, stage.kept, *(drop.reason.sentence for drop in stage.dropped)) for stage in funnel(run)
    ]


def test_each_candidate_is_cited_or_dropped_with_a_reason():
    assert summary(full_report()) == [
        ("Found", 8),
        (
            "Chosen",
            5,
            "The search listed this page twice.",
            "The result has no usable web address.",
            "Other pages looked more promising, and used up the limit.",
        ),
        ("Read", 4, "The page does not exist, or has moved."),
        ("Relevant", 3, "Nothing in it is relevant to the question."),
        ("Cited", 3),
    ]


def test_a_person_is_named_for_a_decision():
    run = report("no_evidence", PAGES[:2])
    rows = [each.replace(review_state="irrelevant", review_reason="old") for each in run.candidates]
    rows[1] = rows[1].replace(reviewed_by="ana", reviewed_at=START)
    reasons = summary(run.replace(candidates=rows))[-2][2:]
    assert reasons == ("Nothing in it is relevant to the question.", "Turned down by ana: old.")


def test_a_watchs_own_page_is_no_duplicate_of_the_result_that_names_it():
    run = report(pages=PAGES[:2], claims=[claim(0, "The wind farm has 42 turbines.")])
    standing = candidate(9, PAGES[0][0], retrieval_id=f"{RUN}-r0", found_via="standing_claim")
    assert summary(run.replace(candidates=[*run.candidates, standing]))[:2] == [("Found", 2), ("Chosen", 2)]


def test_a_page_that_two_results_name_counts_once():
    run = report(pages=PAGES[:2], claims=[claim(0, "The wind farm has 42 turbines.")])
    twin = candidate(9, PAGES[0][0], retrieval_id=f"{RUN}-r0", review_state="superseded")
    stages = summary(run.replace(candidates=[twin, *run.candidates]))
    assert stages[1] == ("Chosen", 2, "It is the same page as “About the Skarvik wind farm”.")
    assert stages[-1] == (
        "Cited",
        1,
        "It is relevant to the question, but the answer quotes nothing from it.",
    )


def test_a_duplicate_and_a_waiting_page_each_keep_their_own_reason():
    run = report("awaiting_review", PAGES)
    rows = [
        run.candidates[0].reviewed("needs_review", Cause.of("looks_relevant", Cause.of("word_list"))),
        run.candidates[1].reviewed("superseded", Cause.of("copy", url=PAGES[0][0])),
        run.candidates[2].reviewed("superseded", Cause.of("same_page", candidate="source-0")),
        candidate(3, "https://late.example/", cause=Cause.of("outranked", limit=3)),
        candidate(4, "https://late.example/#a", cause=Cause.of("same_page", candidate="source-3")),
    ]
    first = "“About the Skarvik wind farm”"
    assert summary(run.replace(candidates=rows))[1:] == [
        (
            "Chosen",
            3,
            "Other pages looked more promising, and used up the limit.",
            "It is the same page as “Result 3”.",
        ),
        ("Read", 3),
        ("Reviewed", 2, "No one has decided on it. It seems relevant to the question."),
        ("Relevant", 0, f"It is a copy of {first}.", f"It is the same page as {first}."),
        ("Cited", 0),
    ]
