"""Sources that disagree."""

from citewatch.models.answer import Answer
from citewatch.models.evidence import Evidence
from citewatch.tasks.text.scope import scope_of


def find_conflicts(question: str, answer: Answer, evidence: Evidence) -> Answer:
    claims = [claim.replace(scope=claim.scope or scope_of(claim.text)) for claim in answer.claims]
    return answer.replace(claims=claims)
