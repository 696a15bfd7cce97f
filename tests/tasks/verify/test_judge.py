import pytest

from citewatch.judge.support.verifier import load_verifier
from citewatch.settings import Settings
from citewatch.tasks.verify.audit import audit
from tests.support.sources import source


def verdict(claim, text, verifier, title=None):
    return audit(claim, source(text, title=title), verifier).citation.verdict


@pytest.mark.parametrize(
    ("claim", "text"),
    [
        ("The Aster Bridge is 1.2 km long.", "The Aster Bridge is 1,200 m long."),
        ("The Aster Bridge is 1,200 m long.", "The Aster Bridge has a total length of 1,200 metres."),
        ("The bridge opened in 1998.", "The bridge, which has no toll, opened on 3 May 1998."),
        ("The bridge opened on May 3, 1998.", "The bridge opened on 3 May 1998 after years of work."),
        ("The museum is open on Sundays.", "The museum is not open on Mondays, but it is open on Sundays."),
        ("The museum is not open on Mondays.", "Note that the museum isn't open on Mondays."),
        ("The library does not support Windows.", "For now, Windows is not supported by the library."),
        ("Jane Roe founded Acme in 2004.", "Jane Roe is an engineer. She founded Acme in 2004."),
        ("The Pro plan costs $7.", "The Basic plan costs $5 and the Pro plan costs $7."),
        ("Acme earned $7 million in 2020.", "Acme earned $5 million in 2019 and $7 million in 2020."),
        ("The price of the Pro plan is $7.", "Plan: Basic; Price: $5\nPlan: Pro; Price: $7"),
        ("Acme bought Globex.", "Globex was bought by Acme last year."),
        ("Acme has 500 employees.", "Acme employs 500 people at its plant."),
        ("市の人口は12万人です。", "市の人口は１２０，０００人である。"),
        ("この製品は防水に対応していません。", "なお、この製品は防水に対応していない。"),
        ("Die Brücke ist 1,2 km lang.", "Die Brücke über den Fluss ist 1200 Meter lang."),
    ],
)
def test_what_the_source_says_is_supported(verifier, claim, text):
    assert verdict(claim, text, verifier) == "supported"


@pytest.mark.parametrize(
    ("claim", "text"),
    [
        ("The Aster Bridge is 1,500 m long.", "The Aster Bridge is 1,200 m long."),
        ("The Aster Bridge is 12 km long.", "The Aster Bridge is 1,200 m long."),
        ("The bridge opened in 1989.", "The bridge opened in 1998."),
        ("The bridge opened on 4 May 1998.", "The bridge opened on 3 May 1998."),
        ("The option was added in Python 3.1.", "The option was added in Python 3.11."),
        ("The drug is safe for children.", "The drug is not safe for children."),
        ("The drug is not safe for children.", "The drug is safe for children."),
        ("The drug is safe for children.", "The drug is not safe for children. The drug is safe for adults."),
        ("Windows is supported.", "Windows is unsupported."),
        ("Sales of the phone rose by 5% in March.", "Sales of the phone fell by 5% in March."),
        ("The Pro plan costs $5.", "The Basic plan costs $5 and the Pro plan costs $7."),
        ("市の人口は13万人です。", "市の人口は１２万人である。"),
        ("この製品は防水に対応しています。", "この製品は防水に対応していません。"),
    ],
)
def test_what_the_source_says_otherwise_is_contradicted(verifier, claim, text):
    assert verdict(claim, text, verifier) == "contradicted"


@pytest.mark.parametrize(
    ("claim", "text"),
    [
        ("The bridge is the safest in the country.", "The bridge opened in 1998."),
        ("The tunnel is 1,200 m long.", "The bridge is 1,200 m long."),
        ("The bridge is 1,200 m high.", "The bridge is 1,200 m long."),
        ("The bridge opened on 3 May 1998.", "The bridge opened in 1998."),
        ("The bridge opened in 1998 and cost $4 million.", "The bridge opened in 1998."),
        ("The bridge opened in 1998 and collapsed after a storm.", "The bridge opened in 1998."),
        ("The bridge was designed by John Roe.", "The bridge was designed by Jane Roe."),
        ("The bridge was designed by John Roe.", "Jane Roe is an engineer.\nThe bridge was designed by Roe."),
        ("Bob Lee founded Acme in 2004.", "Bob Lee is a cook. Jane Roe founded Acme in 2004."),
        ("Acme bought Globex.", "Globex bought Acme."),
        ("The Pro plan costs $5.", "The Basic plan costs $5. The Pro plan costs $7."),
        ("The price of the Pro plan is $5.", "Plan: Basic; Price: $5\nPlan: Pro; Price: $7"),
        ("Acme earned $5 million in 2020.", "Acme earned $5 million in 2019 and $7 million in 2020."),
        ("The vaccine causes autism.", "It is a myth that the vaccine causes autism."),
        (
            "The vaccine causes autism.",
            "There is no good scientific evidence that the vaccine causes autism.",
        ),
        ("The vaccine causes autism.", "Is it true that the vaccine causes autism?"),
        ("Acme closed its plant.", "Acme denied that it closed its plant."),
        ("All users of the app get a refund.", "Some users of the app get a refund."),
        ("The city council praised the new harbour plan.", "The city council attacked the new harbour plan."),
        ("Yes.", "The bridge opened in 1998."),
        ("1998", "The tunnel opened in 1999."),
        ("本社は大阪にあります。", "本社は東京にあります。"),
    ],
)
def test_what_the_source_does_not_say_is_not_supported(verifier, claim, text):
    assert verdict(claim, text, verifier) != "supported"


def test_a_title_gives_the_subject_and_its_version_but_no_figure(verifier):
    text = "Security fixes end in October 2027."
    assert (
        verdict("Security fixes for Python 3.11 end in October 2027.", text, verifier, "Python 3.11")
        == "supported"
    )
    assert (
        verdict("Security fixes for Python 3.12 end in October 2027.", text, verifier, "Python 3.11")
        != "supported"
    )
    assert (
        verdict("The bridge is 900 m long.", "The bridge is long.", verifier, "A bridge of 900 m")
        != "supported"
    )


def test_a_title_alone_supports_nothing(verifier):
    assert (
        verdict("The bridge is closed.", "Cookies help us.", verifier, "The bridge is closed") == "not_found"
    )


def test_without_a_model_a_translation_cannot_be_judged(rules):
    checked = audit(
        "アスター橋の長さは1.2kmです。", source("The Aster Bridge is 1,200 m long."), rules
    ).citation
    assert checked.verdict == "not_found"
    assert "another language" in checked.reason


@pytest.mark.heavy
@pytest.mark.parametrize(
    ("claim", "text", "supported"),
    [
        ("Marie Curie received the award.", "Curie was given the prize that winter.", True),
        ("The United Kingdom banned the pesticide in 2018.", "Britain banned the pesticide in 2018.", True),
        ("The United States banned the pesticide in 2018.", "Britain banned the pesticide in 2018.", False),
        (
            "Halden has clients in the US and Britain.",
            "Halden keeps backups.\nHalden has customers in the United States and the United Kingdom.",
            True,
        ),
        ("Visitors can enter for free.", "There is no admission fee for visitors.", True),
        ("アスター橋の長さは1.2kmです。", "The Aster Bridge is 1,200 m long.", True),
        ("アスター橋の長さは1.5kmです。", "The Aster Bridge is 1,200 m long.", False),
        ("この薬は子どもに安全です。", "The drug is not safe for children.", False),
        ("この薬は子どもに安全ではありません。", "The drug is not safe for children.", True),
        ("Tokyo Tower is 333 m tall.", "東京タワーの高さは333メートルです。", True),
        ("Tokyo Tower is made of wood.", "東京タワーの高さは333メートルです。", False),
        ("Die Brücke wurde 1998 eröffnet.", "The bridge was opened in 1998.", True),
    ],
)
def test_a_model_judges_other_words_and_other_languages(claim, text, supported):
    assert (verdict(claim, text, load_verifier(Settings(), claim)) == "supported") == supported
