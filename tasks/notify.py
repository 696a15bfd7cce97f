"""Notifications through Apprise. A target's URL is a secret, and goes nowhere but to Apprise."""

import hashlib
import logging

import apprise

from citewatch.errors import InputError
from citewatch.settings.watch import WatchSettings

# Its log lines quote URLs, tokens included.
logging.getLogger("apprise").disabled = True


class Target:
    def __init__(self, url: str) -> None:
        self._apprise = apprise.Apprise()
        self.is_valid = bool(self._apprise.add(url))
        self.service = str(self._apprise[0].service_name) if self.is_valid else "an unknown service"
        self.fingerprint = hashlib.sha256(url.encode()).hexdigest()[:8]

    def send(self, title: str, body: str) -> bool:
        # Declared as text, so that Apprise escapes it for services that read HTML or Markdown.
        return bool(self._apprise.notify(title=title, body=body, body_format=apprise.NotifyFormat.TEXT))


def targets_of(watch: WatchSettings) -> list[Target]:
    return [Target(url) for url in dict.fromkeys(each.get_secret_value().strip() for each in watch.notify)]


def check_targets(watch: WatchSettings) -> None:
    for number, target in enumerate(targets_of(watch), 1):
        if not target.is_valid:
            raise InputError(
                f"Notification URL {number} of the watch {watch.name} is not one that Apprise knows. "
                "Write it as ntfy://TOPIC, slack://A/B/C, mailto://USER:PASSWORD@HOST or another Apprise URL."
            )
