import pytest

from citewatch.text.questions import read_question

INTRO = "<p>Lumen is a message queue for small teams, and it has been in use for many years.</p>"


def items(texts, tag="ul"):
    return f"<{tag}>{''.join(f'<li>{each}</li>' for each in texts)}</{tag}>"


@pytest.mark.parametrize(
    ("question", "shape"),
    [
        ("Which systems does Lumen run on?", "list"),
        ("What are the log levels?", "list"),
        ("Which type of products were recalled?", "fact"),
        ("What does full_page_writes do?", "explanation"),
        ("How do I install Lumen?", "steps"),
        ("Lumen をインストールする方法は？", "steps"),
        ("What's new in Lumen 3.2?", "overview"),
        ("Can Lumen run on Windows?", "yes_no"),
        ("How many lanes does it have?", "fact"),
    ],
)
def test_a_question_has_a_shape(question, shape):
    assert read_question(question).shape == shape


def test_a_list_is_quoted_whole(ask, page):
    systems = ["Debian 12", "Ubuntu 24.04", "FreeBSD 14", "macOS 15", "Windows 11", "Alpine 3.20"]
    found = ask(
        "Which systems does Lumen run on?",
        page("Lumen", f"{INTRO}<p>Lumen runs on these systems:</p>{items(systems)}"),
    )
    assert found.claims[0].text.split("\n") == ["Lumen runs on these systems:", *systems]
    assert (found.answers[0].text, found.answers[0].complete) == (None, True)


def test_a_list_that_is_cut_says_by_how_much(ask, page):
    systems = [f"System number {number} of the long list" for number in range(400)]
    found = ask(
        "Which systems does Lumen run on?",
        page("Lumen", f"{INTRO}<p>Lumen runs on these systems:</p>{items(systems)}"),
    )
    left_out = 400 - found.claims[0].text.count("System number")
    assert (left_out > 0, found.answers[0].complete) == (True, False)
    assert [(gap.reason, f"{left_out} more lines" in gap.detail) for gap in found.gaps] == [
        ("answer_cut", True)
    ]


def test_the_matching_rows_are_the_answer(ask, read):
    rows = "".join(f"{name},{'yes' if number % 2 else 'no'}\n" for number, name in enumerate("ABCDEFGHIJ"))
    found = ask("Which plans have backups?", read(f"Plan,Backups\n{rows}", "text/csv"))
    assert [found.claims[each].text for each in found.answers[0].claims] == [
        f"Plan: {name}; Backups: yes" for name in "BDFHJ"
    ]


def test_how_to_gets_its_command(ask, page):
    body = (
        f"{INTRO}<p>To install Lumen, use the following command:</p><pre>apt install lumen\nlumen init</pre>"
    )
    assert (
        ask("How do I install Lumen?", page("Lumen", body))
        .claims[0]
        .text.endswith(":\napt install lumen\nlumen init")
    )


def test_how_to_gets_its_steps(ask, page):
    steps = ["Open the settings.", "Choose Security.", "Press Reset, and type the new password twice."]
    body = f"{INTRO}<h2>Reset your password</h2>{items(steps, 'ol')}"
    assert ask("How do I reset my password?", page("Lumen help", body)).claims[0].text.split("\n") == steps


def test_yes_or_no_gets_the_sentence_that_settles_it(ask, page):
    found = ask(
        "Does Lumen support Windows?", page("Lumen", f"{INTRO}<p>Lumen does not support Windows.</p>")
    )
    assert (found.claims[0].text, found.answers[0].text) == ("Lumen does not support Windows.", None)


def test_what_is_new_gets_the_highlights_of_that_version_under_their_headings(ask, page):
    body = (
        f"<h2>3.2</h2><h3>Added</h3>{items(['Topics can be paused.', 'A Rust client.'])}"
        "<h3>Speed</h3><p>Compaction is twice as fast. It also uses less memory.</p>"
        f"<h2>3.1</h2><h3>Added</h3>{items(['A Go client.', 'Quotas for each user.'])}"
    )
    found = ask("What's new in Lumen 3.2?", page("Lumen changelog", body))
    assert [(each.citations[0].context[-1], each.text) for each in found.claims] == [
        ("Added", "Topics can be paused.\nA Rust client."),
        ("Speed", "Compaction is twice as fast."),
    ]
    assert found.answers[0].complete


def test_which_option_is_answered_by_the_entrys_term(ask, page):
    body = (
        "<dl><dt>--depth</dt><dd>Copy only the given number of recent commits.</dd>"
        "<dt>--quiet</dt><dd>Print nothing but errors.</dd></dl>"
    )
    assert (
        ask("Which option copies only recent commits?", page("lumen-clone", INTRO + body)).answers[0].text
        == "--depth"
    )
