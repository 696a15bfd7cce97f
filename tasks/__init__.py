"""A module or folder for each step. Logic is plain functions; the Prefect tasks are in the `task` modules."""
