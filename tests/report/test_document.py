"""A brief as it is handed in."""

from io import BytesIO
from zipfile import ZipFile

import docx
import pytest
from lxml import etree, html
from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin

from citewatch import lang
from citewatch.causes import Cause
from citewatch.flows.steps.stored_files import file_path
from citewatch.judge.support.verifier import load_verifier
from citewatch.models.answer import Claim, Gap, Section
from citewatch.models.changes import Changes
from citewatch.models.parts import Body
from citewatch.report.formats import render, render_docx
from citewatch.settings import Settings
from citewatch.tasks.check.local_files import Manuscript, with_links_resolved
from citewatch.tasks.check.markdown import read_sentences
from citewatch.tasks.check.task import judge
from citewatch.tasks.convert import route
from citewatch.tasks.convert.reading import read_draft
from citewatch.text.phrases import phrases_for
from tests.support.briefs import brief, japanese_brief, pages, picked, summed_up
from tests.support.reports import PAGES, hostile_report, nearest, report, retrieval, with_answers
from tests.support.sources import source

W = {"w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main"}
HEADINGS = [
    "Size",
    "Running it",
    "Permits",
    "Cost",
    "Where sources disagree",
    "Still open",
    "Sources",
]


def part_of(data, name):
    return etree.fromstring(ZipFile(BytesIO(data)).read(f"word/{name}"))


def paragraphs(result, style=""):
    found = docx.Document(BytesIO(render_docx(result))).paragraphs
    return [each.text for each in found if each.style.name.startswith(style)]


def test_word_has_its_own_headings_and_footnotes():
    data = render_docx(brief())
    assert paragraphs(brief(), "Heading") == HEADINGS
    marks = part_of(data, "document.xml").xpath("//w:footnoteReference/@w:id", namespaces=W)
    notes = part_of(data, "footnotes.xml").xpath("w:footnote[not(@w:type)]", namespaces=W)
    assert (
        marks == [note.xpath("string(@w:id)", namespaces=W) for note in notes] == list(map(str, range(1, 11)))
    )
    assert "".join(notes[2].itertext()) == (
        "“Together they can deliver 588 MW.” About the Skarvik wind farm. "
        "https://skarvik.example/about.txt (read 2026-03-02)Scope: at full wind"
    )
    targets = part_of(data, "_rels/footnotes.xml.rels").xpath("//@Target")
    assert brief().claims[2].citations[0].link in targets


def test_a_page_has_a_contents_list_and_every_link_within_it_leads_somewhere():
    page = html.fromstring(render(brief(), "html"))
    assert page.xpath("//nav//a/text()") == page.xpath("//main//h2/text()") == [*HEADINGS, "Notes"]
    assert {link[1:] for link in page.xpath("//a[starts-with(@href, '#')]/@href")} <= set(page.xpath("//@id"))


@pytest.mark.parametrize("format", ["text", "markdown"])
def test_what_is_worked_out_says_so_and_shows_its_working(format):
    text = " ".join(render(brief(), format).replace("**", "").split())
    assert "Calculated: Each turbine gives 14 MW. Working: 588 MW / 42 = 14" in text
    assert text.count("Working: 588 MW / 42 = 14 It rests on the sentences with these notes:") == 1
    assert "these notes: 2, 3." in text
    assert "Concluded by a language model: Work could begin in 2023. Its premises are checked" in text
    assert text.index("Work could begin") < text.index("The permit was granted") < text.index("Where sources")
    assert "answers: What area does it cover?" in text
    assert "answers: What did it cost?" in text


def test_a_name_in_backticks_is_set_as_code():
    base = brief()
    coded = base.replace(claims=[base.claims[0].replace(text="Set `a_b*` (`c`) now."), *base.claims[1:]])
    assert "Set `a_b*` (`c`) now.[^1]" in render(coded, "markdown")
    assert html.fromstring(render(coded, "html")).xpath("//*[@id='section-1']//code/text()") == ["a_b*", "c"]
    assert any(text.startswith("Set a_b* (c) now.") for text in paragraphs(coded))


def test_a_section_that_another_answers_is_not_open():
    section = Section(
        heading="Cost", question="What did it cost?", gaps=[Gap.of("said_elsewhere", heading="Size")]
    )
    text = render(brief().replace(sections=[brief().sections[0], section]), "text")
    assert ("Cost\nWhat answers this is under “Size”." in text, "What did it cost" in text) == (True, False)


def test_a_picked_section_says_how_sure_it_is_and_keeps_its_code():
    text = render(picked(), "markdown")
    assert "Confidence: likely.\n\nSkarvik lies 18 km off the coast.[^1]  \nUnder: Site" in text
    assert "To visit the farm:  \n`- Book a boat at the harbour office`  \n" in text
    assert "Summary" not in text


def test_a_gap_is_told_once_at_the_end_of_its_section():
    text = render(brief(), "text")
    assert text.count("What area does it cover?") == 1
    assert text.index("gives 14 MW") < text.index("What area does it cover?") < text.index("Running it")


def test_each_sentence_of_the_summary_names_its_notes():
    assert "It is large. (From notes 2, 3.) It is at sea. (From notes 1.)" in render(summed_up(), "text")


def test_a_note_names_the_heading_and_runs_adjacent_quotes_together():
    base = brief()
    first, second = (base.claims[at].citations[0] for at in (1, 2))
    cited = [first.replace(context=["Size"]), second.replace(context=["Size", "It has these parts:"])]
    one = base.replace(claims=[Claim(text="It is large.", citations=cited), *base.claims[1:]])
    quote = "“The wind farm has 42 turbines. Together they can deliver 588 MW.”"
    assert f"[1] {quote} About the Skarvik wind farm, Size. https" in render(one, "text")


def test_a_brief_that_read_nothing_opens_with_why():
    cause = Cause.of("private_address", address="10.0.0.1")
    page = retrieval(0, "http://10.0.0.1/", outcome="blocked", detail=cause.detail, cause=cause)
    failed = report("failed", retrievals=[page], sections=[Section(heading="Cost", question="Cost?")])
    opening = paragraphs(failed)[1]
    assert opening.startswith("Failed. Fetching failed for every page")
    assert "fetch.allow_networks" in opening
    assert render(failed, "text").splitlines()[1].startswith("Failed. Fetching failed")


def test_a_watched_brief_opens_with_its_changes():
    assert (
        paragraphs(brief().replace(changes=Changes(previous_run_id=None, changed=False)), "Heading")[0]
        == "Changes"
    )


def test_the_fixed_words_are_in_the_topics_language():
    assert paragraphs(japanese_brief(), "Heading") == [
        "規模",
        "運転と保守",
        "費用",
        "未解決の点",
        "出典",
    ]
    assert "北海に位置する。[^1]総出力は" in render(japanese_brief(), "markdown")
    assert html.fromstring(render(japanese_brief(), "html")).get("lang") == "ja"
    topics = {
        "Die Kosten der Brücke": "de",
        "青函隧道": "zh",
        "Tokyo (東京) and its wards": "en",
        "Сколько стоит мост": "en",
    }
    assert {topic: phrases_for(topic).language for topic in topics} == topics
    assert phrases_for("青函隧道", "全長は53.85 kmである。").language == "ja"


def test_each_language_has_all_the_words_or_none():
    def places(language):
        return {
            name: text.count("{}") for name, text in language.lists.items() if name.startswith("document.")
        }

    english, *others = map(places, lang.languages())
    assert [each for each in others if each and each != english] == []


def test_an_answer_is_a_document_too():
    assert paragraphs(with_answers().replace(changes=None), "Heading")[:3] == [
        "How many turbines?",
        "How much power?",
        "Where sources disagree",
    ]
    assert "588 MW Confidence: sure." in paragraphs(with_answers())
    unanswered = report("no_evidence", PAGES, nearest=[nearest(1, "Skarvik has 38 turbines.")])
    assert paragraphs(unanswered, "Heading") == [
        "Still open",
        "Nearest text, not confirmed as an answer",
        "Sources",
    ]


def test_hostile_text_stays_text():
    base = hostile_report()
    text = f"{base.question}\ufffe[^1] ^[note]"
    hostile = base.replace(
        summary=[0], sections=[Section(heading=text, question=text, claims=[1])], changes=None
    )
    markdown = MarkdownIt().use(footnote_plugin).render(render(hostile, "markdown"))
    for page in map(html.fromstring, (render(hostile, "html"), markdown)):
        assert page.xpath("//script | //img | //b | //@onclick") == []
        assert all(link.startswith(("#", "https://a.example/")) for link in page.xpath("//@href"))
    targets = part_of(render_docx(hostile), "_rels/footnotes.xml.rels").xpath("//@Target")
    assert {target[:18] for target in targets} == {"https://a.example/"}
    assert "\x1b" not in render(hostile, "text")


def as_a_draft(result, format):
    if format == "markdown":
        return render(result, format)
    data, kind = (
        (render_docx(result), route.DOCX)
        if format == "docx"
        else (render(result, format).encode(), route.HTML)
    )
    return read_draft(Body(data=data, url=f"file:///brief.{format}"), kind)


@pytest.mark.parametrize("format", ["docx", "markdown", "html"])
@pytest.mark.parametrize("folder", ["https://skarvik.example", "file:///skarvik"])
@pytest.mark.parametrize(("made", "cited"), [(brief, 10), (japanese_brief, 4), (summed_up, 10), (picked, 2)])
def test_our_own_check_supports_every_stated_sentence(made, cited, folder, format):
    sources = {url: source(text, number, url=url) for number, (url, _, _, text) in enumerate(pages(folder))}
    manuscript = Manuscript(as_a_draft(made(folder), format), "", list(filter(None, map(file_path, sources))))
    sentences = with_links_resolved(read_sentences(manuscript.text), manuscript)
    found = judge(sentences, sources, load_verifier(Settings(verify={"model": "none"}), ""), None)
    assert [each.text for each in [*found.statements, *found.implied] if not each.passed] == []
    assert [len(each.citations) for each in found.statements] == [1] * cited
