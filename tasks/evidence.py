"""From the pages that were read to an answer with no language model. Every command and benchmark goes this way."""

from collections.abc import Mapping, Sequence

from citewatch.causes import Cause
from citewatch.judge.sections import sections_by_page
from citewatch.judge.uncovered import unmentioned
from citewatch.models.answer import Answer, Gap
from citewatch.models.document import Source
from citewatch.models.evidence import Decision, Passage, Review
from citewatch.orchestration.task import opaque, task
from citewatch.tasks import review as reviewing
from citewatch.tasks.answer.assemble import nearest_texts
from citewatch.tasks.answer.columns import in_plain_words
from citewatch.tasks.answer.evidence import Evidence, ReviewedPages
from citewatch.tasks.answer.fields import labelled_fact
from citewatch.tasks.answer.figures.pick import FigurePicks
from citewatch.tasks.answer.over_pages import unread_pages_gaps, with_cut_lists_named
from citewatch.tasks.answer.reader import Reader
from citewatch.tasks.answer.task import pick_answer
from citewatch.tasks.caveats import unsure_of_old_versions, unsure_of_scans
from citewatch.tasks.editions import older_versions
from citewatch.tasks.rank import ranker as ranking
from citewatch.tasks.rank.ranker import Ranker
from citewatch.text.questions import Question

# A wrong cell is worse than an empty one, so a cell asks more of an answer than `ask` does. So does a brief.
LEAST_FOR_A_CELL = 0.55

rank = task("rank")(ranking.rank)
review = task("review")(reviewing.review)


def review_pages(
    question: Question,
    sources: Sequence[Source],
    ranker: Ranker,
    decisions: Mapping[str, Decision] | None = None,
    *,
    is_manual: bool = False,
    for_chat: bool = False,
) -> ReviewedPages:
    """rank ─► review. `decisions` are people's, by candidate id."""
    decisions, read = decisions or {}, list(sources)
    decided = [
        (source, decisions[source.candidate_id]) for source in read if source.candidate_id in decisions
    ]
    approved = [source for source, decision in decided if decision.state == "relevant"]
    # A page that was turned down has no say. One that was approved comes first, and so stands for its copies.
    in_play = [*approved, *(source for source in read if source.candidate_id not in decisions)]
    if not in_play:
        return ReviewedPages(sources=read, reviews=[decision for _, decision in decided])
    older = older_versions(question, in_play)
    sources = [source for source in in_play if source.retrieval.retrieval_id not in older]
    question = in_plain_words(question, sources, ranker)
    labelling, about = _pages_that_label_it(question, sources)
    picks = FigurePicks()
    figures = [pick for part in question.parts if (pick := picks.of(part, sources, ranker))]
    is_settled = (
        question.subject.is_given and len(question.parts) == 1 and any(pick.settles for pick in figures)
    )
    needs_models = for_chat or not (is_settled or (about and labelling == about))
    labelling = labelling.union(*(pick.pages for pick in figures))
    ranker = ranker if needs_models else ranker.without_model()
    ranked = rank(opaque(question), opaque(sources), ranker)
    automatic = [
        Review(retrieval_id=each.retrieval_id, state="relevant", cause=Cause.of("labels_it"))
        if each.state == "irrelevant" and each.retrieval_id in labelling
        else each
        for each in review(opaque(question), opaque(sources), opaque(ranked), ranker)
    ]
    automatic = reviewing.with_related_pages(in_play, automatic, older)
    own = {
        each.retrieval_id: reviewing.as_advice(each, approved) if is_manual else each for each in automatic
    }
    reviews = [decisions.get(source.candidate_id) or own[source.retrieval.retrieval_id] for source in read]
    relevant = {
        source.retrieval.retrieval_id: source
        for source, standing in zip(read, reviews, strict=True)
        if standing.state == "relevant"
    }
    passages = ranked.passages
    if approved:
        # The other pages may have crowded out those that a person approved.
        best = rank(opaque(question), opaque(list(relevant.values())), ranker).passages
        passages = best + [passage for passage in passages if passage.retrieval_id not in relevant]
    if is_manual:
        waiting = [source for source, each in zip(read, reviews, strict=True) if each.state == "needs_review"]
        passages = _with_one_of_each(passages, waiting, question, ranker)
    evidence = Evidence(
        sources=relevant, passages=[each for each in passages if each.retrieval_id in relevant], figures=picks
    )
    return ReviewedPages(
        sources=read,
        reviews=reviews,
        passages=passages,
        evidence=evidence,
        needs_models=needs_models,
    )


def _with_one_of_each(
    passages: list[Passage], waiting: Sequence[Source], question: Question, ranker: Ranker
) -> list[Passage]:
    """A copy or an old version was not ranked with the rest, and its reviewer needs a passage too."""
    shown = {passage.retrieval_id for passage in passages}
    unranked = (source for source in waiting if source.retrieval.retrieval_id not in shown)
    alone = (ranking.rank(question, [source], ranker.without_model()) for source in unranked)
    return [*passages, *(passage.replace(score=0.0) for each in alone for passage in each.passages[:1])]


def usable_sources(reviewed: ReviewedPages) -> dict[str, Source]:
    """By retrieval id, all that were read, but those that a person turned down or has yet to decide on."""
    return {
        source.retrieval.retrieval_id: source
        for source, each in zip(reviewed.sources, reviewed.reviews, strict=True)
        if (each.state == "relevant" if isinstance(each, Decision) else each.state != "needs_review")
    }


def _pages_that_label_it(question: Question, sources: Sequence[Source]) -> tuple[set[str], set[str]]:
    """Of a cell's pages, those that label what is asked, and all those about its subject.

    If they are the same, the words are enough, and a table of such cells takes seconds.
    """
    if not question.subject.is_given or len(question.parts) > 1:
        return set(), set()
    sections = sections_by_page(question.subject, sources)
    documents = {source.retrieval.retrieval_id: source.document for source in sources}
    return {page for page in sections if labelled_fact(question, documents[page], sections[page])}, set(
        sections
    )


def picked(
    question: Question,
    reviewed: ReviewedPages,
    ranker: Ranker,
    reader: Reader | None,
    *,
    is_strict: bool = False,
) -> Answer:
    """The answer in the pages' own sentences, or else the nearest text."""
    if not reviewed.evidence.passages:
        return concluded(question, reviewed, Answer())
    if not reviewed.needs_models:
        ranker, reader = ranker.without_model(), None
    found = pick_answer(opaque(question), opaque(reviewed.evidence), ranker, opaque(reader))
    return concluded(question, reviewed, found, is_strict=is_strict)


def concluded(
    question: Question, reviewed: ReviewedPages, found: Answer, *, is_strict: bool = False
) -> Answer:
    """`found`, if it is sure enough. Without a claim, the best passages show what there was.

    `is_strict` asks as much of it as a cell does.
    """
    sources, subject = {each.retrieval.retrieval_id: each for each in reviewed.sources}, question.subject
    if (is_strict or subject.is_given or question.is_cell) and any(
        answer.confidence is not None and answer.confidence < LEAST_FOR_A_CELL for answer in found.answers
    ):
        best = found.claims[0].citations[0]
        nearest = nearest_texts([(sources[best.retrieval_id], best.start, best.end)])
        return Answer(
            nearest=nearest, gaps=[Gap.of("too_unsure"), *unread_pages_gaps(question, sources), *found.gaps]
        )
    if found.claims or not sources:
        found = unsure_of_old_versions(question, unsure_of_scans(found), sources)
        return with_cut_lists_named(question, found, reviewed.evidence.sources)
    found = found.replace(gaps=[*unread_pages_gaps(question, sources), *found.gaps])
    is_nowhere = subject.is_given and not reviewed.passages
    if (
        names := [name.text for name in subject.names]
        if is_nowhere
        else unmentioned(subject, sources.values())
    ):
        found = found.replace(gaps=[Gap.of("subject_not_found", subject=" and ".join(names)), *found.gaps])
    if found.nearest:
        return found
    usable = usable_sources(reviewed)
    passages = (
        (usable[each.retrieval_id], each.start, each.end)
        for each in reviewed.passages
        if each.retrieval_id in usable
    )
    return found.replace(nearest=nearest_texts(passages))
