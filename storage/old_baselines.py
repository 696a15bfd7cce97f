"""The step to format 3: a baseline that format 1 wrote gains what the rest of the store knows of it."""

from typing import TYPE_CHECKING

from citewatch.storage.rewriting import Json, rewrite_column

if TYPE_CHECKING:
    from citewatch.storage.database import Database

_READINGS = """
SELECT retrieval_id, url, document_id FROM retrievals JOIN runs USING (run_id)
WHERE watch = (SELECT watch FROM runs WHERE run_id = ?) AND document_id IN (SELECT unnest(?))
ORDER BY started_at, retrieval_id
"""


def complete_baselines(db: "Database") -> None:
    """Format 2 left them as they were, or filled in a part, so each is judged by what it lacks.

    Their short answers were never stored, and stay empty. The watch's next run finds them.
    """
    rewrite_column(db, "baselines", "baseline", lambda old: _with_doubt(_with_retrievals(db, old)))


def _with_retrievals(db: "Database", baseline: Json) -> Json:
    """Each page gains the watch's latest retrieval of the version that the baseline names."""
    known = baseline.get("retrievals", {})
    lacking = {url: document_id for url, document_id in baseline["pages"].items() if url not in known}
    if not lacking:
        return baseline
    readings = db.rows(_READINGS, baseline["run_id"], list(lacking.values()))
    at_address = {(url, document_id): retrieval_id for retrieval_id, url, document_id in readings}
    # A retrieval is stored under the address that a redirect led to.
    anywhere = {document_id: retrieval_id for retrieval_id, _, document_id in readings}
    found = {
        url: at_address.get((url, document_id), anywhere[document_id])
        for url, document_id in lacking.items()
        if document_id in anywhere
    }
    return baseline | {"retrievals": known | found}


def _with_doubt(baseline: Json) -> Json:
    if "doubt" in baseline or baseline["claims"]:
        return baseline
    return baseline | {"doubt": "no_answer"}
