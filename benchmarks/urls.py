"""URL parsing against the WHATWG test vectors, beside the standard library. Nothing is fetched."""

import argparse
import json
from pathlib import Path
from typing import Any
from urllib.parse import urljoin, urlsplit

from citewatch.models.urls import parse_url

Row = dict[str, Any]
PARTS = ("href", "hostname", "port", "pathname", "search", "hash")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder with urls.jsonl")
    with (parser.parse_args().data / "urls.jsonl").open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    checks = {
        "citewatch, every part": every_part_right,
        "citewatch, host": host_right,
        "urllib.parse, host": urllib_host_right,
    }
    for name, is_right in checks.items():
        print(f"{name:<24}{sum(map(is_right, rows))} of {len(rows)}")
    for row in rows:
        if not every_part_right(row):
            print(f"missed {row['id']}: {row['input']!a}")


def every_part_right(row: Row) -> bool:
    url = parse_url(row["input"], row["base"])
    if url is None or row["failure"]:
        return url is None and row["failure"]
    return all(getattr(url, part) == row[part] for part in PARTS)


def host_right(row: Row) -> bool:
    url = parse_url(row["input"], row["base"])
    return (url.hostname.strip("[]") if url else None) == expected_host(row)


def urllib_host_right(row: Row) -> bool:
    try:
        host = urlsplit(urljoin(row["base"] or "", row["input"])).hostname
    except ValueError:
        host = None
    return (host or "") == (expected_host(row) or "")


def expected_host(row: Row) -> str | None:
    return None if row["failure"] else str(row["hostname"]).strip("[]")


if __name__ == "__main__":
    main()
