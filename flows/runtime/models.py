"""The models of a run. The ranker and the reader load at once in the background, the others on first use."""

import time
from concurrent.futures import Future, wait
from functools import cached_property
from threading import Lock
from typing import TYPE_CHECKING, Any

from citewatch.flows.runtime.context import RunContext
from citewatch.flows.runtime.waiting import in_background
from citewatch.tasks.answer.reader import Reader, load_reader
from citewatch.tasks.rank.ranker import Ranker, load_ranker

if TYPE_CHECKING:
    from citewatch.judge.support.verifier import Verifier
    from citewatch.llm.chat import Chat

_LOADING_SECONDS = 5


class Models:
    def __init__(self, run: RunContext, question: str, *, tokens_spent: int = 0) -> None:
        """The question's language decides which models `auto` means."""
        self._run, self._question, self._tokens_spent = run, question, tokens_spent
        self._verifier: Verifier | None = None
        self._loading_verifier = Lock()
        self._ranker = in_background(
            lambda: load_ranker(run.settings, question, on_download=run.progress.downloading)
        )
        self._reader = in_background(
            lambda: load_reader(run.settings, question, on_download=run.progress.downloading)
        )
        run.closing.push(self._let_loading_end)
        self.reader_name: str | None = None
        """None until an answer has used one."""
        # A model that the user named must be there before a search is paid for.
        if run.settings.rank.model not in ("auto", "none"):
            self._ranker.result()
        if run.settings.answer.model not in ("auto", "none"):
            self._reader.result()

    def _let_loading_end(self, error: type[BaseException] | None, *_: object) -> None:
        """A run with no page never asks for its models, and onnxruntime aborts if Python exits while it loads."""
        loading: list[Future[Any]] = [self._ranker, self._reader]
        wait(loading, timeout=0 if error else _LOADING_SECONDS)

    @property
    def ranker(self) -> Ranker:
        ranker = self._ranker.result()
        ranker.seconds_left = lambda: self._run.seconds_left
        return ranker

    @property
    def reader(self) -> Reader | None:
        reader, notice = self._reader.result()
        self._run.progress.note(notice)
        self.reader_name = reader.name if reader else None
        return reader

    @property
    def verifier(self) -> "Verifier":
        from citewatch.judge.support.verifier import load_verifier

        run = self._run
        with self._loading_verifier:
            self._verifier = self._verifier or load_verifier(
                run.settings, self._question, on_download=run.progress.downloading
            )
        return self._verifier

    @property
    def verifier_name(self) -> str | None:
        """None if nothing needed it."""
        return self._verifier.name if self._verifier else None

    @cached_property
    def chat(self) -> "Chat | None":
        return self.new_chat()

    def new_chat(self) -> "Chat | None":
        """With its own cap on tokens, and the time that the run has left."""
        run, settings = self._run, self._run.settings
        if not settings.llm.model:
            return None
        from citewatch.llm.chat import Chat

        tokens = settings.limits.tokens - self._tokens_spent
        chat = Chat(settings.llm, token_cap=tokens, deadline=time.monotonic() + run.seconds_left)
        return run.closing.enter_context(chat)

    def renew_chat(self) -> None:
        """The next question has its own cap on tokens, and its own time."""
        if chat := vars(self).pop("chat", None):
            chat.__exit__()
