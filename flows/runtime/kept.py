"""What a language model gave a watch, kept for the next run under a hash of all that it depended on."""

from citewatch.storage import watches
from citewatch.storage.database import Database, Store


class KeptReplies:
    def __init__(self, store: Store, watch: str) -> None:
        self._watch = watch
        with store.reading() as db:
            self._earlier = watches.load_kept_replies(db, watch)
        self._used: dict[str, str] = {}

    def recall(self, key: str) -> str | None:
        """The last run's JSON. It lasts beyond this run only if it is kept again."""
        return self._earlier.get(key)

    def keep(self, key: str, reply: str) -> None:
        self._used[key] = reply

    def save(self, db: Database) -> None:
        """A run that asked nothing new writes nothing."""
        stale = [key for key, reply in self._earlier.items() if self._used.get(key) != reply]
        new = {key: reply for key, reply in self._used.items() if self._earlier.get(key) != reply}
        watches.replace_kept_replies(db, self._watch, stale, new)
