"""Ranking and review as Prefect tasks."""

from citewatch.tasks import review as reviewing
from citewatch.tasks.rank import ranker
from citewatch.tasks.step import step

rank = step("rank")(ranker.rank)
review = step("review")(reviewing.review)
