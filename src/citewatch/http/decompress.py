"""Content codings, undone a bounded piece at a time: a few bytes can stand for gigabytes."""

import zlib
from collections.abc import Callable, Generator, Iterator
from itertools import chain

from citewatch.causes import Cause
from citewatch.http.errors import TransferError, excerpt

Chunks = Iterator[bytes]

ACCEPT_ENCODING = "gzip, deflate, br, zstd"
MAX_CODINGS = 4
_PIECE = 1 << 16
_ZSTD_WINDOW = 1 << 25
# zstandard cannot cap its output, so its input is capped: this much gives at most 2 MB.
_ZSTD_INPUT = 64
_GZIP_MAGIC = b"\x1f\x8b"
# What servers write when they mean no coding at all.
_PLAIN = {"", "identity", "none", "binary", "8bit", "utf-8", "utf8", "aws-chunked"}


def codings(header: str) -> list[str]:
    """The codings of a Content-Encoding header, in the order in which to undo them."""
    names = [name.strip().removeprefix("x-") for name in reversed(header.lower().split(","))]
    names = [name for name in names if name not in _PLAIN]
    if len(names) > MAX_CODINGS or not _DECODERS.keys() >= set(names):
        raise TransferError(Cause.of("other_encoding", header=excerpt(header)))
    return names


def decompress(chunks: Chunks, coding: str) -> Generator[bytes, None, None]:
    head, chunks = _peek(chunks)
    if head:
        yield from _DECODERS[coding](chunks)


def _gzip(chunks: Chunks) -> Chunks:
    """Reads each member, and like a browser ignores anything else after the first."""
    rest = b""
    while True:
        rest = yield from _inflate(chain([rest], chunks), zlib.MAX_WBITS | 32, "gzip")
        while len(rest) < len(_GZIP_MAGIC) and (more := next(chunks, None)) is not None:
            rest += more
        if not rest.startswith(_GZIP_MAGIC):
            return


def _deflate(chunks: Chunks) -> Chunks:
    """Servers send it both with zlib's header and without."""
    head, chunks = _peek(chunks)
    wrapped = head[0] & 0x0F == zlib.DEFLATED and int.from_bytes(head[:2]) % 31 == 0
    yield from _inflate(chunks, zlib.MAX_WBITS if wrapped else -zlib.MAX_WBITS, "deflate")
    next(chunks, None)  # Reaching the reply's end lets its connection be used again.


def _inflate(chunks: Chunks, window_bits: int, coding: str) -> Generator[bytes, None, bytes]:
    """Yields one stream's content, and returns the bytes that were read past its end."""
    decoder = zlib.decompressobj(window_bits)
    try:
        for chunk in chunks:
            piece = decoder.decompress(chunk, _PIECE)
            yield piece
            while piece and not decoder.eof:
                yield (piece := decoder.decompress(decoder.unconsumed_tail, _PIECE))
            if decoder.eof:
                return decoder.unused_data
    except zlib.error as error:
        raise _corrupt(coding) from error
    raise _cut_short(coding)


def _brotli(chunks: Chunks) -> Chunks:
    import brotli

    decoder = brotli.Decompressor()
    try:
        for chunk in chunks:
            yield decoder.process(chunk, output_buffer_limit=_PIECE)
            while not decoder.is_finished():
                piece = decoder.process(b"", output_buffer_limit=_PIECE)
                if not piece and decoder.can_accept_more_data():
                    break
                yield piece
    except brotli.error as error:
        raise _corrupt("br") from error
    if not decoder.is_finished():
        raise _cut_short("br")


def _zstd(chunks: Chunks) -> Chunks:
    import zstandard

    context = zstandard.ZstdDecompressor(max_window_size=_ZSTD_WINDOW)
    frame = context.decompressobj()
    try:
        for chunk in chunks:
            for start in range(0, len(chunk), _ZSTD_INPUT):
                data = chunk[start : start + _ZSTD_INPUT]
                while data:
                    frame = context.decompressobj() if frame.eof else frame
                    if piece := frame.decompress(data):
                        yield piece
                    data = frame.unused_data if frame.eof else b""
    except zstandard.ZstdError as error:
        raise _corrupt("zstd") from error
    if not frame.eof:
        raise _cut_short("zstd")


def _peek(chunks: Chunks) -> tuple[bytes, Chunks]:
    """At least the first two bytes, if there are two, and the stream as it was."""
    head = b""
    while len(head) < 2 and (more := next(chunks, None)) is not None:
        head += more
    return head, chain([head], chunks)


def _corrupt(coding: str) -> TransferError:
    return TransferError(Cause.of("garbled", coding=coding))


def _cut_short(coding: str) -> TransferError:
    return TransferError(Cause.of("ends_early", coding=coding), transient=True)


_DECODERS: dict[str, Callable[[Chunks], Chunks]] = {
    "gzip": _gzip,
    "deflate": _deflate,
    "br": _brotli,
    "zstd": _zstd,
}
