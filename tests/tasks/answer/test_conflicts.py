import pytest

from benchmarks.conflicts import cases
from benchmarks.conflicts import pages as case_pages
from citewatch.models.answer import Answer, Claim, Conflict
from citewatch.tasks.answer.conflicts import find_conflicts
from citewatch.tasks.cite import cite
from citewatch.text.questions import read_question
from tests.support.sources import evidence, source

QUESTION = "How long is the Kanda Bridge?"
SHORT, LONG = (
    "The Kanda Bridge is 1,200 m long.",
    "With a length of 1,450 metres, the Kanda Bridge is a sight.",
)


def pages(*texts):
    return [source(text, number) for number, text in enumerate(texts)]


def claim(page, quote=None, **fields):
    quote = quote or page.document.text
    start = page.document.text.index(quote)
    return Claim(citations=[cite(page, start, start + len(quote))], **{"text": quote} | fields)


def judged(sources, *claims, question=QUESTION, conflicts=()):
    answer = Answer(claims=claims or [claim(sources[0])], conflicts=conflicts)
    return find_conflicts(read_question(question), answer, evidence(*sources))


@pytest.mark.parametrize(
    "case", [case for case in cases("pairs.tsv") if case["half"] == "tuning"], ids=lambda case: case["other"]
)
def test_two_sources_conflict_or_not_whichever_is_quoted(case):
    sources = [source(text, number, title=title) for number, (title, text) in enumerate(case_pages(case))]
    for page in sources:
        quote = page.document.text
        found = judged(sources, claim(page, quote), question=case["question"])
        assert bool(found.conflicts) == (case["conflict"] == "yes")


def test_the_rival_becomes_a_claim_with_an_exact_quote():
    sources = pages(SHORT, f"Visit us.\nIt is red. {LONG} Come soon.")
    found = judged(sources)
    assert found.conflicts == [Conflict(topic=QUESTION, claims=[0, 1], answers=["1,200 m", "1,450 metres"])]
    [citation] = found.claims[1].citations
    assert sources[1].document.text[citation.start : citation.end] == found.claims[1].text == LONG


def test_each_answer_is_one_side_of_one_conflict():
    sources = pages(SHORT, LONG, "The Kanda Bridge is 1.45 km long.", "The Kanda Bridge is 900 m long.")
    found = judged(sources, claim(sources[0]), claim(sources[1]))
    assert [conflict.claims for conflict in found.conflicts] == [[0, 1, 2]]
    assert found.claims[2].text == "The Kanda Bridge is 900 m long."
    assert find_conflicts(read_question(QUESTION), found, evidence(*sources)) == found


def test_one_page_does_not_conflict_with_itself():
    sources = pages(f"{SHORT}\n{LONG}")
    assert judged(sources, claim(sources[0], SHORT)).conflicts == []


@pytest.mark.parametrize(
    ("beside", "conflicts"), [(SHORT, False), ("A road of 1,200 m leads to the bridge.", True)]
)
def test_a_page_that_also_gives_the_first_answer_is_no_rival_unless_that_is_for_another_thing(
    beside, conflicts
):
    assert bool(judged(pages(SHORT, f"{LONG}\n{beside}")).conflicts) == conflicts


def test_a_clipped_quote_in_a_models_words_is_judged_by_its_sentence():
    sources = pages(SHORT, LONG)
    assert judged(sources, claim(sources[0], "1,200 m", text="It spans 1.2 km.")).conflicts


def test_the_title_may_name_the_subject():
    alternative = source("The bridge is 1,450 m long.", 1, title="Kanda Bridge")
    other = source("The bridge is 1,450 m long.", 1, title="Sumida Bridge")
    assert judged([source(SHORT), alternative]).conflicts
    assert not judged([source(SHORT), other]).conflicts


def test_the_title_may_give_the_scope():
    sources = [source(f"The upload limit is {n}0 MB.", n, title=f"Quillmark {n}.0 manual") for n in (2, 3)]
    assert judged(sources, question="What is the upload limit?").conflicts == []


def test_the_topic_is_the_disputed_part_of_the_question():
    sources = pages(f"{SHORT} It opened in 1998.", "The Kanda Bridge is 1.2 km long. It opened in 2001.")
    found = judged(sources, question="How long is the Kanda Bridge, and when did it open?")
    assert [conflict.topic for conflict in found.conflicts] == ["when did Kanda Bridge open?"]
    assert found.claims[1].text == "It opened in 2001."


def test_a_claim_gets_its_sources_scope_and_keeps_its_own():
    [page] = pages("In Japan, it costs $5.")
    found = judged([page], claim(page), claim(page, scope="Japan"), question="How much is it?")
    assert [each.scope for each in found.claims] == ["In Japan", "Japan"]


@pytest.mark.parametrize(
    ("one", "other", "scopes", "stands"),
    [
        (SHORT, "The Kanda Bridge is 1.2 km long.", (None, None), False),
        ("In the US it costs $5.", "In Canada it costs $7.", (None, None), False),
        ("The Basic plan costs $5.", "The Pro plan costs $7.", ("Basic plan", "Pro plan"), False),
        ("It costs $5.", "It costs $7.", ("according to the maker", "according to the shop"), True),
        ("The bridge is thought safe.", "Engineers fear for the bridge.", (None, None), True),
        ("The 1,200 m bridge is steel.", "The 1.2 km bridge is concrete.", (None, None), True),
    ],
)
def test_a_models_conflict_stands_unless_scopes_or_units_explain_it(one, other, scopes, stands):
    sources = pages(one, other)
    claims = [claim(page, scope=scope) for page, scope in zip(sources, scopes, strict=True)]
    declared = [Conflict(topic="it", claims=[0, 1])]
    found = judged(sources, *claims, question="Tell me about it", conflicts=declared)
    assert found.conflicts == (declared if stands else [])


def test_a_disputed_answer_has_no_winner_and_is_not_sure(ask):
    found = ask(QUESTION, *pages(SHORT, "The Kanda Bridge is 1,200 m in length.", LONG))
    [answer] = found.answers
    assert (answer.text, answer.value, answer.sources) == (None, None, 1)
    assert answer.confidence < 0.8
    assert sorted(found.conflicts[0].answers) == ["1,200 m", "1,450 metres"]


@pytest.mark.parametrize(
    ("other", "agreeing"),
    [
        ("It is true that the Kanda Bridge is 1.2 km long.", 2),
        ("Its Kanda Bridge is more than 1,000 m long.", 1),
    ],
)
def test_only_a_source_that_gives_the_answer_is_counted(answered, other, agreeing):
    [answer] = answered(QUESTION, source(SHORT, preferred=True), source(other, 1)).answers
    assert (answer.text, answer.sources) == ("1,200 m", agreeing)


def test_the_nearest_text_is_the_best_passage_whole(answered):
    passage = "The Kanda Bridge is painted red. Walkers like the long view from the Kanda Bridge."
    found = answered("How much did the Kanda Bridge cost?", source(f"Trams run daily.\n{passage}"))
    assert (found.claims, found.nearest[0].text) == ([], passage)
