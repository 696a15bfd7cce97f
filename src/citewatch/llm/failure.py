"""The one way in which a call to the language model fails."""

from citewatch.causes import Cause
from citewatch.errors import CitewatchError
from citewatch.models.answer import Gap


class ChatError(CitewatchError):
    """Its `gap` tells the user. The arguments are those of a `Cause`."""

    def __init__(self, code: str, /, *because: Cause, **args: int | str) -> None:
        self.gap = Gap.of(code, *because, **args)
        super().__init__(self.gap.detail)
