import pytest
from hypothesis import given
from hypothesis import strategies as st

from citewatch.errors import InputError
from citewatch.models.draft import LONGEST_DRAFT
from citewatch.tasks.check.document import decode
from citewatch.tasks.check.markdown import read_sentences

A, B, C = "https://a.example/1", "https://b.example/2", "https://c.example/3"
LIST = f"\n\n[1] First. {A}\n[2] Second. {B}\n[3] Third. {C}\n"


def read(text):
    return [(sentence.text, *sentence.urls, *sentence.unresolved) for sentence in read_sentences(text)]


@pytest.mark.parametrize(
    "text",
    [
        f"It is tall ([Site]({A})). It is old.",
        f"It is tall. ([a.example]({A})) It is old.",
        f'It is tall. ([Site][1]) It is old.\n\n[1]: {A} "Title"',
        f"It is tall. [The Daily Site]({A}) It is old.",
        f"It is tall [source]({A}). It is old.",
        f"It is tall [a.example]({A}). It is old.",
        f"It is tall [[1]]({A}). It is old.",
        f"It is tall.[1]({A}) It is old.",
        f"It is tall (Source: [Site]({A}), 2024). It is old.",
        f"It is tall (Source: The Site, {A}). It is old.",
        f"It is tall (see {A}). It is old.",
        f"It is tall. Source: {A}. It is old.",
        f"It is tall. {A} It is old.",
        f"It is tall <{A}>. It is old.",
        f"It is tall.\n{A}\nIt is old.",
        f"It is tall.\n\nSource: [Site]({A})\n\nIt is old.",
        f"- It is tall.\n  - Source: {A}\n- It is old.",
        f"It is [tall]({A}). It is old.",
        f"It is [tall][Ref]. It is old.\n\n[ref]: {A}",
        f'It is <a href="{A}">tall</a>. It is old.',
        f"[It is tall.]({A})\n\nIt is old.",
        f"It is tall.[^n] It is old.\n\n[^n]: Site. [Title]({A}). Read in 2024.",
        f"It is tall — [The Daily Site]({A}).\n\nIt is old.",
        f"It is tall¹. It is old.{LIST}",
        f"It is tall [1]. It is old.\n\nSources: [1] {A} [2] {B}",
        f"It is tall.^[{A}] It is old.",
        f"It is **tall**[1]. It is old.{LIST}",
        f"It is tall.[1] It is old.{LIST}",
        f"It is tall. [1] It is old.{LIST}",
        f"It is tall.[1]It is old.{LIST}",
        f"It is\ntall.\n[1]\nIt is old.{LIST}",
        f"It is tall \\[1\\]. It is old.{LIST}",
        f"It is tall.<sup>1</sup> It is old.{LIST}",
        f"It is tall.<sup>[1](#ref1)</sup> It is old.{LIST}",
        f"It is tall【1†L4-L9】. It is old.{LIST}",
        f"It is tall ([1]). It is old.{LIST}",
        f"---\ntitle: Notes\n---\n> It is tall [1].\n\n<details>\nIt is old.\n</details>{LIST}",
        f"• It is tall [1].\n• It is old.{LIST}",
        f"It is tall [1, pp. 3-4]. It is old.{LIST}",
        f"It is tall [ 1 ]. It is old.{LIST}",
        f"It is tall.¹ It is old.\n\n¹ {A}\n² {B}",
        f"It\xa0is tall\u202f[1]\u200b. It is old.\n\n##\xa0Refs\n1.\xa0{A}",
        f"```markdown\r\nIt is tall [1]. It is old.{LIST}```\n",
        f"    It is tall [1]. It is old.\r\n\r\n    [1] {A}",
        f"<!-- note --> It is tall [1].\n<!--\nDraft.\n\nCut [2].\n-->\nIt is old.{LIST}",
    ],
)
def test_ways_to_cite(text):
    assert read(text) == [("It is tall.", A), ("It is old.",)]


@pytest.mark.parametrize(
    "marks", ["[1,2,3]", "[1-3]", "[1–3]", "[1, 2][3]", "[1][2][3]", "[1], [2], [3]", "［１］【2、3】"]
)
@pytest.mark.parametrize("references", [LIST, f"\n\n[1]: {A}\n[2]: {B}\n[3]: {C}"])
def test_every_number_of_a_mark_resolves(marks, references):
    assert read(f"It is tall {marks}.{references}") == [("It is tall.", A, B, C)]


@pytest.mark.parametrize(
    "entries",
    [
        f"[1] First title. {A}\n[2] Second title. {B}",
        f"[1] First title.\n{A}\n\n[2] Second title.\n\n{B}",
        f"[1]: {A}\n[2]: {B}",
        f"[1]: First title, {A}\n[2]: Second title, {B}",
        f"- [1] [First]({A})\n- [2] [Second]({B})",
        f"[[1]]({A}) First title\n\n[[2]]({B}) Second title",
        f"【1】題名 {A}\n【2】題名（{B}）",
        f"1. [First]({A})\n2. [Second]({B}) says more.",
        f"1. First title. {A}\n1. Second title. {B}",
        f"1. **First**\n   - {A}\n2. **Second**\n   - {B}",
    ],
)
@pytest.mark.parametrize(
    "title", ["", "---\n", "## References\n", "**Sources:**\n", "参考文献\n\n", "Citations:\n"]
)
def test_a_reference_list_explains_marks_and_states_nothing(title, entries):
    assert read(f"It is tall [1]. It is old [2].\n\n{title}{entries}") == [
        ("It is tall.", A),
        ("It is old.", B),
    ]


@pytest.mark.parametrize(
    "entries",
    [
        f"- [First]({A})\n- Second: {B}",
        f"Smith, J. (2020). First. {A}\n\nJones, K. (2021). Second. {B}",
        f"(1) First {A}\n(2) Second {B}",
        f"### Papers\n1. {A}\n### News\n2. {B}",
        f"| # | Title | Link |\n|-|-|-|\n| 2 | Second | {B} |\n| 1 | First | {A} |",
    ],
)
def test_lists_that_need_their_title(entries):
    text = f"It is tall [1]. It is old [2].\n\n## Sources\n{entries}\n\nAsk me more."
    text += f"\n\n## Next\n- It is [red]({C})."
    assert read(text) == [
        ("It is tall.", A),
        ("It is old.", B),
        ("Ask me more.",),
        ("Next",),
        ("It is red.", C),
    ]


def test_entries_without_a_scheme():
    text = "It is tall [1][2].\n\n[1] Paper. doi:10.1000/xyz.\n[2] Site, www.b.example/2."
    assert read(text) == [("It is tall.", "https://doi.org/10.1000/xyz", "https://www.b.example/2")]


def test_a_numbered_list_of_statements_is_no_reference_list():
    text = f"1. It is tall ([Site]({A})).\n2. It is old ([Site]({B}))."
    assert read(text) == [("It is tall.", A), ("It is old.", B)]


def test_a_sentence_that_opens_with_a_mark_is_no_entry():
    assert read(f"[1] shows that it is [tall]({B}).{LIST}") == [("shows that it is tall.", A, B)]


def test_each_pasted_answer_uses_its_own_list():
    text = f"It is tall [1].\n\n[1] {A}\n\nIt is old [1].\n\n[1] {B}"
    assert read(text) == [("It is tall.", A), ("It is old.", B)]


def test_marks_that_nothing_explains_are_named():
    text = f"Yes [0]. Also[4]. So[^x][^book]. And [2].\n\n[1] {A}\n[2] A book.\n\n[^book]: A book."
    assert read(text) == [("Yes.", "[0]"), ("Also.", "[4]"), ("So.", "[^x]", "[^book]"), ("And.", "[2]")]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f"It is tall. [Reuters]({A}) says it is old.", "Reuters says it is old."),
        (f"According to [a.example]({A}), it is old.", "According to a.example, it is old."),
        (f"It has [42]({A}) turbines.", "It has 42 turbines."),
        (f"It is open [source]({A}).", "It is open source."),
        (f"They use [Node.js]({A}).", "They use Node.js."),
        (f"Call [`len()`]({A}) on it.", "Call len() on it."),
        (f"高い。[日経]({A})によると古い。", "日経によると古い。"),
        (f"高い。[公式]({A}) 色は[赤]({A})。", "色は赤。"),
        (f"詳細は{A}を参照。", f"詳細は{A}を参照。"),
    ],
)
def test_a_link_in_the_sentence_keeps_its_words(text, words):
    assert read(text)[-1] == (words, A)


@pytest.mark.parametrize(
    "url",
    [
        "https://a.example/wiki/Tower_(Paris)",
        "https://a.example/_a_/__init__.py?q={%22n%22:2}&copy=1",
        "https://ja.example/wiki/東京の塔",
        "http://[::1]:8000/a",
    ],
)
def test_addresses_stay_as_written(url):
    assert read(f"It is tall ({url}). 高い（{url}）。It is [old]({url}).") == [
        ("It is tall.", url),
        ("高い。", url),
        ("It is old.", url),
    ]


def test_japanese():
    text = f"高さは333\nmです[1]。完成は\n一九五八年です。【2】赤い（出典：[公式]({C})）。白い。{LIST}"
    assert read(text) == [("高さは333 mです。", A), ("完成は一九五八年です。", B), ("赤い。", C), ("白い。",)]


@pytest.mark.parametrize("references", [LIST, f"\n\n[1]: {A}"])
@pytest.mark.parametrize(
    "sentence",
    [
        "Read arr[1] first.",
        "Set my_list[1].",
        "Then rows[1] = 5.",
        "It lies in [0, 1].",
        "It ended [2024] [sic].",
    ],
)
def test_notation_is_no_citation(sentence, references):
    assert read(sentence + references) == [(sentence,)]


def test_words_and_units_take_marks():
    assert read(f"It is 35 m[1] tall[2] on iPhone[3].{LIST}") == [("It is 35 m tall on iPhone.", A, B, C)]


def test_powers_are_no_marks():
    assert read(f"It has 10<sup>3</sup> km<sup>2</sup>.{LIST}") == [("It has 10^3 km^2.",)]


def test_raised_digits_in_units_are_no_marks():
    assert read(f"It has 10³ km².{LIST}") == [("It has 10³ km².",)]


def test_code_images_and_other_links_cite_nothing():
    text = f"Use `x. Y[1] {A}` ![a chart]({B}) [here](#notes).\n\n```\nSee [1] {A}\n```\n\n    {B}{LIST}"
    assert read(text) == [(f"Use x. Y[1] {A} here.",)]


def test_a_table_row_is_one_sentence_under_its_headers():
    text = f"| Farm | Turbines | Source |\n|-|-|-|\n| St. Anna | 42 [2] | [Site]({A}) |{LIST}"
    assert read(text) == [("Farm: St. Anna | Turbines: 42", B, A)]


def test_a_column_of_marks_is_no_part_of_its_row():
    text = f"| Farm | Source |\n|-|-|\n| Anna | [1], [2] |{LIST}"
    assert read(text) == [("Farm: Anna", A, B)]


def test_a_line_that_ends_in_a_mark_needs_no_full_stop():
    text = f"Height: 330 m [1]\n高さ：333 m [2]\nIt is tall [3]\nand in [central]({A})\nParis.{LIST}"
    assert read(text) == [
        ("Height: 330 m", A),
        ("高さ：333 m", B),
        ("It is tall and in central Paris.", C, A),
    ]


def test_blocks_are_numbered_and_named():
    sentences = read_sentences("# Title\n\nOne. Two.\n\n- Three")
    assert [(s.block, s.kind) for s in sentences] == [
        (0, "heading"),
        (1, "paragraph"),
        (1, "paragraph"),
        (2, "item"),
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_files_as_people_save_them(encoding, newline):
    text = f"# 東京タワー\n\n東京タワーの高さは333メートルです[1]。完成したのは1958年です[2]。{LIST}"
    assert read(decode(text.replace("\n", newline).encode(encoding))) == [
        ("東京タワー",),
        ("東京タワーの高さは333メートルです。", A),
        ("完成したのは1958年です。", B),
    ]


@pytest.mark.parametrize(
    "text", ["", "é", "✅🚀 ≥5 → ★★★ 【1†L2】 ━━━━━━", 'Write <meta charset="koi8-r"> in café.']
)
def test_utf8_is_never_taken_for_something_else(text):
    assert decode(text.encode()) == text


@pytest.mark.parametrize("data", [b"PK\x03\x04\x00", "café au lait".encode("cp1252"), "高さ".encode("cp932")])
def test_other_files_are_refused_with_the_cure(data):
    with pytest.raises(InputError, match="with the encoding UTF-8"):
        decode(data)


def test_too_long_a_text_is_refused():
    with pytest.raises(InputError, match="in parts"):
        read_sentences("a" * (LONGEST_DRAFT + 1))


PIECES = [
    *"[]()`|。２ \n\x00\x01",
    *("[1]", "[^a]", "^[", A, f"[x]({B})", "\n\n", "1. ", "- ", "# ", "\n|-|\n"),
    *("Sources", "Word", ". ", ": ", "&#1;", "<sup>", "</a>"),
]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_is_read_into_plain_sentences(text):
    for sentence in read_sentences(text):
        assert sentence.text.isprintable()
        assert all(url.startswith("https://") for url in sentence.urls)
