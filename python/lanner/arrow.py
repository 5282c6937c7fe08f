"""Bulk verification of Arrow columns and Parquet files, with no Python object for each row."""

import os
from collections.abc import Iterator
from typing import Any, NamedTuple

from lanner._lanner import VerifyingKey, verify_batch, verify_columns

try:
    import pyarrow as pa
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "lanner.arrow needs pyarrow: install Lanner with its extra [arrow]", name=error.name
    ) from error

__all__ = ["verify", "verify_parquet"]

# A Parquet file is read in batches of at most this many rows, and about this many bytes.
_BATCH_ROWS = 1 << 13
_BATCH_BYTES = 16 << 20


class _Column(NamedTuple):
    """The buffers of a binary array, as the extension reads them."""

    validity: pa.Buffer | None
    offsets: pa.Buffer | None  # None if every value has the same length
    data: pa.Buffer | None
    width: int  # bytes in an offset, or in a value if there are no offsets
    first: int  # the slot at which a slice starts
    indices: pa.Buffer | None = None  # for a dictionary: each row's slot as an int64, -1 if null


def verify(
    keys: pa.Array | pa.ChunkedArray | VerifyingKey | bytes,
    signatures: pa.Array | pa.ChunkedArray,
    messages: pa.Array | pa.ChunkedArray,
    scheme: str = "falcon-512",
    threads: int | None = None,
) -> pa.BooleanArray:
    """Verifies binary columns row by row. A null or malformed row gives false, never null.

    `keys` is a column of raw keys of `scheme`, or one key for all rows. A column is a pyarrow
    array, chunked or not, or anything that exports one, such as a Polars series. The work is
    shared between `threads` threads, or else every core.
    """
    _check_options(scheme, threads)
    is_one_key = isinstance(keys, VerifyingKey | bytes | bytearray | memoryview)
    given = {"signatures": signatures, "messages": messages} | (
        {} if is_one_key else {"keys": keys}
    )
    columns = {name: _binary(column, name) for name, column in given.items()}
    lengths = {name: len(column) for name, column in columns.items()}
    if len(set(lengths.values())) > 1:
        raise ValueError(f"the columns differ in length: {lengths}")

    verdicts = bytearray()
    # Each column may be cut into chunks differently, and a table lines them up.
    for batch in pa.table(columns).to_batches():
        verdicts += verify_columns(
            keys if is_one_key else _take_apart(batch["keys"]),
            _take_apart(batch["signatures"]),
            _take_apart(batch["messages"]),
            len(batch),
            scheme,
            threads,
        )
    buffers = [None, pa.py_buffer(verdicts)]
    return pa.Array.from_buffers(pa.uint8(), len(verdicts), buffers).cast(pa.bool_())


def verify_parquet(
    path: str | os.PathLike[str],
    key: str | VerifyingKey = "public_key",
    signature: str = "signature",
    message: str = "message",
    *,
    scheme: str = "falcon-512",
    output: str = "valid",
    threads: int | None = None,
) -> Iterator[pa.RecordBatch]:
    """Yields the rows of a Parquet file in batches, with the boolean column `output` added.

    `path` may also be a folder of Parquet files, as Spark writes. `key`, `signature` and `message`
    name binary columns; `key` may instead be one key for all rows. Memory does not grow with the
    number of rows.
    """
    import pyarrow.dataset

    _check_options(scheme, threads)
    dataset = pyarrow.dataset.dataset(os.fspath(path), format="parquet")
    if not dataset.files:
        raise ValueError(f"there is no Parquet file in {os.fspath(path)!r}")

    def add_verdicts(batch: pa.RecordBatch) -> pa.RecordBatch:
        if output in batch.schema.names:
            raise ValueError(f"there is already a column {output!r}; choose another with output=")
        keys = key if isinstance(key, VerifyingKey) else _find(batch, key)
        verdicts = verify(keys, _find(batch, signature), _find(batch, message), scheme, threads)
        return batch.append_column(output, verdicts)

    # Wrong columns are reported now, rather than at the first batch, or never for an empty file.
    add_verdicts(pa.RecordBatch.from_pylist([], dataset.schema))
    return (add_verdicts(batch) for file in dataset.files for batch in _read(dataset, file))


def _check_options(scheme: str, threads: int | None) -> None:
    """Raises for a bad scheme or number of threads, even if there is no row to verify."""
    verify_batch((), (), (), scheme, threads)


def _binary(column: Any, name: str) -> pa.Array | pa.ChunkedArray:
    if not isinstance(column, pa.Array | pa.ChunkedArray):
        if hasattr(column, "__arrow_c_stream__"):
            column = pa.chunked_array(column)
        elif hasattr(column, "__arrow_c_array__"):
            column = pa.array(column)
        else:
            raise TypeError(f"{name} must be an Arrow column, not {type(column).__name__}")
    values = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
    if values in (pa.string(), pa.large_string(), pa.string_view()):
        raise TypeError(
            f"{name} must be binary, not {values}; encode it with .cast('large_binary')"
        )
    binary = (pa.binary(), pa.large_binary(), pa.binary_view(), pa.null())
    if values not in binary and not pa.types.is_fixed_size_binary(values):
        raise TypeError(f"{name} must be binary, not {values}")
    return column


def _take_apart(array: pa.Array) -> _Column:
    if pa.types.is_dictionary(array.type):
        indices = array.indices.cast(pa.int64()).fill_null(-1)
        slots = indices.buffers()[1].slice(8 * indices.offset) if len(indices) else None
        return _take_apart(array.dictionary)._replace(indices=slots)
    if pa.types.is_fixed_size_binary(array.type):
        validity, data = array.buffers()
        return _Column(validity, None, data, array.type.byte_width, array.offset)
    if array.type == pa.binary():
        width = 4
    else:
        width, array = 8, array.cast(pa.large_binary())
    validity, offsets, data = array.buffers()
    return _Column(validity, offsets, data, width, array.offset)


def _find(batch: pa.RecordBatch, name: str) -> pa.Array:
    if not isinstance(name, str):
        raise TypeError(f"expected the name of a column, not {type(name).__name__}")
    if name not in batch.schema.names:
        raise ValueError(f"there is no column {name!r}; the columns are {batch.schema.names}")
    return batch[name]


def _read(dataset: "pa.dataset.FileSystemDataset", file: str) -> Iterator[pa.RecordBatch]:
    import pyarrow.parquet

    # The dataset's own scanner reads ahead, and an unbuffered reader takes whole row groups.
    with pyarrow.parquet.ParquetFile(
        file, filesystem=dataset.filesystem, buffer_size=1 << 20, pre_buffer=False
    ) as reader:
        for index in range(reader.num_row_groups):
            group = reader.metadata.row_group(index)
            rows = _BATCH_BYTES * group.num_rows // max(group.total_byte_size, 1)
            yield from reader.iter_batches(min(max(rows, 1), _BATCH_ROWS), row_groups=[index])
