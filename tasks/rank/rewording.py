"""A table's column that is worded freely, put in the words with which manuals label it."""

from collections.abc import Iterable

from citewatch.models.document import Source
from citewatch.tasks.rank.reranker import Reranker
from citewatch.text.languages import is_english
from citewatch.text.questions import Question, read_question
from citewatch.text.terms import content_terms

# Examples for the embedder. A bare label will not do: `default` lies as near to `Who may change it?`.
_WORDINGS = {
    "What is the default of {}?": (
        "What is used if I do not set it?",
        "What do I get if I leave it out?",
        "What is assumed when it is not given?",
        "What value does it have if I never touch it?",
        "What does it fall back to?",
        "What is it set to out of the box?",
        "What does it start out as?",
    ),
    "In which version is {} new?": (
        "In which version was it added?",
        "Since when has it been available?",
        "Which release first had it?",
        "How new must my version be to have it?",
    ),
    "What is the type of {}?": ("What kind of value does it take?", "Is it a number, a text or a switch?"),
    # These sound alike, and ask for something else.
    "": (
        "What does it do?",
        "What is it for?",
        "What happens if I set it?",
        "What happens if I turn it off?",
        "What should I set it to?",
        "What is its largest or smallest value?",
        "When was it removed?",
        "When was it founded?",
        "What is its latest version?",
        "What replaces it?",
        "Where do I set it?",
        "Who can change it?",
        "What does it cost?",
    ),
}
_LEAST_SIMILARITY = 0.4
_LEAST_LEAD = 0.1


def in_plain_words(question: Question, sources: Iterable[Source], model: Reranker | None) -> Question:
    """The question itself, unless it is a cell about a term of code, and clearly means one of the plain ones."""
    subject = question.subject
    is_of_a_term = subject.is_given and any(name.is_code for name in subject.names[:1])
    if not (model and is_of_a_term and is_english(question.text)) or len(question.parts) > 1:
        return question
    asked = question.attribute
    if asked.given or "default" in asked.text.lower() or not (embedder := model.embedder_for(question.text)):
        return question
    # The program's name would outweigh the rest.
    titled = set(content_terms(" ".join(source.document.title or "" for source in sources)))
    text = " ".join(word for word in asked.text.split() if titled.isdisjoint(content_terms(word)))
    (best, plain), (second, _), *_ = sorted(
        ((max(embedder.similarities(text, examples)), plain) for plain, examples in _WORDINGS.items()),
        reverse=True,
    )
    if not plain or best < _LEAST_SIMILARITY or best - second < _LEAST_LEAD:
        return question
    return read_question(plain.format(subject.names[0].text), question.timing.as_of, subject)
