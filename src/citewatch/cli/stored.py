"""The store that the settings name."""

from citewatch.settings.load import load_settings
from citewatch.storage.database import Store


def open_store() -> Store:
    return Store(load_settings().home)
