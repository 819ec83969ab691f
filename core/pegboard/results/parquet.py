"""Parquet files that show when they are damaged.

Each page has Parquet's own checksum, which any reader can verify. The footer has one more, of the
whole file, since the pages' leave out the headers and the footer itself.
"""

import contextlib
import zlib
from collections.abc import Iterator, Mapping
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from pegboard.errors import PegboardError
from pegboard.results.store import Store

SEAL_KEY, SEAL_START, BLANK_SEAL = "pegboard_checksum", b"crc32:", b"00000000"


class Damaged(PegboardError):
    """A file that cannot be trusted."""

    def __init__(self, name: object) -> None:
        super().__init__(f"{name} is damaged. The same `pegboard run` replaces it.")


def parquet_bytes(table: pa.Table, footer: Mapping[str, str] = {}, **options: Any) -> bytes:
    """The contents of a file that holds `table` in one row group."""
    sink = pa.BufferOutputStream()
    # Without the Arrow schema, readers see names as plain strings rather than categories.
    with pq.ParquetWriter(
        sink,
        table.schema,
        store_schema=False,
        compression="zstd",
        write_page_checksum=True,
        **options,
    ) as writer:
        writer.write_table(table, row_group_size=max(len(table), 1))
        writer.add_key_value_metadata({**footer, SEAL_KEY: SEAL_START + BLANK_SEAL})
    contents = bytearray(sink.getvalue())
    at = contents.rindex(SEAL_START + BLANK_SEAL) + len(SEAL_START)
    contents[at : at + len(BLANK_SEAL)] = b"%08x" % zlib.crc32(contents)
    return bytes(contents)


@contextlib.contextmanager
def opened(store: Store, name: str, **options: Any) -> Iterator[pq.ParquetFile]:
    """The file, to read. Whatever goes wrong in reading it raises Damaged."""
    source = store.source(name)
    file = pa.BufferReader(source) if isinstance(source, bytes) else source
    try:
        with pq.ParquetFile(file, page_checksum_verification=True, **options) as parquet:
            yield parquet
    except (OSError, pa.ArrowException, LookupError, TypeError, ValueError):
        raise Damaged(name if isinstance(source, bytes) else source) from None


def is_sealed(store: Store, name: str) -> bool:
    """Whether the file has a checksum, as those of the first release have not. It must hold."""
    with opened(store, name) as file:
        seal = (file.metadata.metadata or {}).get(SEAL_KEY.encode())
        if seal is None:
            return False
        source = store.source(name)
        contents = memoryview(whole := source if isinstance(source, bytes) else source.read_bytes())
        end = whole.rindex(seal) + len(seal)
        found = 0
        for part in (contents[: end - len(BLANK_SEAL)], BLANK_SEAL, contents[end:]):
            found = zlib.crc32(part, found)
        if seal != SEAL_START + b"%08x" % found:
            raise ValueError("the checksum differs")
        return True
