"""The server of `serve`, as a real browser meets it."""

import httpx
import pytest

import citewatch
from tests.support.bridge import QUESTION, bridge_page, length, quotes
from tests.support.browser import chromium
from tests.support.project import eventually
from tests.support.web import article

pytestmark = pytest.mark.heavy

ATTEMPTS = """async ({api, start, password}) => {
    const tried = (url, options) => fetch(url, options).then(reply => reply.status, () => "blocked");
    const headers = password ? {authorization: `Basic ${btoa(password)}`} : {};
    const json = {method: "POST", headers: {...headers, "content-type": "application/json"}, body: "{}"};
    // A Blob has no content type, so the browser sends it without asking the server first.
    await tried(start, {method: "POST", mode: "no-cors", body: new Blob(["{}"])});
    const socket = new WebSocket(api.replace("http", "ws") + "/events/out", "prefect");
    const answer = new Promise(done => {
        socket.onopen = () => socket.send(JSON.stringify({type: "auth", token: password}));
        socket.onmessage = message => done(JSON.parse(message.data).type);
        socket.onclose = event => done(event.code == 1008 ? "refused" : "blocked");
    });
    return [await tried(api + "/admin/version", {headers}), await tried(start, json), await answer];
}"""
STORED = "atob(localStorage.getItem('prefect-password'))"


def new_page(browser):
    page = browser.new_page()
    page.set_default_timeout(90_000)
    return page


def ui_addresses(served):
    offered = httpx.get(f"{served.origin}/ui-settings").json()
    return [served.origin + offered[f"{ui}_base_url"].rstrip("/") for ui in ("v1", "v2")]


def test_the_link_signs_one_browser_in_and_no_other_page_can_do_anything(project, site, serve):
    served = serve()
    flow = served.api.post("/flows/", name="harmless")["id"]
    deployment = served.api.post("/deployments/", name="never-served", flow_id=flow)["id"]
    targets = {"api": served.api.url, "start": f"{served.api.url}/deployments/{deployment}/create_flow_run"}
    runs = {"deployment_id": {"any_": [deployment]}}
    site["/other"] = article("Another site", "Its scripts are not to be trusted.")
    with chromium() as browser:
        page = new_page(browser)
        page.goto(served.link)
        page.wait_for_url("**/dashboard*")

        stranger = new_page(browser)
        for ui in ui_addresses(served):
            stranger.goto(f"{ui}/deployments")
            stranger.locator("input[type=password]").wait_for()
            assert "never-served" not in stranger.content()
        stranger.goto(served.link)
        stranger.get_by_text("citewatch ui").wait_for()
        assert stranger.evaluate(ATTEMPTS, targets) == [401, 401, "refused"]

        page.goto(site.url("/other"))
        assert page.evaluate(ATTEMPTS, targets | {"password": served.api.password}) == ["blocked"] * 3
        with page.expect_response(f"{served.origin}/") as framed:
            page.set_content(f'<iframe src="{served.origin}/"></iframe>')
        assert framed.value.status == 403
        assert served.api.flow_runs(**runs) == []

        for ui in ui_addresses(served):
            page.goto(site.url("/other"))
            page.set_content(f'<a href="{ui}/deployments">the UI</a>')
            page.get_by_text("the UI").click()
            page.get_by_text("never-served").first.wait_for()
            assert page.url.startswith(f"{ui}/deployments")
        # The same script, signed in and on the server's own page, does start a run.
        signed_in = targets | {"password": page.evaluate(STORED)}
        assert page.evaluate(ATTEMPTS, signed_in) == [200, 201, "auth_success"]
        assert len(served.api.flow_runs(**runs)) == 1

        page.goto(served.link)  # A used link still leads its own browser to the UI.
        page.wait_for_url("**/dashboard*")
    sent = {request.headers.get(name) for request in site.requests for name in ("Cookie", "Authorization")}
    assert (sent, served.stop()) == ({None}, [])


def test_the_review_form_works_once_signed_in(project, site, serve):
    site["/page"] = bridge_page()
    served = serve()
    run = citewatch.trigger(QUESTION, urls=[site.url("/page")], review="manual", wait=False)
    assert run.result().status == "awaiting_review"
    eventually(lambda: served.api.post(f"/flow_runs/{run.flow_run_id}/input/filter", prefix="paused"))
    with chromium() as browser:
        page = new_page(browser)
        page.goto(project.run("ui").stdout.split()[2])
        page.wait_for_url("**/dashboard*")
        page.goto(f"{ui_addresses(served)[1]}/runs/flow-run/{run.flow_run_id}")
        page.get_by_role("button", name="Open menu").first.click()
        page.get_by_role("menuitem", name="Resume").click()
        form = page.get_by_role("dialog")
        form.get_by_role("textbox").first.fill("ana")
        form.locator("button", has_text="undecided").click()
        page.get_by_role("option", name="relevant", exact=True).click()
        form.get_by_role("button", name="Resume").click()
        eventually(lambda: served.api.get(f"/flow_runs/{run.flow_run_id}")["state_type"] == "COMPLETED", 180)
    report = run.result()
    assert (quotes(report), report.candidates[0].reviewed_by, served.stop()) == ([length()], "ana", [])
