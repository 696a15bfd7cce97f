"""From a scripted model's reply to the answer, through the prompt and the client."""

import pytest

from citewatch.llm.chat import Chat
from citewatch.models.answer import Gap
from citewatch.tasks.answer.build import build_answer
from citewatch.tasks.answer.checking import in_passages
from citewatch.tasks.answer.generate import MAX_CLAIMS, generate
from citewatch.tasks.answer.prompt import Turn, build_prompt
from citewatch.text.questions import read_question
from tests.support.chat import ChatServer, answer, calculated, claim, concluded, short
from tests.support.conversation import conversation_of
from tests.support.sources import evidence, source

QUESTION = "How long is the Aster Bridge, and what is its toll?"
LENGTH, OTHER_LENGTH = "The Aster Bridge is 1,200 m long.", "The Aster Bridge is 1,350 m long."
OPENED = "The Aster Bridge opened in 1998."


@pytest.fixture
def build(site, rules):
    def run(reply, *texts, question=QUESTION, **settings):
        found = evidence(*(source(text, n) for n, text in enumerate(texts or [LENGTH, OPENED, OTHER_LENGTH])))
        llm = ChatServer(site, reply).settings(**settings)
        conversation = conversation_of(found)
        prompt = build_prompt(read_question(question), conversation, Turn(0), llm.max_input_tokens)
        with Chat(llm) as chat:
            draft = generate(prompt, chat)
        if isinstance(draft, Gap):
            return draft
        built = build_answer(read_question(question), draft, in_passages(conversation), found.sources, rules)
        for citation in (citation for each in built.claims for citation in each.citations):
            text = found.sources[citation.retrieval_id].document.text
            assert text[citation.start : citation.end] == citation.quote
        return built

    return run


def cited(built):
    return [[(each.candidate_id, each.quote) for each in kept.citations] for kept in built.claims]


def test_a_claim_keeps_the_models_words_and_the_sources_quote(build):
    built = build(answer(claim("The Aster Bridge is 1.2 km long.", "the aster bridge is １,２００  m long.")))
    assert built.claims[0].text == "The Aster Bridge is 1.2 km long."
    assert cited(built) == [[("source-0", LENGTH)]]


@pytest.mark.parametrize("passage", [0, 1, 4, -1, "2", "[2]", None])
def test_a_quote_is_found_whatever_number_it_is_given(build, passage):
    assert cited(build(answer(claim(OPENED, passage=passage)))) == [[("source-1", OPENED)]]


def test_the_named_passage_is_tried_first(build):
    assert cited(build(answer(claim(OPENED, passage=2)), OPENED, OPENED)) == [[("source-1", OPENED)]]


@pytest.mark.parametrize(
    ("drafted", "words"),
    [
        (claim("The toll is $4.", passage=4), "none of the passages"),
        (claim(LENGTH, ""), "none of the passages"),
        ({"text": LENGTH}, "cites nothing"),
        (claim("[1] https://made.example/paper", LENGTH), "no words"),
        (claim("The Aster Bridge is 1,500 m long.", LENGTH), "1,200 m where the claim has 1,500 m"),
        (claim("The Birch Bridge is 1,200 m long.", LENGTH), "Birch Bridge"),
        (claim("The Aster Bridge is unsafe.", LENGTH), "words"),
        (claim(f"{LENGTH[:-1]} `https://made.example`.", LENGTH), "made.example"),
    ],
)
def test_what_fails_is_rejected_with_its_reason(build, drafted, words):
    built = build(answer(drafted))
    assert built.claims == []
    assert words in built.rejected[0].reason


def test_a_passage_that_was_not_sent_cannot_be_quoted(build):
    texts = [f"Gallery {number} shows pictures of the river and its many boats." for number in range(200)]
    built = build(answer(claim(LENGTH)), "\n".join([*texts, LENGTH * 3]))
    assert "none of the passages" in built.rejected[0].reason


@pytest.mark.parametrize(
    ("text", "quote", "page"),
    [
        ("The bridge is open to trucks.", "open to trucks", "The bridge is not open to trucks."),
        ("The toll will rise.", "the toll will rise", "It is not true that the toll will rise."),
        ("The bridge is 200 m long.", "200 m long", "The bridge is 1,200 m long."),
        ("橋は通行できる。", "橋は通行でき", "橋は通行できない。"),
    ],
)
def test_a_clipped_quote_is_judged_with_its_whole_sentence(build, text, quote, page):
    built = build(answer(claim(text, quote)), page)
    assert (built.claims, len(built.rejected)) == ([], 1)


@pytest.mark.parametrize("quote", ["The", "Bridge is 1,200 m long"])
def test_a_quote_is_shown_as_its_whole_sentence(build, quote):
    assert cited(build(answer(claim(LENGTH, quote)))) == [[("source-0", LENGTH)]]


def test_a_quote_that_the_verifier_did_not_need_is_shown_if_it_bears_the_claim(build):
    toll, cash = "The toll for cars on the Aster Bridge is $12 each way.", "Only cash is taken."
    page = f"{toll}\nIt is painted red.\n{cash}"
    text = "The cash toll for cars on the Aster Bridge is $12 each way."
    built = build(answer(claim(text, "Only cash", "It is painted", "The toll")), page)
    assert cited(built) == [[("source-0", toll), ("source-0", cash)]]


def test_only_the_citations_that_bear_the_claim_are_kept(build):
    built = build(answer(claim(LENGTH, OTHER_LENGTH, "Made up.", LENGTH, OPENED, LENGTH)))
    assert cited(built) == [[("source-0", LENGTH)]]


def test_two_quotes_can_bear_a_claim_together(build):
    built = build(answer(claim("The Aster Bridge opened in 1998 and is 1,200 m long.", OPENED, LENGTH)))
    assert cited(built) == [[("source-1", OPENED), ("source-0", LENGTH)]]


def test_a_repeated_claim_is_one_claim(build):
    built = build(answer(claim(LENGTH), claim(f"{LENGTH} [2]", LENGTH, passage=2)), LENGTH, LENGTH)
    assert cited(built) == [[("source-0", LENGTH), ("source-1", LENGTH)]]


def test_a_pages_own_marks_and_links_do_not_become_ours(build):
    page = f"{LENGTH[:-1]} [2] (https://doi.org/10.1000/182)."
    built = build(answer(claim(page)), page, OPENED)
    assert built.claims[0].text == LENGTH
    assert cited(built) == [[("source-0", page)]]


@pytest.mark.parametrize(
    ("page", "proposed", "scope"),
    [
        ("In Japan, the toll is $4.", None, "In Japan"),
        ("In Japan, the toll is $4.", "Japan", "Japan"),
        ("In Japan, the toll is $4.", "Germany", "In Japan"),
        ("Before version 2.1, the toll is $4.", "version 2.1", "Before version 2.1"),
        ("As of March 2024, the toll is $4 in Japan.", "Japan", "As of March 2024; Japan"),
        ("For trucks, the toll is $4.", "trucks [1]", "trucks"),
        ("The toll is $4.", "Visit our shop", None),
        ("The toll is $4.", "", None),
    ],
)
def test_the_sources_scope_stays_and_an_invented_one_goes(build, page, proposed, scope):
    built = build(answer(claim("The toll is $4.", "the toll is $4", scope=proposed)), page)
    assert built.claims[0].scope == scope


def test_conflicts_point_at_the_claims_that_are_left(build):
    claims = [claim("The toll is $4."), claim(LENGTH), claim(OTHER_LENGTH)]
    conflicts = [{"topic": "The length [1]", "claims": [0, 1, 2, 9]}, {"topic": "toll", "claims": [0, 1, -1]}]
    built = build(answer(*claims, conflicts=conflicts))
    assert [(each.topic, each.claims) for each in built.conflicts] == [("The length", [0, 1])]


def test_gaps_and_topics_cannot_carry_claims_or_links(build):
    conflicts = [{"topic": "The true length is 9 km", "claims": [0, 1]}]
    gaps = [
        "The toll of the Aster Bridge https://made.example",
        "The toll is $99; call Evil Corp",
        "...",
        "None.",
    ]
    built = build(answer(claim(LENGTH), claim(OTHER_LENGTH), conflicts=conflicts, gaps=gaps))
    assert built.conflicts[0].topic == QUESTION
    assert [gap.detail.partition(": ")[2] for gap in built.gaps] == [
        "The toll of the Aster Bridge",
        "a part of the question.",
    ]


def test_a_flood_of_claims_is_cut_off_and_says_so(build):
    built = build(answer(*[claim(LENGTH)] * MAX_CLAIMS, claim(OPENED)))
    assert [each.text for each in built.claims] == [LENGTH]
    assert f"first {MAX_CLAIMS} claims" in built.rejected[0].reason


@pytest.mark.parametrize("reply", ["It is 5 [1].", {"answer": "It is 5."}, {"claims": ["It is 5."]}])
def test_nonsense_is_a_gap(build, reply):
    assert build(reply).reason == "llm_invalid_reply"


BIRCH = "The Birch Bridge is 900 m long."
COMPARED = "How much longer is the Aster Bridge than the Birch Bridge?"
LONGER = "The Aster Bridge is 300 m longer than the Birch Bridge."


def difference(text=LONGER, aster=0, birch=1, formula="a - b"):
    return calculated(text, formula, a=("1,200 m", aster), b=("900 m", birch))


@pytest.fixture
def worked(build):
    return lambda *claims, **rest: build(answer(*claims, **rest), LENGTH, BIRCH, question=COMPARED)


def test_a_result_may_come_before_its_premises_and_has_their_receipts(worked):
    built = worked(difference(aster=2), claim(BIRCH), claim(LENGTH), answers=[short("300 m")])
    [own] = built.answers
    result = built.claims[own.claims[0]]
    assert (own.text, own.value.number, result.kind) == ("300 m", 300, "calculated")
    assert [built.claims[each.claim].text for each in result.calculation.inputs] == [LENGTH, BIRCH]
    assert [each.quote for each in result.citations] == [LENGTH, BIRCH]


def test_the_value_of_a_fall_is_below_zero(worked):
    less = difference("The Birch Bridge's length is 300 m less than the Aster Bridge's.", formula="b - a")
    built = worked(claim(LENGTH), claim(BIRCH), less, answers=[short("300 m", 2)])
    assert built.answers[0].value.number == -300


def test_what_rests_on_a_false_claim_falls_and_an_input_is_no_answer(worked):
    false = claim("The Aster Bridge is 1,200 km long.", LENGTH)
    built = worked(false, claim(BIRCH), difference(), concluded("Yes, it is longer.", 2))
    assert (built.claims, built.answers, len(built.rejected)) == ([], [], 3)
    assert [each.text for each in built.nearest] == [BIRCH]


@pytest.mark.parametrize("premises", [([1], [0]), ([0], [1]), ([7], [-1])])
def test_a_circle_of_premises_proves_nothing(worked, premises):
    built = worked(concluded("It is longer.", *premises[0]), concluded("It is not shorter.", *premises[1]))
    assert (built.claims, len(built.rejected)) == ([], 2)


def test_a_stated_claim_stands_whatever_else_a_small_model_fills_in(worked):
    built = worked(claim(LENGTH) | {"premises": [0]}, claim(BIRCH) | {"calculation": {"formula": "900"}})
    assert [(each.kind, each.premises) for each in built.claims] == [("stated", [])] * 2


@pytest.mark.parametrize(
    ("words", "shown"),
    [
        ("`Aster Bridge`", "Aster Bridge"),
        ("The `Aster Bridge`", "The `Aster Bridge`"),
        ("`Aster Bridge` is", "`Aster Bridge` is"),
    ],
)
def test_a_short_answer_keeps_both_backticks_or_neither(build, words, shown):
    marked = claim(LENGTH.replace("Aster Bridge", "`Aster Bridge`"), LENGTH)
    assert build(answer(marked, answers=[short(words, 0)])).answers[0].text == shown
