"""A module or folder for each step. Only the modules named `task` and `*_task` import Prefect."""
