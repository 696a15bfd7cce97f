"""The cross-encoders that `auto` chooses between, and how a passage is put to one."""

from collections.abc import Sequence
from typing import NamedTuple

from citewatch.inference.classifier import PairClassifier, load_classifier
from citewatch.inference.errors import ModelError
from citewatch.inference.hub import OnDownload
from citewatch.settings.root import Settings

ENGLISH = "cross-encoder/ms-marco-MiniLM-L6-v2"
MULTILINGUAL = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
JUDGE = "mixedbread-ai/mxbai-rerank-xsmall-v1"

# The logit at which a text is as likely to answer as not. Any other model is taken at its word: 0.
_EVEN_ODDS = {ENGLISH: 0.0, MULTILINGUAL: -1.0}
_LONGEST_QUESTION = 400
_LONGEST_CONTEXT = 120


class Reranker(NamedTuple):
    name: str
    classifier: PairClassifier

    def log_odds(self, question: str, texts: list[str]) -> list[float]:
        """For each text, above 0 if it likely answers; about 10 at either extreme."""
        logits = self.classifier.logits([(question[:_LONGEST_QUESTION], text) for text in texts])
        # Of two labels, the second is "relevant".
        scores = logits[:, 0] if logits.shape[1] == 1 else logits[:, 1] - logits[:, 0]
        return [float(score) - _EVEN_ODDS.get(self.name, 0.0) for score in scores]


def load_reranker(name: str, settings: Settings, on_download: OnDownload | None) -> Reranker:
    classifier = load_classifier(name, settings, on_download)
    if classifier.is_reader:
        raise ModelError(f"The model {name} is a reader, not a reranker. Name it as answer.model.")
    if classifier.is_embedder:
        raise ModelError(f"The model {name} is an embedder, not a reranker. Name it as rank.embedder.")
    if len(classifier.labels) > 2:
        raise ModelError(
            f"The model {name} is not a reranker: it has the labels {', '.join(classifier.labels[:5])}. "
            f'Set rank.model to "auto" or to a cross-encoder such as {ENGLISH}.'
        )
    return Reranker(name, classifier)


def in_context(title: str | None, labels: Sequence[str], text: str) -> str:
    """`text` after its page's title and its heading, which often name what it speaks of."""
    return f"{context_of(title, labels)} {text}".lstrip()


def context_of(title: str | None, labels: Sequence[str]) -> str:
    title = (title or "")[:_LONGEST_CONTEXT]
    headings = [each for each in labels if each not in title]
    context = ". ".join(filter(None, (title, ", ".join(headings[-2:])[-_LONGEST_CONTEXT:])))
    return context and f"{context}."
