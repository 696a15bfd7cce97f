"""`auto` against a hub on loopback. Each run is a process of its own, as the hub's client reads its settings once."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import threading
from types import SimpleNamespace

import pytest

from citewatch.flows.runtime.progress import Tracker
from citewatch.inference import embedder
from citewatch.inference.errors import ModelError
from citewatch.inference.hub import download
from citewatch.inference.revisions import REVISIONS
from citewatch.judge.support import entailment
from citewatch.tasks.answer import reader
from citewatch.tasks.rank.reranker import ENGLISH, JUDGE, MULTILINGUAL
from tests.support.sources import source
from tests.support.tiny_model import save_model, weights_that_like
from tests.support.web import Reply

RUN = """
import json, sys
from citewatch.errors import InputError
from citewatch.models.document import Source
from citewatch.settings.root import Settings
from citewatch.tasks.answer.pick import pick_answer
from citewatch.tasks.rank.ranker import load_ranker, rank
from citewatch.text.questions import read_question

model, question, page = json.loads(sys.argv[1])
progress = []
try:
    settings = Settings(rank={"model": model, "embedder": "none"})
    ranker = load_ranker(settings, question, on_download=lambda *now: progress.append(now))
except InputError as error:
    result = {"error": str(error)}
else:
    sources = [Source.model_validate_json(page)]
    ranker.suit(sources)
    rank(read_question(question), sources, ranker)
    result = {"name": ranker.name, "notice": ranker.notice, "progress": progress}
print(json.dumps(result | {"imported": sorted({"onnxruntime", "huggingface_hub", "scipy"} & set(sys.modules))}))
"""


@pytest.fixture
def hub(site, tmp_path):
    site._server.RequestHandlerClass = type("Hub", (site._server.RequestHandlerClass,), {"do_HEAD": head})
    for file in save_model(tmp_path / "tiny", weights_that_like("granite")).iterdir():
        for name, revision in REVISIONS.items():
            headers = {"ETag": hashlib.sha256(file.read_bytes()).hexdigest(), "X-Repo-Commit": revision}
            site[f"/{name}/resolve/{revision}/{file.name}"] = Reply(file.read_bytes(), headers=headers)
    return site


def head(handler):
    handler._send = lambda reply: type(handler)._send(
        handler, Reply(b"", reply.status, headers=reply.headers | {"Content-Length": len(reply.body)})
    )
    handler.do_GET()
    del handler._send


@pytest.fixture
def machine(hub, tmp_path, monkeypatch):
    """One with empty caches, whose hub is ours."""
    for name in [name for name in os.environ if name.startswith("HF_")]:
        monkeypatch.delenv(name)
    variables = {"HF_ENDPOINT": hub.origin, "HF_HOME": tmp_path / "hf", "XDG_CACHE_HOME": tmp_path / "cache"}
    for name, value in (variables | {"HOME": tmp_path}).items():
        monkeypatch.setenv(name, str(value))


@pytest.fixture
def run(machine):
    def run(model="auto", question="How long is the bridge?", page="The bridge is long.", patience=60):
        variables = os.environ | {"HF_HUB_ETAG_TIMEOUT": str(patience)}
        given = json.dumps([model, question, source(page).model_dump_json()])
        done = subprocess.run(
            [sys.executable, "-c", RUN, given], env=variables, capture_output=True, timeout=120
        )
        assert done.stderr == b""
        return json.loads(done.stdout)

    return run


def test_a_model_is_fetched_once_with_progress(run, hub):
    first = run()
    assert (first["name"], first["notice"]) == (f"bm25+{ENGLISH}", None)
    done = [done for _, done, _ in first["progress"]]
    assert done == sorted(done)
    assert first["progress"][-1] == [ENGLISH, done[-1], done[-1]]
    hub.requests.clear()
    second = run()
    assert (second["name"], second["imported"], hub.requests) == (first["name"], ["onnxruntime"], [])


@pytest.mark.parametrize("question", ["橋の長さは？", "How long is the bridge?"])
def test_japanese_pages_get_the_multilingual_model(run, question):
    assert run(question=question, page="橋の長さは300メートルです。")["name"] == f"bm25+{MULTILINGUAL}"


def test_without_the_hub_bm25_serves_and_says_why(run, hub):
    hub.close()
    result = run()
    assert result["name"] == "bm25"
    assert "cannot be reached" in result["notice"]


def test_a_silent_hub_is_left_behind(run, hub):
    released = threading.Event()
    hub[f"/{ENGLISH}/resolve/{REVISIONS[ENGLISH]}/config.json"] = lambda request: (
        released.wait() and Reply(status=503)
    )
    result = run(patience=1)
    released.set()
    assert result["name"] == "bm25"
    assert ("silent" in result["notice"], "HF_HUB_ETAG_TIMEOUT" in result["notice"]) == (True, True)


def test_offline_mode_is_named(machine, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(ModelError, match="HF_HUB_OFFLINE is set"):
        download("owner/absent", None)


@pytest.mark.heavy
def test_blocked_xet_hosts_name_the_cure_and_it_works(run, hub, new_site, monkeypatch):
    blocked = new_site()
    token = {"X-Xet-Cas-Url": blocked.origin, "X-Xet-Access-Token": "t", "X-Xet-Token-Expiration": 2**33}
    hub["/token"] = Reply({}, headers=token)
    weights = hub.routes[f"/{ENGLISH}/resolve/{REVISIONS[ENGLISH]}/model.safetensors"]
    weights.headers |= {"X-Xet-Hash": "ab" * 32, "X-Xet-Refresh-Route": hub.url("/token")}
    assert ("HF_HUB_DISABLE_XET=1" in run()["notice"], bool(blocked.requests)) == (True, True)
    monkeypatch.setenv("HF_HUB_DISABLE_XET", "1")
    assert run()["name"] == f"bm25+{ENGLISH}"


def test_the_figure_never_runs_backwards_on_two_bars_or_with_two_models(monkeypatch, tmp_path):
    def on_two_bars(name, file, tqdm_class, **_):
        arrived, written = tqdm_class(), tqdm_class()
        for bar, count in ((arrived, 60), (written, 10), (arrived, 70), (written, 20)):
            bar.update(count)
        return save_model(tmp_path / file, weights_that_like("granite")) / file

    def told(*now):
        tracker.downloading(*now)
        tracker.downloading("other/model", 0, 5)

    metadata = SimpleNamespace(size=100, xet_file_data=None)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
    monkeypatch.setattr("huggingface_hub.get_hf_file_metadata", lambda *_, **__: metadata)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", on_two_bars)
    tracker, shown = Tracker(), []
    tracker.listeners.append(lambda progress: shown.append(progress.download))
    download("owner/absent", told)
    done = [done for _, done, _ in shown[: shown.index(None)]]
    assert (done[:3], done[-1]) == ([0, 60, 60], 299)
    assert done == sorted(done)


def test_a_named_model_that_is_missing_is_an_error(run):
    assert "owner/absent could not be downloaded: the hub has no such model" in run("owner/absent")["error"]


def test_bm25_alone_needs_no_heavy_library(run, hub):
    result = run("none")
    assert (result["name"], result["imported"], hub.requests) == ("bm25", [], [])


def test_every_default_model_is_pinned():
    assert set(REVISIONS) == {
        ENGLISH,
        MULTILINGUAL,
        JUDGE,
        embedder.ENGLISH,
        embedder.MULTILINGUAL,
        reader.ENGLISH,
        entailment.ENGLISH,
        entailment.MULTILINGUAL,
    }


@pytest.mark.heavy
def test_models_are_fetched_ahead_mended_and_carried_offline(offline_project, run, hub, tmp_path):
    project, graphs = offline_project, tmp_path / "cache/citewatch/models"
    project.configure(rank={"model": "auto"})
    assert project.run("models", "--english").stdout.count("is ready") == 4

    [weights] = (tmp_path / "hf").glob("hub/*ms-marco*/snapshots/*/model.safetensors")
    whole = weights.read_bytes()
    for file in (weights, *graphs.glob("*ms-marco*/model.onnx")):
        file.write_bytes(file.read_bytes()[:-100])
    assert f"{ENGLISH} is damaged" in " ".join(project.run("doctor", code=2).stdout.split())
    assert str(graphs) in project.run("models").stdout
    assert weights.read_bytes() == whole

    hub.close()
    shutil.rmtree(tmp_path / "hf")
    assert run()["name"] == f"bm25+{ENGLISH}"
    project.configure(verify={"model": "auto"})
    failed = project.run("models", code=2)
    assert (failed.stdout.count("is ready"), failed.stderr.count("could not be downloaded")) == (6, 2)


def test_a_truncated_download_is_fetched_again(run, tmp_path):
    run()
    [weights] = (tmp_path / "hf").glob("hub/*/snapshots/*/model.safetensors")
    weights.write_bytes(weights.read_bytes()[:-100])
    shutil.rmtree(tmp_path / "cache/citewatch")
    assert run()["name"] == f"bm25+{ENGLISH}"
