"""What a language model gave a watch or a brief, kept under a hash of all that it depended on."""

from threading import Lock

from citewatch.storage import watches
from citewatch.storage.database import Database, Store

OUTLINE = "outline"
"""The key of what a brief was given, which only a brief has."""


def owner_for(run_id: str) -> str:
    """What a brief's replies are kept under, in place of a watch's name. No such name has a colon."""
    return f"run:{run_id}"


def is_brief(db: Database, run_id: str) -> bool:
    return OUTLINE in watches.load_kept_replies(db, owner_for(run_id))


class KeptReplies:
    def __init__(self, store: Store, watch: str) -> None:
        self._store, self._watch, self._lock = store, watch, Lock()
        with store.reading() as db:
            self._earlier = watches.load_kept_replies(db, watch)
        self._used: dict[str, str] = {}

    def recall(self, key: str) -> str | None:
        """The last run's JSON. It lasts beyond this run only if it is kept again."""
        return self._earlier.get(key)

    def keep(self, key: str, reply: str) -> None:
        self._used[key] = reply

    def keep_now(self, key: str, reply: str) -> None:
        """It outlasts an interruption."""
        with self._lock:
            if self._earlier.get(key) != reply:
                with self._store.writing() as db:
                    watches.replace_kept_replies(db, self._watch, [key], {key: reply})
            self._earlier[key] = self._used[key] = reply

    def keep_all(self) -> None:
        """For a run that could not ask all that the next one will."""
        self._used = self._earlier | self._used

    def save(self, db: Database) -> None:
        """A run that asked nothing new writes nothing."""
        stale = [key for key, reply in self._earlier.items() if self._used.get(key) != reply]
        new = {key: reply for key, reply in self._used.items() if self._earlier.get(key) != reply}
        watches.replace_kept_replies(db, self._watch, stale, new)
