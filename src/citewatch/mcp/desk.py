"""The work of an agent that researches by itself: it opens sources, looks in them and submits its answer."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from typing import Any
from weakref import WeakValueDictionary

from citewatch.errors import InputError
from citewatch.flows.steps.preflight import read_inquiry
from citewatch.mcp import arguments, looking, results
from citewatch.mcp.folders import Folders
from citewatch.mcp.stored import served_report, served_source, sources_of
from citewatch.models.answer import Step
from citewatch.models.inquiry import Inquiry
from citewatch.orchestration.task import opaque
from citewatch.settings.load import current_settings
from citewatch.tasks.answer.generate import Draft
from citewatch.tasks.look.find import ranker_for_a_look

_MOST_LOOKS = 1000
_LONGEST_STEP = 200
_TO_MEND = (
    "To mend what was rejected, call submit again with this run_id, this question and all of your claims, "
    "mended or not. A quote is looked for only in the source that its retrieval_id names, so copy it from `find` "
    "or `read_source`. A claim that served only a rejected one is left out with it."
)


class Desk:
    def __init__(self) -> None:
        self.folders = Folders()
        self._looks: deque[tuple[str, Step]] = deque(maxlen=_MOST_LOOKS)
        """Each with its run's id, until that run is submitted. A look writes nothing to the store."""
        self._turns: WeakValueDictionary[str, Any] = WeakValueDictionary()
        self._lock = Lock()

    def open(
        self, urls: Sequence[str], files: Sequence[str], run_id: str | None, max_age: str | None
    ) -> results.Opened:
        from citewatch.api import run_for_report
        from citewatch.flows.open_sources import open_sources

        addresses, paths, refused = self._screened(urls, files)
        if not (addresses or paths or run_id):
            reasons = " ".join(dict.fromkeys(str(source.detail) for source in refused))
            raise InputError(reasons or "There is nothing to open. Give `urls` or `files`.")
        with self._turn(run_id):
            base = served_report(run_id, self.folders) if run_id else None
            if base and not (addresses or paths):
                return looking.opened(base, [], refused)
            report = run_for_report(
                current_settings(),
                lambda: open_sources(opaque(addresses), opaque(paths), opaque(base), max_age),
            )
        return looking.opened(report, [*addresses, *(path.as_uri() for path in paths)], refused)

    def find(self, run_id: str, text: str, retrieval_id: str | None, most: int) -> looking.Found:
        sources = sources_of(served_report(run_id, self.folders), retrieval_id)
        found = looking.found(text, sources, most, ranker_for_a_look(current_settings(), sources))
        self._note(run_id, Step(tool="find", text=text[:_LONGEST_STEP], retrieval_id=retrieval_id))
        return found

    def read(
        self, retrieval_id: str, page: int | None, section: str | None, offset: int, length: int
    ) -> looking.SourceText:
        run_id, source = served_source(retrieval_id, self.folders)
        text = looking.source_text(source, page, section, offset, length)
        where = section or (f"page {page}" if page else f"from character {offset}")
        self._note(run_id, Step(tool="read", text=where[:_LONGEST_STEP], retrieval_id=retrieval_id))
        return text

    def submit(self, run_id: str, inquiry: Inquiry, draft: Draft) -> results.Findings:
        from citewatch.api import run_for_report
        from citewatch.flows.submit import submit

        with self._turn(run_id):
            base = served_report(run_id, self.folders)
            sources_of(base)  # Refuses a run with nothing to cite, before Prefect is started.
            steps = self._take_steps(run_id)
            report = run_for_report(
                current_settings(),
                lambda: submit(opaque(base), opaque(inquiry), opaque(draft), opaque(steps)),
            )
        return results.findings(report).model_copy(update={"advice": _TO_MEND if report.rejected else None})

    def _screened(
        self, urls: Sequence[str], files: Sequence[str]
    ) -> tuple[list[str], list[Path], list[results.OpenedSource]]:
        """The addresses and files that may be read, and a record of each name that gave none or not all."""
        addresses: list[str] = []
        paths: list[Path] = []
        refused = []

        def refuse(name: str, outcome: str, detail: object) -> None:
            refused.append(
                results.OpenedSource(url=results.shortened(name), outcome=outcome, detail=str(detail))
            )

        for url in urls:
            try:
                addresses += read_inquiry({"question": "urls", "urls": [url]}).urls
            except InputError as error:
                refuse(url, "blocked", error)
        for name in files:
            try:
                found, left_out = self.folders.files(name)
            except InputError as error:
                refuse(name, "blocked", error)
                continue
            paths += found
            if left_out:
                refuse(name, "not_read", f"Skipped: {left_out}.")
        return addresses, list(dict.fromkeys(paths)), refused

    @contextmanager
    def _turn(self, run_id: str | None) -> Iterator[None]:
        """Agents call in parallel, and a run takes one change at a time."""
        with self._lock:
            turn = self._turns.setdefault(run_id, Lock()) if run_id else Lock()
        with turn:
            yield

    def _note(self, run_id: str, step: Step) -> None:
        with self._lock:
            self._looks.append((run_id, step))

    def _take_steps(self, run_id: str) -> list[Step]:
        with self._lock:
            steps = [step for owner, step in self._looks if owner == run_id]
            self._looks = deque((look for look in self._looks if look[0] != run_id), _MOST_LOOKS)
        return steps


def as_draft(
    claims: Sequence[arguments.Claim],
    answers: Sequence[arguments.ShortAnswer],
    conflicts: Sequence[arguments.Conflict],
    gaps: Sequence[str],
) -> Draft:
    """A language model's reply, with a retrieval's id where that has a passage's number."""
    drafted = [
        claim.model_dump()
        | {
            "citations": [
                {"passage": each.retrieval_id, "quote": each.quote} for each in claim.citations or ()
            ]
        }
        for claim in claims
    ]
    return Draft.model_validate(
        {
            "claims": drafted,
            "answers": [answer.model_dump() for answer in answers],
            "conflicts": [conflict.model_dump() for conflict in conflicts],
            "gaps": gaps,
        }
    )
