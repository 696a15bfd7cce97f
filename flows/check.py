"""The audit of someone else's cited text: fetch what it cites, and judge each statement."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from citewatch.causes import Cause
from citewatch.flows.runtime.context import RunContext, open_run
from citewatch.flows.runtime.ending import finish
from citewatch.flows.runtime.privacy import keep_private
from citewatch.flows.steps.fetch import check_cache, convert_and_write, fetch_missing
from citewatch.flows.steps.retrieved_pages import RetrievedPages
from citewatch.flows.steps.stored_files import file_path
from citewatch.judge.support.verifier import load_verifier
from citewatch.models.answer import Gap
from citewatch.models.base import now
from citewatch.models.check import CheckReport, Sentence
from citewatch.models.document import Source
from citewatch.models.retrieval import Retrieval
from citewatch.models.urls import page_url
from citewatch.orchestration.flow import flow
from citewatch.orchestration.task import opaque
from citewatch.settings.load import current_settings
from citewatch.storage.runs import save_check
from citewatch.tasks.caveats import caveat_gaps
from citewatch.tasks.check.task import full_texts_wanted, judge_statements

if TYPE_CHECKING:
    from citewatch.llm.chat import Chat


@flow("check {name:.100}")
def check(name: str, sentences: list[Sentence], unread: Sequence[Cause] = ()) -> CheckReport:
    """Judge each cited sentence of a text against the sources that it cites. `unread` tells what the text lacks."""
    with open_run(current_settings()) as run:
        keep_private(run.settings)
        pages = RetrievedPages(run.run_id)
        cited = [page_url(url) for sentence in sentences for url in sentence.urls]
        # A sentence has a file among its URLs only if the user named that file.
        _read(run, pages, cited, [path for url in set(cited) if (path := file_path(url))])
        run.progress.set(step="checking")
        text = " ".join(sentence.text for sentence in sentences)
        verifier = load_verifier(run.settings, text, on_download=run.progress.downloading)
        if papers := full_texts_wanted(sentences, _by_url(pages), verifier):
            _read(run, pages, papers)
            run.progress.set(step="checking")
        chat = _chat(run)
        verdicts = judge_statements(opaque(sentences), opaque(_by_url(pages)), verifier, opaque(chat))
        no_model = [Gap.of("no_entailment_model", notice=verifier.notice)] if verifier.notice else []
        left_out = [Gap(reason=part.kind, detail=part.detail, cause=part) for part in unread]
        second_judge = f", with a second opinion of {chat.settings.model}" if chat and chat.calls else ""
        report = CheckReport(
            run_id=run.run_id,
            started_at=run.started_at,
            finished_at=now(),
            name=name,
            statements=verdicts.statements,
            implied=verdicts.implied,
            uncited=len(sentences) - len(verdicts.statements),
            sentences=sentences,
            retrievals=pages.retrievals,
            verifier=verifier.name + second_judge,
            gaps=[*left_out, *no_model, *caveat_gaps(pages.retrievals), *verdicts.gaps],
        )
        with run.store.writing() as db:
            save_check(db, report, name)
        return finish(run, report)


def _read(run: RunContext, pages: RetrievedPages, urls: Sequence[str], files: Sequence[Path] = ()) -> None:
    cache = check_cache(run, pages.lacking(urls), files)
    pages.add(convert_and_write(run, cache, fetch_missing(run, cache)), cache.documents)


def _chat(run: RunContext) -> "Chat | None":
    if not run.settings.llm.model:
        return None
    from citewatch.llm.chat import Chat

    return run.closing.enter_context(Chat(run.settings.llm, token_cap=run.settings.limits.tokens))


def _by_url(pages: RetrievedPages) -> dict[str, Source | Retrieval]:
    """The page if it was read, else the record of why not."""
    found: dict[str, Source | Retrieval] = {}
    for place, retrieval in enumerate(pages.retrievals):
        document = pages.document(retrieval)
        source = document and Source(candidate_id=f"source-{place}", retrieval=retrieval, document=document)
        found[retrieval.requested_url] = source or retrieval
    return found
