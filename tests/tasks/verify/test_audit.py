import pytest

from citewatch.judge.support.verifier import load_verifier
from citewatch.settings import Settings
from citewatch.tasks.verify.audit import audit
from tests.support.sources import source

FILLER = [f"Gallery {number} shows pictures of the river and its boats." for number in range(300)]
FACT = "The Aster Bridge is 1,200 m long."
PAGE = source("\n".join([*FILLER[:200], f"Welcome. {FACT} It has four lanes.", *FILLER[200:]]))


@pytest.mark.parametrize(
    ("statement", "verdict"),
    [("The Aster Bridge is 1.2 km long.", "supported"), ("The Aster Bridge is 3 km long.", "contradicted")],
)
def test_the_sentence_is_found_in_a_long_page_and_quoted_exactly(verifier, statement, verdict):
    checked = audit(statement, PAGE, verifier).citation
    assert (checked.verdict, checked.quote) == (verdict, FACT)
    assert PAGE.document.text[checked.start : checked.end] == FACT
    assert checked.link.startswith(f"{checked.url}#:~:text=")
    assert checked.retrieval_id == PAGE.retrieval.retrieval_id


@pytest.mark.parametrize("statement", ["Penguins eat 3 kg of fish a day.", "", "…", "word " * 5000])
def test_what_a_page_does_not_speak_of_is_not_found(verifier, statement):
    checked = audit(statement, PAGE, verifier).citation
    assert (checked.verdict, checked.quote, checked.link) == ("not_found", None, None)


def test_an_empty_page_supports_nothing(rules):
    assert audit(FACT, source(""), rules).citation.verdict == "not_found"


def test_sentences_that_stand_together_are_one_quote(verifier):
    checked = audit("The Aster Bridge is 1,200 m long and has four lanes.", PAGE, verifier).citation
    assert checked.quote == f"{FACT} It has four lanes."


def test_a_sentence_far_from_the_quote_is_told_in_the_reason(verifier):
    page = source("\n".join([FACT, *FILLER, "The Aster Bridge opened in 1998."]))
    checked = audit("The Aster Bridge opened in 1998 and is 1,200 m long.", page, verifier).citation
    assert checked.verdict == "supported"
    assert all(part in checked.quote + checked.reason for part in ("1,200 m", "1998"))
    assert len(checked.quote) < 100


def test_a_page_with_no_sentence_ends_gives_a_quote_of_bounded_size(rules):
    page = source("lorem ipsum " * 20_000 + "the ferry takes 40 minutes " + "lorem ipsum " * 20_000)
    checked = audit("The ferry takes 40 minutes.", page, rules).citation
    assert "40 minutes" in checked.quote
    assert len(checked.quote) < 1300


MANUAL = f"""<title>Settings</title><main><h1>Settings</h1>{"".join(f"<p>{line}</p>" for line in FILLER[:40])}<dl>
<dt>max_clients (integer)</dt><dd>Determines the maximum number of concurrent clients of the database server.
The default is typically 100, but can be less. It can only be set at start.</dd>
<dt>log_level (enum)</dt><dd>log_level determines how much is written to the log. The default value is replica,
which writes enough data to support archiving. In logical level, the same information is logged as with replica,
plus change sets.</dd>
<dt>login_timeout (integer)</dt><dd>If a would-be client has not completed authentication in this much time,
the server closes the connection.</dd></dl></main>"""


@pytest.mark.parametrize(
    "statement",
    ["The database server allows a maximum of 500 concurrent clients.", "max_clients (integer) is 500."],
)
def test_the_sentence_that_gives_the_value_is_shown(verifier, read, statement):
    checked = audit(statement, read(MANUAL, "text/html"), verifier).citation
    assert checked.verdict != "supported"
    assert "The default is typically 100" in (checked.quote or checked.nearest.text)


@pytest.mark.parametrize(("value", "passes"), [("logical", False), ("replica", True)])
def test_an_entrys_other_option_is_not_its_default(verifier, read, value, passes):
    checked = audit(f"The default log_level is {value}.", read(MANUAL, "text/html"), verifier).citation
    assert (checked.verdict == "supported") == passes
    assert "The default value is replica" in (checked.quote or checked.reason)


def test_a_sentence_with_fewer_of_its_words_does_not_outweigh_a_denial(verifier):
    denial = "新リリースシステムへのアップグレードに aptitude コマンドを使用することは推薦されません。"
    other = "設定を新リリースへと向けて、apt コマンドを実行することでシステム全体のアップグレードができます。"
    checked = audit(denial.replace("ません", "ます"), source(f"{denial}\n{other}"), verifier).citation
    assert (checked.verdict, checked.quote) == ("contradicted", denial)


@pytest.mark.heavy
def test_a_sentence_in_other_words_is_found_by_its_meaning():
    said = "Physicians advise against consuming alcohol during pregnancy."
    page = source("\n".join([*FILLER[:30], said, *FILLER[30:60]]))
    statement = "Doctors say that expectant mothers should not drink."
    checked = audit(statement, page, load_verifier(Settings(), "")).citation
    assert (checked.verdict, checked.quote) == ("supported", said)


def test_no_part_of_a_numbered_heading_is_the_nearest_text(rules, read):
    said = "Authentication must be completed within a minute of connecting to the server."
    page = read(f"<title>Manual</title><main><h2>20.3. Authentication</h2><p>{said}</p></main>", "text/html")
    assert audit("Authentication needs a badge.", page, rules).citation.nearest.text == said


def test_a_notes_exception_is_not_the_clauses_rule(verifier):
    rule = "3.1 The Carrier's total liability is capped at €400,000 in any year."
    page = source(f"{rule}\nThe cap is €900,000 for loss caused by fire.")
    checked = audit("The Carrier's liability is capped at €900,000.", page, verifier).citation
    assert (checked.verdict, checked.quote) == ("contradicted", rule)


TOLL = "The bridge toll for 2031 will be 4%."
REFUSAL = "We cannot accept that. The bridge toll for 2031 will be 7%."


@pytest.mark.parametrize(
    ("reply", "statement", "verdict"),
    [
        (REFUSAL, TOLL, "contradicted"),
        ("No, it will be 7%.", TOLL, "contradicted"),
        (REFUSAL, "Mara Lind wrote that the bridge toll for 2031 will be 4%.", "supported"),
        (REFUSAL, "It was said that the bridge toll for 2031 will be 4%.", "supported"),
        ("Agreed. Our margin is 7%.", TOLL, "supported"),
        ("Agreed. The bridge toll for 2032 will be 7%.", TOLL, "supported"),
    ],
)
def test_what_a_mail_quotes_yields_to_its_own_value(rules, read, reply, statement, verdict):
    headers = "From: Tom Berg <tom@a.example>\nTo: mara@b.example\nSubject: Re: Tolls"
    mail = read(f"{headers}\n\n{reply}\n\nOn 3 May 2030, Mara Lind wrote:\n> {TOLL}\n", "message/rfc822")
    checked = audit(statement, mail, rules).citation
    assert (checked.verdict, "7%" in checked.quote) == (verdict, verdict == "contradicted")
