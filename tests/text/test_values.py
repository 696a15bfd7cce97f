import pytest
from hypothesis import given
from hypothesis import strategies as st

from citewatch.text.facts import agree, missing_values, read_names, read_values, without_values
from citewatch.text.scope import limits


def only(text):
    [value] = read_values(text)
    return value


@pytest.mark.parametrize(
    ("text", "kind", "amount"),
    [
        ("1,200 m", "length", 1200),
        ("$(87,250)", "USD", -87_250),
        ("$(9.8) million", "USD", -9.8e6),
        ("$ (9.8 million)", "USD", -9.8e6),
        ("€(1.2B)", "EUR", -1.2e9),
        ("-$87,250", "USD", -87_250),
        ("−87,250", "count", -87_250),
        ("(3.2)%", "percent", -3.2),
        ("the fee ($50)", "USD", 50),
        ("△1,234百万円", "JPY", -1.234e9),
        ("▲5.2%", "percent", -5.2),
        ("a 1.2-kilometre walk", "length", 1200),
        ("１．２ｋｍ", "length", 1200),
        ("千二百メートル", "length", 1200),
        ("Length (m): 1,200", "length", 1200),
        ("1.234,5 €", "EUR", 1234.5),
        ("1 234 567,89 euros", "EUR", 1234567.89),
        ("CHF 1'200", "CHF", 1200),
        ("₹12,34,567", "INR", 1234567),
        ("$1.5bn", "USD", 1.5e9),
        ("$3m", "USD", 3e6),
        ("US$2 million", "USD", 2e6),
        ("2億3049万5000円", "JPY", 230_495_000),
        ("1億2千万人", "count", 120_000_000),
        ("3.5万人", "count", 35_000),
        ("二百五十万人", "count", 2_500_000),
        ("2,5 Millionen Einwohner", "count", 2_500_000),
        ("two hundred and five people", "count", 205),
        ("twenty-one days", "duration", 21 * 86_400),
        ("one hundred twenty thousand people", "count", 120_000),
        ("a million users", "count", 1e6),
        ("half a million users", "count", 5e5),
        ("1200 seats", "count", 1200),
        ("12 per cent", "percent", 12),
        ("3割", "percent", 30),
        ("−5 °C", "temperature", -5),
        ("212°F", "temperature", 100),
        ("about 10^6 cells", "count", 1e6),
        ("1.5 × 10^3 kg", "mass", 1500),
        ("0.125 g", "mass", 0.000125),
        ("only .5% of them", "percent", 0.5),
        ("4,500 mAh", "charge", 4.5),
        ("the 44th president", "ordinal", 44),
        ("๑๒ กิโลเมตร", "length", 12_000),
    ],
)
def test_reads_a_quantity(text, kind, amount):
    assert (only(text).kind, only(text).amount) == (kind, pytest.approx(amount))


@pytest.mark.parametrize(
    "text",
    [
        "5 April 1998",
        "April 5th, 1998",
        "Apr. 5, 1998",
        "the 5th of April 1998",
        "1998-04-05",
        "1998/4/5",
        "5.4.1998",
        "4/5/1998",
        "5. April 1998",
        "5 de abril de 1998",
        "5 avril 1998",
        "1998年4月5日",
        "平成10年4月5日",
        "１９９８年（平成１０年）４月５日",
        "一九九八年四月五日",
    ],
)
def test_reads_a_date(text):
    assert (1998, 4, 5) in only(text).readings


@pytest.mark.parametrize(
    "text",
    [
        "One of them may march on.",
        "九州では一般に十分である。",
        "It is true [12].",
        "See https://a.example/2020/15",
    ],
)
def test_finds_no_value_where_there_is_none(text):
    assert read_values(text) == ()


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("1.2 km", "1,200 m"),
        ("1,200 m", "1.2 km"),
        ("1.2 km", "1,234 m"),
        ("about 1,200 m", "1,234 m"),
        ("1,200 m", "3,937 feet"),
        ("1,200 m", "1.200 Meter"),
        ("12,000 yen", "１万２０００円"),
        ("seven episodes", "7 episodes"),
        ("over 500 million", "520 million"),
        ("5 million", "5 to 10 million"),
        ("15 minutes", "900 seconds"),
        ("in 1998", "on 5 April 1998"),
        ("in the 1990s", "in 1998"),
        ("in 1945", "from 1939–45"),
        ("in 2019", "令和元年"),
        ("on 5 April 1998", "In 1998 it opened, on April 5."),
        ("at 10:30 pm", "at 22:30"),
        ("Python 3.11", "version 3.11.2"),
        ("season 7", "the seventh season"),
    ],
)
def test_evidence_bears(claim, evidence):
    assert read_values(claim)
    assert missing_values(claim, evidence) == []


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("1,234 m", "1.2 km"),
        ("1,200 m", "1,210 m"),
        ("1,200 km", "1,200 m"),
        ("2 million", "2.4 million"),
        ("2 billion", "2 million"),
        ("$5", "€5"),
        ("5%", "5 percentage points"),
        ("5 °C", "-5 °C"),
        ("more than 100", "fewer than 100"),
        ("up to 100 GB", "90 GB"),
        ("on 5 April 1998", "in 1998"),
        ("on 5 April 1998", "on 5 April 1997, not in 1998"),
        ("in 1998", "in the 1990s"),
        ("Python 3.1", "Python 3.10"),
        ("version 3.11.2", "version 3.11"),
    ],
)
def test_evidence_does_not_bear(claim, evidence):
    assert len(missing_values(claim, evidence)) == 1


def test_agreement_holds_both_ways():
    assert agree(only("1,234 m"), only("1.2 km"))
    assert agree(only("5 April 1998"), only("in 1998"))
    assert not agree(only("April 1998"), only("May 1998"))


PIECES = [
    "1",
    "0",
    "9",
    "2020",
    ",",
    ".",
    "-",
    "/",
    ":",
    "^",
    "万",
    "億",
    "十",
    "〇",
    "年",
    "月",
    "日",
    "令和",
    "元",
    "m",
    "%",
    "$",
    "May",
    "two",
    "hundred",
    "a",
    "İ",
    "ſ",
    "K",
    "²",
    "٣",
    "v",
    "第",
    "x10^99",
]


@given(st.lists(st.sampled_from([*PIECES, " ", " "]), max_size=40).map("".join) | st.text())
def test_any_text_is_read_with_true_offsets(text):
    for fact in (*read_values(text), *read_names(text), *limits(text)):
        assert text[fact.start : fact.end] == fact.text
    assert len(without_values(text)) == len(text)
    assert missing_values(text, text) == []


@given(st.integers(0, 10**12))
def test_a_number_is_the_same_in_each_grouping(number):
    for mark in (",", ".", " ", "\u202f", "'"):
        assert missing_values(f"{number} kg", f"{number:,} kg".replace(",", mark)) == []
