"""Settings of standing questions."""

import re
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Annotated, Any, Self
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import AfterValidator, BeforeValidator, SecretStr, model_validator

from citewatch.models.inquiry import Inquiry, OneOrMany
from citewatch.models.units import Host, parse_duration
from citewatch.models.urls import parse_url

SHORTEST_INTERVAL = timedelta(seconds=5)


def _name(name: str) -> str:
    if not re.fullmatch(r"\w[\w.-]{0,79}", name):
        raise ValueError(
            f"{name!r} cannot name a watch. Use up to 80 letters, digits, dots, dashes or underscores"
        )
    return name


def _is_cron(schedule: str) -> bool:
    return len(schedule.split()) >= 5 or "*" in schedule


def _schedule(schedule: str) -> str:
    from cronsim import CronSim, CronSimError

    try:
        if _is_cron(schedule):
            if len(schedule.split()) != 5:
                raise CronSimError("it does not have five fields")
            next(CronSim(schedule, datetime.now(UTC)))
            return schedule
        interval = parse_duration(schedule)
    except (CronSimError, StopIteration, ValueError) as error:
        cause = f" ({error})" if isinstance(error, CronSimError) else ""
        raise ValueError(
            f"{schedule!r} is not a schedule{cause}. "
            'Write five cron fields, as in "0 8 * * MON", or an interval, as in "6h"'
        ) from None
    if interval < SHORTEST_INTERVAL:
        raise ValueError(f"{schedule!r} is too often. Write an interval of 5s or more")
    return schedule


def _timezone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ValueError(f"{name!r} is not a time zone. Write its IANA name, such as Asia/Tokyo") from None
    return name


def _heartbeat(secret: SecretStr) -> SecretStr:
    url = parse_url(secret.get_secret_value().strip())
    if url is None or url.protocol not in ("http:", "https:"):
        raise ValueError("it is not a web address. Start it with https://")
    return SecretStr(url.href)


def _rows(rows: object) -> object:
    if not (isinstance(rows, str | Path | list) and rows):
        raise ValueError('write the path of a file, as in "products.csv", or a list with a row or more')
    return rows


def _outline(outline: object) -> object:
    is_list = isinstance(outline, list) and all(isinstance(question, str) for question in outline)
    if not (outline and (is_list or isinstance(outline, str | Path))):
        raise ValueError('write a list of questions, or the path of a file, as in "outline.txt"')
    return outline


class WatchSettings(Inquiry):
    """`[[watch]]`: every option of `ask`, and when to ask and whom to tell."""

    name: Annotated[str, AfterValidator(_name)]
    schedule: Annotated[str, AfterValidator(_schedule)] | None = None
    timezone: Annotated[str, AfterValidator(_timezone)] = "UTC"
    notify: Annotated[list[SecretStr], OneOrMany] = []
    heartbeat: Annotated[SecretStr, AfterValidator(_heartbeat)] | None = None
    rows: Annotated[Path | list[Any], BeforeValidator(_rows)] | None = None
    columns: dict[str, str] = {}
    brief: bool = False
    outline: Annotated[Path | list[str], BeforeValidator(_outline)] | None = None
    allow_hosts: Annotated[list[Host], OneOrMany] | None = None
    deny_hosts: Annotated[list[Host], OneOrMany] | None = None
    prefer_hosts: Annotated[list[Host], OneOrMany] | None = None

    @model_validator(mode="before")
    @classmethod
    def _title_of_a_table(cls, table: Any) -> Any:
        """A table needs no question."""
        if not isinstance(table, dict):
            return table
        if "columns" in table and "rows" not in table:
            raise ValueError('its columns need rows. Add rows = "products.csv", or a list of them')
        title = {"question": f"The table {table.get('name')}"} if "rows" in table else {}
        return title | table

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if self.outline and not self.brief:
            raise ValueError("its outline is for a brief. Add brief = true")
        if self.brief and self.rows:
            raise ValueError("it cannot be both a brief and a table. Remove brief, or rows and columns")
        return self

    @property
    def interval(self) -> timedelta | None:
        return parse_duration(self.schedule) if self.schedule and not _is_cron(self.schedule) else None
