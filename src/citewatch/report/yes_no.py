"""The answer to a yes-or-no question: the words of its quote that settle it.

The parsers are imported late, since most reports have no need of them.
"""

from citewatch.report.figures import Place


def asks_yes_or_no(question: str) -> bool:
    from citewatch.text.questions import read_question

    return read_question(question).form == "yes_no"


def settling_words(question: str, claim: str) -> list[Place]:
    """What the clause with most of the question says of its subject, any `not` included. Empty if none has any."""
    from citewatch.text.grammar import subject_span
    from citewatch.text.negation import negations
    from citewatch.text.questions import read_question
    from citewatch.text.statements import ParsedStatement
    from citewatch.text.terms import is_unspaced

    statement = ParsedStatement(read_question(question), claim)
    if not statement.matched:
        return []
    asked = statement.asked.topic - statement.asked.subject.terms or statement.asked.topic
    # Of two with as much of the question, the first names the subject and the second says something of it.
    offset, end = max(
        statement.clauses[::-1], key=lambda at: len(statement.terms_of(claim[slice(*at)]) & asked)
    )
    clause = claim[offset:end]
    _, start = subject_span(clause) or (0, 0)
    if start and is_unspaced(clause):
        start += 1  # The particle that marks the topic.
    elif denials := negations(clause):
        start = clause[: denials[0][0]].rstrip().rfind(" ") + 1
    words = clause[start:].strip(" ,;.、。")
    at = claim.index(words, offset + start)
    return [Place.of(claim, at, at + len(words))] if words else []
