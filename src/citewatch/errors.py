"""The errors that reach a user. Each message names the cause and the cure."""


class CitewatchError(Exception):
    """Base of every error that citewatch raises on purpose."""


class InputError(CitewatchError, ValueError):
    """A question, option, file or setting cannot be used."""


class StoreError(CitewatchError):
    """The store cannot be opened or written."""


class ServerError(CitewatchError):
    """Prefect cannot be started or reached, or nothing is serving."""
