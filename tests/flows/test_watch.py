import json

import pytest

from citewatch.api import run_for_report
from citewatch.flows.steps.review_queue import ReviewQueue
from citewatch.flows.steps.watch import CHANGE_EVENT
from citewatch.flows.watch import watch
from citewatch.models.base import now
from citewatch.models.inquiry import Inquiry
from citewatch.settings.load import load_settings
from citewatch.storage.database import Store
from citewatch.storage.runs import begin_run
from tests.support.bridge import QUESTION, bridge_page, length, other_page
from tests.support.engines import FakeEngine, Hit
from tests.support.project import eventually
from tests.support.web import Reply


@pytest.fixture
def standing(project, site):
    """Runs a watch whose notifications go to /told."""
    site["/page"], site["/told"] = bridge_page(), "ok"
    engine = FakeEngine(site, "tavily", [Hit(site.url("/page"))])
    project.use(engine)
    notify = site.url("/told").replace("http", "json")
    project.configure(watch=[{"name": "varde", "question": QUESTION, "schedule": "6h", "notify": [notify]}])

    def run():
        return run_for_report(load_settings(), lambda: watch("varde"))

    run.engine = engine
    return run


def told(site):
    return [request.json for request in site.requests if request.path == "/told"]


def test_a_watch_takes_as_of(project, site, standing):
    project.configure(watch=[{"name": "varde", "question": QUESTION, "as_of": "2031-05-04"}])
    assert str(standing().as_of) == "2031-05-04"


def test_noise_and_an_outage_are_quiet_and_a_new_figure_is_told_once(project, site, standing, prefect_api):
    assert standing().changes.previous_run_id is None
    site["/page"] = Reply("Down", 503)
    outage = standing()
    assert (outage.changes.changed, [each.kind for each in outage.changes.items]) == (False, ["unreachable"])
    site["/page"], site["/bread"] = bridge_page("1,210", "Last updated 5 minutes ago."), other_page()
    standing.engine.found = [Hit(site.url("/bread"))]
    assert not standing().changes.changed
    assert told(site) == []

    site["/page"] = bridge_page("1,280")
    (change,) = standing().changes.items
    assert (change.kind, change.before, change.after, change.url) == (
        "revised",
        length(),
        length("1,280"),
        site.url("/page"),
    )
    assert [each["after"] for each in project.json("resume", "last")["changes"]["items"]] == [change.after]
    assert not standing().changes.changed
    (notice,) = told(site)
    assert all(part in notice["message"] for part in (length(), length("1,280"), site.url("/page")))

    assert {"watch-varde-answer", "watch-varde-changes"} <= set(
        prefect_api.artifacts(prefect_api.latest_run("watch varde: no change"))
    )
    assert prefect_api.latest_run("watch varde: changed: 1,210 metres → 1,280 metres")
    assert project.run("text", change.before_retrieval_id).stdout.count(length()) == 1
    events = eventually(
        lambda: prefect_api.post("/events/filter", filter={"event": {"name": [CHANGE_EVENT]}})["events"]
    )
    assert events[0]["payload"]["changes"]["items"][0]["after"] == length("1,280")
    (listed,) = project.json("watch", "list")
    assert (listed["searches"], bool(listed["last_success"]), bool(listed["next_run"])) == (5, True, True)
    assert [each["changes"]["changed"] for each in project.json("watch", "history", "varde")] == [
        False,
        False,
        False,
        True,
        False,
    ]
    assert "1,280" in project.run("watch", "history", "varde", "--format", "html").stdout


def test_news_that_could_not_be_delivered_goes_out_with_the_next_run(project, site, standing):
    standing()
    site["/page"], site["/told"] = bridge_page("1,280"), Reply("Down", 500)
    assert "It is kept" in project.run("watch", "run", "varde").stderr
    site["/told"], refused = "ok", len(told(site))
    standing()
    standing()
    (notice,) = told(site)[refused:]
    assert length("1,280") in notice["message"]


def test_three_failures_running_are_told_once_and_set_no_baseline(site, standing):
    standing.engine.always = standing.engine.quota_spent()
    counts = [(standing().status, len(told(site))) for _ in range(4)]
    assert counts == [("failed", 0), ("failed", 0), ("failed", 1), ("failed", 1)]
    standing.engine.always = None
    changes = standing().changes
    assert (changes.previous_run_id, changes.changed) == (None, False)


def test_three_runs_that_were_killed_are_told_by_the_next(project, site, standing):
    with Store(project.home).writing() as db:
        for run_id in "abc":
            begin_run(db, run_id, now(), Inquiry(question=QUESTION), "varde", None)
    assert standing().status == "answered"
    assert [each["title"] for each in told(site)] == ["varde: failed 3 times in a row"]


def test_a_watch_under_manual_review_ends_and_notifies(project, site, standing):
    notify = site.url("/told").replace("http", "json")
    project.configure(watch=[{"name": "varde", "question": QUESTION, "review": "manual", "notify": [notify]}])
    first = standing()
    site["/page"] = bridge_page() + "<!-- a nonce -->"
    waiting = standing()
    assert waiting.status == "awaiting_review"
    assert f"citewatch review {first.run_id}" in told(site)[0]["message"]
    project.run("review", "last", "source-0", "relevant")
    assert project.json("resume", "last")["changes"]["changed"] is False
    assert (standing().status, len(told(site))) == ("answered", 1)


@pytest.mark.heavy
def test_a_version_that_a_reviewer_turns_down_is_no_new_answer(project, site, standing):
    notify = site.url("/told").replace("http", "json")
    project.configure(watch=[{"name": "varde", "question": QUESTION, "review": "manual", "notify": [notify]}])

    def reviewed(metres, verdict):
        site["/page"] = bridge_page(metres)
        ReviewQueue(Store(project.home), standing().run_id).decide("source-0", verdict, "", "ana")
        return project.json("resume", "last", code=None)

    reviewed("1,210", "relevant")
    refused = reviewed("9,000", "irrelevant")
    assert [(each["kind"], each["before"]) for each in refused["changes"]["items"]] == [
        ("withdrawn", length())
    ]
    assert (refused["changes"]["answers"], refused["changes"]["outage"]) == ([], None)
    assert "9,000" not in json.dumps([refused, told(site)])
    assert "Withdrawn: a reviewer did not approve its page" in told(site)[-1]["message"]
    assert not standing().changes.changed
    (listed,) = project.json("watch", "list")
    assert ("A reviewer approved none" in listed["advice"], "own words" in listed["advice"]) == (True, False)
    assert [each["after"] for each in reviewed("1,280", "relevant")["changes"]["items"]] == [length("1,280")]
    assert "1,280" in told(site)[-1]["message"]


def test_a_trial_notification_says_whether_it_arrived(offline_project, site):
    notify = site.url("/told").replace("http", "json") + "?+token=s3cret-token"
    offline_project.configure(watch=[{"name": "varde", "question": QUESTION, "notify": [notify]}])
    refused = offline_project.run("watch", "test", "varde", code=3)
    assert "not delivered" in refused.stdout
    assert "s3cret" not in refused.stdout + refused.stderr
    site["/told"] = "ok"
    offline_project.run("watch", "test", "varde")
    assert QUESTION in told(site)[-1]["message"]
