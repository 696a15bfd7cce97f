"""The parts of a question that an answer leaves open."""

from citewatch.models.answer import Answer, Gap
from citewatch.tasks.text.parts import question_parts
from citewatch.tasks.text.terms import content_terms


def find_gaps(question: str, answer: Answer) -> list[Gap]:
    parts = question_parts(question)
    if len(parts) < 2 or not answer.claims:
        return []
    said = {term for claim in answer.claims for term in content_terms(claim.text)}
    return [
        Gap(reason="unanswered_part", detail=part) for part in parts if said.isdisjoint(content_terms(part))
    ]
