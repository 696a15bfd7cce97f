"""Joining sections so that nothing is said twice, and knowing when one must be written again."""

import pytest

from citewatch.models.answer import Answer, Claim, Conflict, PartAnswer
from citewatch.models.conversation import Conversation
from citewatch.models.evidence import Passage
from citewatch.models.parts import Group
from citewatch.tasks.brief.edit import Edits, edited
from citewatch.tasks.brief.join import joined, with_code
from citewatch.tasks.brief.sections import outlined
from citewatch.tasks.brief.touched import has_news, moved, sentences_seen
from citewatch.tasks.cite import cite
from citewatch.text.questions import read_question
from tests.support.sources import source

TOLL, FREE, LIMIT = "The toll is $12.", "Bicycles cross free of charge.", "The weight limit is 44 tonnes."
TEXT = "\n".join([TOLL, FREE, LIMIT])
PAGE, TOPIC = source(TEXT), read_question("The Varde Bridge")


def stated(quote, text=None):
    start = TEXT.index(quote)
    return Claim(text=text or quote, citations=[cite(PAGE, start, start + len(quote))])


def body_of(*answers):
    return joined(outlined(TOPIC.text, list("ABC"[: len(answers)])).sections, answers)


def texts(body):
    return [[body.answer.claims[at].text for at in section.claims] for section in body.sections]


def test_a_repeat_stays_where_it_leads_and_what_rests_on_it_follows():
    dear = stated(TOLL).replace(text="It is dear.", kind="concluded", premises=[1])
    body = body_of(
        Answer(claims=[stated(FREE), stated(TOLL, "$12 is the toll."), dear]),
        Answer(claims=[stated(TOLL), stated(LIMIT)]),
        Answer(claims=[stated(FREE)]),
    )
    assert texts(body) == [[FREE, "It is dear."], [TOLL, LIMIT], []]
    assert [body.answer.claims[at].text for at in body.answer.claims[1].premises] == [TOLL]
    assert body.sections[2].gaps[0].detail == "What answers this is under “A”."


def test_a_picked_section_keeps_its_confidence_and_knows_its_code():
    code = Group("code", TEXT.index(FREE), TEXT.index(LIMIT) - 1)
    page = PAGE.replace(document=PAGE.document.replace(groups=[code]))
    own = Answer(claims=[stated(TEXT)], answers=[PartAnswer(question="A", confidence=0.6, claims=[0])])
    [section] = with_code(body_of(own), [page]).sections
    assert (section.confidence, section.code) == (0.6, [FREE])


def test_a_dispute_that_two_sections_found_is_told_once():
    disputed = Answer(claims=[stated(TOLL), stated(FREE)], conflicts=[Conflict(topic="Tolls", claims=[0, 1])])
    assert [each.claims for each in body_of(disputed, disputed).answer.conflicts] == [[0, 1]]


def test_an_editor_can_lose_no_figure_and_bring_in_none():
    body = body_of(Answer(claims=[stated(TOLL), stated(FREE), stated(LIMIT)]))
    summary = [("Crossing costs $12.", [1]), ("Crossing costs $99.", [1]), ("All is well.", []), ("So.", [9])]
    edits = Edits(
        summary=[{"text": text, "premises": premises} for text, premises in summary],
        repeats=[{"sentence": goes, "same_as": stays} for goes, stays in [(3, 1), (2, 1), (1, 2), (7, 1)]],
    )
    body = edited(TOPIC, body, edits, [PAGE])
    assert texts(body) == [[TOLL, LIMIT]]
    assert [body.answer.claims[at].text for at in body.summary] == ["Crossing costs $12."]
    assert len(body.answer.rejected) == 3


def shown(page):
    return Conversation(
        sources=[page], passages=[Passage.of(page, span, 0.0) for span in page.document.spans]
    )


@pytest.mark.parametrize(
    ("now", "stands"),
    [
        (f"{LIMIT}\n{FREE}\n{TOLL}", True),
        (TEXT.replace("44", "40"), True),
        (TEXT.replace("12", "15"), False),
        (TEXT.replace(TOLL, ""), False),
        (f"{TEXT}\nFrom May, a toll is charged in both directions.", False),
    ],
)
def test_a_section_stands_until_its_own_evidence_changes(now, stands):
    question, answer, page = (
        read_question("What is the toll?"),
        Answer(claims=[stated("The toll is")]),
        source(now),
    )
    seen = sentences_seen(shown(PAGE), answer, question)
    citation = moved(answer.claims[0].citations[0], page, seen, question)
    is_touched = has_news(shown(page), answer, seen, {"run-r0": page}, question, TOPIC)
    assert bool(citation and not is_touched) == stands
    assert not stands or now[citation.start : citation.end] == "The toll is"
