"""What chatbots export, how scholars cite, and what a sentence is taken to claim."""

import pytest

from citewatch.tasks.check.implied import covering_sentences
from citewatch.tasks.check.markdown import read_sentences
from tests.tasks.check.test_markdown import LIST, A, B, C, read

WORKS = (
    f"\n\n#### **Works cited**\n\n1. One \\- Site, accessed May 4, 2026, [{A}]({A})  \n2. Two, {B}\n3. {C}"
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It holds 340 cars.1 It is old.2", [("It holds 340 cars.", A), ("It is old.", B)]),
        ("It opened in 2004.1 Tolls rose by 8%.2", [("It opened in 2004.", A), ("Tolls rose by 8%.", B)]),
        ("It holds 1,200.1 Its depth is 4.5.2", [("It holds 1,200.", A), ("Its depth is 4.5.", B)]),
        ("It has a crew of 12.3 The rest is new.", [("It has a crew of 12.", C), ("The rest is new.",)]),
        (
            'It is "old".1 It is **big.**2 It is (so).3',
            [('It is "old".', A), ("It is big.", B), ("It is (so).", C)],
        ),
        ("It is old.2 47 Danes built it.1", [("It is old.", B), ("47 Danes built it.", A)]),
        ("It is old.1, 2 It is big.", [("It is old.", A, B), ("It is big.",)]),
        ("It holds 90 cars 1, and is old.2", [("It holds 90 cars, and is old.", A, B)]),
        ("It is 4.2 m deep, as in Fig.2 And so.1", [("It is 4.2 m deep, as in Fig.2 And so.", A)]),
        ("It has 2, or is 3, metres.1 It is old.9", [("It has 2, or is 3, metres.", A), ("It is old.9",)]),
        ("* It needs Python 3.2\n* It is old.1", [("It needs Python 3.2",), ("It is old.", A)]),
        (
            "定員は340人です1。深さは3。古い 2。赤い。3",
            [("定員は340人です。", A), ("深さは3。",), ("古い。", B), ("赤い。", C)],
        ),
        (
            "It costs €4.50.2 Fares rose in 2024 1, and fell.",
            [("It costs €4.50.", B), ("Fares rose in 2024, and fell.", A)],
        ),
        ("| Ship | Seats | Source |\n|-|-|-|\n| Anna | 3 | 1, 2 |", [("Ship: Anna | Seats: 3", A, B)]),
        ("| Ship | Seats |\n|-|-|\n| Anna | 340 seats 2 |", [("Ship: Anna | Seats: 340 seats", B)]),
    ],
)
def test_bare_numbers_lead_to_the_works_cited(text, expected):
    assert read(text + WORKS) == expected


def test_a_text_with_real_marks_has_no_bare_ones():
    assert read(f"It is tall [1]. Its score is 4.2{LIST}") == [("It is tall.", A), ("Its score is 4.2",)]


@pytest.mark.parametrize("written", [r"?a=1\&b\_c=2\#d", "?a=1&amp;b_c=2#d"])
def test_an_escaped_address_is_whole(written):
    assert read(f"It is tall.[^1_1]\n\n[^1_1]: {A}{written}") == [("It is tall.", f"{A}?a=1&b_c=2#d")]


@pytest.mark.parametrize(
    "hidden", ['<span style="display:none">', "<span style='display: none;'>", "<span hidden>"]
)
@pytest.mark.parametrize("gap", ["\n", "\n\n", " "])
def test_hidden_marks_cite_nothing(hidden, gap):
    text = f"It is tall.[^1]\n\nAsk me.{gap}{hidden}[^2]<span>[^1]</span></span>\n\n[^1]: {A}\n\n[^2]: {B}"
    assert read(text) == [("It is tall.", A), ("Ask me.",)]


@pytest.mark.parametrize(
    ("token", "marks"),
    [
        ("\ue200cite\ue202turn0search3\ue201", ["[^turn0search3]"]),
        ("\ue200cite\ue202turn0search3\ue202turn1news0\ue201", ["[^turn0search3]", "[^turn1news0]"]),
        ("citeturn0search3turn1view2", ["[^turn0search3]", "[^turn1view2]"]),
        ("\ue200filecite\ue202turn0file1\ue202L4-L9\ue201", ["[^turn0file1]"]),
        (":contentReference[oaicite:2]{index=2}", ["[^oaicite2]"]),
        (f"[oai_citation:1‡Site]({A})", [A]),
        ("\ue200navlist\ue202News\ue202turn0news1\ue201", []),
    ],
)
def test_a_chatbots_token_belongs_to_the_sentence_before_it(token, marks):
    assert read(f"It is tall. {token} It is old.") == [("It is tall.", *marks), ("It is old.",)]


def test_a_token_for_a_name_keeps_the_name():
    assert read('\ue200entity\ue202["city","Oslo","Norway"]\ue201 is old.') == [("Oslo is old.",)]


PAPERS = f"""

## References

Lee, K., & Roe, J. (2020). Piers. *Ports, 3*(2), 1-9. {B}
Roe, J., Kim, S., & Ito, A. (2020). Bridges. doi:10.1000/a
Roe, J. (2019a). A book. Harbour Press.
Müller, T. 2018. Tunnels. arXiv:1801.00001
World Health Organization. (2021). Air. {C}
山田太郎（2017）『橋』 {A}
"""
DOI = "https://doi.org/10.1000/a"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It is tall (Roe et al., 2020).", ("It is tall.", DOI)),
        (
            "It is tall (Lee & Roe, 2020, p. 4; see also Müller 2018).",
            ("It is tall.", B, "https://arxiv.org/abs/1801.00001"),
        ),
        ("It is tall (WHO, 2021).", ("It is tall.", C)),
        ("高い（山田, 2017）。", ("高い。", A)),
        ("In Roe et al. (2020), it is tall.", ("In Roe et al. (2020), it is tall.", DOI)),
        ("It is tall (Roe, 2019a).", ("It is tall.", "(Roe, 2019a)")),
        ("It is tall (Doe et al., 1999).", ("It is tall.", "(Doe et al., 1999)")),
        ("It won a prize (Paris, 2020) for Heat (2018).", ("It won a prize (Paris, 2020) for Heat (2018).",)),
    ],
)
def test_an_author_and_year_lead_to_their_entry(text, expected):
    assert read(text + PAPERS) == [expected]


@pytest.mark.parametrize(
    "text",
    [
        f"According to {A}, the lake is deep.",
        f"According to [the county's survey]({A}), the lake is deep.",
        f"The lake is deep, according to {A}.",
        f"The lake, according to [Reuters]({A}), is deep.",
        f"As reported by [Reuters]({A}), the lake is deep.",
        f"[Reuters]({A}) reports that the lake is deep.",
        f"The lake is deep, see {A}.",
        f"Roe et al. (2020) found that the lake is deep.{PAPERS}",
    ],
)
def test_naming_the_source_is_no_part_of_the_claim(text):
    assert read_sentences(text)[0].claim == "The lake is deep."


def test_what_someone_else_is_said_to_have_said_stays():
    assert read_sentences(f"According to the mayor, the lake is [deep]({A}).")[0].claim is None
    assert read_sentences(f"[日経]({A})によると、湖は深い。")[0].claim == "湖は深い。"


@pytest.mark.parametrize(
    ("text", "claim"),
    [
        ("The Skarvoy ferry carries cars. It is red.", "The Skarvoy ferry is red."),
        ("In 2004, the ferry opened. It is big. Its hull is red.", "The ferry's hull is red."),
        ("Otters live here. In winter, they eat crabs.", "In winter, Otters eat crabs."),
        ("The bridge was designed by Jane Roe. She lives in Oslo.", "Jane Roe lives in Oslo."),
        ("## Aster Bridge\n\nIt opened in 1998.", "Aster Bridge opened in 1998."),
        ("青葉電機は家電を作る。同社は1950年に創業した。", "青葉電機は1950年に創業した。"),
        ("青葉電機の売上は伸びた。同社は1950年に創業した。", "青葉電機は1950年に創業した。"),
        ("## History\n\nIt opened in 1998.", None),
        ("The ferry is old. It is likely that fares will rise.", None),
        ("The ferry is old. It takes an hour to cross.", None),
        ("The lake has otters. They eat crabs.", None),
        ("There are two. They are red.", None),
        ("More than 6,000 of them work in Berlin. Its valuation is $5 billion.", None),
        ("The workers of the yard are on strike. Its valuation is $5 billion.", None),
        ("In May, Acme Corp bought Globex Ltd. Its valuation is $5 billion.", None),
        ("The bridge was designed by Jane Roe and Ann Lee. She lives in Oslo.", None),
        ("The lake is deep. The ferry is old.\n\nIt is red.", None),
        ("Acme Systems is based in Berlin. Its yard is big.", "Acme Systems's yard is big."),
    ],
)
def test_a_pronoun_takes_its_subject_from_the_sentence_before(text, claim):
    assert read_sentences(text)[-1].claim == claim


def test_a_mark_covers_what_comes_before_it_in_its_paragraph():
    text = f"Alone.\n\nOne. Why? Two [1]. Three. Four [2]. After.\n\n- Five.\n- Six. Seven [3].{LIST}"
    sentences = read_sentences(text)
    covered = {sentences[index].text: by.urls for index, by in covering_sentences(sentences).items()}
    assert covered == {"One.": [A], "Three.": [B], "Six.": [C]}


def test_an_unlisted_author_is_a_citation_where_others_are_listed():
    text = "It is tall (WHO, 2021). It has a cinema (Smith, 2018). It opened (May 2018)."
    assert read(text + PAPERS) == [
        ("It is tall.", C),
        ("It has a cinema.", "(Smith, 2018)"),
        ("It opened (May 2018).",),
    ]


@pytest.mark.parametrize("end", [" [1].", ".[1]"])
def test_a_mark_at_a_full_stop_ends_the_sentence_before_a_small_letter(end):
    text = f"It is deep{end} pip was added, as Roe et al.[2] said.\n\n[1] {A}\n[2] {B}"
    assert read(text) == [("It is deep.", A), ("pip was added, as Roe et al. said.", B)]
