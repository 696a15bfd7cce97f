"""The form that the Prefect UI shows for a manual review, and what a filled one says."""

from collections.abc import Mapping
from typing import Any, NamedTuple, cast, get_args

from citewatch.models.evidence import Verdict
from citewatch.models.report import Report
from citewatch.orchestration.withholding import WITHHELD
from citewatch.report.addresses import readable
from citewatch.report.candidates import NO_REASON
from citewatch.report.escape import href, inert, markdown_text, plain
from citewatch.report.waiting import WaitingPage, pages_to_review, waiting_pages
from citewatch.report.wording import count

UNDECIDED = "undecided"


class FilledForm(NamedTuple):
    reviewer: str
    choices: dict[str, tuple[Verdict, str]]
    """By candidate id, a decision and its reason. A page left undecided is not among them."""
    keeps_waiting: bool


def form_schema(report: Report, *, withheld: bool) -> dict[str, Any]:
    fields = {"reviewer": _field("Your name", "It is kept with each decision.", minLength=1)}
    # In a later round, the new pages come before those that were decided on.
    for page in sorted(pages_to_review(report), key=lambda page: bool(page.candidate.reviewed_at)):
        name, candidate_id = _name(page), page.candidate.candidate_id
        title, about = (candidate_id, "") if withheld else (f"{candidate_id}: {page.title}", _about(page))
        fields[name] = _field(title, about, enum=[UNDECIDED, *get_args(Verdict)], default=UNDECIDED)
        fields[f"{name}_reason"] = _field(f"Reason for {candidate_id}", "")
    fields["reason"] = _field("Reason for the rest", "For each decision above that has none of its own.")
    fields["keep_waiting"] = _field(
        "Keep waiting", "Save these decisions, and do not answer yet.", type="boolean", default=False
    )
    return {
        "title": "Review",
        "type": "object",
        "properties": {
            name: {**each, "position": place} for place, (name, each) in enumerate(fields.items())
        },
        "required": ["reviewer"],
        "additionalProperties": False,
    }


def form_introduction(report: Report, *, withheld: bool) -> str:
    """In Markdown, with no link: Prefect would open it in the form's own tab, and lose all that was entered."""
    pages, question = pages_to_review(report), plain(report.question)
    waiting = sum(not page.candidate.reviewed_at for page in pages)
    in_round = f" in round {report.usage.rounds}" if report.usage.rounds > 1 else ""
    # It makes a link of an address even if that is escaped.
    heading = question if markdown_text(question) == question else "`" + question.replace("`", "'") + "`"
    return "\n\n".join(
        [
            f"**{heading}**",
            f"{count(waiting, 'page')} of {len(pages):,} to decide{in_round}. Only a page marked *relevant* "
            "can be quoted. Leaving a page *undecided* changes nothing.",
            f"{WITHHELD} `citewatch review {report.run_id}` shows each page there."
            if withheld
            else "To read a page in full, paste its address into another tab. The run's log has each as a link.",
        ]
    )


def page_links(report: Report) -> str:
    """For the run's log, whose links open in a new tab."""
    pages = (page for page in waiting_pages(report) if href(page.url))
    return "\n".join(f"{page.candidate.candidate_id}: {href(page.url)}" for page in pages)


def read_form(report: Report, values: Mapping[str, Any]) -> FilledForm:
    shared = plain(values.get("reason")) or NO_REASON
    choices = {
        page.candidate.candidate_id: (
            cast(Verdict, state),
            plain(values.get(f"{_name(page)}_reason")) or shared,
        )
        for page in pages_to_review(report)
        if (state := values.get(_name(page))) in get_args(Verdict)
    }
    reviewer = plain(values.get("reviewer")) or "someone in the Prefect UI"
    return FilledForm(reviewer, choices, bool(values.get("keep_waiting")))


def _name(page: WaitingPage) -> str:
    return page.candidate.candidate_id.replace("-", "_")


def _field(title: str, description: str, **rules: object) -> dict[str, object]:
    return {"type": "string", "title": title, "description": inert(plain(description)), **rules}


def _about(page: WaitingPage) -> str:
    stays = "That stands unless you choose otherwise." if page.candidate.reviewed_at else ""
    quoted = (f"“{each}”" for each in page.passages)
    return " ".join([readable(page.url), "—", page.reason.sentence, stays, *quoted])
