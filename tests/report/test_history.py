import csv
import io
import re
from datetime import timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest
from lxml import html
from pypdf import PdfReader

from citewatch.models.answer import Citation, Claim, Conflict, PartAnswer, Section
from citewatch.models.changes import (
    AnswerChange,
    Change,
    Changes,
    Outage,
    PageOutage,
    RowChange,
    Side,
    StandingAnswer,
    StandingClaim,
)
from citewatch.report.changes import outcome
from citewatch.report.formats import render_history
from citewatch.report.notice import change_notice
from citewatch.report.readings import with_own_findings
from citewatch.report.series import charts, series_csv
from citewatch.report.timeline import Beyond, in_zone
from tests.support.browser import chromium
from tests.support.reports import START, report, retrieval

URL = "https://a.example/plans"


def quote(price):
    return f"The plan costs ${price}."


def run(price, **changes):
    claim = StandingClaim(url=URL, quote=quote(price), start=0, link=URL)
    answer = StandingAnswer(question="How much?", text=f"${price}", confidence=0.9, claim=claim)
    return report(
        changes=Changes(**{"previous_run_id": "a", "changed": False, "answers": [answer]} | changes)
    )


def outage(price):
    lost = Change(kind="unreachable", before=quote(price), url=URL)
    blind = run(price, items=[lost], outage=Outage(first_run_id="b", runs=1))
    return blind.replace(
        status="no_evidence", retrievals=[retrieval(0, URL, outcome="http_error", http_status=503)]
    )


def rise():
    stored = {"before_retrieval_id": "old-r0", "before_passage": f"Plans\n{quote(60)}\nTax is extra."}
    change = Change(kind="revised", before=quote(60), after=quote(65), url=URL, before_link=URL, **stored)
    answers = [AnswerChange(question="How much?", before="$60", after="$65")]
    return run(65, changed=True, items=[change], answer_changes=answers)


def daily(*runs):
    dated = [
        each.replace(run_id=f"run-{n}", started_at=START + timedelta(days=n)) for n, each in enumerate(runs)
    ]
    return in_zone(dated, ZoneInfo("Asia/Tokyo"))


def baseline():
    return run(60, previous_run_id=None)


def test_each_run_has_an_outcome_in_a_few_words():
    told = map(outcome, [baseline(), run(60), outage(60), rise(), report("failed")])
    assert list(told) == ["baseline", "no change", "outage", "changed: $60 → $65", "failed"]


@pytest.mark.parametrize("format", ["text", "html"])
def test_an_outage_has_its_cause_and_its_end_and_the_answer_stays(format):
    runs = daily(baseline(), outage(60), outage(60), run(60))
    during, after = (render_history("plan", each, format) for each in (runs[:3], runs))
    during = html.fromstring(during).text_content() if format == "html" else during
    assert f"A page could not be read, since {runs[1].started_at:%Y-%m-%d %H:%M} JST" in during
    assert "It has not ended." in during
    assert quote(60) in during.partition("Current answer")[2].partition("Timeline")[0]
    assert f"{URL}: The site is down, or has a fault of its own. Details: HTTP 503" in after
    assert f"Read again on {runs[3].started_at:%Y-%m-%d %H:%M} JST" in after
    assert "could not be read" not in after
    assert "UTC" not in after


@pytest.mark.parametrize("format", ["text", "html"])
def test_an_edited_question_never_shows_the_old_answer(format):
    edited = [each.replace(question="Who sells it?") for each in (report("failed"), baseline())]
    runs = daily(baseline(), rise(), *edited)
    assert "Current answer" not in render_history("plan", runs[:3], format)
    assert "New question, new baseline" in render_history("plan", runs, format)
    assert "The answer has not changed" in render_history("plan", runs, format)


def test_each_point_leads_to_its_quote_and_before_to_the_stored_text():
    page = html.fromstring(render_history("plan", daily(baseline(), outage(60), rise(), run(65)), "html"))
    targets = page.xpath("//*[@class='series']//a[circle]/@href")
    assert [page.get_element_by_id(each[1:]).findtext(".//q") for each in targets] == list(
        map(quote, (60, 65, 65))
    )
    assert page.xpath("//dt[.='Before']//a") == []
    assert "Tax is extra." in page.xpath("string(//*[@class='stored'])")


def test_the_series_has_a_gap_where_the_page_was_not_read():
    rows = list(
        csv.DictReader(io.StringIO(series_csv(daily(baseline(), outage(60), rise())).lstrip("\ufeff")))
    )
    assert [(row["outcome"], row["value"], row["unit"]) for row in rows] == [
        ("baseline", "60.0", "USD"),
        ("outage", "", ""),
        ("changed", "65.0", "USD"),
    ]
    assert rows[0]["time"].endswith("+09:00")


TOLL = "https://b.example/toll"


def held(text, url=URL, question="How much?", words="The plan costs {}."):
    claim = StandingClaim(url=url, quote=words.format(text), start=0, link=url)
    return StandingAnswer(question=question, text=text, confidence=0.9, claim=claim)


def of_answers(*answers, **changes):
    changes = {"previous_run_id": "a", "changed": False, "answers": list(answers)} | changes
    return report(changes=Changes(**changes))


def two_pages(toll="$4", down=(), **changes):
    """As an earlier release stored it, with nothing but unreachable claims to tell of an outage."""
    answers = [held("$60"), held(toll, TOLL, "What toll?", "The toll is {}.")]
    lost = [Change(kind="unreachable", before="…", url=url) for url in down]
    failed = [retrieval(0, url, outcome="http_error", http_status=503) for url in down]
    return of_answers(*answers, items=lost + changes.pop("news", []), **changes).replace(retrievals=failed)


def dearer_toll(**more):
    news = [Change(kind="revised", before="The toll is $4.", after="The toll is $5.", url=TOLL)]
    moved = [AnswerChange(question="What toll?", before="$4", after="$5")]
    return two_pages("$5", changed=True, news=news, answer_changes=moved, **more)


def words(reports, format="text", beyond=None):
    text = render_history("plan", reports, format, beyond)
    return " ".join((html.fromstring(text).body.text_content() if format == "html" else text).split())


@pytest.mark.parametrize("format", ["text", "markdown", "html"])
def test_a_change_on_one_page_does_not_end_the_outage_of_another(format):
    runs = daily(two_pages(previous_run_id=None), two_pages(down=[URL]), dearer_toll(down=[URL]))
    told = words(runs, format)
    assert "A page could not be read, since 2026-03-03" in told
    assert "Its page is down. Last read on 2026-03-02" in told
    assert told.count("Its page is down") == 1
    assert ("It has not ended" in told, "Read again on" in told) == (True, False)
    assert outcome(runs[-1]) == "changed: $4 → $5; 1 page down"


def test_outages_that_overlap_each_have_their_own_start_and_end():
    downs = [[], [URL], [URL, TOLL], [TOLL], [TOLL], []]
    runs = [two_pages(down=down) for down in downs]
    runs.insert(4, report("failed"))  # It never got to the pages.
    told = words(daily(*runs))
    assert re.findall(
        r"03-(\d+) \S+ JST to 2026-03-(\d+) \S+ JST Outage (\S+): .*?Read again on 2026-03-(\d+)", told
    ) == [
        ("03", "04", URL, "05"),
        ("04", "07", TOLL, "08"),
    ]


def test_a_cut_history_speaks_only_of_its_runs_and_dates_a_value_from_before_them():
    assert "Only the latest 2 runs" in (quiet := words(daily(run(65), run(65)), beyond=Beyond(is_cut=True)))
    assert ("did not change in that time" in quiet, "has not changed" in quiet) == (True, False)
    stored = PageOutage(
        url=URL, first_run_id="b", runs=9, last_read_run_id="a", last_read_at=START - timedelta(9)
    )
    told = words(daily(two_pages(down=[URL], page_outages=[stored])), beyond=Beyond(is_cut=True))
    assert "since 2026-03-02 17:00 JST or earlier" in told
    assert "Last read on 2026-02-21 17:00 JST" in told
    assert "Last read before 2026-03-02" in words(daily(two_pages(down=[URL])), beyond=Beyond(is_cut=True))


def test_the_answer_stands_though_every_run_that_is_shown_failed():
    earlier, *failed = daily(baseline(), report("failed"), report("failed"))
    told = words(failed, beyond=Beyond(is_cut=True, last_compared=earlier))
    assert f"Current answer, as read on 2026-03-02 17:00 JST • $60 — {quote(60)}" in told
    assert "No run has got as far as an answer in that time." in told


@pytest.mark.parametrize(
    ("runs", "said"),
    [
        ([report("failed")] * 2, "No run has got as far as an answer yet."),
        ([report("awaiting_review")], "No run has got as far as an answer yet."),
        ([of_answers(previous_run_id=None).replace(status="no_evidence")], "No answer has been found yet."),
        ([baseline(), outage(60)], "No change has been seen, but the latest run could not check"),
    ],
)
def test_only_an_answer_that_was_read_is_said_not_to_have_changed(runs, said):
    assert said in words(daily(*runs))
    assert "has not changed" not in words(daily(*runs))


@pytest.mark.parametrize("format", ["text", "html"])
def test_a_list_is_shown_whole_or_said_to_be_a_part(format):
    items = [f"Supplier {number}" for number in range(30)]
    [last] = daily(of_answers(held(None, words=items[0]).replace(items=30)))
    whole = words([last], format, Beyond(last_compared=last, listed={"How much?": items}))
    assert (all(item in whole for item in items), "of which" in whole) == (True, False)
    part = words([last], format, Beyond(last_compared=last, listed={"How much?": items[:7]}))
    assert "a list of 30, of which the first 7 are shown" in part
    assert "a list of 30, of which the first is shown" in words([last], format)


def plotted(*texts, **asked):
    runs = daily(*(of_answers(*[held(text, **asked)] if text else []) for text in texts))
    return runs, [
        [(stretch[0].text, next(iter(stretch[0].heights), None)) for stretch in chart.stretches]
        for chart in charts(runs)
    ]


@pytest.mark.parametrize(
    ("question", "sentence"),
    [
        ("What is the latest release of Acme?", "{} is out."),
        ("What is the latest Python?", "Python {} is out."),
    ],
)
def test_versions_are_drawn_in_their_order_and_are_no_numbers(question, sentence):
    runs, drawn = plotted("3.9", "3.10", "3.10.1", question=question, words=sentence)
    assert drawn == [[("3.9", 0), ("3.10", 0.5), ("3.10.1", 1)]]
    assert {row["value"] for row in csv.DictReader(io.StringIO(series_csv(runs)))} == {""}
    assert plotted("3.9", "3.10rc1", "3.10", question=question, words=sentence)[1] == []


def test_what_may_be_a_number_or_a_version_is_drawn_only_if_it_moves_alike_as_both():
    asked = {"question": "What is the rating of the kettle?", "words": "Rating {}"}
    assert plotted("4.5", "4.25", **asked)[1] == []
    assert plotted("4.5", "4.2", **asked)[1] == [[("4.5", 1), ("4.2", 0)]]
    assert plotted("4.5", "4.25", **asked | {"words": "It is rated {}."})[1] == [[("4.5", 1), ("4.25", 0)]]


def test_no_line_crosses_a_time_that_had_no_value():
    runs = daily(run(60), run(60), of_answers(), outage(60), run(60), run(65), report("failed"))
    page = html.fromstring(render_history("plan", runs, "html"))
    lines = [
        [round(float(line.get(x)[:-1]) * 6 / 100) for x in ("x1", "x2")] for line in page.find_class("value")
    ]
    assert lines == [[0, 1], [4, 5], [5, 5]]
    listed = page.xpath("//*[@class='values']/li/b/text()")
    assert listed == ["run failed", "$65", "$60", "page down", "no answer", "$60"]


def disputed(**changes):
    sides = tuple(Side(text=each.text, claim=each.claim) for each in (held("$60"), held("$62", TOLL)))
    return of_answers(held("$60").replace(text=None, sides=sides), **changes)


def series(runs, *columns):
    rows = csv.DictReader(io.StringIO(series_csv(runs)))
    return [tuple(row[column] for column in columns) for row in rows]


def test_both_sides_are_shown_while_a_dispute_lasts():
    edit = Change(kind="revised", before=quote(60), after=quote(62), url=TOLL)
    moved = AnswerChange(question="How much?", before="$60", after="disputed: $60 or $62")
    down = [PageOutage(url=URL, first_run_id="b", runs=1)]
    runs = daily(
        baseline(),
        disputed(changed=True, items=[edit], answer_changes=[moved]),
        disputed(page_outages=down),
        disputed(),
    )
    for format in ("text", "html"):
        now, _, earlier = words(runs, format).partition("Timeline")
        assert all(said in now for said in ("disputed: $60 or $62", quote(60), quote(62), URL, TOLL))
        assert ("$60 → disputed: $60 or $62" in earlier, earlier.count("is disputed: $60 or $62")) == (
            True,
            2,
        )
    assert [list(first.heights.values()) for first, *_ in charts(runs)[0].stretches] == [
        ["$60"],
        ["$60", "$62"],
        ["$62"],
        ["$60", "$62"],
    ]
    assert series(runs[2:3], "outcome", "value", "disputed") == [
        ("outage", "", "$60 or $62"),
        ("no change", "62.0", "$60 or $62"),
    ]
    title, body = change_notice("plan", runs[1])
    assert title == "plan: $60 → disputed: $60 or $62"
    assert f"• $60 on {URL}\n• $62 on {TOLL}\n\nRevised\nBefore" in body


def test_a_stored_run_that_held_less_than_it_found_is_shown_as_it_was_read():
    def found(stored, *prices, **more):
        places = {"candidate_id": "", "passage_id": "", "start": 0, "end": 1, "link": TOLL}
        page = retrieval(1, TOLL)
        cited = (Citation(retrieval_id=page.retrieval_id, quote=quote(price), **places) for price in prices)
        return with_own_findings(
            stored.replace(
                claims=[Claim(text=each.quote, citations=[each]) for each in cited],
                answers=[PartAnswer(question="How much?", text=None if more else "$60", claims=[0])],
                retrievals=[*stored.retrievals, page],
                **more,
            )
        )

    dispute = Conflict(topic="How much?", claims=[0, 1], answers=["$6", "$60"])
    runs = [found(outage(60), 60), found(run(60), 60, 6, conflicts=[dispute])]
    assert series(runs, "answer", "quote", "disputed") == [
        ("$60", quote(60), ""),
        ("$60", quote(60), "$60 or $6"),
        ("$6", quote(6), "$60 or $6"),
    ]


def test_a_row_that_was_taken_out_is_not_said_to_have_had_no_answer():
    def tarn(price, **changes):
        return of_answers(*[held(price).replace(cell="Tarn › Price")] if price else [], **changes)

    removed, added = ([RowChange(kind=kind, name="Tarn", row=0)] for kind in ("removed", "added"))
    runs = daily(
        tarn("$20"), tarn(None, row_changes=removed), tarn(None), tarn(None, row_changes=added), tarn("$22")
    )
    assert [first.text for first, *_ in charts(runs)[0].stretches] == [
        "$20",
        "row not watched",
        "no answer",
        "$22",
    ]
    assert "Rows were added or removed 2 times, last on 2026-03-05" in words(runs)


def test_the_legend_names_the_dots_that_are_drawn():
    page = html.fromstring(render_history("plan", daily(baseline(), outage(60), rise()), "html"))
    assert page.xpath("//*[@class='legend']/span/text()") == ["Baseline", "Changed", "A source was down"]


def test_the_sentences_of_a_brief_are_not_one_series():
    section = Section(heading="Tolls", question="How much?", claims=[], gaps=[])
    brief = of_answers(held("Cars pay $4."), held("Lorries pay $30.")).replace(sections=[section])
    assert charts(daily(brief, brief)) == []


@pytest.mark.heavy
def test_the_labels_of_a_plot_keep_apart_and_all_its_values_print():
    prices = [1000 + (number * 37) % 41 for number in range(40)]
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 320, "height": 700})
        page.set_content(render_history("plan", daily(*map(run, prices)), "html"))
        boxes = sorted(
            (it.bounding_box() for it in page.locator(".plot text").all()), key=lambda box: box["y"]
        )
        assert len(boxes) > 3
        assert all(upper["y"] + upper["height"] <= lower["y"] for upper, lower in pairwise(boxes))
        assert min(box["x"] for box in boxes) >= 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 320
        printed = "".join(
            "".join(it.extract_text() for it in PdfReader(io.BytesIO(page.pdf())).pages).split()
        )
    assert all(f"“Theplancosts${price}.”" in printed for price in prices)
