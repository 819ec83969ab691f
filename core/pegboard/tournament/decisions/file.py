"""Streaming rows into one Parquet file, which appears only when it is whole."""

import tempfile
from collections.abc import Iterable
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from pegboard.results.saving import saving
from pegboard.tournament.decisions.columns import common_schema, conformed


def write_decisions(tables: Iterable[pa.Table], file: Path) -> int:
    """Write the rows, and return how many there were.

    A late game may show a field, or a type, that no earlier one did. So the tables wait on the
    disk until their common schema is known.
    """
    with saving(file) as draft, tempfile.TemporaryFile(dir=draft.parent) as spool:
        schema, sizes, rows = common_schema([]), [], 0
        for table in tables:
            schema, rows = common_schema([schema, table.schema]), rows + len(table)
            sizes.append(spool.write(_packed(table)))
        spool.seek(0)
        with pq.ParquetWriter(draft, schema, compression="zstd") as writer:
            for size in sizes:
                writer.write_table(
                    conformed(pa.ipc.open_stream(spool.read(size)).read_all(), schema)
                )
    return rows


def _packed(table: pa.Table) -> pa.Buffer:
    sink, options = pa.BufferOutputStream(), pa.ipc.IpcWriteOptions(compression="lz4")
    with pa.ipc.new_stream(sink, table.schema, options=options) as writer:
        writer.write_table(table)
    return sink.getvalue()
