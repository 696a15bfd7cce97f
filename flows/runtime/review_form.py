"""The form that the Prefect UI shows for a manual review, and what a filled one says."""

from collections.abc import Mapping
from typing import Any, NamedTuple, cast, get_args

from citewatch.models.evidence import Verdict
from citewatch.models.report import Report
from citewatch.orchestration.withholding import WITHHELD
from citewatch.report.addresses import readable
from citewatch.report.candidates import NO_REASON
from citewatch.report.escape import inert, markdown_link, markdown_text, plain
from citewatch.report.waiting import WaitingPage, pages_to_review
from citewatch.report.wording import count

UNDECIDED = "undecided"


class FilledForm(NamedTuple):
    reviewer: str
    choices: dict[str, tuple[Verdict, str]]
    """By candidate id, a decision and its reason. A page left undecided is not among them."""
    keeps_waiting: bool


def form_schema(report: Report, *, withheld: bool) -> dict[str, Any]:
    fields = {"reviewer": _field("Your name", "It is kept with each decision.", minLength=1)}
    for page in pages_to_review(report):
        name, candidate_id = _name(page), page.candidate.candidate_id
        if withheld:
            title, about, standing = candidate_id, "", ""
        else:
            title, about, standing = f"{candidate_id}: {page.title}", _about(page), _standing(page)
        fields[name] = _field(title, about, enum=[UNDECIDED, *get_args(Verdict)], default=UNDECIDED)
        fields[f"{name}_reason"] = _field(f"Reason for {candidate_id}", standing)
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
    """In Markdown, which is the one place in the form where a link can stand."""
    pages = pages_to_review(report)
    listed = (
        f"- {page.candidate.candidate_id}: {markdown_link(page.title, page.url)}"
        + (f" — **{markdown_text(page.reason.sentence)}**" if page.candidate.reviewed_at else "")
        for page in pages
    )
    waiting = sum(not page.candidate.reviewed_at for page in pages)
    return "\n\n".join(
        [
            f"**{markdown_text(report.question)}**",
            f"{count(waiting, 'page')} of {len(pages):,} to decide. Only a page marked *relevant* can be "
            "quoted. Leaving a page *undecided* changes nothing.",
            f"{WITHHELD} `citewatch review {report.run_id}` shows each page there."
            if withheld
            else "\n".join(listed),
        ]
    )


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
    quoted = " ".join(f"“{each}”" for each in page.passages)
    return f"{quoted or 'It has no text to quote.'} — {readable(page.url)}"


def _standing(page: WaitingPage) -> str:
    stays = " That stands unless you choose otherwise." if page.candidate.reviewed_at else ""
    return page.reason.sentence + stays
