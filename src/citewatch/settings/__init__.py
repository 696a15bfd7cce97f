"""Settings: flags, then the environment, then the TOML file, then defaults."""

from citewatch.settings.root import Settings

__all__ = ["Settings"]
