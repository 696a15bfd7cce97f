"""Statements against a long page, which has each of their figures and names somewhere."""

import pytest

from citewatch.judge.support.figures import unsupported_values
from citewatch.judge.support.premise import SourceSpan
from citewatch.models.answer import Claim
from citewatch.tasks.verify.audit import audit
from citewatch.tasks.verify.claims import verify_claim
from tests.support.sources import source


def page(facts, filler, title):
    """Each fact far from the next."""
    return source(("\n" + f"{filler}\n" * 8).join(facts), title=title)


ENGLISH = page(
    [
        "The Harbour Otters took three cups in seven years.",
        "The Harbour Otters have taken the most cups, with seven cups in all.",
        "Ticket: Guest passes per Silver Card; Limit: 4",
        "Ticket: Guest passes per Gold Card; Limit: 12",
        "Ilse Varga was born in 1931.",
        "In 1952, Ilse Varga moved to the coast.",
        "The league thanked Tomas and Petra.",
        "Tomas coached the junior side.",
    ],
    "Rain is common there.",
    "Linn rowing league",
)
JAPANESE = page(
    [
        "カモメ2号は試験中の火災で失われた。",
        "カモメ5号は港で展示されている。",
        "カモメ7号は海峡の横断に成功した。",
        "会報は年4回発行される。",
        "会報の1月号は特別に発行される。",
        "カモメ計画は1984年に終了した。",
        "後継のツバメ計画は1991年であった。",
    ],
    "この地方は雨が多い。",
    "カモメ計画",
)


@pytest.mark.parametrize(
    ("statement", "source", "quoted"),
    [
        ("The Harbour Otters have taken seven cups.", ENGLISH, "seven cups"),
        ("The limit of guest passes per Gold Card is 12.", ENGLISH, "Gold Card"),
        ("The year Ilse Varga was born is 1931.", ENGLISH, "1931"),
        ("Ilse Varga was born in 1931 and moved to the coast in 1952.", ENGLISH, "Varga"),
        ("会報は年4回発行されます。", JAPANESE, "年4回"),
        ("カモメ7号は海峡の横断に成功しました。", JAPANESE, "7号"),
    ],
)
def test_a_true_statement_gets_the_sentence_that_says_it(verifier, statement, source, quoted):
    checked = audit(statement, source, verifier).citation
    assert checked.verdict == "supported"
    assert quoted in checked.quote


@pytest.mark.parametrize(
    ("statement", "source"),
    [
        ("The limit of guest passes per Gold Card is 4.", ENGLISH),
        ("Ilse Varga was born in 1952.", ENGLISH),
        ("Petra coached the junior side.", ENGLISH),
        ("カモメ5号は海峡の横断に成功した。", JAPANESE),
        ("カモメ5号は試験中の火災で失われた。", JAPANESE),
        ("会報は年1回発行される。", JAPANESE),
        ("カモメ計画は1991年に終了した。", JAPANESE),
    ],
)
def test_a_figure_or_name_of_something_else_supports_nothing(verifier, statement, source):
    assert audit(statement, source, verifier).citation.verdict != "supported"


@pytest.mark.parametrize(("card", "kept"), [("Silver", True), ("Gold", False)])
def test_a_language_model_cannot_quote_the_wrong_row(verifier, card, kept):
    text = ENGLISH.document.text
    row = SourceSpan(ENGLISH, text.index("Ticket"), text.index("Limit: 4") + 8)
    claim = verify_claim(f"The limit of guest passes per {card.lower()} card is 4.", "", [row], verifier)
    assert isinstance(claim, Claim) == kept


@pytest.mark.parametrize(
    ("claim", "text", "given"),
    [
        ("She has nine medals.", "She rowed for nine years.", False),
        ("It ran for four seasons.", "He left in season four.", False),
        ("Comet 3 landed.", "Then Vesta 3 landed.", False),
        ("カモメ3号が着いた。", "ツバメ3号が着いた。", False),
        ("3人が乗った。", "3回乗った。", False),
        ("3位だった。", "3人だった。", False),
        ("She has nine medals.", "Medals: 9", True),
        ("She has nine medals.", "She won her ninth medal.", True),
        ("He was 45 when he left.", "He left at 45 years of age.", True),
        ("犬が2匹いる。", "犬が2頭いる。", True),
        ("3人が乗った。", "3名が乗った。", True),
        ("3人が乗った。", "It carried three people.", True),
    ],
)
def test_a_figure_must_count_the_same_sort_of_thing(claim, text, given):
    assert (not unsupported_values(claim, text)) == given


@pytest.mark.heavy
@pytest.mark.parametrize("verifier", ["auto"], indirect=True)
def test_first_as_an_adverb_is_no_figure(verifier):
    aired = source("Title: Low Tide; Original air date: 4 May 2011")
    assert audit("Low Tide first aired on 4 May 2011.", aired, verifier).citation.verdict == "supported"
