import pytest

from citewatch.text.facts import missing_facts, missing_names, read_names
from citewatch.text.negation import is_negated
from citewatch.text.questions import read_question
from citewatch.text.scope import differ_in_scope, scope_of


def test_names_leave_out_months_and_the_word_that_opens_a_sentence():
    names = read_names("In May, Ludwig van Beethoven flew an A380 to the U.S. with ソニー.")
    assert [name.text for name in names] == ["Ludwig van Beethoven", "A380", "U.S.", "ソニー"]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Who directed Apocalypse Now?", ["Apocalypse Now"]),
        ("USA Today has it.", ["USA Today"]),
        ("It is in Oslo now.", ["Oslo"]),
        ("It was in Oslo. Now it is not.", ["Oslo"]),
        ("In Oslo I met him.", ["Oslo"]),
        ("At Harvard Dr Holt taught law.", ["Harvard", "Holt"]),
        ("Buy Tickets Now", ["Buy Tickets"]),
    ],
)
def test_a_common_word_ends_a_name_if_nothing_else_explains_its_capital(text, names):
    assert [name.text for name in read_names(text)] == names


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("It is in Zurich.", "ZÜRICH has it."),
        ("It is Japanese.", "It is from Japan."),
        ("It is in the US.", "It is in the United States."),
        ("It is in the United States.", "It is in the U.S."),
        ("It is Obama's.", "Barack Obama has it."),
        ("サーバーです。", "ウェブサーバです。"),
    ],
)
def test_a_name_is_found_in_another_form(claim, evidence):
    assert missing_names(claim, evidence) == []


@pytest.mark.parametrize(("name", "other"), [("Austria", "Australia"), ("Iran", "Iraq"), ("A380", "A350")])
def test_a_like_name_is_another_name(name, other):
    assert [each.text for each in missing_names(f"It is {name}.", f"It is {other}.")] == [name]


def test_missing_facts_names_each_one():
    missing = missing_facts("Researchers saw 12 owls in Oslo in 2020.", "In 2020 we saw 14 owls in Bergen.")
    assert [fact.text for fact in missing] == ["12", "Oslo"]


@pytest.mark.parametrize(
    "text",
    [
        "It isn’t open.",
        "It cannot run.",
        "It is no longer sold.",
        "Es ist nicht offen.",
        "Il n'est pas ouvert.",
        "No está abierto.",
        "対応していません。",
        "開通しなかった。",
        "它不支持导出。",
        "它没有开通。",
    ],
)
def test_negated(text):
    assert is_negated(text)


@pytest.mark.parametrize(
    "text",
    [
        "It is not only long but wide.",
        "It was No. 1.",
        "It takes no more than 5 kg.",
        "Notable knots.",
        "不動産は少ない。",
        "提出しなければならない。",
        "必ず開く。",
        "它不仅很长。",
    ],
)
def test_not_negated(text):
    assert not is_negated(text)


@pytest.mark.parametrize(
    ("sentence", "scope"),
    [
        ("Since Python 3.11, it is the default.", "Since Python 3.11"),
        ("It needs version 2.0 or later.", "version 2.0 or later"),
        ("In the EU, the warranty lasts two years.", "In the EU"),
        ("As of March 2024, it costs $5 in Japan.", "As of March 2024; in Japan"),
        ("The population was 48,200 in 2010.", "in 2010"),
        ("人口は4万人（2020年時点）である。", "2020年時点"),
        ("日本国内では500円です。", "日本国内"),
        ("It had 40 staff from 1990 to 1993.", "from 1990 to 1993"),
        ("It had 40 staff from 1990 until 1993.", "from 1990 until 1993"),
        ("It had 40 staff between 1990 and 1993.", "between 1990 and 1993"),
        ("1990年から1993年まで社員は40人だった。", "1990年から1993年まで"),
        ("Prior to 2017, it took 60 votes.", "Prior to 2017"),
        ("It costs $5 in the US, Canada and Mexico.", "in the US, Canada and Mexico"),
        ("In Europe, France has 40 shops.", "In Europe"),
        ("It took $5 million in Japan and $9 million worldwide.", None),
        ("The bridge opened in 1998.", None),
        ("Opened in 1998, the bridge is 1,200 m long.", None),
        ("Begun in 1907 by 412 workers, the viaduct is 412 metres long.", None),
        ("1907年に着工した橋の全長は412メートルである。", None),
        ("She was born in France.", None),
        ("It is the longest bridge in Japan.", None),
    ],
)
def test_scope(sentence, scope):
    assert scope_of(sentence) == scope


def test_scopes_differ_only_if_both_are_stated():
    assert differ_in_scope("in the US", "in Canada")
    assert not differ_in_scope("in the US", "米国では")
    assert not differ_in_scope("in the US", "in version 2")


@pytest.mark.parametrize(
    ("question", "parts"),
    [
        (
            "How long is the bridge, and when did it open?",
            ["How long is the bridge", "when did the bridge open?"],
        ),
        (
            "How long is the bridge and who designed it?",
            ["How long is the bridge", "who designed the bridge?"],
        ),
        (
            "What does Acme cost, and what does mailer cost?",
            ["What does Acme cost", "what does mailer cost?"],
        ),
        (
            "Who runs Acme, who owns Bolt, and who sold Cade?",
            ["Who runs Acme", "who owns Bolt", "who sold Cade?"],
        ),
        ("How long is the bridge? Is it open?", ["How long is the bridge?", "Is the bridge open?"]),
        (
            "What is Quillmark, who makes it and how much does it cost?",
            ["What is Quillmark", "who makes Quillmark", "how much does Quillmark cost?"],
        ),
        ("When was it built and when was it renovated?", ["When was it built", "when was it renovated?"]),
        (
            "Wie lang ist die Brücke und wann wurde sie eröffnet?",
            ["Wie lang ist die Brücke", "wann wurde sie eröffnet?"],
        ),
        ("神田橋の長さは？また、いつ開通しましたか？", ["神田橋の長さは？", "神田橋はいつ開通しましたか？"]),
        (
            "神田橋の長さは？どの会社が建てましたか？",
            ["神田橋の長さは？", "神田橋はどの会社が建てましたか？"],
        ),
        (
            "umask を何に設定しても安全ですか？スティッキービットを設定するとどうなりますか？",
            ["umask を何に設定しても安全ですか？", "スティッキービットを設定するとどうなりますか？"],
        ),
        (
            "神田橋の長さは何メートルで、いつ開通しましたか。",
            ["神田橋の長さは何メートル", "神田橋はいつ開通しましたか。"],
        ),
        (
            "What is the quick ratio? If that is not useful, say so and explain why.",
            ["What is the quick ratio?"],
        ),
        (
            "Who built Alder Dam? Be brief. When did it open?",
            ["Who built Alder Dam?", "When did Alder Dam open?"],
        ),
        (
            "What is the default port? I use Lumen 3, which is old.",
            ["What is the default port? I use Lumen 3, which is old."],
        ),
    ],
)
def test_the_parts_of_a_question_stand_alone(question, parts):
    assert [part.text for part in read_question(question).parts] == parts


@pytest.mark.parametrize(
    "question",
    [
        "Who plays the Beast in Beauty and the Beast?",
        "When and where was it built?",
        "bridge length",
        "?",
        "What is the name of the bridge, which opened in 1998?",
        "What are the pros and cons of tolls?",
    ],
)
def test_an_ordinary_question_is_one_part(question):
    assert [part.text for part in read_question(question).parts] == [question]


def test_a_pronoun_after_a_possessive_is_not_replaced_by_the_bare_names():
    _, second = read_question("How much was Alder's cash flow in 2025, and did it cover dividends?").parts
    assert (second.text, [name.text for name in second.subject.names]) == (
        "did it cover dividends?",
        ["Alder"],
    )
