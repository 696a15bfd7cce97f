"""What a search engine of your own is made of. `docs/add-an-engine.md` has an example."""

from citewatch.models.search import Query
from citewatch.tasks.search.engine import Account, Engine, Lead, Problem, Request

__all__ = ["Account", "Engine", "Lead", "Problem", "Query", "Request"]
