"""A Prefect server elsewhere, such as Prefect Cloud. A proxy on loopback answers in its place."""

import asyncio
import time
from uuid import uuid4

import pytest
from prefect import __version__
from prefect.settings import (
    PREFECT_API_AUTH_STRING,
    PREFECT_API_KEY,
    PREFECT_API_URL,
    PREFECT_CLOUD_API_URL,
    temporary_settings,
)

import citewatch
from citewatch.server import serve, trigger
from citewatch.settings import Settings
from tests.support.web import Reply

OWN, CLOUD = "http://prefect.test/api", "http://cloud.test/api/accounts/a/workspaces/w"
FULL = "You have reached the maximum number of deployments for your workspace. Current limit: 5 deployments."


@pytest.fixture
def proxy(site, monkeypatch, offline_project):
    monkeypatch.setenv("HTTP_PROXY", site.origin)
    return site


@pytest.mark.parametrize(
    ("url", "status", "credentials", "words"),
    [
        (OWN, 401, {}, "wants a password. Set PREFECT_API_AUTH_STRING"),
        (OWN, 401, {PREFECT_API_KEY: "pnu_secret"}, "refused the key in PREFECT_API_KEY"),
        (CLOUD, 401, {}, "wants a key. Set PREFECT_API_KEY"),
        (CLOUD, 401, {PREFECT_API_KEY: "pnu_secret"}, "refused the key in PREFECT_API_KEY"),
        (CLOUD, 401, {PREFECT_API_AUTH_STRING: "a:secret"}, "Unset PREFECT_API_AUTH_STRING"),
        (CLOUD, 403, {PREFECT_API_KEY: "pnu_secret"}, "Check the workspace"),
    ],
)
def test_a_refusal_names_the_credential(proxy, url, status, credentials, words):
    for path in ("/api/admin/version", "/api/accounts/a/workspaces/w/deployments/name/research/default"):
        proxy[path] = Reply({"detail": "Invalid authentication credentials"}, status)
    with (
        temporary_settings(
            {PREFECT_API_URL: url, PREFECT_CLOUD_API_URL: "http://cloud.test/api", **credentials}
        ),
        pytest.raises(citewatch.ServerError) as raised,
    ):
        citewatch.trigger("How long is it?")
    assert (words in str(raised.value), "secret" in str(raised.value)) == (True, False)


@pytest.mark.parametrize(
    ("detail", "words"),
    [
        (FULL, ["Current limit: 5", "`serve` needs 4", "unset PREFECT_API_URL"]),
        ("Forbidden", ["Check the workspace and the key's role"]),
    ],
)
def test_serve_says_why_cloud_refuses_a_deployment(site, offline_project, detail, words):
    workspace = "/api/accounts/a/workspaces/w"
    for path in ("flow_runs/filter", "deployments/filter"):
        site[f"{workspace}/{path}"] = []
    site[f"{workspace}/flows/"] = {"id": str(uuid4())}
    site[f"{workspace}/deployments/"] = Reply({"detail": detail}, 403)
    offline_project.configure(watch=[{"name": "w", "question": "Why?", "urls": [site.url("/page")]}])
    offline_project.env = {
        "PREFECT_API_URL": site.url(workspace),
        "PREFECT_CLOUD_API_URL": site.url("/api"),
        "PREFECT_API_KEY": "pnu_secret",
    }
    complaint = offline_project.run("serve", code=2).stderr.splitlines()[-1]
    assert [word for word in words if word not in complaint] == [], complaint


def test_only_a_server_on_this_machine_is_polled_fast_by_serve():
    seconds = [serve._runner("r", Settings(), url).query_seconds for url in ("http://127.0.0.1:1/api", CLOUD)]
    assert seconds == [serve.POLL_SECONDS, 10]


def test_a_triggered_run_is_asked_about_at_most_every_five_seconds(proxy):
    run_id = uuid4()
    path = f"/api/flow_runs/{run_id}"
    proxy["/api/admin/version"] = Reply(f'"{__version__}"', type="application/json")
    proxy[path] = {"id": str(run_id), "flow_id": str(uuid4()), "state": {"type": "RUNNING"}}
    run, started = trigger.TriggeredRun(run_id, OWN, Settings()), time.monotonic()
    with pytest.raises(TimeoutError):
        run.result(timeout=1)
    with pytest.raises(TimeoutError):
        asyncio.run(asyncio.wait_for(run, 1))
    assert 1 <= proxy.hits(path) <= 3 + (time.monotonic() - started) // 5
