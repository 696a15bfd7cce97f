"""A brief or an answer as a document to hand in: its text with footnotes, what is in doubt, and its sources."""

from collections.abc import Iterable, Iterator, Sequence

from citewatch.models import answer
from citewatch.models.answer import Gap
from citewatch.models.report import Report
from citewatch.models.retrieval import Retrieval
from citewatch.report import wording
from citewatch.report.addresses import readable
from citewatch.report.footnotes import Sentences, small, source_address, uncited
from citewatch.report.nearest import nearest_on_pages
from citewatch.report.outline import Item, Outline, Section, Words, shortened
from citewatch.report.outlines.watch import changes_section
from citewatch.report.problems import (
    LISTED_GAPS,
    VERDICT_GAPS,
    has_read_nothing,
    other_gaps,
    troubled_searches,
    unread_pages,
)
from citewatch.report.reasons import gap_reason
from citewatch.report.sources import is_disputed, shown_answers
from citewatch.report.working import results_among
from citewatch.text.phrases import Phrases, phrases_for

# They only repeat that a question is unanswered, or what else the list of open points has.
_TOLD_GAPS = {"said_elsewhere", *VERDICT_GAPS, *LISTED_GAPS}
_MOST_REASONS = 2


def document_outline(report: Report) -> Outline:
    topic = " ".join([report.question, *(section.heading for section in report.sections)])
    say = phrases_for(topic, " ".join(claim.text for claim in report.claims))
    first_drawing = Sentences(report, say)
    list(_brief(report, first_drawing, say))
    sentences = Sentences(report, say, first_drawing.notes)
    body = _brief(report, sentences, say) if report.sections else _answer(report, sentences, say)
    sections = [
        changes_section(report),
        *([] if has_read_nothing(report) else body),
        Section(say("disagree"), list(_disputes(report, sentences, say)), name="conflicts"),
        Section(say("open"), shortened(_open(report, say)), name="gaps"),
        Section(say("nearest"), _nearest(report, sentences), name="nearest"),
        Section(say("sources"), [_source(page, say) for page in sentences.cited.values()], name="sources"),
    ]
    dated = say("as_of", report.as_of or wording.day(report.finished_at))
    follows = small(say("follows", report.follows)) if report.follows else []
    left_out = say("left_out", len(report.rejected)) if report.rejected else ""
    return Outline(
        uncited(report.question),
        [*_failure(report), *small(dated), *follows],
        sections,
        " ".join(filter(None, [left_out, say("made_by", report.run_id)])),
        language=say.language,
        contents=say("contents"),
        notes=say("notes"),
    )


def _failure(report: Report) -> list[Words]:
    """A run that read nothing must not pass for one that found nothing."""
    if not has_read_nothing(report):
        return []
    reasons = [why.sentence for _, why in [*unread_pages(report), *troubled_searches(report)]]
    told = " ".join([wording.what_happened(report), *list(dict.fromkeys(reasons))[:_MOST_REASONS]])
    return [Words(f"{wording.STATUSES[report.status].text}.", "strong"), Words(uncited(told))]


def _brief(report: Report, sentences: Sentences, say: Phrases) -> Iterator[Section]:
    yield Section(say("summary"), _summary(report, sentences, say), "prose", name="summary")
    for number, section in enumerate(report.sections, 1):
        heading, name = uncited(section.heading), f"section-{number}"
        gaps = [gap for gap in _gaps(section.gaps, say) if gap != say("unanswered", section.question)]
        if not section.claims:
            told = [_said_elsewhere(section, say) or say("nothing_found"), *dict.fromkeys(gaps)]
            yield Section(heading, lead=small(" ".join(told)), name=name)
            continue
        warning = _warning(section.claims, report, say)
        caveats = [Item(small(gap)) for gap in dict.fromkeys(gaps)]
        is_picked = section.confidence is not None
        sure = small(say(wording.sureness(section.confidence).text)) if is_picked else []
        if section.layout == "list":
            lead = warning[0].line if warning else sure
            yield Section(heading, [*sentences.listed(section.claims), *caveats], lead=lead, name=name)
        else:
            # A picked sentence stands alone, with what it stands under on its page.
            items = sentences.listed(section.claims) if is_picked else sentences.prose(section.claims)
            yield Section(heading, [*items, *warning, *caveats], "prose", () if warning else sure, name=name)


def _summary(report: Report, sentences: Sentences, say: Phrases) -> list[Item]:
    """Empty if it would only repeat sentences of the sections."""
    told = (index for section in report.sections for index in section.claims)
    in_sections = set(answer.with_premises(told, report.claims))
    if in_sections.issuperset(report.summary):
        return []
    opening = (report.claims[index] for index in report.summary)
    warning = _warning(report.summary, report, say)
    if all(claim.kind == "concluded" and in_sections.issuperset(claim.premises) for claim in opening):
        return [sentences.summed_up(report.summary), *warning]
    return [*sentences.prose(report.summary, in_sections), *warning]


def _said_elsewhere(section: answer.Section, say: Phrases) -> str:
    causes = (gap.cause for gap in section.gaps if gap.cause and gap.reason == "said_elsewhere")
    return next((say("said_elsewhere", cause.args["heading"]) for cause in causes), "")


def _warning(indexes: Iterable[int], report: Report, say: Phrases) -> list[Item]:
    """A disputed sentence must not pass for a settled one."""
    told = set(answer.with_premises(indexes, report.claims))
    topics = [conflict.topic for conflict in report.conflicts if not told.isdisjoint(conflict.claims)]
    return [Item(small(say("disputed", say("between").join(dict.fromkeys(topics)))))] if topics else []


def _answer(report: Report, sentences: Sentences, say: Phrases) -> Iterator[Section]:
    """The claims that disagree stand only where that is told."""
    told = {index for conflict in report.conflicts for index in conflict.claims}
    for part in shown_answers(report):
        heading = wording.part_title(part.question, report) if wording.names_its_parts(report) else None
        own = [index for index in results_among(part.claims, report.claims) if index not in told]
        lead = [Words(uncited(part.text), "strong")] if part.text else []
        if not is_disputed(part, report):
            lead += small(say(wording.sureness(part.confidence).text))
        items = [*sentences.prose(own), *_warning(part.claims, report, say)]
        yield Section(uncited(heading or say("answer")), items, "prose", lead)
    told.update(index for part in report.answers for index in part.claims)
    rest = [index for index in results_among(range(len(report.claims)), report.claims) if index not in told]
    yield Section(say("also_found" if report.answers else "answer"), sentences.listed(rest))


def _disputes(report: Report, sentences: Sentences, say: Phrases) -> Iterator[Item]:
    for conflict in report.conflicts:
        sides = []
        for index in conflict.claims:
            side = sentences.item(index, set())
            origins = [small(_dated_site(page, say)) for page in sentences.pages_of(index)]
            sides.append(side._replace(notes=[*side.notes, *origins]))
        yield Item([Words(uncited(_as_a_heading(conflict.topic)), "strong")], children=sides)


def _as_a_heading(topic: str) -> str:
    """`max_connections` and `iPhone` stay as they are."""
    first = topic.partition(" ")[0]
    return topic[0].upper() + topic[1:] if first.isalpha() and first.islower() else topic


def _dated_site(page: Retrieval, say: Phrases) -> str:
    return say("between").join([wording.site(page.url), _published(page, say)])


def _published(page: Retrieval, say: Phrases) -> str:
    return say("published", page.published_at[:40]) if page.published_at else say("undated")


def _open(report: Report, say: Phrases) -> list[Item]:
    """Each once: the sections with no answer, what the whole lacks, and what could not be read."""
    texts: list[str] = []
    for section in report.sections:
        if not (section.claims or _said_elsewhere(section, say)):
            texts.append(say("unanswered", section.question))
    if not (report.sections or report.claims):
        texts.append(say("unanswered", report.question))
        texts += [] if has_read_nothing(report) else [wording.what_happened(report)]
    of_sections = [gap for section in report.sections for gap in section.gaps]
    texts += _gaps([gap for gap in other_gaps(report) if gap not in of_sections], say)
    texts += [say("unread", readable(url), why.sentence) for url, why in unread_pages(report)]
    texts += [f"{search} {why.sentence}" for search, why in troubled_searches(report)]
    return [Item([Words(uncited(text))]) for text in dict.fromkeys(texts)]


def _gaps(gaps: Sequence[Gap], say: Phrases) -> list[str]:
    def worded(gap: Gap) -> str:
        if not (gap.cause and gap.cause.code in ("unanswered_part", "unanswered_by_model")):
            return gap_reason(gap).sentence
        part = str(gap.cause.args["part"])
        is_a_statement = part.endswith((".", "。")) and not part[0].islower()
        return part if is_a_statement else say("unanswered", part)

    return [worded(gap) for gap in gaps if gap.reason not in _TOLD_GAPS]


def _nearest(report: Report, sentences: Sentences) -> list[Item]:
    found = [] if report.sections else nearest_on_pages(report)
    return [sentences.quoted(nearest.text, page, link) for nearest, page, link in found]


def _source(page: Retrieval, say: Phrases) -> Item:
    title = [wording.title(page), *([_published(page, say)] if page.published_at else [])]
    read = say("read_on", wording.day(page.retrieved_at))
    line = [
        Words(uncited(say("place", say("between").join(title)))),
        source_address(page),
        Words(read, "faint"),
    ]
    return Item(line)
