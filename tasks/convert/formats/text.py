"""Plain text. A line underlined with = or - is a heading."""

import re
from collections.abc import Iterator

from citewatch.models.parts import Block, Body
from citewatch.models.rendered import preformatted
from citewatch.tasks.convert.content import Content
from citewatch.tasks.convert.decode import decode
from citewatch.tasks.convert.unwrap import unwrap

_RULE = re.compile(r"\s*([=~*_-])\1{2,}+\s*")


def read(body: Body) -> Content:
    text = decode(body)
    return Content(_blocks(text), rendered=preformatted(text))


def _blocks(text: str) -> Iterator[Block]:
    waiting: list[str] = []
    for line in text.splitlines():
        if rule := _RULE.fullmatch(line):
            stands_alone = waiting and not "".join(waiting[-2:-1]).strip()
            heading = waiting.pop() if stands_alone else ""
            yield from map(Block, unwrap(waiting))
            yield Block(heading, level=1 if rule[1] == "=" else 2)
            waiting = []
        else:
            waiting.append(line)
    yield from map(Block, unwrap(waiting))
