"""A question with the options of `ask`, checked before anything is paid for."""

import unicodedata
from datetime import date, datetime
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field

from citewatch.models.base import Record
from citewatch.models.search import Country, Language, Query, Since
from citewatch.models.units import Duration, Host
from citewatch.models.urls import parse_url, web_url

LONGEST_QUESTION = 2000
MOST_RESULTS = 2000
MOST_URLS = 4000
MOST_CRAWLS = 20
MOST_ROUNDS = 10

ReviewMode = Literal["auto", "manual"]


def _has_surrogates(text: str) -> bool:
    return any(unicodedata.category(character) == "Cs" for character in text)


def _words(text: str) -> str:
    if _has_surrogates(text):
        raise ValueError("it is not valid Unicode. Set the terminal to UTF-8 and type it again")
    words = text.replace("\0", " ").strip()
    if not any(character.isalnum() for character in words):
        raise ValueError('it is empty. Write it in quotes, such as "How long is the Seikan Tunnel?"')
    if len(words) > LONGEST_QUESTION:
        raise ValueError(f"it is longer than {LONGEST_QUESTION} characters. Ask one thing at a time")
    return words


def _address(text: str) -> str:
    url = text.strip()
    if web_url(url):
        return url
    parsed = parse_url(url)
    if parsed and (parsed.username or parsed.password):
        raise ValueError(
            f"the URL on {parsed.hostname} holds credentials, which are never sent. Leave them out"
        )
    raise ValueError(
        f"{url[:200]!r} is not a web address. Start it with https://, or give a local file as a file"
    )


def _not_empty(path: object) -> object:
    if isinstance(path, str) and not path.strip():
        raise ValueError("a path is empty. For the current folder, write a dot")
    return path


def _nameable(path: Path) -> Path:
    if _has_surrogates(str(path)) or "\0" in str(path):
        raise ValueError(f"the name {str(path)!a} is not valid Unicode. Rename the file")
    return path


def _day(value: object) -> object:
    if isinstance(value, datetime):
        return value.date()
    if isinstance(value, date):
        return value
    try:
        return datetime.fromisoformat(unicodedata.normalize("NFKC", str(value)).strip()).date()
    except ValueError:
        raise ValueError(f"{value!r} is not a date. Write year, month and day, as in 2024-03-22") from None


def _run_name(name: str) -> str:
    if not name.strip() or _has_surrogates(name):
        raise ValueError("it names no run. Give a run's id, the start of one, or: last")
    return name


def _listed(value: object) -> object:
    return [value] if isinstance(value, str | Path) else value


OneOrMany = BeforeValidator(_listed)
Addresses = Annotated[list[Annotated[str, AfterValidator(_address)]], OneOrMany]
Paths = Annotated[list[Annotated[Path, BeforeValidator(_not_empty), AfterValidator(_nameable)]], OneOrMany]
Words = Annotated[str, AfterValidator(_words)]


class Inquiry(Record):
    model_config = ConfigDict(extra="forbid", hide_input_in_errors=True)

    question: Words
    queries: Annotated[list[Words], OneOrMany] = []
    engines: Annotated[list[str], OneOrMany] = []
    urls: Annotated[Addresses, Field(max_length=MOST_URLS)] = []
    crawl: Annotated[Addresses, Field(max_length=MOST_CRAWLS)] = []
    files: Paths = []
    captures: Paths = []
    limit: int = Field(default=10, ge=1, le=MOST_RESULTS)
    max_age: Duration | None = None
    llm: str | None = None
    review: ReviewMode = "auto"
    depth: int = Field(default=1, ge=1, le=MOST_ROUNDS)
    country: Country | None = None
    language: Language | None = None
    since: Since | None = None
    site: Host | None = None
    as_of: Annotated[date, BeforeValidator(_day)] | None = None
    """The day that "now" means. None is the day of the run."""

    def query(self, engine: str, text: str) -> Query:
        context = self.model_dump(include={"limit", "country", "language", "since", "site"})
        return Query(engine=engine, text=text, **context)

    @property
    def searches(self) -> bool:
        """Sources given without an engine are all that is read."""
        return bool(self.engines or not (self.urls or self.crawl or self.files or self.captures))


class FollowUp(Inquiry):
    """Only `ask` takes one."""

    after: Annotated[str, AfterValidator(_run_name)]
