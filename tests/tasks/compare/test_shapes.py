"""Whole pages through the converter, the answer and the comparison, with no model."""

from datetime import date

import pytest

from benchmarks.changes import Version, research
from benchmarks.runs import read
from citewatch.models.changes import Baseline
from citewatch.report.changes import doubt_and_advice, outcome
from citewatch.report.notice import change_notice
from citewatch.tasks.compare.compare import compare
from citewatch.tasks.compare.versions import Versions

URL = "https://acme.example/page"
FILLER = (
    "<p>Acme is made by a small team, and these notes are kept in step with each thing that it ships.</p>"
)


def html(title, *parts):
    return f"<html><head><title>{title}</title></head><body><main><h1>{title}</h1>{''.join(parts)}{FILLER}</main>"


def table(headers, *rows):
    lines = ["".join(f"<td>{cell}</td>" for cell in row.split("|")) for row in rows]
    head = "".join(f"<th>{each}</th>" for each in headers.split("|"))
    return f"<table><tr>{head}</tr>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>"


def items(*lines):
    return f"<ul>{''.join(f'<li>{line}</li>' for line in lines)}</ul>"


def compared(question, baseline, source, *earlier, reconverted=None):
    """The run's report with its changes, and the next baseline."""
    report = research(question, Version(source, date(2026, 6, 1)), "none")
    documents = {each.document.document_id: each.document for each in (source, *earlier)}
    versions = Versions(baseline, report.retrievals, documents.get, report.candidates)
    versions.take_reconverted(reconverted or {})
    changes, baseline = compare(report, versions)
    return report.replace(changes=changes), Baseline.model_validate_json(baseline.model_dump_json())


def replay(question, *pages):
    reports, baseline, sources = [], None, [read(page, URL) for page in pages]
    for source in sources:
        report, baseline = compared(question, baseline, source, *sources)
        reports.append(report)
    return reports


def outcomes(question, *pages):
    """Of each run after the first."""
    return [outcome(report) for report in replay(question, *pages)[1:]]


def releases(*rows):
    return html("Acme releases", table("Version|Released|Status", *rows))


def changelog(*entries):
    return html("Acme changelog", *(f"<h2>{heading}</h2>{items(*lines)}" for heading, *lines in entries))


OLD = ["6.0.8|2026-03-02|Supported", "5.2.1|2025-08-11|Supported"]
FIRST = ("1.4.0 (2026-01-10)", "Exports can be written as CSV.", "The proxy setting takes a password.")
SECOND = ("1.5.0 (2026-03-04)", "Dark mode follows the system.", "Uploads resume after a lost connection.")


def test_a_newer_row_replaces_the_latest_release_though_the_old_one_stands():
    newer = ["6.1|2026-05-20|Supported", *OLD]
    pages = releases(*OLD), releases(*newer), releases(*newer, "4.9.9|2026-05-25|Supported")
    _, changed, backport = replay("What is the latest release of Acme?", *pages)
    assert [outcome(changed), outcome(backport)] == ["changed: 6.0.8 → 6.1", "no change"]
    title, body = change_notice("acme", changed)
    assert title == "acme: 6.0.8 → 6.1"
    assert body.startswith("What is the latest release of Acme? 6.0.8 → 6.1\n")


def test_a_new_heading_is_the_latest_version_unless_it_is_unreleased():
    def page(*headings):
        return html(
            "Acme",
            "<p>These are the versions of Acme.</p>",
            *(f"<h2>Version {each}</h2><p>Fixes.</p>" for each in headings),
        )

    known = ["1.9.0", "1.8.0", "1.7.0"]
    pages = (
        page(*known),
        page("1.10.0", *known),
        page("1.10.0", "1.9.1", *known),
        page("2.0.0 (unreleased)", "1.10.0", *known),
    )
    told = outcomes("What is the latest version of Acme?", *pages)
    assert told == ["changed: 1.9.0 → 1.10.0", "no change", "no change"]


def test_only_the_cell_that_answers_counts():
    pages = [
        releases(*OLD),
        releases("6.1|2026-05-20|Preview", "6.0.8|2026-03-02|Retired", "5.2.1|2025-08-12|Supported"),
        releases("6.1|2026-05-20|Preview", "6.0.8|2026-03-02|Retired", "5.2.1|2025-08-12|Retired"),
    ]
    assert outcomes("What is the status of Acme 5.2.1?", *pages) == [
        "no change",
        "changed: Supported → Retired",
    ]


def test_a_question_with_does_is_not_one_for_several_rows():
    pages = releases(*OLD), releases("6.0.8|2026-03-02|Retired", OLD[1])
    first, second = replay("Which status does Acme 5.2.1 have?", *pages)
    assert (first.changes.answers[0].items, second.changes.changed) == (None, False)


def test_a_new_wording_of_the_same_figure_is_no_change():
    said = [
        "The Pro plan costs $60 a month.",
        "For the Pro plan, the price is $60 a month.",
        "The Pro plan costs $65 a month.",
    ]
    quiet, changed = outcomes(
        "How much does the Pro plan cost?", *(html("Plans", f"<p>{each}</p>") for each in said)
    )
    assert quiet == "no change"
    assert changed.startswith("changed: $60")
    assert "→ $65" in changed


@pytest.mark.parametrize("verb", ["updated", "posted", "revised", "amended"])
def test_a_stamp_is_noise_whatever_its_verb(verb):
    pages = [
        html("Plans", f"<p>The Pro plan costs $60 a month ({verb} {day} May 2026).</p>") for day in (3, 9)
    ]
    assert outcomes("How much does the Pro plan cost?", *pages) == ["no change"]


@pytest.mark.parametrize(
    "question",
    ["Which suppliers does Acme use?", "Who are the suppliers of Acme?", "What is the list of suppliers?"],
)
def test_a_table_is_watched_whole_and_its_order_is_no_change(question):
    rows = [f"Firm {n}|Hosting|Norway" for n in range(60)]

    def page(rows):
        return html(
            "Acme", "<h2>Suppliers</h2><p>Acme uses these suppliers:</p>", table("Name|Work|Country", *rows)
        )

    edited = [*rows[:40], "Firm 40|Hosting|Chile", *rows[42:], "Zeta|Mail|Peru"]
    first, shuffled, changed = replay(question, page(rows), page(rows[::-1]), page(edited))
    assert (first.changes.answers[0].items, shuffled.changes.changed) == (60, False)
    body = change_notice("acme", changed)[1]
    assert "Added (1)\n• Name: Zeta; Work: Mail; Country: Peru" in body
    assert "Removed (1)\n• Name: Firm 41;" in body
    assert "Changed (1)\n• Name: Firm 40 — “Country: Norway” → “Country: Chile”" in body


@pytest.mark.parametrize(
    "listed", [items, lambda *names: table("Country|Since", *(f"{n}|2020" for n in names))]
)
def test_an_item_that_is_spelt_much_like_one_that_went_is_another(listed):
    pages = [
        html("Acme", "<p>Acme is sold in these countries:</p>", listed(first, "Belgium", "Canada"))
        for first in ("Austria", "Australia")
    ]
    told = replay("Which countries are Acme kettles sold in?", *pages)[1].changes.items
    assert sorted((change.kind, "Austria" in (change.before or "")) for change in told) == [
        ("added", False),
        ("withdrawn", True),
    ]


def test_a_notice_names_every_item_however_many():
    def page(count):
        return html(
            "Acme", "<p>Acme is sold in these towns:</p>", items(*(f"Town number {n}" for n in range(count)))
        )

    body = change_notice("acme", replay("Which towns are Acme sold in?", page(3), page(403))[1])[1]
    assert all(f"• Town number {n}\n" in body for n in range(3, 403))


def test_a_question_for_several_figures_watches_their_table():
    def page(uploads):
        rows = ["Searches|100 a minute", f"Uploads|{uploads} a minute", "Exports|5 a minute"]
        return html("Acme", "<h2>Rate limits</h2>", table("Call|Rate limit", *rows))

    assert outcomes("What are the rate limits?", page(20), page(30)) == ["changed: 1 revised"]


def test_each_new_entry_is_told_once_with_its_heading_and_first_lines():
    mended = (FIRST[0], "Exports can be writen as CSV.", FIRST[2])
    pages = [changelog(mended), changelog(SECOND, FIRST), changelog(FIRST), changelog(SECOND, FIRST)]
    reports = replay("What's new in Acme?", *pages)
    assert list(map(outcome, reports)) == ["baseline", "changed: 1 new entry", "no change", "no change"]
    assert f"New: {SECOND[0]}\n“{SECOND[1]} {SECOND[2]}”" in change_notice("acme", reports[1])[1]


def test_news_on_a_subject_leaves_out_other_entries():
    third = ("1.6.0 (2026-05-01)", "Tabs can be pinned.", "A proxy can now be chosen for each host.")
    pages = changelog(FIRST), changelog(SECOND, FIRST), changelog(third, SECOND, FIRST)
    _, other, own = replay("Any news on the proxy?", *pages)
    assert not other.changes.changed
    assert [each.after for each in own.changes.items] == [third[2]]


@pytest.mark.parametrize("gone", ["Out of stock", "Sold out", "Currently unavailable"])
def test_in_stock_and_its_opposite(gone):
    pages = [html("Oriel kettle", f"<p>$35.00</p><p>{each}</p>") for each in ("In stock", gone, "In stock")]
    told = outcomes("Is the Oriel kettle in stock?", *pages)
    assert told == [f"changed: In stock → {gone}", f"changed: {gone} → In stock"]


def test_no_answer_says_so_and_an_answer_is_then_a_change():
    plans = "<p>The Pro plan is for teams, and will be announced in the spring.</p>"
    pages = html("Plans", plans), html("Plans", plans, "<p>The Pro plan costs $60.</p>")
    empty, answered = replay("How much does the Pro plan cost?", *pages)
    assert outcome(empty) == "baseline with no answer"
    assert "will be announced in the spring" in doubt_and_advice(empty)
    assert (outcome(answered), answered.changes.doubt) == ("changed: no answer → $60", None)


def found(question, *runs):
    """Each run is what a search found: a page for each address."""
    told, baseline, earlier = [], None, {}
    for pages in runs:
        sources = [read(page, url) for url, page in pages.items()]
        report = research(question, Version(sources[0], date(2026, 6, 1)), "none")
        earlier |= {each.document.document_id: each.document for each in sources}
        retrievals = [each.retrieval.replace(document_id=each.document.document_id) for each in sources]
        changes, baseline = compare(report, Versions(baseline, retrievals, earlier.get))
        told.append([(each.context, each.url) for each in changes.news])
    return told[1:]


def test_a_newly_found_page_is_news_and_a_repost_or_another_subject_is_not():
    story = (
        "<p>The Varde Bridge will close for repairs in June. Ferries will run twice an hour meanwhile.</p>"
    )
    known = {URL: html("Varde Bridge", "<p>The Varde Bridge carries four lanes over the strait.</p>")}
    new = {"https://news.example/1": html("Varde Bridge to close", story)}
    rest = {
        "https://blog.example/copy": html("Varde Bridge shuts in June", story),
        "https://bread.example/": html("Rye", "<p>Rye dough needs a slow rise in a cool room.</p>"),
    }
    told = found("Any news on the Varde Bridge?", known, known | new, known | new | rest)
    assert told == [[(["Varde Bridge to close"], "https://news.example/1")], []]


def test_a_feed_tells_its_new_item_and_not_the_one_that_it_drops():
    def feed(*numbers):
        entries = "".join(
            f"<item><title>Release 1.{n}</title><description>Release 1.{n} mends {n + 2} faults.</description></item>"
            for n in numbers
        )
        return (
            f'<?xml version="1.0"?><rss version="2.0"><channel><title>Acme</title>{entries}</channel></rss>'
        )

    changed = replay("What's new in Acme?", feed(2, 1, 0), feed(3, 2, 1))[1]
    assert [each.context[-1] for each in changed.changes.items] == ["Release 1.3"]


def test_a_line_that_a_new_converter_finds_in_a_list_is_told_once_as_an_item():
    question, rows = "Which releases does Acme have?", ["6.1|2026-05-20|Supported", *OLD]
    listed, now = read(releases(*rows), URL), read(releases(*OLD), URL)
    flat = listed.replace(document=listed.document.replace(groups=[], document_id="flat"))
    _, baseline = compared(question, None, flat)
    assert [claim.stands_for for claim in baseline.claims if "6.1" in claim.quote] == [None]
    changes = compared(question, baseline, now, flat, reconverted={URL: listed.document})[0].changes
    assert [(change.kind, change.of) for change in changes.items] == [("withdrawn", "item")]


@pytest.mark.parametrize(
    ("question", "before", "after"),
    [
        ("What is the latest release of Acme?", releases(*OLD), releases("6.1|2026-05-20|Supported", *OLD)),
        ("Which releases does Acme have?", releases(*OLD), releases(*OLD, "4.0|2024-05-20|Retired")),
        ("What's new in Acme?", changelog(FIRST), changelog(SECOND, FIRST)),
    ],
    ids=["value", "list", "news"],
)
@pytest.mark.parametrize("kept_claims", [0, 1])
def test_a_baseline_that_has_only_sentences_misses_nothing(question, before, after, kept_claims):
    old = read(before, URL)
    line = next(each for each in old.document.text.split("\n") if "6.0.8" in each or "CSV" in each)
    claim = {"url": URL, "quote": line, "start": old.document.text.index(line), "link": URL}
    baseline = Baseline(run_id="old", claims=[claim] * kept_claims, pages={URL: old.document.document_id})
    told = [compared(question, baseline, page, old)[0].changes.changed for page in (old, read(after, URL))]
    assert told == [False, True]


@pytest.mark.parametrize(
    ("instead", "told"),
    [("It is made of steel.", "changed: $36 → no answer"), ("Sold out", "changed: $36 → Sold out")],
)
def test_only_a_label_takes_the_place_of_a_price(instead, told):
    pages = [html("Oriel kettle", f"<p>{each}</p>") for each in ("The Oriel costs $36.", instead)]
    assert outcomes("How much does the Oriel cost?", *pages) == [told]
