"""Model-made, model-labelled questions on real manuals and shop pages. Run it to check the labels.

A row has the fields of the other question sets, and:

- `kind`: default, effect, option, table, product, list, howto, yesno, release or unanswerable.
- `answers`: a right quote holds one of them word for word. If `short`, the first is the short answer.
- `under`: a term that the quote or its labels must hold too, or null.
- `reworded`: the question avoids the page's own words.

`everyday.jsonl` has such rows by a model that was told to avoid the pages' terms, and `columns.jsonl` a table's
columns that are worded so, each with its `plain` wording and its rows. A page is a path under the documentation
root, or a number in the data folder's `pages/mixed`.
"""

import argparse
import gzip
import json
import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import lxml.html

CASES = Path(__file__).parent / "cases"
DOCS = Path("/usr/share/doc")
SET_ASIDE = ("flask", "celery", "zsh", "maint-guide-ja")
# Debian 12's packages, at the versions that the labels were taken from.
PACKAGES = {
    "apache2-doc": "2.4.72-1~deb12u1",
    "borgbackup-doc": "1.2.4-1",
    "debian-faq-ja": "11.1",
    "debian-reference-en": "2.100",
    "debian-reference-ja": "2.100",
    "ffmpeg-doc": "7:5.1.9-0+deb12u1",
    "git-doc": "1:2.39.5-0+deb12u3",
    "maint-guide-ja": "1.2.53",
    "mkdocs-doc": "1.4.2+dfsg-2",
    "postfix-doc": "3.7.11-0+deb12u1",
    "postgresql-doc-15": "15.20-0+deb12u1",
    "python-celery-doc": "5.2.6-5",
    "python-flask-doc": "2.2.2-3",
    "python-pytest-doc": "7.2.1-2",
    "python3.11-doc": "3.11.2-6+deb12u9",
    "sphinx-doc": "5.3.0-4",
    "sqlite3-doc": "3.40.1-2+deb12u2",
    "zsh-doc": "5.9-4",
}


def rows(name: str = "manuals") -> list[dict[str, Any]]:
    with (CASES / f"{name}.jsonl").open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def is_set_aside(row: dict[str, Any]) -> bool:
    """Of `everyday` and `columns`. Sphinx's even questions are set aside too, and the even columns of four manuals."""
    is_even = row["id"][-1] in "02468"
    if "column" in row:
        return is_even and row["manual"] in ("postgres", "apache", "postfix", "python")
    return row["manual"] in SET_ASIDE or (row["manual"] == "sphinx" and is_even)


def page_bytes(data: Path, page: str, docs: Path = DOCS) -> bytes:
    if page.isdigit():
        path = data / "pages" / "mixed" / f"{page}.html.gz"
        if not path.exists():
            raise SystemExit(f"{path} is missing. Give the folder of the evaluation data as --data.")
        return gzip.decompress(path.read_bytes())
    if not (docs / page).exists():
        raise SystemExit(f"{docs / page} is missing. On Debian 12, run: apt-get install {' '.join(PACKAGES)}")
    return (docs / page).read_bytes()


@cache
def _raw_text(data: Path, page: str, docs: Path) -> str:
    """The page's text twice, with tags dropped and with tags as spaces: a tag may or may not end a word."""
    tree = lxml.html.fromstring(page_bytes(data, page, docs), parser=lxml.html.HTMLParser(encoding="utf-8"))
    pieces = tree.xpath("//text()[not(ancestor::script or ancestor::style)]")
    return " ".join(" ".join(["".join(pieces), *pieces]).split())


def _faults(row: dict[str, Any], data: Path, docs: Path) -> Iterator[str]:
    texts = {page: _raw_text(data, page, docs) for page in row["pages"]}
    if not row["answerable"]:
        return
    if not row["answers"]:
        yield "has no answer"
    for answer in row["answers"]:
        if not re.search(rf"(?<!\w){re.escape(answer)}(?!\w)", texts[row["gold_page"]], re.ASCII):
            yield f"{answer!r} is not in {row['gold_page']}"
    if row["under"] and row["under"].casefold() not in texts[row["gold_page"]].casefold():
        yield f"{row['under']!r} is not in {row['gold_page']}"


def main() -> None:
    parser = argparse.ArgumentParser(description="Check that each answer stands in its gold page.")
    parser.add_argument("--data", type=Path, required=True, help="the folder of the evaluation data")
    parser.add_argument("--docs", type=Path, default=DOCS, help="the documentation root")
    given = parser.parse_args()
    asked = [*rows(), *rows("everyday")]
    if faults := [f"{row['id']}: {fault}" for row in asked for fault in _faults(row, given.data, given.docs)]:
        versions = ", ".join(f"{name} {version}" for name, version in PACKAGES.items())
        raise SystemExit("\n".join([*faults, f"The labels were taken from {versions}."]))
    kinds = ", ".join(f"{n} {kind}" for kind, n in Counter(row["kind"] for row in asked).most_common())
    print(f"{len(asked)} questions on {len({page for row in asked for page in row['pages']})} pages: {kinds}")


if __name__ == "__main__":
    main()
