"""The reports and searches of a watch's quiet runs, each kept as its difference from an earlier one's."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import zstandard

if TYPE_CHECKING:
    from citewatch.storage.database import Database

_LEVEL = 12
# A run is packed whole, as the base of later ones, once the difference saves less than this.
_LEAST_SAVING = 3


class RunTexts(NamedTuple):
    """Each is one line of JSON."""

    report: str
    searches: list[str]


def pack_run(db: "Database", watch: str, run_id: str, texts: RunTexts) -> None:
    data = "\n".join([texts.report, *texts.searches]).encode()
    base_id, packed = None, zstandard.compress(data, _LEVEL)
    latest = "SELECT max(rowid) FROM packed_runs WHERE watch = ? AND base_run_id IS NULL"
    for known, base in db.rows(f"SELECT run_id, data FROM packed_runs WHERE rowid = ({latest})", watch):
        difference = zstandard.ZstdCompressor(_LEVEL, _dictionary(base)).compress(data)
        if len(difference) * _LEAST_SAVING <= len(packed):
            base_id, packed = known, difference
    db.rows("INSERT INTO packed_runs VALUES (?, ?, ?, ?)", run_id, watch, base_id, packed)


def unpack_runs(db: "Database", run_ids: Sequence[str]) -> dict[str, RunTexts]:
    rows = db.lookup("packed_runs", "run_id, base_run_id, data", "run_id", run_ids)
    bases = db.lookup("packed_runs", "run_id, data", "run_id", list({base for _, base, _ in rows if base}))
    readers = {base: zstandard.ZstdDecompressor(_dictionary(data)) for base, data in bases}
    readers[None] = zstandard.ZstdDecompressor()
    return {run_id: _texts(readers[base].decompress(data)) for run_id, base, data in rows}


def report_texts(db: "Database", run_ids: Sequence[str]) -> list[str]:
    """The JSON of those that have a report. One that was resumed after it was packed has a newer, plain one."""
    plain = dict(db.lookup("reports", "run_id, report", "run_id", run_ids))
    packed = unpack_runs(db, [each for each in run_ids if each not in plain])
    return [*plain.values(), *(each.report for each in packed.values())]


def _texts(data: bytes) -> RunTexts:
    report, *searches = data.decode().split("\n")
    return RunTexts(report, searches)


def _dictionary(packed: bytes) -> zstandard.ZstdCompressionDict:
    return zstandard.ZstdCompressionDict(zstandard.decompress(packed), zstandard.DICT_TYPE_RAWCONTENT)
