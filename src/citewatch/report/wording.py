"""The words that every format uses for states, dates and counts."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Literal, NamedTuple
from urllib.parse import unquote

from citewatch.models.answer import Citation, Claim, PartAnswer
from citewatch.models.changes import Change
from citewatch.models.parts import LABEL_SEPARATOR
from citewatch.models.report import Report, Usage
from citewatch.models.retrieval import Retrieval
from citewatch.models.table import Cell
from citewatch.models.urls import hostname
from citewatch.report.addresses import readable_host
from citewatch.report.candidates import LONGEST_TITLE
from citewatch.report.escape import clip
from citewatch.report.figures import period_beside
from citewatch.report.problems import why_no_answer
from citewatch.report.reasons import Reason, gap_reason
from citewatch.report.sources import Point, Sources, is_disputed
from citewatch.report.working import KINDS
from citewatch.report.yes_no import asks_yes_or_no
from citewatch.text.labels import beyond_title

Tone = Literal["good", "warn", "bad", "faint"]


class Label(NamedTuple):
    text: str
    tone: Tone


STATUSES = {
    "answered": Label("Answered", "good"),
    "conflicting": Label("Sources disagree", "warn"),
    "no_evidence": Label("No evidence", "warn"),
    "failed": Label("Failed", "bad"),
    "awaiting_review": Label("Awaiting review", "warn"),
}
VERDICTS = {
    "supported": Label("Supported", "good"),
    "contradicted": Label("Contradicted", "bad"),
    "not_found": Label("Not found", "warn"),
    "inaccessible": Label("Inaccessible", "faint"),
}
CHANGES = {
    "added": Label("Added", "good"),
    "revised": Label("Revised", "warn"),
    "withdrawn": Label("Withdrawn", "bad"),
    "unreachable": Label("Unreachable", "faint"),
}
BASELINE = Label("Baseline", "good")
DISPUTED = Label("disputed", "warn")
SURE, LIKELY = 0.8, 0.55
_WITH_A_MODEL = (
    "No language model read these pages. One can find an answer that is put in other words, join passages "
    "and calculate. To use one, set llm.model."
)
# Gaps that speak of a language model: one is set, or the reader has been told what needs one.
_OF_A_MODEL = ("llm_", "picked_instead", "token_limit", "needs_calculation")
SCANNED = ", read from a scan"
PAGE = re.compile(r"#page=(\d+)$")
_LONGEST_LABEL = 200
# `Apple Inc.` ends with a stop, and is no sentence.
_WORDS_OF_A_NAME = 4
# Its segment, its table, its scale and its section.
_LABELS_OF_A_FIGURE = 4


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def moment(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M} UTC"


def day(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%d}"


def site(url: str) -> str:
    """The host of a page, or the name of a file."""
    host = hostname(url)
    return readable_host(host) if host else clip(unquote(url.rpartition("/")[2] or url), LONGEST_TITLE)


def origin(citation: Citation, retrieval: Retrieval) -> str:
    """The host or the file's name, with the page if it has pages."""
    page = PAGE.search(citation.link)
    return site(retrieval.url) + (f", page {page[1]}" if page else "") + (SCANNED if citation.scanned else "")


def title(retrieval: Retrieval) -> str:
    return clip(retrieval.title, LONGEST_TITLE) or site(retrieval.url)


def innermost(context: Sequence[str], page: Retrieval | None = None) -> str:
    """The label to show beside a quote, or a scaled figure's last few. Empty if it has only its page's title."""
    from citewatch.values.scale import scale_note

    labels = beyond_title(context, page.title if page else None)[-_LABELS_OF_A_FIGURE:]
    shown = labels if any(map(scale_note, labels)) else labels[-1:]
    return LABEL_SEPARATOR.join(clip(label, _LONGEST_LABEL // min(2, len(shown))) for label in shown)


def heading_over(context: Sequence[str], page: Retrieval) -> str:
    """Like `innermost`, but never a sentence that only leads in to a list or code."""
    from citewatch.values.scale import scale_note

    is_of_a_figure = any(map(scale_note, context))
    return innermost([label for label in context if is_of_a_figure or not _leads_in(label)], page)


def _leads_in(label: str) -> bool:
    return label.endswith((":", "：", "。")) or (
        label.endswith(".") and len(label.split()) > _WORDS_OF_A_NAME
    )


def published(retrieval: Retrieval) -> str:
    return f"published {clip(retrieval.published_at, 40)}" if retrieval.published_at else "undated"


def sureness(confidence: float | None) -> Label:
    """A language model's answer has no measured confidence, only claims that passed."""
    if confidence is None:
        return Label("checked", "good")
    if confidence >= SURE:
        return Label("sure", "good")
    return Label("likely" if confidence >= LIKELY else "unsure", "warn")


def worked_kind(claim: Claim) -> Label:
    return Label(KINDS[claim.kind], "warn" if claim.kind == "concluded" else "faint")


def standing(answer: PartAnswer, points: Sequence[Point]) -> list[Label]:
    """What follows a short answer: its period, how sure it is, who agrees, and what limits it."""
    limits = [] if answer.complete else [Label("cut short: the page has more", "warn")]
    if disputes := [point for point in points if point.topic is not None]:
        rivals = either([each for point in disputes for each in point.answers])
        return [DISPUTED._replace(text=f"Disputed: {rivals}" if rivals else "Disputed"), *limits]
    labels = [sureness(answer.confidence) if answer.text else _sureness_alone(answer)]
    if period := period_beside(answer):
        labels.insert(0, Label(period, "faint"))
    pages = {each.retrieval_id for point in points for claim in point.claims for each in claim.citations}
    alone = "1 independent source" if len(pages) > 1 else "1 source"
    if points and (best := points[0].claims[0]).premises:
        labels.append(worked_kind(best))
        alone = f"from {count(len(pages), 'source')}"
    labels.append(Label(f"{answer.sources:,} sources agree" if answer.sources > 1 else alone, "faint"))
    return labels + limits


def _sureness_alone(answer: PartAnswer) -> Label:
    """With no short answer before it. Above a quote that says no, a green `Sure` would read as yes."""
    word, tone = sureness(answer.confidence)
    if not asks_yes_or_no(answer.question):
        return Label(word.capitalize(), tone)
    of_what = "against its sources" if answer.confidence is None else "that this quote answers"
    return Label(f"{word.capitalize()} {of_what}", "faint" if tone == "good" else tone)


def sure_word(answer: PartAnswer, report: Report) -> str:
    return (DISPUTED if is_disputed(answer, report) else sureness(answer.confidence)).text


def what_a_model_adds(usage: Usage, results: Sequence[Report | Cell]) -> str:
    """Said once of a run. Empty unless it shows nearest text, and has had no word of a language model."""
    is_told = any(gap.reason.startswith(_OF_A_MODEL) for each in results for gap in each.gaps)
    return _WITH_A_MODEL if any(each.nearest for each in results) and not (usage.llm_calls or is_told) else ""


def either(answers: Sequence[str]) -> str:
    return " or ".join(dict.fromkeys(answers))


def headline(answer: PartAnswer, points: Sequence[Point]) -> str:
    """`Burning Man · sure · 3 sources agree`"""
    return " · ".join(filter(None, [answer.text, *(label.text for label in standing(answer, points))]))


def names_its_parts(report: Report) -> bool:
    """Whether each answer needs its question above it: there are several, or another part is left open."""
    return len(report.answers) > 1 or (bool(report.nearest) and bool(report.answers))


def part_title(part: str, report: Report) -> str:
    """A part that was cut from the middle of a question, written as a question of its own."""
    first = part.partition(" ")[0]
    if first.isalpha() and first.islower() and report.question[:1].isupper():
        part = part[0].upper() + part[1:]
    return f"{part}?" if report.question.endswith("?") and part[-1:].isalnum() else part


def as_of(report: Report) -> str:
    """Empty on the day of the run, whether that is taken here or in UTC."""
    days = (None, report.started_at.astimezone(UTC).date(), report.started_at.astimezone().date())
    return "" if report.as_of in days else f"As of {report.as_of}."


def following(report: Report) -> str:
    """How a follow-up was read. Empty for any other question."""
    if not report.follows:
        return ""
    told = f"Follows run {report.follows}."
    has_model = report.usage.llm_calls and not any(gap.reason == "follow_up_unread" for gap in report.gaps)
    if report.asked in (None, report.question):
        return f"{told} The question was read as it stands."
    if has_model:
        return f"{told} The language model read “{report.asked}” as above."
    return f"{told} With no language model, “{report.asked}” only took that run's names, as above."


def no_answer(report: Report) -> Reason:
    gap = why_no_answer(report)
    return gap_reason(gap) if gap else Reason("Nothing was found that answers the question.")


def what_happened(report: Report) -> str:
    """The sentence that follows the status."""
    read = {retrieval.retrieval_id for retrieval in report.retrievals if retrieval.outcome == "ok"}
    if report.status == "awaiting_review":
        waiting = read & {
            each.retrieval_id for each in report.candidates if each.review_state == "needs_review"
        }
        if not waiting:
            return "Its pages have been decided on, but it has not been resumed."
        return f"No answer is given until a person has decided on {count(len(waiting), 'page')}."
    if report.claims:
        return f"{count(len(Sources(report).listed), 'source')} cited, of {count(len(read), 'page')} read."
    if report.status == "no_evidence":
        return no_answer(report).sentence
    if report.retrievals and not read:
        cause = "Fetching failed for every page"
    elif report.searches and not read:
        cause = "No search gave a page to read"
    else:
        cause = "The run could not finish"
    return f"{cause}, so the question is still open."


def next_steps(report: Report) -> list[tuple[str, str]]:
    """Commands that take the run further, each with its purpose."""
    review, resume = f"citewatch review {report.run_id}", f"citewatch resume {report.run_id}"
    if report.status == "awaiting_review":
        return [(review, "decide on each page"), (resume, "answer from the approved pages")]
    if any(search.state == "pending" for search in report.searches):
        return [(resume, "collect the pending search without paying again")]
    return []


def usage(report: Report) -> str:
    return spending(report.usage, report.run_id, has_ranked=bool(report.passages))


def spending(used: Usage, run_id: str, *, has_ranked: bool) -> str:
    tokens = count(used.input_tokens + used.output_tokens, "token")
    parts = [
        used.searches and count(used.searches, "search", "searches"),
        used.fetches and f"{used.fetches:,} fetched",
        used.cache_hits and f"{used.cache_hits:,} from cache",
        used.llm_calls and f"{count(used.llm_calls, 'model call')}, {tokens}",
        used.rounds > 1 and f"{used.rounds} rounds",
        has_ranked and f"ranked by {used.ranker}",
        used.reader and f"read by {used.reader}",
        used.verifier and f"verified by {used.verifier}",
        f"{used.seconds:.1f} s",
        f"run {run_id}",
    ]
    return " · ".join(part for part in parts if isinstance(part, str))


def news(report: Report) -> Label:
    """What a watch's run means to its owner, in a few words."""
    changes = report.changes
    if changes is None or report.status in ("failed", "awaiting_review"):
        return STATUSES[report.status]
    if changes.previous_run_id is None:
        return BASELINE
    return Label("Changed", "warn") if changes.changed else Label("No change", "faint")


def no_news(report: Report) -> str:
    """Why a watch's run tells of no change."""
    if report.status in ("failed", "awaiting_review"):
        return "This run had no answer to compare. The earlier answer stands."
    if report.changes and report.changes.previous_run_id:
        return f"No change since run {report.changes.previous_run_id}."
    return "This run sets the baseline that later runs are compared with."


def kind_of_change(change: Change) -> Label:
    if change.turned_down:
        return CHANGES[change.kind]._replace(text="Withdrawn: a reviewer did not approve its page")
    return (
        Label("The model's conclusion changed", "warn") if change.of == "conclusion" else CHANGES[change.kind]
    )


def tally_changes(items: Sequence[Change]) -> str:
    kinds = Counter[str](item.kind for item in items)
    return ", ".join(f"{kinds[kind]:,} {kind}" for kind in CHANGES if kinds[kind])
