"""What changed in the answer since the baseline. docs/watch.md describes it for users."""

from collections.abc import Collection, Sequence
from itertools import chain

from citewatch.judge.fact import is_enumeration, says_all_of
from citewatch.models.changes import (
    AnswerChange,
    Baseline,
    Change,
    Changes,
    StandingAnswer,
    StandingClaim,
    changes_since,
)
from citewatch.models.report import Report
from citewatch.tasks.compare.answers import answer_change, settle
from citewatch.tasks.compare.claims import (
    Outcome,
    TrackedClaim,
    arrival,
    corrections,
    follow,
    is_background,
    is_known,
    recall,
    was_there,
)
from citewatch.tasks.compare.disputes import across_pages, is_same_edit
from citewatch.tasks.compare.entries import MOST_TOLD, News, asks_for_news
from citewatch.tasks.compare.findings import Findings, findings_of
from citewatch.tasks.compare.lists import WatchedList, as_claim, compare_lists, list_answers
from citewatch.tasks.compare.outages import outage_of_the_watch, page_outages
from citewatch.tasks.compare.versions import Versions
from citewatch.tasks.compare.worked import Settled, is_a_stand_in, settle_worked, standing_answer
from citewatch.text.questions import Question, read_question

MOST_CLAIMS = 100
MOST_PAGES = 300
MOST_FOLLOWED = 10
MOST_LISTED = 200


def compare(report: Report, versions: Versions) -> tuple[Changes, Baseline]:
    """This run's changes, and the baseline for the next."""
    question = read_question(report.question, report.as_of)
    parts = question.parts
    old = versions.baseline or Baseline(run_id=report.run_id)
    worked = _settle_worked_parts(report, question, old, versions)
    stated = report.replace(answers=[answer for answer in report.answers if answer.question not in worked])
    open_parts = [part for part in parts if part.text not in worked and question.text not in worked]
    found = findings_of(stated, open_parts or (parts if stated.answers else []), versions)
    old = _without_parts(old, worked.keys())
    recalled, lists_before = _recall(old, parts, versions)
    old = old.replace(answers=[_reworded(answer, recalled, question) for answer in old.answers])
    list_items, lists = compare_lists(lists_before, found.lists, versions)
    changes, claims = _compare_claims(old, recalled, _without_listed(found, lists, versions), versions)
    told = list(old.told)
    news = [News(part, versions, told) for part in parts if asks_for_news(part)]
    entries = [entry for part in news for entry in part.changes()] if versions.baseline else []

    settled = [own.answer for own in worked.values() if own.answer]
    claims += [answer.claim for answer in settled if not answer.working]
    listed = list_answers(lists, versions)
    answers = [*changes.answers, *settled, *listed]
    new = Baseline(
        run_id=report.run_id,
        claims=list(dict.fromkeys([*claims, *(as_claim(watched, versions) for watched in lists)])),
        answers=answers,
        listed={answer.question: items[:MOST_LISTED] for answer, items in listed.items()},
        followed=_followed(old, report, news, versions),
        told=told[-MOST_TOLD:],
    )
    if not all(answer.is_likely for answer in answers):
        new = new.replace(doubt="unsure")
    elif not new.cited_urls:
        new = new.replace(doubt="no_answer")
    new = new.replace(outage=outage_of_the_watch(new, versions))
    items = [*changes.items, *(item for own in worked.values() for item in own.items), *list_items, *entries]
    answer_changes = changes.answer_changes + [own.told for own in worked.values() if own.told]
    return concluded(items, answer_changes, new, versions, MOST_PAGES)


def _settle_worked_parts(
    report: Report, question: Question, old: Baseline, versions: Versions
) -> dict[str, Settled]:
    """By the part of the question, for those whose answer was or now is calculated or concluded."""
    parts = {part.text: part for part in question.parts}
    held = {answer.question: answer for answer in old.answers if answer.items is None}
    found = {answer.question: answer for answer in report.answers}
    worked = [text for text, answer in held.items() if answer.working]
    worked += [text for text, answer in found.items() if report.claims[answer.claims[0]].premises]
    settled = {}
    for text in dict.fromkeys(worked):
        asked, new = parts.get(text, question), None
        if (own := found.get(text)) and not is_a_stand_in(report.gaps):
            new = standing_answer(own, report.claims, own.claims, asked, versions)
        # Today's parser may word a part anew, which then gets a baseline of its own.
        before = held.get(text) if text in (*parts, question.text) else None
        settled[text] = settle_worked(before, new, asked, versions)
    return settled


def _without_parts(old: Baseline, parts: Collection[str]) -> Baseline:
    gone = [answer for answer in old.answers if answer.question in parts and answer.items is None]
    answers = [answer for answer in old.answers if answer not in gone]
    own = {answer.claim for answer in gone} - {answer.claim for answer in answers}
    return old.replace(answers=answers, claims=[claim for claim in old.claims if claim not in own])


def concluded(
    items: list[Change], answer_changes: list[AnswerChange], new: Baseline, versions: Versions, pages: int
) -> tuple[Changes, Baseline]:
    """The changes to tell, and `new` with its own pages and so many others. The first run tells nothing."""
    old, new = versions.baseline, new.replace(page_outages=page_outages(new, versions))
    changes = changes_since(old.run_id, items) if old else changes_since(None, [])
    changes = changes.replace(
        answer_changes=answer_changes,
        answers=new.answers,
        doubt=new.doubt,
        outage=new.outage,
        page_outages=new.page_outages,
    )
    return changes, versions.remembered(new, pages)


def _recall(
    baseline: Baseline, parts: Sequence[Question], versions: Versions
) -> tuple[dict[StandingClaim, TrackedClaim], list[WatchedList]]:
    """The standing sentences and lists, as today's converter reads the pages and today's parser the question.

    Either may see more than it did when a claim was taken: that a line is one of a list, or that news is asked for.
    """
    claims, lists = {}, []
    for claim in baseline.claims:
        tracked = recall(claim, parts, versions)
        if tracked is None or asks_for_news(asked := tracked.statement.asked):
            continue
        group = versions.before[claim.url].document.group_at(tracked.claim.start)
        if group and (claim.stands_for or asked.shape == "list"):
            lists.append(WatchedList(claim.url, group, asked, claim.stands_for == "rows"))
        elif not claim.stands_for:
            claims[claim] = tracked
    return claims, list(dict.fromkeys(lists))


def _reworded(
    answer: StandingAnswer, recalled: dict[StandingClaim, TrackedClaim], question: Question
) -> StandingAnswer:
    """Under its part of the question as today's parser words that."""
    asked = {question.text, *(side.text for part in question.parts for side in (part, *part.sides))}
    if answer.question in asked or answer.claim not in recalled:
        return answer
    return answer.replace(question=recalled[answer.claim].statement.asked.text)


def _without_listed(found: Findings, lists: Sequence[WatchedList], versions: Versions) -> Findings:
    """Where a list answers a part, the sentences that lead up to it are not the answer. `A, B and C` is."""
    listed = {watched.asked for watched in lists}
    answers = {
        part: own
        for part, own in found.answers.items()
        if own.tracked.statement.asked not in listed
        or (
            is_enumeration(own.answer.text or "")
            and not versions.now[own.answer.claim.url].document.group_at(own.answer.claim.start)
        )
    }
    giving = [own.tracked for own in answers.values()]
    claims = [
        tracked for tracked in found.claims if tracked.statement.asked not in listed or tracked in giving
    ]
    return found._replace(claims=claims, answers=answers)


def _compare_claims(
    old: Baseline, recalled: dict[StandingClaim, TrackedClaim], found: Findings, versions: Versions
) -> tuple[Changes, list[StandingClaim]]:
    """With the answers that stand now, and the claims."""
    held = [answer for answer in old.answers if answer.claim in recalled]
    shorts = {answer.claim: answer.text for answer in held}
    best = max((tracked.statement.coverage for tracked in recalled.values()), default=0)
    outcomes = {}
    for claim, tracked in recalled.items():
        # A sentence that only backs up a better answer may be reworded, as long as its facts stay.
        leads = claim in shorts or tracked.statement.coverage == best
        outcomes[claim] = follow(tracked, versions, words_count=leads, short=shorts.get(claim))
    answers: dict[str, StandingAnswer | None] = {}
    for answer in held:
        part, claim = answer.question, answer.claim
        answers[part], outcomes[claim] = settle(answer, outcomes[claim], found.answers.get(part), versions)
    items, standing = _claim_changes(list(outcomes.values()), found, versions)
    moved = set()
    for answer in held:
        part, asked = answer.question, [recalled[answer.claim].statement.asked]
        answers[part], edits = across_pages(answer, answers[part], found.answers.get(part), asked, versions)
        items = [item for item in items if not any(is_same_edit(item, edit) for edit in edits)] + edits
        moved |= {part} if edits else set()

    told = [item for item in items if item.kind != "unreachable"]
    changed = [
        answer_change(answer, answers[answer.question])
        for answer in held
        if outcomes[answer.claim].change in told or answer.question in moved
    ]
    for part, (new, _, _) in found.answers.items():
        if part not in answers:
            answers[part] = new
            if (old.doubt or not old.claims) and any(
                item.after == new.claim.quote and not item.before for item in told
            ):
                changed.append(answer_change(None, new))
    giving = [answer.claim for answer in answers.values() if answer]
    claims = list(dict.fromkeys([*(tracked.claim for tracked in standing), *giving]))
    changes = changes_since(None, items).replace(
        answers=list(filter(None, answers.values())), answer_changes=list(filter(None, changed))
    )
    kept = sorted(claims, key=giving.__contains__)[-MOST_CLAIMS:]
    return changes, [claim for claim in claims if claim in kept]


def _claim_changes(
    outcomes: Sequence[Outcome], found: Findings, versions: Versions
) -> tuple[list[Change], list[TrackedClaim]]:
    """And the claims that stand now, which gain each fact that they lacked."""
    if not versions.baseline:
        return [], found.claims
    before = [outcome.before for outcome in outcomes]
    kept = [outcome.now for outcome in outcomes if outcome.now]
    leading = [own.tracked for own in found.answers.values() if own.answer.is_likely]
    standing, added = list(kept), []
    for new in chain(found.claims, corrections(kept, versions)):
        if is_known(new, standing) or (new not in leading and is_background(new, standing)):
            continue
        if not was_there(new, versions) and not is_known(new, before):
            added.append(arrival(new, before, versions))
        standing.append(new)

    def is_still_said(gone: TrackedClaim) -> bool:
        said = gone.statement
        return is_known(gone, standing[len(kept) :]) or any(
            is_known(gone, [other]) and says_all_of(other.statement.text, said.text, said.asked)
            for other in kept
        )

    # While another source states the fact, one page dropping it leaves the answer as it was.
    items = [change for tracked, now, change in outcomes if change and (now or not is_still_said(tracked))]
    return items + added, standing


def _followed(baseline: Baseline, report: Report, news: Sequence[News], versions: Versions) -> list[str]:
    """A changelog that a search found once is read again, in the results or not."""
    if not news:
        return []
    bearing = [url for part in news for url in part.pages]
    cited = {versions.urls.get(cited.retrieval_id) for claim in report.claims for cited in claim.citations}
    chosen = [url for url in bearing if url in cited or url in versions.given] or bearing[:1]
    earlier = [url for url in baseline.cited_urls if url in bearing or url not in versions.read]
    return list(dict.fromkeys([*chosen, *earlier]))[:MOST_FOLLOWED]
