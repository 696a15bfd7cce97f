"""Real pages on 20 loopback hosts, each reply 150 ms late. It is a process of its own, and a light one."""

import asyncio
import gzip
import multiprocessing
import socket
from pathlib import Path

HOSTS = 20
LATENCY = 0.15


def real_pages(data: Path) -> list[bytes]:
    """Articles and other kinds take turns, so that the first ten are a fair sample."""
    paths = sorted(data.glob("pages/*/*.html.gz"), key=lambda path: path.name[::-1])
    if not paths:
        raise SystemExit(f"There are no pages/*/*.html.gz under {data}.")
    return [gzip.decompress(path.read_bytes()) for path in paths]


class Web:
    def __init__(self, pages: list[bytes]) -> None:
        self._pages = pages
        self._listeners = [socket.create_server((f"127.0.0.{n + 1}", 0), backlog=512) for n in range(HOSTS)]
        self.edition = multiprocessing.Value("i", 0)
        """Raising it changes every tenth page."""
        multiprocessing.get_context("fork").Process(
            target=lambda: asyncio.run(self._serve()), daemon=True
        ).start()

    def __len__(self) -> int:
        return len(self._pages)

    def urls(self, count: int) -> list[str]:
        return ["http://{}:{}/{}".format(*self._listeners[n % HOSTS].getsockname(), n) for n in range(count)]

    async def _serve(self) -> None:
        for listener in self._listeners:
            await asyncio.start_server(self._converse, sock=listener, backlog=512)
        await asyncio.Event().wait()

    async def _converse(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            while request := await reader.readuntil(b"\r\n\r\n"):
                await asyncio.sleep(LATENCY)
                writer.write(self._reply(request))
        except (asyncio.IncompleteReadError, ConnectionError):
            writer.close()

    def _reply(self, request: bytes) -> bytes:
        name = request.split()[1][1:]
        if not name.isdigit():
            return b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n"
        number = int(name)
        tag = b'"%d-%d"' % (number, self.edition.value if number % 10 == 0 else 0)
        if tag in request:
            return b"HTTP/1.1 304 Not Modified\r\nETag: %b\r\n\r\n" % tag
        # Past the last real page they repeat, each with bytes of its own, so no conversion is shared.
        body = (
            self._pages[number % len(self._pages)].replace(b"</p>", b" Edition %b.</p>" % tag, 1)
            + b"<!-- %b -->" % tag
        )
        head = b"HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\nETag: %b\r\nContent-Length: %d\r\n\r\n"
        return head % (tag, len(body)) + body
