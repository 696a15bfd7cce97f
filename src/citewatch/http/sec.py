"""What the SEC's sites ask of programs: an e-mail address in the User-Agent, and 10 requests a second in all."""

from citewatch.models.urls import host_in

# Below the limit, since requests that leave a second apart can arrive closer.
MOST_PER_SECOND = 8


def is_sec(host: str) -> bool:
    return host_in(host, ["sec.gov"])
