import select
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from citewatch.errors import InputError
from citewatch.settings import Settings
from citewatch.tasks.fetch.browser import require_renderer
from tests.support.web import Reply, redirect


def shell(script):
    return f"<!doctype html><body><div id=app></div><script>{script}</script></body>"


def script(source):
    return Reply(source, type="text/javascript")


@pytest.fixture
def fetcher(new_fetcher):
    return new_fetcher(timeout="120s")


def test_a_missing_browser_names_the_cure(tmp_path, new_fetcher, site):
    with pytest.raises(InputError, match=r"fetch\.browser|pip install"):
        require_renderer(Settings(fetch={"browser": tmp_path / "chromium"}))
    assert new_fetcher(browser=tmp_path / "chromium").render(site.url("/")).outcome == "unreadable"


@pytest.mark.heavy
def test_a_shell_is_rendered_from_its_scripts_and_data(fetcher, site):
    page = "<meta charset=shift_jis><style>.x{display:none}</style><p class=x>隠</p><div id=app></div>"
    site["/start"] = Reply(status=302, headers={"Location": "/app/", "Set-Cookie": "s=1"})
    site["/app/"] = Reply(
        (page + "<script src=old.js></script><img src=/a.png>").encode("shift_jis"),
        type="text/html",
        headers={"ETag": '"1"'},
    )
    site["/app/old.js"] = redirect("/new.js")
    site["/new.js"] = script(
        "fetch('/api', {method: 'POST', body: '{\"n\": 5}'})"
        ".then(r => r.json()).then(data => app.textContent = data.text)"
    )
    site["/api"] = lambda request: {"text": f"価格は{request.json['n']}円 {request.headers['Cookie']}"}
    fetched = fetcher.render(site.url("/start"))
    assert (fetched.outcome, fetched.final_url, fetched.etag) == ("ok", site.url("/app/"), None)
    assert fetched.content_type == "text/html; charset=utf-8"
    assert "価格は5円 s=1" in fetched.body.decode()
    assert '<p class="x" hidden="">隠' in fetched.body.decode()
    assert (site.hits("/app/"), site.hits("/a.png")) == (1, 0)
    assert all(request.headers["User-Agent"].startswith("citewatch/") for request in site.requests)


@pytest.mark.heavy
def test_nothing_leaves_the_browser_but_through_the_policy(fetcher, site):
    with socket.create_server(("127.0.0.2", 0)) as tcp, socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.2", 0))
        closed = f"127.0.0.2:{tcp.getsockname()[1]}"
        site["/bounce"] = redirect(f"http://{closed}/")
        site["/worker.js"] = script(f"fetch('http://{closed}/'); new WebSocket('ws://{closed}/')")
        hints = "".join(f"<link rel={rel} href=http://{closed}/>" for rel in ("prefetch", "preconnect"))
        site["/"] = shell(f"""
            const url = 'http://{closed}/';
            const peer = new RTCPeerConnection({{iceServers: [
                {{urls: 'stun:127.0.0.2:{udp.getsockname()[1]}'}},
                {{urls: 'turn:{closed}?transport=tcp', username: 'u', credential: 'c'}}]}});
            peer.createDataChannel('d');
            peer.setLocalDescription();
            navigator.serviceWorker.register('/worker.js');
            navigator.sendBeacon(url);
            new Worker('/worker.js'); new SharedWorker('/worker.js'); new EventSource(url); open(url);
            const closing = new Promise(done => new WebSocket('ws://{closed}/').onclose = done);
            Promise.allSettled([fetch(url), fetch('/bounce'), closing])
                .then(() => app.textContent = 'all ' + 'tried');
        """) + (
            f"{hints}<iframe src=http://{closed}/></iframe><script async src=/bounce></script>"
            f'<script type=speculationrules>{{"prefetch": [{{"urls": ["http://{closed}/"]}}]}}</script>'
        )
        fetched = fetcher.render(site.url("/"))
        assert b"all tried" in fetched.body
        assert select.select([tcp, udp], [], [], 0)[0] == []


@pytest.mark.heavy
def test_a_page_cannot_read_an_origin_that_does_not_share(fetcher, site, new_site):
    other = new_site()
    other["/private"] = "secret"
    other["/shared"] = Reply("open", headers={"Access-Control-Allow-Origin": "*"})
    site["/bounce"] = redirect(other.url("/private"))
    site["/"] = shell(f"""
        Promise.all(['{other.url("/private")}', '/bounce', '{other.url("/shared")}']
            .map(url => fetch(url).then(r => r.text(), () => 'no'))).then(all => app.textContent = all)
    """)
    assert b">no,no,open<" in fetcher.render(site.url("/")).body


@pytest.mark.heavy
def test_a_script_that_navigates_is_followed_under_the_policy(fetcher, site, new_site):
    closed = new_site("127.0.0.2")
    site["/"] = shell("location = '/next'")
    site["/next"] = redirect("/end")
    site["/end"] = shell("app.textContent = 'at ' + location.pathname")
    site["/away"] = shell(f"location = '{closed.url('/')}'")
    fetched = fetcher.render(site.url("/"))
    assert (fetched.redirects, fetched.final_url) == ([site.url("/"), site.url("/next")], site.url("/end"))
    assert b"at /end" in fetched.body
    assert fetcher.render(site.url("/away")).outcome == "blocked"
    assert closed.requests == []


@pytest.mark.heavy
def test_a_script_that_never_ends_is_stopped_with_its_browser(fetcher, site):
    spinning = threading.Event()
    site["/ping"] = lambda request: spinning.set() or ""
    site["/"] = shell("const x = new XMLHttpRequest; x.open('GET', '/ping', false); x.send(); for (;;);")
    before = set(psutil.Process().children(recursive=True))
    with ThreadPoolExecutor() as threads:
        rendering = threads.submit(fetcher.render, site.url("/"))
        assert spinning.wait(100)
        started = set(psutil.Process().children(recursive=True)) - before
        fetcher.close()
        assert "Stopped" in rendering.result().detail
    assert started
    assert psutil.wait_procs(started, timeout=60)[1] == []


@pytest.mark.heavy
def test_a_script_cannot_ask_the_proxy_for_a_name_that_cannot_be_public(new_fetcher, site, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", site.origin)
    site["/"] = shell("") + "".join(
        f"<script src=http://{host}.test/{host}.js></script>" for host in ("wiki", "cdn")
    )
    site["/wiki.js"] = site["/cdn.js"] = script("app.textContent += 'ran'")
    fetched = new_fetcher(timeout="120s", allow_names=["cdn.test"]).render(site.url("/"))
    assert (fetched.outcome, site.hits("/cdn.js"), site.hits("/wiki.js")) == ("ok", 1, 0)
