"""Statements against a whole page, where the claim's words and figures also stand in the wrong places."""

import pytest

from citewatch.tasks.verify.audit import audit, audit_each
from tests.support.sources import source

ENGLISH = source(
    """The Aster Bridge is a road bridge over the Linn River. It opened to traffic on 3 May 1998.
The bridge is 1,200 metres long and 24 metres wide.
It was designed by the engineer Marta Olsen and built by Kestrel Construction at a cost of $310 million.
About 45,000 vehicles cross it each day. Cars pay a toll of $4.50, while motorcycles cross free of charge.
In 2021 the city considered adding a tram line, but the plan was dropped. A cycle lane may be added in 2030.
Year: 2019; Revenue: $61 million
Year: 2020; Revenue: $39 million
The nearby Birch Tunnel, which opened in 2005, is 3.4 km long and has no toll.
The Cedar Bridge opened in 1974.""",
    title="Aster Bridge",
)
JAPANESE = source(
    """アスター橋は、リン川に架かる斜張橋である。1998年5月3日に開通した。
全長は1,200メートル、幅は24メートルである。
通行料金は普通車が450円で、二輪車は無料である。""",
    title="アスター橋",
)


@pytest.mark.parametrize(
    ("statement", "page"),
    [
        ("The Aster Bridge opened in May 1998.", ENGLISH),
        ("The Aster Bridge has a length of 1.2 kilometres.", ENGLISH),
        ("The Aster Bridge is more than 1 km long.", ENGLISH),
        ("Marta Olsen designed the Aster Bridge.", ENGLISH),
        ("The toll for cars is $4.50.", ENGLISH),
        ("The bridge's revenue in 2020 was $39 million.", ENGLISH),
        ("The Birch Tunnel is 3.4 km long.", ENGLISH),
        ("The Cedar Bridge opened in 1974.", ENGLISH),
        ("アスター橋の全長は1.2kmです。", JAPANESE),
        ("普通車の通行料金は450円です。", JAPANESE),
    ],
)
def test_what_the_page_says_is_supported(verifier, statement, page):
    assert audit(statement, page, verifier).citation.verdict == "supported"


@pytest.mark.parametrize(
    ("statement", "page"),
    [
        ("The Aster Bridge opened in 2005.", ENGLISH),
        ("The Aster Bridge opened in 1974.", ENGLISH),
        ("The Aster Bridge is 3.4 km long.", ENGLISH),
        ("The Aster Bridge is 1,200 metres wide.", ENGLISH),
        ("The Birch Tunnel cost $310 million.", ENGLISH),
        ("The Birch Tunnel was designed by Marta Olsen.", ENGLISH),
        ("The bridge was designed by Kestrel Construction.", ENGLISH),
        ("Motorcycles pay a toll of $4.50.", ENGLISH),
        ("The bridge's revenue in 2020 was $61 million.", ENGLISH),
        ("The city added a tram line in 2021.", ENGLISH),
        ("A cycle lane will be added in 2030.", ENGLISH),
        ("The Aster Bridge opened in 1998 and is painted red.", ENGLISH),
        ("ペンギンは南極に住んでいる。", ENGLISH),
        ("二輪車の通行料金は450円です。", JAPANESE),
        ("アスター橋は1998年に開通し、赤く塗られている。", JAPANESE),
    ],
)
def test_words_and_figures_from_the_wrong_place_support_nothing(verifier, statement, page):
    assert audit(statement, page, verifier).citation.verdict != "supported"


@pytest.mark.parametrize(
    ("statement", "page", "said"),
    [
        ("The Aster Bridge opened in 1999.", ENGLISH, "3 May 1998"),
        ("アスター橋の全長は1,500メートルです。", JAPANESE, "1,200メートル"),
    ],
)
def test_a_sentence_that_leaves_the_titles_subject_unsaid_can_contradict(verifier, statement, page, said):
    checked = audit(statement, page, verifier).citation
    assert checked.verdict == "contradicted"
    assert said in checked.quote


@pytest.mark.parametrize(("other", "title"), [("Birch Tunnel", "Aster Bridge"), ("Birch Bridge", None)])
def test_a_figure_of_something_else_is_no_contradiction(verifier, other, title):
    page = source(f"The {other} is 3.4 km long.", title=title)
    assert audit("The Aster Bridge is 5 km long.", page, verifier).citation.verdict == "not_found"


def test_many_statements_keep_their_order(verifier):
    cited = [("The Cedar Bridge opened in 1974.", ENGLISH), ("Penguins eat fish.", ENGLISH)] * 10
    assert [each.citation.verdict for each in audit_each(cited, verifier)] == ["supported", "not_found"] * 10
