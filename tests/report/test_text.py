import io
import re
import subprocess
import sys

import pytest
from rich.cells import cell_len
from rich.console import Console

from citewatch.models.answer import Gap
from citewatch.models.changes import Changes
from citewatch.models.report import Usage
from citewatch.report.formats import render, render_check, render_history
from citewatch.report.terminal import check_view, history_view, report_view
from tests.support import reports
from tests.support.reports import PAGES, RUN, candidate, claim, full_report, report, retrieval, search


def printed(view, width=80, colour=False, **options):
    system = "standard" if colour else None
    console = Console(file=io.StringIO(), width=width, force_terminal=colour, color_system=system)
    console.print(view, **options)
    return console.file.getvalue()


def test_an_answer():
    answer = report(pages=PAGES[:2], claims=[claim(1, "Skarvik has 38 turbines.")])
    assert render(answer, "text").splitlines() == [
        "How big is the Skarvik wind farm?",
        "Answered. 1 source cited, of 2 pages read.",
        "",
        "  • Skarvik has 38 turbines. [1]",
        "",
        "Sources",
        "  [1] Ministry approves Skarvik",
        "      https://news.example/2023/skarvik-approved",
        "      published 2023-06-19 · retrieved 2026-03-02 08:00 UTC",
        "",
        f"ranked by bm25 · 0.0 s · run {RUN}",
    ]


@pytest.mark.parametrize(
    "lines",
    [
        "– The wind farm has 42 turbines. [1]\n      skarvik.example, published 2025-11-04\n"
        "    – Skarvik has 38 turbines. [2]\n      news.example, published 2023-06-19",
        "588 MW. [1] [3]\n    Scope: since October 2025\n    “Together they can deliver 588 MW.” [1]",
        "Before: “The wind farm has 40 turbines.”\n    Now: “The wind farm has 42 turbines.”",
        "No source gives the area",
        "Result 3 — The page does not exist, or has moved.\n    https://old.example/skarvik\n    Details: HTTP 404.",
        "asked for a wait.\n    Details: rate limit reached.",
        "The results were not ready yet.\n    Details: Task t-17.",
        "It cost 2 billion euros.\n    2 billion is not in the quote",
    ],
)
def test_nothing_is_left_out(lines):
    assert lines in render(full_report(), "text")


def test_one_page_reached_twice_is_one_source():
    twice = [PAGES[0], PAGES[0]]
    claims = [claim(number, "The wind farm has 42 turbines.", twice) for number in (0, 1)]
    assert "[2]" not in render(report(pages=twice, claims=claims), "text")


def gaps(**details):
    return [Gap(reason=reason, detail=detail) for reason, detail in details.items()]


REFUSED = search(0, "exa", "http_error", http_status=401)
PENDING = search(0, "scrapeless", "pending", task_id="t-17")
DEAD = retrieval(0, "https://a.example/", outcome="timeout", detail="timed out")
WAITING = [candidate(0, PAGES[0][0], retrieval_id=f"{RUN}-r0"), candidate(1, "https://unread.example/")]


@pytest.mark.parametrize(
    ("run", "words"),
    [
        (
            report("no_evidence", searches=[search(0, "exa", "empty")]),
            ["Nothing was found", "found nothing"],
        ),
        (report("no_evidence", PAGES, gaps=gaps(no_answer="No sentence answers.")), ["No sentence answers."]),
        (
            report("failed", retrievals=[DEAD], candidates=WAITING[:1], gaps=gaps(fetch_failed="timed out")),
            ["Fetching failed", "timed out"],
        ),
        (
            report("failed", searches=[REFUSED], gaps=gaps(search_failed="exa: failed: HTTP 401")),
            ["No search gave a page", "The search failed.", "HTTP 401"],
        ),
        (
            report("failed", searches=[PENDING], gaps=gaps(search_pending=f"t-17 citewatch resume {RUN}")),
            ["t-17", f"citewatch resume {RUN}"],
        ),
        (report("failed", gaps=gaps(setup="No key is set.")), ["could not finish", "No key is set."]),
        (report(gaps=gaps(not_reviewed="No one has reviewed 2.")), ["No one has reviewed 2."]),
        (report(usage=Usage(rounds=2, verifier="rules")), ["2 rounds", "verified by rules"]),
        (
            report(
                "awaiting_review", PAGES[:1], candidates=WAITING, gaps=gaps(not_reviewed="decided on 1 page.")
            ),
            ["decided on 1 page.", f"citewatch review {RUN}", f"citewatch resume {RUN}"],
        ),
        (report(changes=Changes(previous_run_id=None, changed=False)), ["sets the baseline"]),
        (report(changes=Changes(previous_run_id="r1", changed=False)), ["No change since run r1."]),
        (
            report(searches=[search(0, "exa", ignored=["since"], notice="Closing.")]),
            ["cannot limit a search by date", "Closing."],
        ),
    ],
)
@pytest.mark.parametrize("format", ["text", "markdown", "html"])
def test_each_state_says_what_happened_once(run, words, format):
    shown = re.sub(r"<(?!http)[^>]+>|[*>]", "", render(run, format))
    for each in words:
        assert shown.count(each) == 1


def test_a_large_run_stays_short():
    urls = [f"https://a.example/{number}" for number in range(2000)]
    run = report(
        "failed",
        candidates=[candidate(number, url) for number, url in enumerate(urls)],
        retrievals=[retrieval(number, url, outcome="robots") for number, url in enumerate(urls)],
    )
    text = render(run, "text")
    assert len(text.splitlines()) < 30
    assert "and 1,980 more" in text


@pytest.mark.parametrize("width", [24, 41, 80])
def test_a_terminal_gets_every_character_within_its_width(width):
    lines = printed(report_view(full_report()), width).splitlines()
    assert max(map(cell_len, lines)) <= width
    assert "".join("".join(lines).split()) == "".join(render(full_report(), "text").split())
    assert not any(line.strip().startswith(("。", "、")) for line in lines)


def test_soft_wrap_leaves_addresses_whole():
    assert PAGES[1][0] in printed(report_view(full_report()), 30, soft_wrap=True)


def test_a_mark_links_to_its_quote():
    link = re.escape(full_report().claims[0].citations[0].link)
    assert re.search(
        rf"\x1b]8;[^;]*;{link}\x1b\\\x1b\[36m\[1]", printed(report_view(full_report()), colour=True)
    )


def test_page_text_cannot_command_a_terminal():
    text = printed(report_view(reports.hostile_report()), 100, colour=True)
    ours = r"\x1b\[[\d;]+m|\x1b]8;[^;]*;(?:https://a\.example/[!-~]*)?\x1b\\|\n"
    assert re.sub(ours, "", text).isprintable()
    assert "[bold red]" in text


def test_an_audit():
    text = render_check(reports.check_report(), "text")
    assert text.startswith("Audit failed: 1 of 4 cited sentences supported\n")
    assert "Contradicted: It has 45 turbines.\n    “The wind farm has 42 turbines.”" in text
    assert "skarvik — The page does not exist, or has moved.\n    Details: HTTP 404." in text
    assert "1 sentence with no citation" in text
    assert printed(check_view(reports.check_report()), 100) == text


@pytest.mark.parametrize("format", ["text", "markdown", "html"])
def test_nothing_to_show_is_said(format):
    assert "The text cites no sources" in render_check(reports.check_report().replace(statements=[]), format)
    assert "has not run yet" in render_history("skarvik", [], format)


def test_a_history_tells_quiet_runs_once():
    text = render_history("skarvik", reports.history(), "text")
    assert re.findall(r"• .* UTC (.+)", text) == ["Baseline", "No change", "Failed", "Changed", "No change"]
    assert "3 runs, ending with run run-3" in text
    assert "serper “Skarvik wind farm turbines”: The search service could not be reached." in text
    assert "changed once, on 2026-04-06" in text
    assert printed(history_view("skarvik", reports.history()), 100) == text


def test_text_needs_no_heavy_library():
    code = "import sys, citewatch.report.formats, citewatch.report.terminal; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert not {"jinja2", "prefect", "markdown_it", "duckdb"} & set(loaded.stdout.split())
