"""A language model's reply fills the same fields as picked sentences do."""

from datetime import date

import pytest

from citewatch.judge.support.verifier import load_verifier
from citewatch.models.answer import Answer, Rejected
from citewatch.settings.root import Settings
from citewatch.tasks.answer.build import build_answer
from citewatch.tasks.answer.checking import in_passages
from citewatch.tasks.answer.conflicts import find_conflicts
from citewatch.tasks.answer.generate import Draft
from citewatch.tasks.answer.prompt import Turn, build_prompt
from citewatch.tasks.answer.written import finished, mended
from citewatch.text.questions import read_question
from tests.support.chat import answer as reply
from tests.support.chat import claim, short
from tests.support.conversation import conversation_of
from tests.support.sources import evidence, source

DAY = date(2026, 3, 2)
QUESTION, BOTH = "How long is the Aster Bridge?", "How long is the Aster Bridge, and when did it open?"
LENGTH, OPENED = "The Aster Bridge is 1,200 m long.", "The Aster Bridge opened in 1998."
OTHER_LENGTH = "The Aster Bridge is 1,350 m long."


def pages(*texts):
    return evidence(*(source(text, n, url=f"https://site{n}.org/") for n, text in enumerate(texts)))


@pytest.fixture
def written():
    rules = load_verifier(Settings(verify={"model": "none"}), "")

    def written(question, found, *claims, **rest):
        asked, locate = read_question(question, DAY), in_passages(conversation_of(found))
        built = build_answer(asked, Draft(**reply(*claims, **rest)), locate, found.sources, rules)
        return finished(asked, find_conflicts(asked, built, found), found.sources) if built.claims else built

    return written


def test_the_short_answer_has_a_value_and_no_borrowed_confidence(written):
    rounded = claim("The Aster Bridge is 1.2 km long.", LENGTH)
    [own] = written(QUESTION, pages(LENGTH), rounded, answers=[short("1.2 KM")]).answers
    assert (own.text, own.value.number, own.value.unit, own.confidence) == ("1.2 km", 1.2, "km", None)


def test_a_mended_claim_is_no_longer_rejected_and_a_dropped_one_still_is(written):
    wrong, toll = claim("The Aster Bridge is 2,000 m long.", LENGTH), claim("The toll is $4.")
    first, second = (written(QUESTION, pages(LENGTH), *own) for own in ([wrong, toll], [claim(LENGTH)]))
    found = mended(first, second)
    assert [each.text for each in (*found.claims, *found.rejected)] == [LENGTH, "The toll is $4."]


def test_a_second_reply_that_answers_less_does_not_replace_the_first(written):
    first = written(BOTH, pages(LENGTH, OPENED), claim(LENGTH), claim(OPENED), claim("The toll is $4."))
    assert mended(first, written(BOTH, pages(LENGTH, OPENED), claim(LENGTH))) == first
    assert mended(first, Answer(rejected=[Rejected(text="No.", reason="")])).claims == first.claims


@pytest.mark.parametrize("text", ["2,000 m", "200 m", "Ast", "", ".", None])
def test_a_short_answer_must_stand_whole_in_a_verified_claim(written, text):
    false = claim("The Aster Bridge is 2,000 m long.", LENGTH)
    found = written(QUESTION, pages(LENGTH), false, claim(LENGTH), answers=[short(text, 0, 1, 9)])
    assert [(each.text, each.claims) for each in found.answers] == [(None, [0])]


def test_a_reply_without_short_answers_still_answers_each_part(written):
    found = written(BOTH, pages(LENGTH, OPENED), claim(OPENED), claim(LENGTH))
    assert [each.text for each in found.claims] == [LENGTH, OPENED]
    assert [(each.text, each.claims) for each in found.answers] == [(None, [0]), (None, [1])]


def test_the_best_claim_comes_first_and_a_conflict_follows_it(written):
    claims = [claim(OPENED), claim("The Aster Bridge is 1.2 km long.", LENGTH)]
    answers = [short(1998, 0, part=2), short("1.2 km", 1)]
    found = written(BOTH, pages(LENGTH, OPENED, OTHER_LENGTH), *claims, answers=answers)
    assert [each.citations[0].quote for each in found.claims] == [LENGTH, OPENED, OTHER_LENGTH]
    assert [(each.text, each.claims) for each in found.answers] == [(None, [0]), ("1998", [1])]
    assert [(each.claims, each.answers) for each in found.conflicts] == [([0, 2], ["1,200 m", "1,350 m"])]


def test_only_sources_that_give_the_answer_agree(written):
    again = "The length of the Aster Bridge is 1,200 m."
    claims = map(claim, [LENGTH, again, OPENED])
    found = written(QUESTION, pages(LENGTH, again, OPENED), *claims, answers=[short("1,200 m", 0, 1, 2)])
    assert found.answers[0].sources == 2


def test_a_part_left_open_is_a_gap(written):
    found = written(BOTH, pages(LENGTH, OPENED), claim(LENGTH), answers=[short("1,200 m")])
    assert (len(found.answers), [gap.reason for gap in found.gaps]) == (1, ["unanswered_part"])


@pytest.mark.parametrize(
    ("question", "published_at", "stands"),
    [
        ("Who won the Aster Cup this week?", "2025-03-01", False),
        ("Who won the Aster Cup this week?", "2026-03-01", True),
        ("Who won the Aster Cup this week?", None, True),
        ("Who won the first Aster Cup?", "2025-03-01", True),
    ],
)
def test_an_old_page_does_not_answer_a_question_about_now(written, question, published_at, stands):
    text = "Mira Holt won the Aster Cup."
    found = written(question, evidence(source(text, published_at=published_at)), claim(text))
    assert bool(found.claims) == bool(found.answers) == stands
    if not stands:
        assert "older page" in found.rejected[0].reason
        assert ([gap.reason for gap in found.gaps], found.nearest[0].text) == (["only_old_pages"], text)


def test_the_prompt_has_the_day_and_the_parts():
    lines = build_prompt(
        read_question(BOTH, DAY), conversation_of(pages(LENGTH)), Turn(0), 4000
    ).user.splitlines()
    assert lines[-4] == "Today: Monday 2026-03-02"
    assert [line.partition(":")[0] for line in lines[-3:]] == ["Part 1", "Part 2", "Question"]
