"""Why a search gave nothing, or less than was asked for."""

from citewatch.causes.wording import CERTIFICATE_CURE, Wording

STATES = {
    "pending": "The results were not ready yet.",
    "transport_error": "The search service could not be reached.",
    "http_error": "The search failed.",
    "unmapped": "The search service sent something other than results.",
    "empty": "The search found nothing.",
    "observed": "The search gave results.",
    "partial": "Only some of the results came.",
}
"""The sentence of each state, for a code that has none of its own."""

_UNREACHED = STATES["transport_error"]
_SOME = STATES["partial"]
_OTHER_FORMAT = "Check engine.{engine}.base_url; if it is right, the engine's format may have changed"

SEARCHES = {
    "key_refused": Wording(
        "{engine} refused the key ({said}). {cure}.",
        "The search service did not accept the key.",
        "Check the key in {key}",
    ),
    "quota_spent": Wording(
        "{engine} says that its quota is spent ({said}). {cure}.",
        "The account with the search service has no searches left.",
        "Add credit, wait for the quota to renew, or use another engine",
    ),
    "throttled": Wording(
        "{engine} is at its rate limit ({said}). {cure}.",
        "The search service has had too many searches, and asked for a wait.",
        "Try again later, with fewer queries or a longer search.timeout",
    ),
    "engine_down": Wording(
        "{engine} failed on its side ({said}). {cure}.",
        "The search service is down, or has a fault of its own.",
        "Try again later, or use another engine",
    ),
    "search_refused": Wording(
        "{engine} refused the search ({said}). {cure}.",
        "The search service turned the search down.",
        "Check the query, the search options and engine.{engine}.base_url",
    ),
    "wait_too_long": Wording("{because} It asks for a wait of {seconds} s, past search.timeout."),
    "invalid_status": Wording("{status} is not an HTTP status.", STATES["http_error"]),
    "text_reply": Wording(
        "{engine} replied with a web page or other text. {cure}.", STATES["unmapped"], _OTHER_FORMAT
    ),
    "unknown_shape": Wording(
        "{engine} replied with an unknown shape ({error}). {cure}.", STATES["unmapped"], _OTHER_FORMAT
    ),
    "no_reply": Wording("{engine} gave no reply: {because}."),
    "no_status": Wording("the capture has no HTTP status", _UNREACHED),
    "search_error": Wording("{error}", _UNREACHED),
    "engine_unreached": Wording("{error}. Check the network and engine.{engine}.base_url", _UNREACHED),
    "engine_untrusted": Wording("its certificate is not trusted. {cure}", _UNREACHED, CERTIFICATE_CURE),
    "search_timeout": Wording(
        "the search timed out. Try again, or raise search.timeout",
        "The search service took too long to answer.",
    ),
    "search_stopped": Wording(
        "The search at {engine} was stopped with its run.",
        "The research was stopped before this search ended.",
    ),
    "search_held": Wording("{because} This search waited for that, and was not sent."),
    "search_queued": Wording(
        "{engine} was not sent this search, which waited behind others for all of search.timeout. {cure}.",
        "The search was not sent, since its turn did not come in time.",
        "Make fewer searches at once, or raise search.timeout",
    ),
    "reply_too_large": Wording(
        "what it sent is larger than search.max_bytes. Raise that, or lower --limit",
        "The search service sent more than could be taken in.",
    ),
    "engine_error": Wording("The engine {engine} failed: {error}", "The search failed."),
    "no_task": Wording("{engine} accepted the search but gave no task id. Search again.", STATES["pending"]),
    "task_unfinished": Wording(
        "{engine} had not finished task {task}. Resume the run to collect it, free. {because}",
        STATES["pending"],
    ),
    "saved_early": Wording("The capture was saved before its results were ready.", STATES["pending"]),
    "first_results": Wording(
        "Only the first {count} results came. {because}", "Only the first {count} results came."
    ),
    "later_pages_unasked": Wording("The pending page was collected. Later pages were not asked for.", _SOME),
    "links_unresolved": Wording("{because} {count} of Google's /goto links could not be resolved.", _SOME),
    "most_results": Wording("{engine} gives at most {limit} results."),
    "stored_pages_refused": Wording("The fetch policy keeps out some stored pages that match."),
}
