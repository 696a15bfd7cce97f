"""`runs`"""

from citewatch.cli import options
from citewatch.cli.output import local_time, print_json, print_table, tell
from citewatch.cli.stored import open_store
from citewatch.models.runs import RunSummary
from citewatch.report.escape import clip
from citewatch.report.summary import summary_of
from citewatch.storage.database import Database, Store
from citewatch.storage.runs import has_report, is_table
from citewatch.storage.stopped_runs import list_all_runs
from citewatch.storage.tables import load_result


def runs(*, limit: options.MostRuns = 30, format: options.ListFormat = "text") -> None:
    store = open_store()
    with store.reading() as db:
        latest = list_all_runs(store, db, limit=limit + 1)
        unfinished = {run.run_id for run in latest[:limit] if _is_unfinished(store, db, run)}
    if format == "json":
        print_json(
            [
                {**run.model_dump(mode="json"), "unfinished": run.run_id in unfinished}
                for run in latest[:limit]
            ]
        )
    elif latest:
        rows = [
            (
                run.run_id,
                local_time(run.started_at),
                "unfinished" if run.run_id in unfinished else run.status,
                clip(
                    f"[{run.watch}] " * bool(run.watch) + "Table: " * (run.kind == "table") + run.question,
                    200,
                ),
            )
            for run in latest[:limit]
        ]
        print_table(["Run", "Started", "Status", "Question"], rows)
        if unfinished:
            tell(
                "A quota or a limit stopped each unfinished run. "
                "`citewatch resume RUN` goes on with a table or a brief."
            )
    else:
        tell("There are no runs yet. Try: citewatch demo")
    if len(latest) > limit:
        tell(f"These are the latest {limit}. --limit shows more.")


def _is_unfinished(store: Store, db: Database, run: RunSummary) -> bool:
    """As its flow run tells it. The other statuses say by themselves that there is more to do."""
    if run.status not in ("answered", "conflicting", "no_evidence"):
        return False
    is_stored = is_table(db, run.run_id) or has_report(db, run.run_id)
    return is_stored and summary_of(load_result(store, db, run.run_id)).is_unfinished
