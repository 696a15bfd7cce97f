"""What the tools take. An agent has read no docs, so each description teaches."""

from typing import Annotated

from pydantic import BaseModel, Field

from citewatch.models.inquiry import MOST_ROUNDS

Offset = Annotated[int, Field(ge=0, description="Where to start: the `next_offset` of the page before.")]
Engines = Annotated[
    list[str] | None,
    Field(description="By default, those that the user set up. `library` searches the pages read before."),
]
Urls = Annotated[list[str] | None, Field(description="Read these. Without `engines`, nothing is searched.")]
Crawl = Annotated[
    list[str] | None, Field(description="Read the sites at and under these addresses, likewise.")
]
Limit = Annotated[int, Field(ge=1, le=100, description="Results for each search.")]
MaxAge = Annotated[str | None, Field(description="How old a cached page may be, such as 24h.")]
Depth = Annotated[int, Field(ge=1, le=MOST_ROUNDS, description="Rounds of research allowed.")]
Country = Annotated[str | None, Field(description="Such as jp.")]
Language = Annotated[str | None, Field(description="Such as ja.")]
Site = Annotated[str | None, Field(description="Only results from this host.")]
AsOf = Annotated[str | None, Field(description="The day that `now` and `latest` mean, such as 2024-03-22.")]


class Citation(BaseModel):
    retrieval_id: str
    quote: str = Field(description="One whole sentence or table row of the source's text, copied exactly.")


class Input(BaseModel):
    name: str = Field(description="As the formula has it, such as sales_2023.")
    figure: str | int | float = Field(description="As its claim's text writes it, such as $6,140 million.")
    claim: int = Field(description="The index of the claim that states it.")


class Calculation(BaseModel):
    formula: str = Field(description="Such as (now - before) / before * 100.")
    inputs: list[Input]


class Claim(BaseModel):
    text: str = Field(description="One short sentence that names its subject and period, with no links.")
    scope: str | None = Field(
        default=None, description="The version, market or date that the source limits it to."
    )
    citations: list[Citation] | None = Field(default=None, description="Of a stated claim.")
    premises: list[int] | None = Field(
        default=None, description="Of a conclusion: the claims that it rests on."
    )
    calculation: Calculation | None = None


class ShortAnswer(BaseModel):
    text: str | int | float | None = Field(
        default=None, description="The answer alone: a few words or a figure, copied from its first claim."
    )
    claims: list[int] = Field(default=[], description="Those that give it, best first.")
    part: int = Field(default=1, description="Of a question that asks several things, from 1.")


class Conflict(BaseModel):
    topic: str = ""
    claims: list[int] = Field(description="One for each side.")
