"""What a language model is shown first, for tests without a flow."""

from citewatch.models.conversation import Conversation
from citewatch.tasks.answer.prompt import within_budget


def conversation_of(found):
    """With the sources of some evidence, and as many of its passages as a first prompt holds."""
    conversation = Conversation().with_sources(found.sources.values())
    conversation, numbers = conversation.numbering(within_budget(found.passages, conversation))
    return conversation.replace(ranked=numbers)
