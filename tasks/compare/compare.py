"""What changed in the answer since the baseline. docs/changes.md describes it for users."""

from collections.abc import Mapping, Sequence
from itertools import chain

from citewatch.models.changes import (
    AnswerChange,
    Baseline,
    Change,
    Changes,
    Doubt,
    StandingAnswer,
    StandingClaim,
    changes_since,
    outage_after,
)
from citewatch.models.document import Document, Source
from citewatch.models.report import Report
from citewatch.tasks.compare.entries import MOST_TOLD, News, asks_for_news
from citewatch.tasks.compare.lists import WatchedList, as_claim, compare_lists, items_of, list_of
from citewatch.tasks.compare.news import corrections, is_background, is_covered, is_known, was_there
from citewatch.tasks.compare.picks import Picks, pick
from citewatch.tasks.compare.short_answers import (
    Lead,
    follow,
    is_enumeration,
    newer_release,
    settle,
)
from citewatch.tasks.compare.standing import Outcome, TrackedClaim, judge, recall
from citewatch.tasks.compare.versions import ReadBody, Versions
from citewatch.text.questions import Question, read_question

MOST_CLAIMS = 100
MOST_PAGES = 300
MOST_FOLLOWED = 10


def compare(
    question: str,
    baseline: Baseline | None,
    earlier: Mapping[str, Document],
    report: Report,
    sources: Sequence[Source],
    read_body: ReadBody | None = None,
    reconverted: Mapping[str, Document] | None = None,
) -> tuple[Changes, Baseline]:
    """This run's changes, and the baseline for the next.

    `earlier` has the documents of `baseline.pages`: those of `cited_urls` must be there, and others may be
    missing. `sources` has every page that this run read. With `read_body`, a sentence that only left or
    entered a page's main text is no change. `reconverted` has the earlier bytes of pages as today's converter
    reads them, which are then compared in place of what an older one made.
    """
    parts = read_question(question, report.as_of).parts
    versions = Versions(baseline, earlier, report, sources, read_body, reconverted or {})
    old = baseline or Baseline(run_id=report.run_id)
    picks = pick(report, versions, parts, {each.question for each in old.answers if each.is_likely})

    recalled, lists_before = _recall(old, versions, parts)
    list_items, lists = compare_lists(lists_before, picks.lists, versions)
    picks = _without_listed(picks, lists, versions)
    claim_items, claims, answers, answer_changes = _compare_claims(
        old, recalled, picks, report, versions, parts
    )
    told = list(old.told)
    news = [News(part, report, versions, told) for part in parts if asks_for_news(part)]
    entries = [entry for each in news for entry in each.changes()] if baseline else []

    followed = _followed(old, report, news, versions)
    answers += _list_answers(lists, versions)
    new = Baseline(
        run_id=report.run_id,
        claims=list(dict.fromkeys([*claims, *(as_claim(each, versions) for each in lists)])),
        answers=answers,
        followed=followed,
        told=told[-MOST_TOLD:],
        doubt=_doubt(answers, bool(claims or followed)),
    )
    new = _with_pages(new, old, versions)
    if versions.lacks_a_needed_page(old):
        new = new.replace(outage=outage_after(old.outage, report.run_id))
    items = claim_items + list_items + entries if baseline else []
    changes = changes_since(baseline.run_id if baseline else None, items)
    return changes.replace(
        answer_changes=answer_changes, answers=answers, doubt=new.doubt, outage=new.outage
    ), new


def _recall(
    baseline: Baseline, versions: Versions, parts: Sequence[Question]
) -> tuple[dict[StandingClaim, TrackedClaim], list[WatchedList]]:
    """The standing sentences and lists, as today's converter reads the pages and today's parser the question.

    Either may see more than it did when a claim was taken: that a line is one of a list, or that news is asked for.
    """
    claims, lists = {}, []
    for claim in baseline.claims:
        tracked = recall(claim, versions, parts)
        if tracked is None or asks_for_news(tracked.statement.asked):
            continue
        is_listed = claim.stands_for or tracked.statement.asked.shape == "list"
        listed = list_of(tracked, versions.before[claim.url], claim.stands_for) if is_listed else None
        if listed:
            lists.append(listed)
        elif not claim.stands_for:
            claims[claim] = tracked
    return claims, list(dict.fromkeys(lists))


def _without_listed(picks: Picks, lists: Sequence[WatchedList], versions: Versions) -> Picks:
    """Where a list answers a part, the sentences that lead up to it are not the answer. `A, B and C` is."""
    listed = {each.asked for each in lists}

    def is_a_list_itself(lead: Lead) -> bool:
        claim = lead.answer.claim
        return is_enumeration(lead.answer.text) and not versions.now[claim.url].document.group_at(claim.start)

    leads = {
        part: lead
        for part, lead in picks.leads.items()
        if lead.tracked.statement.asked not in listed or is_a_list_itself(lead)
    }
    leading = [lead.tracked for lead in leads.values()]
    claims = [each for each in picks.claims if each.statement.asked not in listed or each in leading]
    return picks._replace(claims=claims, leads=leads)


def _compare_claims(
    baseline: Baseline,
    recalled: Mapping[StandingClaim, TrackedClaim],
    picks: Picks,
    report: Report,
    versions: Versions,
    parts: Sequence[Question],
) -> tuple[list[Change], list[StandingClaim], list[StandingAnswer], list[AnswerChange]]:
    before = list(recalled.values())
    giving = {each.claim for each in baseline.answers}
    outcomes = {
        claim: judge(tracked, before, versions, is_answer=claim in giving)
        for claim, tracked in recalled.items()
    }
    held = {each.question: each for each in baseline.answers if each.claim in outcomes}
    for part, old in held.items():
        now = outcomes[old.claim].now
        if now and (newer := newer_release(old, now, report, versions)):
            picks = picks._replace(leads=picks.leads | {part: newer})
        outcomes[old.claim] = follow(old, outcomes[old.claim], picks.leads.get(part), report, versions)
    items, standing = _claim_changes(list(outcomes.values()), picks, versions, parts)

    answers, answer_changes = [], []
    for part in dict.fromkeys([*held, *picks.leads]):
        outcome = outcomes[held[part].claim] if part in held else None
        answer, change = settle(held.get(part), outcome, picks.leads.get(part), items, versions)
        answers += [answer] if answer else []
        answer_changes += [change] if change else []
    claims = dict.fromkeys([*(each.claim for each in standing), *(each.claim for each in answers)])
    kept = {*list(claims)[-MOST_CLAIMS:], *(each.claim for each in answers)}
    return items, [claim for claim in claims if claim in kept], answers, answer_changes


def _claim_changes(
    outcomes: Sequence[Outcome], picks: Picks, versions: Versions, parts: Sequence[Question]
) -> tuple[list[Change], list[TrackedClaim]]:
    """And the claims that stand now, which gain each fact that they lacked."""
    if not versions.has_baseline:
        return [], picks.claims
    before, kept = [each.before for each in outcomes], [each.now for each in outcomes if each.now]
    leading = [each.tracked for each in picks.leads.values() if each.answer.is_likely]
    standing, added = list(kept), []
    for new in chain(picks.claims, corrections(kept, versions, parts)):
        if is_known(new, standing) or (new not in leading and is_background(new, standing)):
            continue
        if not was_there(new, versions) and not is_known(new, before):
            added.append(versions.change("added", new.claim.url, after=new.sentence))
        standing.append(new)
    items = [
        change
        for tracked, now, change in outcomes
        # While another source states the fact, one page dropping it leaves the answer as it was.
        if change and (now or not (is_covered(tracked, kept) or is_known(tracked, standing[len(kept) :])))
    ]
    return items + added, standing


def _list_answers(lists: Sequence[WatchedList], versions: Versions) -> list[StandingAnswer]:
    answers = []
    for asked in dict.fromkeys(each.asked for each in lists):
        own = [each for each in lists if each.asked == asked]
        count = sum(len(items_of(each, versions)) for each in own)
        claim = as_claim(own[0], versions)
        answers.append(StandingAnswer(question=asked.text, confidence=None, claim=claim, items=count))
    return answers


def _followed(baseline: Baseline, report: Report, news: Sequence[News], versions: Versions) -> list[str]:
    """A changelog that a search found once is read again, in the results or not."""
    bearing = [url for each in news for url in each.pages]
    cited = {
        versions.url_of_retrieval(each.retrieval_id) for claim in report.claims for each in claim.citations
    }
    chosen = [url for url in bearing if url in cited or url in versions.given] or bearing[:1]
    earlier = (
        [url for url in baseline.cited_urls if url in bearing or url not in versions.sources] if news else []
    )
    return list(dict.fromkeys([*chosen, *earlier]))[:MOST_FOLLOWED]


def _doubt(answers: Sequence[StandingAnswer], has_other_evidence: bool) -> Doubt | None:
    if not answers:
        return None if has_other_evidence else "no_answer"
    return None if all(each.is_likely for each in answers) else "unsure"


def _with_pages(new: Baseline, old: Baseline, versions: Versions) -> Baseline:
    read = versions.sources
    pages = {url: each for url, each in old.pages.items() if url not in read}
    pages |= {url: source.document.document_id for url, source in read.items()}
    retrievals = old.retrievals | {url: source.retrieval.retrieval_id for url, source in read.items()}
    kept = {*new.cited_urls, *list(pages)[-MOST_PAGES:]}
    return new.replace(
        pages={url: each for url, each in pages.items() if url in kept},
        retrievals={url: each for url, each in retrievals.items() if url in kept},
    )
