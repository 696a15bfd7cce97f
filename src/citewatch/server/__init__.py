"""Finding, starting and serving on a Prefect server."""
