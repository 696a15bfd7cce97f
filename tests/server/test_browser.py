"""The server of `serve`, as a real browser meets it."""

import httpx
import pytest

import citewatch
from tests.support.bridge import QUESTION, bridge_page, length, page_that_links_to, quotes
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


def test_a_person_reviews_two_rounds_in_the_form_and_can_choose_the_original(project, site, serve):
    site["/mirror"] = site["/walks"] = page_that_links_to("/facts")
    site["/facts"] = bridge_page()
    served, urls = serve(), [site.url("/mirror"), site.url("/walks")]
    run = citewatch.trigger(QUESTION, urls=urls, review="manual", depth=2, wait=False)
    path = f"/flow_runs/{run.flow_run_id}"

    def open_form(number):
        eventually(lambda: served.api.post(f"{path}/input/filter", prefix=f"paused-{number}-schema"), 300)
        page.goto(f"{ui_addresses(served)[1]}/runs/flow-run/{run.flow_run_id}")
        page.get_by_role("button", name="Open menu").first.click()
        page.get_by_role("menuitem", name="Resume").click()
        form.get_by_text("to decide").wait_for()
        form.get_by_text("Keep waiting").wait_for()

    def send(*verdicts):
        form.get_by_role("textbox").first.fill("ana")
        for verdict in verdicts:
            form.locator("button", has_text="undecided").first.click()
            page.get_by_role("option", name=verdict, exact=True).click()
        form.get_by_role("button", name="Resume").click()

    with chromium() as browser:
        page = new_page(browser)
        form = page.get_by_role("dialog")
        page.goto(project.run("ui").stdout.split()[2])
        page.wait_for_url("**/dashboard*")
        open_form(1)
        assert f"much the same text as {urls[0]}" in form.inner_text()
        assert form.locator("a").count() == 0  # Prefect would open it over the form.
        send("irrelevant", "relevant")

        open_form(2)
        assert "1 page of 3 to decide in round 2" in form.inner_text()
        assert length() in form.inner_text()
        send("relevant")
        eventually(lambda: served.api.get(path)["state_type"] == "COMPLETED", 300)
        with page.expect_popup() as opened:
            page.get_by_role("link", name=urls[1], exact=True).click()
        opened.value.wait_for_url(urls[1])
    report = run.result()
    assert [(each.review_state, each.reviewed_by) for each in report.candidates] == [
        ("irrelevant", "ana"),
        ("relevant", "ana"),
        ("relevant", "ana"),
    ]
    assert (quotes(report), served.stop()) == ([length()], [])
