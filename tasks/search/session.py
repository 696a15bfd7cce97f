"""One search's requests to its engine: each is paced, retried if that can help, and captured."""

from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any, NamedTuple

import httpx

from citewatch.causes import Cause
from citewatch.http.deadline import Deadline
from citewatch.http.errors import TimedOutError, TooLargeError, TransferError
from citewatch.http.retry import retry
from citewatch.http.tls import is_untrusted
from citewatch.models.base import now
from citewatch.models.search import Capture
from citewatch.tasks.search.client import EngineClient, EngineResponse, without_none
from citewatch.tasks.search.engine import Account, Engine, PackageEngine, PollingEngine, ProblemCause, Request
from citewatch.tasks.search.pacing import Pacer
from citewatch.tasks.search.parse import ParsedCapture, parse_capture
from citewatch.tasks.search.scrub import Redactor, scrub

MAX_TRIES: dict[ProblemCause | None, int] = {"throttled": 5, "unavailable": 3}
# A little over a second, since the commonest limit is one request a second.
THROTTLED_PAUSE = 1.1
FAILED_PAUSE = 0.25
LONGEST_POLL_PAUSE = 5

_DROPPED = (httpx.NetworkError, httpx.RemoteProtocolError, httpx.ConnectTimeout)
# To a poll, these say that the task itself failed or is gone. After any other failure it may still be there.
_TASK_ENDED = (200, 400, 404, 410, 422)


class _Attempt(NamedTuple):
    parsed: ParsedCapture
    cause: ProblemCause | None
    retry_after: float | None = None


@dataclass
class SearchSession:
    name: str
    engine: Engine
    account: Account
    run_id: str
    client: EngineClient
    pacer: Pacer
    redactor: Redactor
    deadline: Deadline
    captures: list[Capture] = field(default_factory=list)
    paid_requests: int = 0

    def ask(self, request: Request) -> ParsedCapture:
        """One page of results, waited for if the engine defers it."""
        asked = without_none(request.params if request.json is None else request.json)
        parsed = self._send_with_retries(request, asked)
        self.paid_requests += parsed.state in ("observed", "empty", "unmapped", "pending")
        return self.await_task(parsed, asked, first_pause=1)

    def await_task(self, pending: ParsedCapture, asked: Any, first_pause: int) -> ParsedCapture:
        if pending.state != "pending" or not isinstance(self.engine, PollingEngine):
            return pending
        if pending.task_id in (None, ""):
            return replace(pending, cause=Cause.of("no_task", engine=self.name))
        poll = self.engine.poll(str(pending.task_id), self.account)
        trouble = None
        for pause in count(first_pause):
            if not self.deadline.sleep(min(pause, LONGEST_POLL_PAUSE, max(1, self.deadline.remaining - 1))):
                break
            parsed = self._send_with_retries(poll, asked)
            if parsed.status in _TASK_ENDED:
                return replace(parsed, task_id=pending.task_id)
            trouble = parsed.cause
            if parsed.problem and parsed.problem.cause not in MAX_TRIES:
                break
        cause = Cause.of("task_unfinished", trouble, engine=self.name, task=str(pending.task_id))
        return replace(pending, cause=cause)

    def _send_with_retries(self, request: Request, asked: Any) -> ParsedCapture:
        """Send until there is a reply worth keeping, or until tries or time run out."""
        *earlier, last = retry(lambda: self._send(request, asked), self._backoff, self.deadline)
        if earlier and last.parsed.state == "transport_error" and not last.cause:
            return earlier[-1].parsed  # Time ran out during a retry, and the cause is what made it needed.
        if last.retry_after and len(earlier) + 1 < MAX_TRIES.get(last.cause, 1):
            cause = Cause.of("wait_too_long", last.parsed.cause, seconds=f"{last.retry_after:.0f}")
            return replace(last.parsed, cause=cause)
        return last.parsed

    def _backoff(self, last: _Attempt, tries: int) -> float | None:
        if tries >= MAX_TRIES.get(last.cause, 1):
            return None
        if last.cause == "unavailable":
            return last.retry_after or FAILED_PAUSE * 2.0 ** (tries - 1)
        interval = THROTTLED_PAUSE * 2.0 ** (tries - 1)
        pause = interval if last.retry_after is None else last.retry_after
        if pause < self.deadline.remaining:
            self.pacer.slow_down(pause, min(interval, max(pause, THROTTLED_PAUSE)), last.parsed.cause)
        return pause

    def _send(self, request: Request, asked: Any) -> _Attempt:
        is_sent = False
        try:
            with self.pacer.turn(self.deadline):
                is_sent = True
                reply = self.deadline.call(lambda: self._deliver(request))
        except Exception as error:
            own = self._why_not_waited_for(is_sent)
            cause = (own or self._explain(error)).cleaned(self.redactor.clean)
            parsed = self._record(request, asked, error=cause.detail)
            parsed = replace(parsed, cause=cause if own else Cause.of("no_reply", cause, engine=self.name))
            may_pass = isinstance(error, _DROPPED) and not is_untrusted(error)
            return _Attempt(parsed, "unavailable" if may_pass else None)
        parsed = self._record(request, asked, http_status=reply.status, response=reply.body)
        return _Attempt(parsed, parsed.problem.cause if parsed.problem else None, reply.retry_after)

    def _deliver(self, request: Request) -> EngineResponse:
        if isinstance(self.engine, PackageEngine):
            results = self.engine.call(without_none(request.params), self.deadline.remaining)
            return EngineResponse(200, results)
        return self.client.send(request, self.deadline)

    def _record(self, request: Request, asked: Any, **outcome: Any) -> ParsedCapture:
        fields = scrub({"request": asked, "endpoint": request.url, **outcome}, self.redactor.clean)
        received_at = now().isoformat().replace("+00:00", "Z")
        self.captures.append(Capture(engine=self.name, run_id=self.run_id, received_at=received_at, **fields))
        return parse_capture(self.captures[-1], self.engine)

    def _why_not_waited_for(self, is_sent: bool) -> Cause | None:
        """None if the engine had its chance to reply."""
        if self.deadline.stopped:
            return Cause.of("search_stopped", engine=self.name)
        if is_sent:
            return None
        if self.pacer.slowed_by:
            return Cause.of("search_held", self.pacer.slowed_by)
        return Cause.of("search_queued", engine=self.name)

    def _explain(self, error: Exception) -> Cause:
        if isinstance(error, TooLargeError):
            return Cause.of("reply_too_large")
        if isinstance(error, TimedOutError | TimeoutError | httpx.ReadTimeout):
            return Cause.of("search_timeout")
        if isinstance(error, TransferError):
            return Cause.of("search_error", error=str(error))
        if is_untrusted(error):
            return Cause.of("engine_untrusted")
        return Cause.of("engine_unreached", engine=self.name, error=f"{type(error).__name__}: {error}")
