import random
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from citewatch.errors import InputError
from citewatch.models.parts import Span
from citewatch.settings.root import Settings
from citewatch.tasks.rank.order import LISTED_PER_SOURCE
from citewatch.tasks.rank.ranker import check_ranker_settings, rank
from citewatch.text.query import QueryTerms
from citewatch.text.questions import read_question
from citewatch.text.terms import terms
from tests.support.sources import source

QUESTION = "How long is the Alder Bridge?"
FACT = "The Alder Bridge is 1,280 metres long."
FILLER = [f"Stall {name} of the market sells fish and fresh bread every morning." for name in "ABCDEFGHIJKL"]


def test_the_passage_that_answers_comes_first_with_its_offsets(bm25):
    pages = [source("\n".join(FILLER[:4])), source("\n".join([*FILLER[4:], FACT]), 1)]
    passages = rank(read_question(QUESTION), pages, bm25).passages
    first = passages[0]
    assert first.text == FACT == pages[1].document.text[first.start : first.end]
    assert len(passages) >= 10
    assert [each.score for each in passages] == sorted((each.score for each in passages), reverse=True)


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("Which cities were flooded?", "The flooding reached every city."),
        ("Who wrote it?", "It was written by Holt."),
        ("What color is it?", "Its colour is red."),
        ("Is the colour fast?", "Colors fade."),
        ("cafe zurich", "Das Café in Zürich."),
        ("profit", "The proﬁt rose."),
        ("Welche Brücken gibt es?", "Die Brücke ist alt."),
        ("ＡＢＣ商店の住所", "abc商店は港区にある。"),
        ("สะพานยาวเท่าไร", "สะพานนี้ยาวสามร้อยเมตร"),
    ],
)
def test_other_forms_of_a_word_match(bm25, question, text):
    assert rank(read_question(question), [source(f"{FILLER[0]}\n{text}")], bm25).passages[0].text == text


@given(st.lists(st.sampled_from(["bridge", "Bridges", "abridged", "3.11", "3.1", "C++", "c", "city", "-"])))
def test_the_quick_count_agrees_with_splitting_into_terms(words):
    query, text = QueryTerms("bridges of cities in C++ 3.11"), " ".join(words)
    assert query.count(text) == Counter(term for term in terms(text) if term in query.weights)


def test_a_title_and_a_heading_say_what_a_passage_is_about(bm25):
    pages = [
        source("It is 410 m long.", title="Birch Viaduct"),
        source("It is 1,280 m long.", 1, title="Alder Bridge"),
    ]
    assert rank(read_question(QUESTION), pages, bm25).passages[0].text == "It is 1,280 m long."
    page = source("It is 410 m long.\nIt is 1,280 m long.")
    spans = [Span(0, 17, labels=("Birch Viaduct",)), Span(18, 37, labels=("Alder Bridge",))]
    page = page.replace(document=page.document.replace(spans=spans))
    assert rank(read_question(QUESTION), [page], bm25).passages[0].text == "It is 1,280 m long."


def test_one_sentence_is_found_in_chinese_without_spaces(bm25, read):
    chance, fact = random.Random(0), "青龙大桥的全长是一千二百八十米。"
    sentences = [
        "".join(chance.choices("天地人山水风云日月花草树木春夏秋冬", k=24)) + "。" for _ in range(200)
    ]
    page = read("".join([*sentences[:130], fact, *sentences[130:]]))
    passages = rank(read_question("青龙大桥有多长？"), [page], bm25).passages
    assert fact in passages[0].text
    assert max(span.end - span.start for span in page.document.spans) <= 600


@pytest.mark.parametrize("separator", ["\n", " "])
def test_a_huge_vocabulary_does_not_beat_a_short_page(bm25, read, separator):
    words = [f"word{n}" if n % 50 else "alder bridge long" for n in range(190_000)]
    vocabulary = read(separator.join(words))
    assert len(vocabulary.document.text) > 2_000_000
    passages = rank(read_question(QUESTION), [vocabulary, source(FACT, 1)], bm25).passages
    assert passages[0].text == FACT
    assert len(passages) <= LISTED_PER_SOURCE + 1


def test_no_page_fills_the_ranking_and_each_has_a_place(bm25):
    wordy = source("\n".join(f"The Alder Bridge is long, says visitor {n}." for n in range(100)))
    others = [source(text, number) for number, text in enumerate(FILLER, 1)]
    shown = Counter(
        each.retrieval_id for each in rank(read_question(QUESTION), [wordy, *others], bm25).passages
    )
    assert shown["run-r0"] == LISTED_PER_SOURCE
    assert len(shown) == 1 + len(others)


def test_a_repost_is_a_copy_of_the_first_or_the_preferred_page(bm25):
    text = "\n".join([FACT, *FILLER])
    repost = source(f"{text}\nShare this post.", 1)
    ranking = rank(read_question(QUESTION), [source(text), repost], bm25)
    assert ranking.copies == {"run-r1": "run-r0"}
    assert {each.retrieval_id for each in ranking.passages} == {"run-r0"}
    assert rank(read_question(QUESTION), [source(text), repost.replace(preferred=True)], bm25).copies == {
        "run-r0": "run-r1"
    }


@pytest.mark.parametrize("other", [FACT.replace("1,280", "1,350"), FACT.replace(" is ", " is not ")])
def test_a_copy_with_another_fact_is_no_copy(bm25, other):
    pages = [source("\n".join([fact, *FILLER]), number) for number, fact in enumerate([FACT, other])]
    assert rank(read_question(QUESTION), pages, bm25).copies == {}


def test_a_preferred_page_leads_only_if_it_is_relevant(bm25):
    def first(text):
        return (
            rank(read_question(QUESTION), [source(FACT), source(text, 1, preferred=True)], bm25)
            .passages[0]
            .retrieval_id
        )

    assert first("The Alder Bridge spans 1,280 m.") == "run-r1"
    assert first(FILLER[0]) == "run-r0"


def test_the_model_overrules_the_words(likes_granite):
    page = source(f"{FACT}\nThe bridge is of granite.")
    assert (
        rank(read_question(QUESTION), [page], likes_granite).passages[0].text == "The bridge is of granite."
    )
    assert likes_granite.name.startswith("bm25+")


@pytest.mark.parametrize("question", ["?", "the of", "(a+)+$ [", "x" * 5000])
def test_any_question_can_be_ranked(bm25, question):
    assert [
        each.text for each in rank(read_question(question), [source(FACT), source("", 1)], bm25).passages
    ] == [FACT]


@pytest.mark.parametrize("model", ["", "Auto", "/no/such/folder"])
def test_a_model_that_is_no_name_or_folder_is_refused(model):
    with pytest.raises(InputError, match="neither a folder nor a name"):
        check_ranker_settings(Settings(rank={"model": model}))
