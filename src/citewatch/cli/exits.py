"""Exit codes."""

NOTHING_FOUND = 1
BAD_INPUT = 2
FAILED = 3
INTERRUPTED = 130
OF_STATUS = {
    "answered": 0,
    "conflicting": 0,
    "no_evidence": NOTHING_FOUND,
    "failed": FAILED,
    "awaiting_review": 4,
}
