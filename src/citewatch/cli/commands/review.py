"""`review`"""

import getpass
import sys
from typing import Annotated, Literal

from cyclopts import Parameter

from citewatch.cli import options
from citewatch.cli.output import console, print_json, tell
from citewatch.cli.stored import open_store
from citewatch.errors import InputError, ServerError
from citewatch.flows.steps.review_queue import ReviewQueue
from citewatch.models.evidence import Verdict
from citewatch.models.report import Report
from citewatch.models.search import Candidate
from citewatch.report.addresses import readable
from citewatch.report.candidates import NO_REASON, CandidateWords
from citewatch.report.escape import plain
from citewatch.report.funnel import listed_candidates
from citewatch.report.waiting import leading_passages
from citewatch.settings.load import load_settings

_KEYS: dict[str, Verdict] = {
    "r": "relevant",
    "y": "relevant",
    "i": "irrelevant",
    "n": "irrelevant",
    "s": "superseded",
}
_PROMPT = "[r]elevant  [i]rrelevant  [s]uperseded  [w]rite a reason  [space] skip  [q]uit"
_STYLES = {"relevant": "green", "needs_review": "yellow"}


def review(
    run: options.RunName,
    candidate: Annotated[str | None, Parameter(help="The candidate to decide on, such as source-2.")] = None,
    state: Annotated[
        Literal["relevant", "irrelevant", "superseded"] | None, Parameter(help="The decision.")
    ] = None,
    /,
    *,
    reason: Annotated[str | None, Parameter(help="Why. It is kept with the decision.")] = None,
    by: Annotated[str | None, Parameter(help="Who decides. By default, your login name.")] = None,
    format: options.ListFormat = "text",
) -> None:
    queue, reviewer = ReviewQueue(open_store(), run), plain(by) or getpass.getuser()
    before = queue.report
    if candidate:
        if state is None:
            raise InputError(f"Say what {candidate} is: relevant, irrelevant or superseded.")
        queue.decide(candidate, state, plain(reason) or NO_REASON, reviewer)
        print(f"{plain(candidate)} is {state}.")
    elif format == "json":
        best = {each.retrieval_id: each.text for each in reversed(queue.report.passages)}
        print_json(
            [
                {**each.model_dump(mode="json"), "passage": best.get(each.retrieval_id or "")}
                for each in queue.candidates
            ]
        )
        return
    elif queue.undecided and sys.stdin.isatty() and sys.stdout.isatty():
        _ask_about_each(queue, reviewer)
    else:
        listing = _Listing(queue.report)
        for each in listed_candidates(queue.report):
            listing.print(each)
    if queue.report is not before and queue.report.status == "awaiting_review":
        _show_in_prefect(queue)
    if queue.undecided:
        tell(
            f"{len(queue.undecided)} to decide: citewatch review {queue.run_id} CANDIDATE STATE --reason TEXT"
        )
    tell(f"To answer from the approved pages: citewatch resume {queue.run_id}")


class _Listing:
    def __init__(self, report: Report) -> None:
        self._words, self._passages = CandidateWords(report), leading_passages(report)

    def print(self, candidate: Candidate) -> None:
        words, why = self._words, self._words.reason(candidate)
        is_repeat = candidate.review_state == "superseded" and not candidate.reviewed_at
        passages = [] if is_repeat else self._passages.get(candidate.retrieval_id or "", [])
        lines = [
            (f"{candidate.candidate_id}  {words.title(candidate)}", "bold"),
            (f"  {readable(words.url(candidate))}", "cyan"),
            (f"  {candidate.review_state}: {why.sentence}", _STYLES.get(candidate.review_state, "none")),
            (f"  Details: {why.detail}" if why.detail else "", "dim"),
            *((f"  “{plain(each)}”", "italic") for each in passages),
        ]
        out = console()
        for line, style in lines:
            if line.strip():
                out.print(line, style=style, soft_wrap=True)
        out.print()


def _show_in_prefect(queue: ReviewQueue) -> None:
    from citewatch.cli.running import configure_prefect

    configure_prefect(verbose=False)
    from citewatch.server.reviews import show_decisions

    try:
        show_decisions(load_settings(), queue)
    except ServerError as error:
        tell(f"The decisions are kept, but the form in the Prefect UI does not show them. {error}")


def _ask_about_each(queue: ReviewQueue, reviewer: str) -> None:
    import click

    console().print(plain(queue.question), style="bold", end="\n\n")
    listing = _Listing(queue.report)
    for candidate in queue.undecided:
        listing.print(candidate)
        reason, key = "decided on its best passage", ""
        while key not in (*_KEYS, " "):
            tell(_PROMPT, "bold")
            try:
                key = click.getchar().lower()
                reason = plain(input("Why: ")) or reason if key == "w" else reason
            except EOFError:
                return
            if key == "q":
                return
        if key in _KEYS:
            queue.decide(candidate.candidate_id, _KEYS[key], reason, reviewer)
        print(f"→ {_KEYS.get(key, 'skipped')}\n")
