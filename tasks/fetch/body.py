"""Reading a body within its limit, in little memory until it is known to fit."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import IO

import httpx

from citewatch.tasks.fetch.deadline import Deadline
from citewatch.tasks.fetch.decompress import Chunks, codings, decompress
from citewatch.tasks.fetch.failure import too_large

_IN_MEMORY = 1 << 20
# br and zstd each hold a window of many megabytes. They take turns, after the download, so that a slow
# server never holds the turn.
_LARGE_WINDOW = {"br", "zstd"}
_large_window_turn = threading.Lock()


def read_body(response: httpx.Response, limit: int, deadline: Deadline) -> bytes:
    if int(response.headers.get("Content-Length", 0)) > limit:
        raise too_large(limit)
    with _decoded(response, limit, deadline) as chunks, _spooled(chunks) as file:
        return file.read()


def read_start(response: httpx.Response, size: int, deadline: Deadline) -> bytes:
    """The first `size` bytes of a body of any length."""
    start = bytearray()
    with _decoded(response, 16 * size, deadline) as chunks:
        for chunk in chunks:
            start += chunk
            if len(start) >= size:
                break
    return bytes(start[:size])


@contextmanager
def _decoded(response: httpx.Response, limit: int, deadline: Deadline) -> Iterator[Chunks]:
    names = codings(response.headers.get("Content-Encoding", ""))
    with ExitStack() as stack:
        chunks = _bounded(response.iter_raw(), limit, deadline)
        if _LARGE_WINDOW.intersection(names):
            download = stack.enter_context(_spooled(chunks))
            chunks = iter(partial(download.read, 1 << 16), b"")
            stack.enter_context(deadline.queue_for(_large_window_turn))
        for name in names:
            # Closed before the turn is given up: a traceback would keep the decoder's window alive.
            decoder = stack.enter_context(closing(decompress(chunks, name)))
            chunks = _bounded(decoder, limit, deadline)
        yield chunks


def _bounded(chunks: Chunks, limit: int, deadline: Deadline) -> Chunks:
    size = 0
    for chunk in chunks:
        size += len(chunk)
        if size > limit:
            raise too_large(limit)
        deadline.remaining()
        yield chunk


@contextmanager
def _spooled(chunks: Chunks) -> Iterator[IO[bytes]]:
    with SpooledTemporaryFile(_IN_MEMORY) as file:
        # Not `writelines`, which would look at the size only after the last chunk.
        for chunk in chunks:
            file.write(chunk)
        file.seek(0)
        yield file
