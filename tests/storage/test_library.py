import sqlite3
import subprocess
import tarfile
from contextlib import closing

import pytest

from citewatch.flows.steps.library import LibrarySearch
from citewatch.models.base import now
from citewatch.models.page_load import CachedPage
from citewatch.models.parts import Body
from citewatch.models.retrieval import Fetched
from citewatch.models.search import Query
from citewatch.settings import Settings
from citewatch.storage import library_index
from citewatch.storage.database import Store
from citewatch.storage.library_index import index_path
from citewatch.storage.pages import save_documents, save_pages
from citewatch.tasks.convert.converter import convert
from tests.support.project import ROOT

TEXTS = {
    "bridge": "The Varde Bridge is 1,210 metres long. Cafés line its quay.",
    "tunnel": "青函トンネルの全長は５３．８５ｋｍです。津軽海峡の下を通ります。",
    "tokyo": "東京都の人口は約1400万人です。",
    "kyoto": "京都の古い吊橋。",
    "german": "Die Brücken werden jährlich geprüft.",
    "russian": "Длина моста составляет два километра.",
    "setting": "The parameter work_mem limits sorting.",
}


def save(store, host="example.org", **texts):
    documents, pages = [], []
    for name, text in texts.items():
        url = f"https://{host}/{name}"
        body = Body(data=text.encode(), content_type="text/plain; charset=utf-8", url=url)
        documents.append(document := convert(body, Settings().convert).document)
        fetched = Fetched(requested_url=url, final_url=url, retrieved_at=now(), outcome="ok")
        ids = {"content_sha256": document.content_sha256, "document_id": document.document_id}
        pages.append(CachedPage(url=url, fetched=fetched, **ids))
    with store.writing() as db:
        save_documents(db, documents)
        save_pages(db, pages)


def found(store, text, settings=None, **options):
    rows, _ = LibrarySearch(store, settings or Settings(), print)(
        Query(engine="library", text=text, **options)
    )
    return [row["url"].rpartition("/")[2] for row in rows]


@pytest.fixture
def store(offline_project):
    store = Store(offline_project.home)
    save(store, **TEXTS)
    return store


@pytest.mark.parametrize(
    ("query", "page"),
    [
        ("How long are the bridges?", "bridge"),
        ("CAFE", "bridge"),
        ("1210", "bridge"),
        ("青函トンネルの長さはどれくらいですか", "tunnel"),
        ("ﾄﾝﾈﾙ", "tunnel"),
        ("海峡", "tunnel"),
        ("53.85km", "tunnel"),
        ("東京の人口は？", "tokyo"),
        ("橋", "kyoto"),
        ("Wann wird die Brücke geprüft?", "german"),
        ("мосты", "russian"),
        ("work_mem", "setting"),
        ('title:"Varde AND (NEAR* -x ^', "bridge"),
    ],
)
def test_the_right_page_comes_first(store, query, page):
    assert found(store, query)[0] == page


def test_what_matches_nothing_finds_nothing(store, tmp_path):
    assert found(store, "zymurgy") == found(store, "?!") == found(Store(tmp_path / "new"), "bridge") == []


def test_a_site_is_found_behind_any_number_of_better_pages(store):
    save(store, "example.net", **{f"p{number}": f"Varde Varde {number}" for number in range(40)})
    assert len(found(store, "Varde", limit=3)) == 3
    assert found(store, "Varde", limit=3, site="example.org") == ["bridge"]


def test_a_new_version_replaces_the_old_and_old_words_do_not_pile_up(store, monkeypatch):
    monkeypatch.setattr(library_index, "_SPARE_ROWS", 0)
    for version in range(8):
        save(store, bridge=f"It is painted colour{version}.")
        assert (found(store, f"colour{version}"), found(store, f"colour{version - 1}")) == (["bridge"], [])
    with closing(sqlite3.connect(index_path(store))) as index:
        assert index.execute("SELECT count(*) FROM words_docsize").fetchone()[0] <= 1.5 * len(TEXTS)


@pytest.mark.parametrize(
    "damage",
    [
        None,
        lambda data: b"",
        lambda data: b"no database" * 500,
        lambda data: data[: len(data) // 2],
        lambda data: data[:4096] + b"\xff" * (len(data) - 4096),
        lambda data: data[:60] + b"\0\0\0\x63" + data[64:],
    ],
    ids=["missing", "empty", "garbage", "cut", "overwritten", "another format"],
)
def test_the_index_is_made_again_for_its_owner_alone(store, damage):
    found(store, "Varde")
    path = index_path(store)
    path.write_bytes(damage(path.read_bytes())) if damage else path.unlink()
    assert found(store, "Varde") == ["bridge"]
    assert [each for each in store.home.rglob("*") if each.stat().st_mode & 0o077] == []


def test_an_interrupted_update_goes_on_where_it_stopped(store, monkeypatch):
    monkeypatch.setattr(library_index, "_AT_ONCE", 2)
    seen, updates = [], []

    def words(url, document):
        seen.append(url)
        if len(seen) == 6:
            raise KeyboardInterrupt
        return library_index.Words("", "", "word")

    with pytest.raises(KeyboardInterrupt):
        library_index.LibraryIndex(store, words, updates.append).search(["word"], 10, bool)
    assert len(library_index.LibraryIndex(store, words, updates.append).search(["word"], 10, bool)) == len(
        TEXTS
    )
    assert updates == [7, 3]


def test_several_processes_make_one_index(store, offline_project):
    line = ("search", "Varde", "--engine", "library", "--output", "links")
    started = [offline_project.start(*line, stdin=subprocess.DEVNULL) for _ in range(3)]
    save(store, late="Rye dough.")
    assert [each.communicate()[0] for each in started] == ["https://example.org/bridge\n"] * 3
    assert found(store, "rye") == ["late"]


def test_doctor_tries_it(store, offline_project):
    offline_project.configure(engines=["library"])
    assert "library: each took a search" in offline_project.run("doctor", "--search", code=None).stdout


def test_a_released_store_is_searched(tmp_path):
    with tarfile.open(ROOT / "tests/storage/released/0.1.0.tar.xz") as archive:
        archive.extractall(tmp_path / "old")
    store = Store(next((tmp_path / "old").rglob("citewatch.duckdb")).parent)
    assert found(store, "Varde Bridge", Settings(fetch={"allow_networks": ["127.0.0.0/8"]}))
