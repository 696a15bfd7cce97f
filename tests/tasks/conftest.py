from functools import cache

import pytest

from benchmarks.runs import one_round
from citewatch.models.parts import Body
from citewatch.settings.convert import ConvertSettings
from citewatch.settings.root import Settings
from citewatch.tasks.convert.converter import convert
from citewatch.tasks.rank.ranker import load_ranker
from citewatch.text.questions import read_question
from tests.support.sources import source
from tests.support.tiny_model import save_model, weights_that_like


@pytest.fixture(scope="session")
def bm25():
    return load_ranker(Settings(rank={"model": "none"}), "")


@pytest.fixture
def likes_granite(tmp_path):
    """A reranker that finds a text good if and only if it has the word `granite`."""
    folder = save_model(tmp_path / "model", weights_that_like("granite"))
    return load_ranker(Settings(home=tmp_path, rank={"model": str(folder)}), "")


@pytest.fixture(scope="session")
def read():
    """A page, through the real converter."""

    @cache
    def read(text, media_type="text/plain", number=0):
        body = Body(data=text.encode(), content_type=f"{media_type}; charset=utf-8", url="https://a.example/")
        return source("", number).replace(document=convert(body, ConvertSettings()).document)

    return read


@pytest.fixture
def answered(bm25):
    """Ranks, reviews and picks, and checks that each quote is exact."""

    def answered(question, *sources, ranker=bm25, reader=None, as_of=None, subject=None):
        reviewed, found = one_round(read_question(question, as_of, subject), list(sources), ranker, reader)
        kept = {each.retrieval.retrieval_id: each for each in reviewed.sources}
        for each in found.answers:
            assert each.span or each.text is None or each.text in found.claims[each.claims[0]].text
        for each in found.nearest:
            assert kept[each.retrieval_id].document.text[each.start : each.end] == each.text
        for claim in found.claims:
            assert claim.text == claim.citations[0].quote
            for each in claim.citations:
                assert kept[each.retrieval_id].document.text[each.start : each.end] == each.quote
        return found

    return answered


@pytest.fixture
def answer(answered):
    return lambda *given, **options: answered(*given, **options).claims
