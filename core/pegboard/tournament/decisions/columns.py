"""Giving each column one type, whatever a game shows. Values of no one type become JSON text."""

import contextlib
import json
from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa

BEFORE_THE_VIEW = ("game", "trial", "decision", "seat", "player", "method")
AFTER_THE_VIEW = ("answer", "result", "final_score", "forfeited")


def column(values: Any) -> pa.Array:
    """A list, or an array of NumPy or Arrow, as one that Parquet can hold."""
    if isinstance(values, pa.Array):
        return values
    if isinstance(values, np.ndarray) and values.ndim > 1:
        values = values.tolist()
    with contextlib.suppress(pa.ArrowException, OverflowError):
        if _storable((array := pa.array(values)).type):
            return array
    return _as_text(values)


def common_schema(schemas: Iterable[pa.Schema]) -> pa.Schema:
    """The one that tables of all `schemas` can be `conformed` to."""
    types: dict[str, pa.DataType] = dict.fromkeys(BEFORE_THE_VIEW, pa.null())
    for schema in schemas:
        for name, kind in zip(schema.names, schema.types, strict=True):
            types[name] = _common_type(types.get(name, kind), kind)
    last = {name: types.pop(name, pa.null()) for name in AFTER_THE_VIEW}
    return pa.schema(types | last)


def conformed(table: pa.Table, schema: pa.Schema) -> pa.Table:
    """`table` with the columns and types of `schema`."""
    columns = [
        _converted(table[name], kind) if name in table.schema.names else pa.nulls(len(table), kind)
        for name, kind in zip(schema.names, schema.types, strict=True)
    ]
    return pa.table(columns, schema=schema)


def joined(tables: Iterable[pa.Table]) -> pa.Table:
    """All the rows in one table."""
    tables = list(tables)
    schema = common_schema(one.schema for one in tables)
    return pa.concat_tables([schema.empty_table(), *(conformed(one, schema) for one in tables)])


def _common_type(first: pa.DataType, second: pa.DataType) -> pa.DataType:
    if first == second:
        return first
    with contextlib.suppress(pa.ArrowException):
        both = [pa.schema({"one": kind}) for kind in (first, second)]
        return pa.unify_schemas(both, promote_options="permissive").types[0]
    return pa.string()


def _converted(values: pa.ChunkedArray, kind: pa.DataType) -> Any:
    if values.type == kind:
        return values
    return (
        _as_text(values.to_pylist()) if kind == pa.string() else pa.array(values.to_pylist(), kind)
    )


def _as_text(values: Iterable[Any]) -> pa.Array:
    texts = [one if one is None or isinstance(one, str) else json.dumps(one) for one in values]
    return pa.array(texts, pa.string())


def _storable(kind: pa.DataType) -> bool:
    """Parquet has no place for a record without fields."""
    inner = [kind.field(place).type for place in range(kind.num_fields)]
    return all(map(_storable, inner)) if inner else not pa.types.is_struct(kind)
