"""The automatic decision on each page that was read."""

from collections.abc import Mapping, Sequence

from citewatch.causes import Cause
from citewatch.models.document import Source
from citewatch.models.evidence import Passage, Ranking, Review, Verdict
from citewatch.tasks.paged import pages_by_url, series_of
from citewatch.tasks.rank.bm25 import is_word_list
from citewatch.tasks.rank.ranker import Ranker
from citewatch.tasks.rank.relevance import MODEL_SCORE, is_relevant, terms_found
from citewatch.text.query import QueryTerms
from citewatch.text.questions import Question

_ADVICE = {"copy": "looks_copied", "old_version": "looks_old"}


def review(question: Question, sources: Sequence[Source], ranking: Ranking, ranker: Ranker) -> list[Review]:
    """One for each source, in their order. A page is relevant if it bears on any part of the question."""
    queries = [part.query for part in dict.fromkeys([question, *question.parts])]
    urls = {source.retrieval.retrieval_id: source.retrieval.url for source in sources}
    passages: dict[str, list[Passage]] = {}
    for passage in ranking.passages:
        passages.setdefault(passage.retrieval_id, []).append(passage)
    reviews = []
    for source in sources:
        id_ = source.retrieval.retrieval_id
        state: Verdict
        if id_ in ranking.copies:
            state, cause = "superseded", Cause.of("copy", url=urls[ranking.copies[id_]])
        elif id_ not in passages and (question.subject.is_given or source.document.subject):
            state, cause = "irrelevant", Cause.of("other_subjects")
        else:
            state, cause = _judge(queries, source, passages.get(id_, []), by_model=bool(ranker.model))
        reviews.append(Review(retrieval_id=id_, state=state, cause=cause))
    return reviews


def with_related_pages(
    sources: Sequence[Source], reviews: Sequence[Review], older: Mapping[str, str]
) -> list[Review]:
    """One for each source. `older` were not reviewed, and a list's later pages seldom say again what it lists."""
    found = {each.retrieval_id: each for each in reviews}
    for key, url in older.items():
        found[key] = Review(retrieval_id=key, state="superseded", cause=Cause.of("old_version", url=url))
    known = pages_by_url(sources) if any(source.document.pager for source in sources) else {}
    relevant = {page.key: page for page in known.values() if found[page.key].state == "relevant"}
    while relevant:
        for page in series_of(relevant.popitem()[1], known).pages:
            relevant.pop(page.key, None)
            if found[page.key].state != "relevant" and page.key not in older:
                found[page.key] = Review(retrieval_id=page.key, state="relevant", cause=Cause.of("same_list"))
    return [found[source.retrieval.retrieval_id] for source in sources]


def as_advice(automatic: Review, approved: Sequence[Source]) -> Review:
    """Under manual review a page waits for a person, unless one that they approved stands for it."""
    cause = automatic.cause
    if automatic.state != "superseded":
        advice = Cause.of("looks_relevant" if automatic.state == "relevant" else "looks_irrelevant", cause)
    elif any(source.retrieval.url == cause.args["url"] for source in approved):
        return automatic
    else:
        # Which of two is the original is the reviewer's to say.
        advice = Cause.of(_ADVICE[cause.code], url=cause.args["url"])
    return automatic.replace(state="needs_review", cause=advice)


def _judge(
    queries: list[QueryTerms], source: Source, passages: list[Passage], *, by_model: bool
) -> tuple[Verdict, Cause]:
    if not passages:
        return "irrelevant", Cause.of("nothing_to_quote")
    # Words overrule the model only for a part of the question, or on a page that it did not read.
    is_refused = by_model and len(queries) == 1 and 0 < max(each.score for each in passages) < MODEL_SCORE
    for passage in [] if is_refused else passages:
        if any(is_relevant(query, source, passage, by_model=by_model) for query in queries):
            return "relevant", Cause.of(
                "passage_fits", _match(queries[0], source, passage, by_model=by_model)
            )
    if is_word_list(passages[0].text):
        return "irrelevant", Cause.of("word_list")
    best = _match(queries[0], source, passages[0], by_model=by_model)
    return "irrelevant", Cause.of("no_passage_fits", best)


def _match(query: QueryTerms, source: Source, passage: Passage, *, by_model: bool) -> Cause:
    found, terms = terms_found(query, source, passage), len(query.content)
    if by_model:
        return Cause.of("key_terms_and_score", found=found, terms=terms, score=f"{passage.score:.2f}")
    return Cause.of("key_terms", found=found, terms=terms)
