"""From a capture to its state and its leads, the same for a live reply and a saved one."""

import re
from dataclasses import dataclass, field
from typing import Any

from citewatch.causes import Cause
from citewatch.models.search import Capture, SearchState
from citewatch.tasks.search.engine import Engine, Lead, PollingEngine, Problem, dig, message_in
from citewatch.tasks.search.scrub import scrub, without_surrogates

_CODES = {
    "key": "key_refused",
    "quota": "quota_spent",
    "throttled": "throttled",
    "unavailable": "engine_down",
    "refused": "search_refused",
}
_LONGEST_MESSAGE = 200


@dataclass(frozen=True)
class ParsedCapture:
    state: SearchState
    status: int | None = None
    leads: list[Lead] = field(default_factory=list)
    task_id: Any = None
    problem: Problem | None = None
    cause: Cause | None = None


def parse_capture(capture: Capture, engine: Engine) -> ParsedCapture:
    name, reply, status = capture.engine, capture.response, capture.http_status
    if status in (None, "", 0):
        error = Cause.of("search_error", error=str(capture.error)) if capture.error else Cause.of("no_status")
        return ParsedCapture("transport_error", cause=Cause.of("no_reply", error, engine=name))
    digits = re.fullmatch(r"([0-9]{3})(\.0)?", str(status))
    if not digits:
        return ParsedCapture("http_error", cause=Cause.of("invalid_status", status=f"{status!r:.50}"))
    status = int(digits[1])
    if status == 201 and isinstance(engine, PollingEngine):
        return ParsedCapture("pending", status, task_id=engine.task_id(reply))
    # An engine indexes into the reply as it expects it to be, so any error means another shape.
    try:
        problem = _problem(engine, status, reply)
        return _failure(problem, status, name, engine) if problem else _results(capture, engine)
    except Exception as error:
        if status != 200 or dig(reply, "error") or dig(reply, "detail", "error"):
            problem = Engine.problem(engine, status, reply) or Problem("refused", message_in(reply))
            return _failure(problem, status, name, engine)
        code = "text_reply" if isinstance(reply, str) else "unknown_shape"
        return ParsedCapture("unmapped", status, cause=Cause.of(code, engine=name, error=f"{error!r:.100}"))


def _results(capture: Capture, engine: Engine) -> ParsedCapture:
    rows = engine.rows(capture.response)
    if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
        raise TypeError("the results are not a list of objects")
    # Scrubbed again, because an engine may decode text or build values of its own.
    leads = [Lead(**scrub(vars(lead), without_surrogates)) for lead in engine.leads(rows, capture)]
    return ParsedCapture("observed" if leads else "empty", 200, leads)


def _problem(engine: Engine, status: int, reply: Any) -> Problem | None:
    if status == 202:
        cure = "Try again later, or use another engine"
        return Problem("refused", "a page in place of results, the sign of a rate limit or bot check", cure)
    return engine.problem(status, reply) or Engine.problem(engine, status, reply)


def _failure(problem: Problem, status: int, name: str, engine: Engine) -> ParsedCapture:
    key = " or ".join([*engine.key_variables[:1], f"engine.{name}.api_key"])
    message = " ".join(problem.message.split())[:_LONGEST_MESSAGE]
    said = f"HTTP {status}: {message}" if message else f"HTTP {status}"
    own_cure = {"cure": problem.cure} if problem.cure else {}
    cause = Cause.of(_CODES[problem.cause], engine=name, said=said, key=key, **own_cure)
    return ParsedCapture("http_error", status, problem=problem, cause=cause)
