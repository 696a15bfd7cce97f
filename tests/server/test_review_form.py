import json

import httpx
import pytest

import citewatch
from tests.support.bridge import QUESTION, bridge_page, length, quotes
from tests.support.project import eventually
from tests.support.web import article

SURVEY = " ".join(
    f"The survey of pier {number} found the concrete of the Varde Bridge sound." for number in range(7)
)


class Review:
    """A triggered run that waits, as the Prefect UI meets it."""

    def __init__(self, api, site):
        site["/page"] = article("Varde Bridge", f"{SURVEY} {length()}")
        site["/rumour"] = article("Gossip", f"{length('9,000')} Or so a man at the harbour was heard to say.")
        site["/old"] = bridge_page("1,100")
        urls = [site.url(path) for path in ("/page", "/rumour", "/old")]
        self.api, self.run = api, citewatch.trigger(QUESTION, urls=urls, review="manual", wait=False)
        self.path, self.run_id = f"/flow_runs/{self.run.flow_run_id}", self.run.result().run_id

    @classmethod
    def started(cls, api, deployment, **parameters):
        review, path = cls.__new__(cls), f"/deployments/{api.deployments()[deployment]['id']}/create_flow_run"
        review.api, review.path = api, f"/flow_runs/{api.post(path, parameters=parameters)['id']}"
        return review

    def ended(self):
        return eventually(lambda: (state := self.state)["type"] in ("COMPLETED", "FAILED") and state, 300)

    @property
    def state(self):
        return self.api.get(self.path)["state"]

    def fields(self):
        def schemas():
            inputs = self.api.post(f"{self.path}/input/filter", prefix="paused", limit=10)
            return self.state["name"] == "AwaitingReview" and [
                each["value"] for each in inputs if each["key"].endswith("schema")
            ]

        (schema,) = eventually(schemas, 300)
        return json.loads(schema)["properties"]

    def send(self, **values):
        """With the defaults for the rest, as the UI sends them."""
        untouched = {name: each["default"] for name, each in self.fields().items() if "default" in each}
        assert self.api.post(f"{self.path}/resume", run_input=untouched | values)["status"] == "ACCEPT"

    def queues(self):
        found = self.api.post(
            "/artifacts/filter", artifacts={"key": {"any_": ["review-queue"]}}, sort="CREATED_DESC"
        )
        return [
            [row["state"] for row in json.loads(each["data"])]
            for each in found
            if each["created"] > self.api.get(self.path)["created"]
        ]


@pytest.mark.heavy
def test_a_review_survives_a_restart_and_keeps_what_was_decided_elsewhere(project, site, serve):
    served = serve()
    review = Review(served.api, site)
    fields = review.fields()
    assert review.run_id in review.state["message"]
    assert length() in fields["source_0"]["description"]
    assert review.queues() == [["needs_review"] * 3]

    project.run("review", review.run_id, "source-1", "irrelevant", "--reason", "hearsay", "--by", "desk")
    assert "Turned down by desk: hearsay" in review.fields()["source_1"]["description"]
    assert review.queues() == [["needs_review", "irrelevant", "needs_review"]]

    assert served.stop() == []
    project.run("review", review.run_id, "source-2", "relevant", "--by", "desk")
    review.api = serve().api
    fields = review.fields()
    assert "Approved by desk" in fields["source_2"]["description"]
    assert [fields[f"source_{number}"]["default"] for number in range(3)] == ["undecided"] * 3

    review.send(
        reviewer="ana",
        source_0="relevant",
        source_0_reason="the owner's",
        source_2="superseded",
        reason="old",
    )
    report = review.run.result()
    assert (report.run_id, quotes(report), site.hits("/page")) == (review.run_id, [length()], 1)
    assert [(each.review_state, each.reviewed_by, each.review_reason) for each in report.candidates] == [
        ("relevant", "ana", "the owner's"),
        ("irrelevant", "desk", "hearsay"),
        ("superseded", "ana", "old"),
    ]
    assert review.queues() == [["relevant", "irrelevant", "superseded"]]
    assert len(project.json("runs")) == 1


@pytest.mark.heavy
def test_it_waits_on_through_an_empty_form_a_retry_and_a_stop_until_it_is_resumed(project, site, serve):
    served = serve()
    review = Review(served.api, site)
    review.send(reviewer="ana")
    assert not any(each.reviewed_at for each in review.run.result().candidates)
    review.send(reviewer="ana", source_0="relevant", keep_waiting=True)
    assert review.run.result().status == "awaiting_review"

    review.fields()
    for state in ("CANCELLED", "SCHEDULED"):
        served.api.post(f"{review.path}/set_state", state={"type": state}, force=True)
    assert review.run.result().run_id == review.run_id

    review.fields()
    cut_off = {"type": "CANCELLED", "message": "Runner is shutting down."}
    served.api.post(f"{review.path}/set_state", state=cut_off, force=True)
    served.stop()
    review.api = serve().api
    eventually(lambda: review.state["name"] == "AwaitingReview", 300)
    assert "Approved by ana" in review.fields()["source_0"]["description"]

    project.run("resume", review.run_id)
    assert (review.state["type"], quotes(review.run.result())) == ("COMPLETED", [length()])
    # On the flow run that waited, and on that of the resume.
    assert review.queues() == [["relevant", "needs_review", "needs_review"]] * 2
    assert len(project.json("runs")) == 1


@pytest.mark.heavy
def test_a_deployed_brief_waits_for_review_and_has_a_subflow_for_each_section(project, site, serve):
    api, site["/page"] = serve().api, bridge_page()
    asked = {"topic": "The Varde Bridge", "outline": [QUESTION, "Who built it?"], "urls": [site.url("/page")]}
    review = Review.started(api, "brief/default", review="manual", **asked)
    review.send(reviewer="ana", source_0="relevant")
    review.ended()
    assert quotes(citewatch.Report(**project.json("show", "last"))) == [length()]
    assert {f"section: {QUESTION}", "section: Who built it?"} <= {each["name"] for each in api.flow_runs()}


@pytest.mark.heavy
def test_a_watch_has_one_form_at_a_time_and_tells_of_the_change_once_it_is_approved(project, site, serve):
    site["/page"], site["/told"] = bridge_page(), "ok"
    standing = {"name": "varde", "question": QUESTION, "urls": [site.url("/page")], "review": "manual"}
    project.configure(watch=[standing | {"notify": [site.url("/told").replace("http", "json")]}])
    api = serve().api
    first = Review.started(api, "watch/varde")
    first.fields()
    # What Prefect leaves of a form that is sent while another run holds the watch's slot.
    sent = json.dumps({"reviewer": "ana", "source_0": "relevant"})
    httpx.post(
        f"{api.url}{first.path}/input",
        json={"key": "paused-1-response", "value": sent},
        auth=tuple(api.password.split(":", 1)),
    ).raise_for_status()
    api.post(f"{first.path}/set_state", state={"type": "CANCELLED"}, force=True)
    Review.started(api, "watch/varde").ended()
    assert (first.ended()["type"], project.json("runs")[0]["status"]) == ("COMPLETED", "answered")

    site["/page"] = bridge_page("1,250")
    outdated = Review.started(api, "watch/varde")
    outdated.fields()
    site["/page"] = bridge_page("1,280")
    waiting = Review.started(api, "watch/varde")
    assert length("1,280") in waiting.fields()["source_0"]["description"]
    assert "out of date" in outdated.ended()["message"]
    assert Review.started(api, "watch/varde").ended()["type"] == "COMPLETED"

    waiting.send(reviewer="ana", source_0="relevant")
    assert waiting.ended()["type"] == "COMPLETED"
    told = [request.json["title"] for request in site.requests if request.path == "/told"]
    assert told == [*["varde: waiting for your review"] * 3, "varde: 1,210 metres → 1,280 metres"]

    site["/page"] = bridge_page("1,300")
    elsewhere = Review.started(api, "watch/varde")
    elsewhere.fields()
    queue = api.artifacts(api.get(elsewhere.path))["watch-varde-review-queue"]
    assert [row["candidate"] for row in json.loads(queue)] == ["source-0"]
    project.run("review", "last", "source-0", "relevant")
    project.run("resume", "last")
    assert api.get(elsewhere.path)["name"] == "watch varde: changed: 1,280 metres → 1,300 metres"
