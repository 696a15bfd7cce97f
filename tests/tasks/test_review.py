import pytest

from citewatch.orchestration.task import inline_tasks
from citewatch.tasks.decide import decide
from citewatch.tasks.evidence import picked, review_pages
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


def decided_pages(texts, ranker, verdicts, *, is_manual=True):
    """`verdicts` are a person's, by the page's place."""
    sources = [source(text, number) for number, text in enumerate(texts)]
    decisions = {
        sources[place].candidate_id: decide(QUESTION, sources[place], state, "", "ana")
        for place, state in verdicts.items()
    }
    with inline_tasks():
        pages = review_pages(read_question(QUESTION), sources, ranker, decisions, is_manual=is_manual)
        return pages, picked(read_question(QUESTION), pages, ranker, None)


def test_a_reviewer_is_offered_both_a_copy_and_its_original(bm25):
    pages, _ = decided_pages([FACT, FACT], bm25, {})
    assert [each.state for each in pages.reviews] == ["needs_review"] * 2
    assert "https://site0.example/page" in pages.reviews[1].cause.sentence
    assert [each.text for each in pages.passages] == [FACT, FACT]


@pytest.mark.parametrize(
    ("verdicts", "is_manual", "states", "cited"),
    [
        ({0: "irrelevant"}, True, ["irrelevant", "needs_review"], []),
        ({0: "irrelevant", 1: "relevant"}, True, ["irrelevant", "relevant"], [1]),
        ({0: "relevant"}, True, ["relevant", "superseded"], [0]),
        ({1: "relevant"}, True, ["superseded", "relevant"], [1]),
        ({0: "relevant", 1: "relevant"}, True, ["relevant", "relevant"], [0]),
        ({0: "superseded"}, False, ["superseded", "relevant"], [1]),
    ],
)
def test_only_a_page_that_stands_hides_its_copy(bm25, verdicts, is_manual, states, cited):
    pages, found = decided_pages([FACT, FACT], bm25, verdicts, is_manual=is_manual)
    assert [each.state for each in pages.reviews] == states
    assert [each.candidate_id for claim in found.claims for each in claim.citations] == [
        pages.sources[place].candidate_id for place in cited
    ]


def test_a_page_that_was_turned_down_or_never_judged_is_no_nearest_text(bm25):
    rumour, walk = "The Alder Bridge is 9,000 metres long.", "People like to walk over the Alder Bridge."
    pages, found = decided_pages([rumour, FACT, walk], bm25, {0: "irrelevant", 2: "relevant"})
    assert ([each.text for each in found.nearest], found.claims) == ([walk], [])
    assert rumour not in [each.text for each in pages.passages]
    for is_manual in (True, False):
        pages, found = decided_pages([rumour], bm25, {0: "irrelevant"}, is_manual=is_manual)
        assert (pages.passages, found.nearest) == ([], [])
    assert decided_pages([rumour, FACT], bm25, {0: "irrelevant"})[1].nearest == []
