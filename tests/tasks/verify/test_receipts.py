"""The quotes that a claim is shown with."""

import pytest

from citewatch.judge.support.premise import SourceSpan
from citewatch.tasks.answer.assemble import PartResult, assemble
from citewatch.tasks.answer.quotes import quote_at
from citewatch.tasks.verify.receipts import receipts_for
from citewatch.text.questions import read_question
from tests.support.sources import source
from tests.tasks.convert.reading import document

TOLL, FREE, LIMIT = "The toll is $12.", "Bicycles cross free of charge.", "The weight limit is 44 tonnes."


def span(page, words, after=0):
    start = page.document.text.index(words, after)
    return SourceSpan(page, start, start + len(words))


def shown(claim, used, spare=()):
    return [receipt.text for receipt in receipts_for(claim, used, spare)]


def test_a_spare_quote_is_shown_only_if_it_adds_to_the_claim():
    page = source("\n".join([TOLL, LIMIT, FREE]))
    spare = [span(page, "Bicycles"), span(page, "The weight")]
    assert shown("The toll is $12, and bicycles cross free.", [span(page, "The toll")], spare) == [TOLL, FREE]


def test_words_that_stand_in_several_places_are_no_receipt():
    page = source("\n".join([TOLL, FREE, "Bicycles may not cross at night."]))
    spare = [span(page, "Bicycles"), span(page, "Bicycles", after=len(TOLL) + 5)]
    assert shown("The toll is $12, and bicycles cross free.", [span(page, "The toll")], spare) == [TOLL]


def test_a_quote_takes_in_the_sentence_before_it_if_the_claim_draws_on_that():
    page = source(f"{LIMIT} {FREE}")
    claim = "Despite the weight limit, bicycles cross free."
    assert shown(claim, [span(page, "Bicycles")]) == [f"{LIMIT} {FREE}"]
    assert shown("Bicycles cross free.", [span(page, "Bicycles")]) == [FREE]


@pytest.mark.parametrize(
    ("after", "opening"),
    [
        ("then you may want to raise the limit.", "If you see"),
        ("ferryd lets you raise the limit.", "ferryd"),
        ("You may want to raise the limit.", "You may"),
    ],
)
def test_a_sentence_that_code_broke_off_is_quoted_from_its_start(after, opening):
    made = document(
        f"Queues fill up. If you see this:\n\n```\nE42 queue full\n```\n\n{after}", "text/markdown"
    )
    quote = span(source(made.text).replace(document=made), after)
    picked = assemble([PartResult(read_question("How do I raise the limit?"), [quote_at(*quote, score=1.0)])])
    for text in (picked.claims[0].text, *shown("Raise the limit.", [quote])):
        assert text.startswith(opening)
        assert text.endswith(after)
