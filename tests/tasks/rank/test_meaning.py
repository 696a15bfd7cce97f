import pytest

from benchmarks.runs import one_round
from citewatch.inference.embedder import Embedder
from citewatch.settings.root import Settings
from citewatch.tasks.look.find import find
from citewatch.tasks.rank import meaning
from citewatch.tasks.rank.ranker import load_ranker, rank
from citewatch.text.questions import read_question
from tests.support.sources import source

QUESTION = "How do I stop it hogging my internet connection?"
FACT = "The upload rate limit caps the network bandwidth that a transfer may use."
FILLER = [f"Stall {number} of the market will stop selling fish at noon." for number in range(50)]
MANUAL = source("\n".join([*FILLER, FACT]), 1)
PAGES = [source("The bakery opens at dawn."), MANUAL]


@pytest.fixture
def ranker(tmp_path):
    return load_ranker(Settings(home=tmp_path), QUESTION)


@pytest.fixture
def embedded(monkeypatch):
    """The texts that the embedder was asked for."""
    texts, vectors = [], Embedder.vectors
    monkeypatch.setattr(Embedder, "vectors", lambda self, given: texts.extend(given) or vectors(self, given))
    return texts


def first(ranker, question=QUESTION):
    return rank(read_question(question), PAGES, ranker).passages[0].text


def test_a_passage_with_none_of_the_words_comes_first_and_its_page_is_kept(ranker):
    reviewed, _ = one_round(read_question(QUESTION), PAGES, ranker, None)
    assert reviewed.passages[0].text == FACT
    assert [review.state for review in reviewed.reviews] == ["irrelevant", "relevant"]


def test_a_short_name_finds_the_page_with_the_full_one(ranker):
    pages = [
        source("Redis keeps its keys in memory.", title="Redis"),
        source("PostgreSQL is a relational database server.", 1, title="PostgreSQL"),
    ]
    reviewed, _ = one_round(read_question("Postgres"), pages, ranker, None)
    assert list(reviewed.evidence.sources) == ["run-r1"]


def test_an_easy_question_embeds_nothing(ranker, embedded):
    _, found = one_round(read_question("What does the upload rate limit cap?"), PAGES, ranker, None)
    assert found.claims[0].text == FACT
    assert embedded == []


def test_vectors_are_kept_and_a_damaged_file_is_made_again(ranker, embedded, tmp_path):
    assert first(ranker) == FACT
    embedded.clear()
    assert first(ranker) == FACT
    assert embedded == [QUESTION]
    for path in (tmp_path / "vectors").iterdir():
        assert path.stat().st_mode & 0o077 == 0
        data = path.read_bytes()
        path.write_bytes(data[: len(data) // 2] + bytes(64) + data[len(data) // 2 + 64 :])
    assert first(ranker) == FACT
    assert FACT in embedded


def test_a_home_that_cannot_keep_vectors_still_ranks(ranker, tmp_path):
    (tmp_path / "vectors").write_text("")
    assert first(ranker) == FACT


def test_embedding_is_bounded_by_a_cap_and_by_the_time_left(ranker, embedded, monkeypatch):
    monkeypatch.setattr(meaning, "MOST_COMPARED", 5)
    first(ranker)
    assert len(embedded) == 1 + 5
    embedded.clear()
    ranker.seconds_left = lambda: 0
    assert first(ranker) != FACT
    assert embedded == []


def test_find_turns_to_meaning_only_where_the_words_fail(ranker, embedded):
    assert find("upload rate", PAGES, ranker=ranker)[0].text == FACT
    assert embedded == []
    assert find("throttle internet speed", PAGES) == []
    assert [passage.text for passage in find("throttle internet speed", PAGES, ranker=ranker)] == [FACT]
