import pytest

from citewatch.tasks.rank.ranker import rank
from citewatch.tasks.review import review
from citewatch.text.questions import read_question
from tests.support.sources import source

QUESTION = "How long is the Alder Bridge?"
FACT = "The Alder Bridge is 1,280 metres long."


def reviewed(question, texts, ranker):
    sources = [source(text, number) for number, text in enumerate(texts)]
    return review(read_question(question), sources, rank(read_question(question), sources, ranker), ranker)


def test_every_page_gets_a_state_and_a_reason(bm25):
    texts = [FACT, "Boil the pasta for a long time.", FACT, "", "alder bridge long " * 30]
    assert [(each.state, each.cause.detail) for each in reviewed(QUESTION, texts, bm25)] == [
        ("relevant", "a passage has 3 of the question's 3 key terms"),
        ("irrelevant", "no passage bears on the question; the best has 1 of the question's 3 key terms"),
        ("superseded", "a copy of https://site0.example/page"),
        ("irrelevant", "it has no text to quote"),
        ("irrelevant", "it lists words and states nothing"),
    ]


@pytest.mark.parametrize(
    ("question", "text", "state"),
    [
        ("How many people live in Wendmouth?", "Wendmouth has a population of 48,200.", "relevant"),
        ("How long is the Alder Bridge, and who runs the ferry?", "Ellery runs the ferry.", "relevant"),
        ("青葉大橋の長さは？", "青葉大橋の全長は1280メートルです。", "relevant"),
        ("青葉大橋の長さは？", "今日は晴れて、みかんがよく売れました。", "irrelevant"),
    ],
)
def test_relevance_without_a_model(bm25, question, text, state):
    assert reviewed(question, [text], bm25)[0].state == state


def test_the_model_finds_a_page_that_has_no_word_of_the_question(likes_granite):
    reviews = reviewed(QUESTION, ["Its granite deck.", "Fine weather today."], likes_granite)
    assert [each.state for each in reviews] == ["relevant", "irrelevant"]


def test_words_overrule_the_model_only_for_a_part_of_the_question(likes_granite):
    assert reviewed(QUESTION, [FACT], likes_granite)[0].state == "irrelevant"
    both = "How long is the Alder Bridge, and who runs the ferry?"
    assert reviewed(both, [FACT], likes_granite)[0].state == "relevant"
