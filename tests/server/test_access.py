"""Who can use the real servers."""

import base64
import os
import time
from pathlib import Path

import httpx
import psutil
import pytest
from starlette.testclient import TestClient
from websockets.exceptions import InvalidStatus, WebSocketException
from websockets.sync.client import connect

import citewatch
from citewatch.server.serving import server_at, server_on
from citewatch.server.shared import SharedServer
from citewatch.server.sign_in import TICKET_SECONDS, new_link, with_sign_in
from tests.support.bridge import QUESTION, bridge_page, length, quotes
from tests.support.project import COMMAND, eventually
from tests.support.web import article

PASSWORD = "admin:correct horse"


def password_from(link):
    address, ticket = link.split("#")
    reply = httpx.post(address, headers={"ticket": ticket})
    return base64.b64decode(reply.text).decode() if reply.is_success else None


def events_socket(api_url, **options):
    return connect(f"{api_url.replace('http', 'ws', 1)}/events/in", **options)


def test_the_temporary_server_wants_its_password_and_refuses_other_sites(prefect_api):
    url, auth = f"{prefect_api.url}/flow_runs/filter", tuple(prefect_api.password.split(":"))
    assert (httpx.post(url).status_code, httpx.post(url, auth=auth).status_code) == (401, 200)
    for headers in ({"origin": "http://127.0.0.1:1"}, {"host": "site.test"}):
        assert httpx.post(url, auth=auth, headers=headers).status_code == 403
    with pytest.raises(WebSocketException):
        events_socket(prefect_api.url)
    with pytest.raises(InvalidStatus) as refused:
        events_socket(prefect_api.url, origin="http://127.0.0.1:1", subprotocols=["prefect"])
    assert b"prefect.allow_hosts" in refused.value.response.body


def test_its_password_is_in_one_private_file_and_nowhere_else(project, site, prefect_api):
    site["/page"] = bridge_page()
    project.env = {"PREFECT_LOGGING_LEVEL": "DEBUG", "PREFECT_API_AUTH_STRING": "for:another server"}
    said = project.run(
        "ask", "How long is it, privately?", "--url", site.url("/page"), "--verbose", code=None
    )
    flow_run = prefect_api.latest_run("How long is it, privately?")
    eventually(lambda: "pick sentences" in prefect_api.task_names(flow_run))  # Among the last events.
    assert prefect_api.post("/logs/filter", logs={"flow_run_id": {"any_": [flow_run["id"]]}})

    home, secret = Path(os.environ["PREFECT_HOME"]), prefect_api.password.partition(":")[2]
    files = [path for folder in (home, project.folder) for path in folder.rglob("*") if path.is_file()]
    assert [path.name for path in files if secret.encode() in path.read_bytes()] == ["password"]
    ours = [*home.glob("prefect.db*"), *home.glob("citewatch/server/*")]
    assert [path for path in ours if path.stat().st_mode & 0o077] == []
    commands = [each.as_dict(["cmdline"]) for each in psutil.Process().children()]
    assert secret not in f"{said.stdout} {said.stderr} {commands}"


def test_another_server_never_gets_that_password(project, site, prefect_api):
    from prefect.settings import PREFECT_API_URL, temporary_settings

    citewatch.research(QUESTION, urls=[site.url("/gone")])
    seen = []
    site["/api/admin/version"] = lambda request: (
        seen.append(request.headers.get("Authorization")) or article("", "")
    )
    with temporary_settings({PREFECT_API_URL: site.url("/api")}), pytest.raises(citewatch.ServerError):
        citewatch.research(QUESTION, urls=[site.url("/gone")])
    assert set(seen) == {None}


@pytest.mark.heavy
def test_serves_own_password_is_found_by_our_commands_and_kept_in_one_file(project, site, serve):
    site["/page"] = bridge_page()
    urls = [site.url("/page")]
    assert "citewatch serve" in project.run("ui", code=2).stderr
    served = serve()
    assert quotes(citewatch.trigger(QUESTION, urls=urls)) == [length()]
    by_name = served.api.url.replace("127.0.0.1", "localhost")
    project.env |= {"PREFECT_API_URL": by_name, "PREFECT_LOGGING_LEVEL": "DEBUG"}
    asked = project.run("ask", "How long is it, by name?", "--url", *urls, "--verbose", code=None)
    eventually(
        lambda: "pick sentences" in served.api.task_names(served.api.latest_run("How long is it, by name?"))
    )
    project.env["PREFECT_API_URL"] = site.url("/api")
    project.run("ask", QUESTION, "--url", *urls, code=2)
    assert site.hits("/api/admin/version")
    assert {request.headers.get("Authorization") for request in site.requests} == {None}

    printed = project.run("ui").stdout
    link, export = printed.splitlines()
    assert password_from(link.split()[2]) == served.api.password
    listed = project.run(
        "-c", f"{export}; COLUMNS=200 {Path(COMMAND).with_name('prefect')} flow ls", command="sh"
    )
    assert "research" in listed.stdout

    secret = served.api.password.partition(":")[2]
    (file,) = [
        path for path in project.folder.rglob("*") if path.is_file() and secret.encode() in path.read_bytes()
    ]
    assert (file.name, file.stat().st_mode & 0o077) == ("password", 0)
    commands = [child.as_dict(["cmdline"]) for child in psutil.Process().children(recursive=True)]
    assert served.stop() == []
    assert secret not in f"{served.said} {printed} {asked.stdout} {asked.stderr} {commands}"

    del project.env["PREFECT_API_URL"]
    again = serve()
    assert (again.api.password == served.api.password, password_from(served.link)) == (False, None)
    citewatch.research("How long is it, later?", urls=urls)  # This process knew the last password.
    eventually(
        lambda: "pick sentences" in again.api.task_names(again.api.latest_run("How long is it, later?"))
    )
    assert again.stop() == []


def test_only_the_address_of_a_running_server_leads_to_its_password(tmp_path):
    server, origin = server_on(4200, tmp_path), "http://127.0.0.1:4200"
    others = ["127.0.0.1:4201/api", "127.0.0.2:4200/api", "[::1]:4200/api", "localhost.test:4200/api"]
    with server.processes.hold(origin):
        server.announce(origin)
        assert server_at(f"{origin}/api/", tmp_path).folder == server.folder
        assert [other for other in others if server_at(f"http://{other}", tmp_path)] == []
    assert server_at(f"{origin}/api", tmp_path) is None


def test_a_ticket_gets_the_password_once_and_not_when_it_is_old(tmp_path):
    server = SharedServer(tmp_path)
    client = TestClient(with_sign_in(None, server, PASSWORD, "/"))

    def status(ticket):
        return client.post("/sign-in", headers={"ticket": ticket}).status_code

    old = new_link(server).partition("#")[2]
    os.utime(next(server.tickets.iterdir()), (0, time.time() - TICKET_SECONDS - 1))
    good = new_link(server).partition("#")[2]
    assert [status(ticket) for ticket in ("", "../password", old, good, good)] == [401, 401, 401, 200, 401]


@pytest.mark.heavy
def test_serve_with_a_password_behind_a_proxy(project, site, serve):
    site["/page"] = bridge_page()
    urls = [site.url("/page")]
    watch = {"name": "often", "question": QUESTION, "urls": urls, "schedule": "15s"}
    project.configure(watch=[watch], prefect={"allow_hosts": ["proxy.test"]})
    project.env["PREFECT_SERVER_API_AUTH_STRING"] = PASSWORD
    served = serve()
    del project.env["PREFECT_SERVER_API_AUTH_STRING"]
    assert httpx.post(f"{served.api.url}/flow_runs/filter").status_code == 401
    for host, code in (("proxy.test", 200), ("site.test", 403)):
        assert (
            httpx.get(served.origin, headers={"host": host, "origin": f"https://{host}"}).status_code == code
        )
    eventually(lambda: project.sql("SELECT 1 FROM runs WHERE watch = 'often' AND status = 'answered'"))
    eventually(lambda: "pick sentences" in str(served.api.post("/task_runs/filter")))
    served.api.delete(f"/deployments/{served.api.deployments()['watch/often']['id']}")

    with pytest.raises(citewatch.ServerError, match=r"wants a password.*PREFECT_API_AUTH_STRING"):
        citewatch.trigger(QUESTION, urls=urls)
    with served.api.named():
        assert quotes(citewatch.trigger(QUESTION, urls=urls)) == [length()]
    project.env["PREFECT_API_AUTH_STRING"] = "admin:wrong"
    assert "refused the password" in project.run("ask", QUESTION, "--url", *urls, code=2).stderr
    project.env["PREFECT_API_AUTH_STRING"] = PASSWORD
    project.run("ask", QUESTION, "--url", *urls)
    assert "correct horse" not in served.said + project.run("ui").stdout
    assert password_from(served.link) == PASSWORD
    assert served.stop() == []
    assert not any(
        b"correct horse" in path.read_bytes() for path in project.home.rglob("*") if path.is_file()
    )
