"""What changed in a watched brief. A section has changed when its quotes have, however it is worded."""

from collections.abc import Iterable, Iterator, Sequence

from citewatch.models.answer import Section
from citewatch.models.changes import (
    AnswerChange,
    Baseline,
    Change,
    Changes,
    StandingAnswer,
    distinct_changes,
)
from citewatch.models.report import Report
from citewatch.tasks.compare.claims import follow, parsed, recall, track, was_there
from citewatch.tasks.compare.compare import MOST_PAGES, concluded
from citewatch.tasks.compare.outages import outage_of_the_watch
from citewatch.tasks.compare.versions import Versions
from citewatch.text.questions import Question, read_question
from citewatch.text.statements import whole_sentences


def compare_sections(report: Report, versions: Versions) -> tuple[Changes, Baseline]:
    """This run's changes, and the baseline for the next. A section that is new to the outline tells nothing."""
    old = versions.baseline or Baseline(run_id=report.run_id)
    items: list[Change] = []
    told: list[AnswerChange] = []
    standing: list[StandingAnswer] = []
    for section in report.sections:
        question = read_question(section.question, report.as_of)
        found = list(dict.fromkeys(_sentences(report, section, question, versions)))
        if section.question in old.sections:
            held = [answer for answer in old.answers if answer.question == section.question]
            changes, change, found = _compare(section, question, held, found, versions)
            items += [each.replace(section=section.heading) for each in changes]
            told += filter(None, [change])
        standing += found
    new = Baseline(
        run_id=report.run_id,
        claims=list(dict.fromkeys(answer.claim for answer in standing)),
        answers=standing,
        sections=[section.question for section in report.sections],
        doubt=None if standing else "no_answer",
    )
    new = new.replace(outage=outage_of_the_watch(new, versions))
    return concluded(items, told, new, versions, MOST_PAGES)


def _sentences(
    report: Report, section: Section, question: Question, versions: Versions
) -> Iterator[StandingAnswer]:
    """One for each sentence of a page that a sentence of the section rests on."""
    for claim in (report.claims[number] for number in section.claims):
        for cited in claim.citations:
            if (url := versions.urls.get(cited.retrieval_id)) is None:
                continue
            page = versions.now[url]
            spans = list(whole_sentences(page.document.text, cited.start, cited.end))
            for span in spans or [(cited.start, cited.end)]:
                quoted = track(url, page, span, [question], versions).claim
                yield StandingAnswer(
                    question=section.question,
                    text=None if claim.text == cited.quote else claim.text,
                    confidence=None,
                    claim=quoted,
                    section=section.heading,
                )


def _compare(
    section: Section,
    question: Question,
    held: Sequence[StandingAnswer],
    found: Sequence[StandingAnswer],
    versions: Versions,
) -> tuple[list[Change], AnswerChange | None, list[StandingAnswer]]:
    """The quotes that changed, the section's sentences before and after, and all that stands now.

    A quote stays watched if its page could not be read, or if the section could not be written at all.
    """
    changes: list[Change] = []
    gone, revised, standing = [], set(), list(found)
    quoted = {answer.claim for answer in found}
    for answer in held:
        if (tracked := recall(answer.claim, [question], versions)) is None:
            continue
        _, now, change = follow(tracked, versions, words_count=True, short=None)
        changes += filter(None, [change])
        if change and change.kind != "unreachable":
            gone.append(answer)
            revised.add(now and now.claim)
        elif now and now.claim not in quoted and (change or not found):
            standing.append(answer.replace(claim=now.claim))
    came = [answer for answer in found if answer.claim in revised]
    for answer in found:
        new = parsed(answer.claim, versions.now[answer.claim.url], [question])
        if answer.claim not in revised and not was_there(new, versions):
            changes.append(versions.change("added", answer.claim.url, after=new.sentence))
            came.append(answer)
    told = AnswerChange(
        question=section.question, section=section.heading, before=_said(gone), after=_said(came)
    )
    return distinct_changes(changes), told if gone or came else None, standing


def _said(answers: Iterable[StandingAnswer]) -> str | None:
    return " ".join(dict.fromkeys(answer.text or answer.claim.quote for answer in answers)) or None
