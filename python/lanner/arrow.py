"""Bulk verification of Arrow columns and Parquet files, with no Python object for each row."""

import os
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple, TypeAlias

from lanner._lanner import VerifyingKey, verify_batch, verify_columns

try:
    import pyarrow as pa
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "lanner.arrow needs pyarrow: install Lanner with its extra [arrow]", name=error.name
    ) from error

# Before that, every boolean scalar was true, so `all(verdicts)` would pass a forgery.
if int(pa.__version__.split(".")[0]) < 21:
    raise ImportError(f"lanner.arrow needs pyarrow 21 or later, not {pa.__version__}")

__all__ = ["verify", "verify_parquet"]

_Form: TypeAlias = Literal["compressed", "padded"]
_Digits: TypeAlias = Literal["hex", "base64", "base64url"]
_MessageEncoding: TypeAlias = _Digits | Literal["text"]

_TEXT = (pa.string(), pa.large_string(), pa.string_view())
_BINARY = (pa.binary(), pa.large_binary(), pa.binary_view(), pa.null())

# A Parquet file is read in batches of at most this many rows, and about this many bytes.
_BATCH_ROWS = 1 << 13
_BATCH_BYTES = 16 << 20


class _Column(NamedTuple):
    """The buffers of a binary or text array, as the extension reads them."""

    validity: pa.Buffer | None
    offsets: pa.Buffer | None  # None if every value has the same length
    data: pa.Buffer | None
    width: int  # bytes in an offset, or in a value if there are no offsets
    first: int  # the slot at which a slice starts
    encoding: str  # "text" if the values are taken as they are
    indices: pa.Buffer | None = None  # for a dictionary: each row's slot as an int64, -1 if null


def verify(
    keys: pa.Array | pa.ChunkedArray | VerifyingKey | bytes,
    signatures: pa.Array | pa.ChunkedArray,
    messages: pa.Array | pa.ChunkedArray,
    scheme: str = "falcon-512",
    threads: int | None = None,
    *,
    form: _Form | None = None,
    encoding: _Digits | None = None,
    message_encoding: _MessageEncoding | None = None,
) -> pa.BooleanArray:
    """Verifies columns row by row. A null or malformed row gives false, never null.

    `keys` is a column of raw keys of `scheme`, or one key for all rows. A column is a pyarrow
    array, chunked or not, or anything that exports one, such as a Polars series. The work is
    shared between `threads` threads, or else every core.

    `form` insists on one form of signature. `encoding` says how the text columns are written, or
    all the columns if none is text. `message_encoding` gives the messages another, or "text".
    """
    # This raises for a bad option, even if there is no row to verify.
    verify_batch(
        (), (), (), scheme, threads, form=form, encoding=encoding, message_encoding=message_encoding
    )
    is_one_key = isinstance(keys, VerifyingKey | bytes | bytearray | memoryview)
    given = {"signatures": signatures, "messages": messages} | (
        {} if is_one_key else {"keys": keys}
    )
    columns = {name: _as_arrow(column, name) for name, column in given.items()}
    encodings = _encodings(columns, encoding, message_encoding)
    lengths = {name: len(column) for name, column in columns.items()}
    if len(set(lengths.values())) > 1:
        raise ValueError(f"the columns differ in length: {lengths}")

    verdicts = bytearray()
    # Each column may be cut into chunks differently, and a table lines them up.
    for batch in pa.table(columns).to_batches():
        parts = {name: _take_apart(batch[name], encodings[name]) for name in columns}
        verdicts += verify_columns(
            parts.get("keys", keys),
            parts["signatures"],
            parts["messages"],
            len(batch),
            scheme,
            threads,
            form,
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
    form: _Form | None = None,
    encoding: _Digits | None = None,
    message_encoding: _MessageEncoding | None = None,
) -> Iterator[pa.RecordBatch]:
    """Yields the rows of a Parquet file in batches, with the boolean column `output` added.

    `path` may also be a folder of Parquet files, as Spark writes. `key`, `signature` and `message`
    name columns; `key` may instead be one key for all rows. The other options are those of
    `verify`. Memory does not grow with the number of rows.
    """
    dataset = _open(os.fspath(path))

    def add_verdicts(batch: pa.RecordBatch) -> pa.RecordBatch:
        if output in batch.schema.names:
            raise ValueError(f"there is already a column {output!r}; choose another with output=")
        keys = key if isinstance(key, VerifyingKey) else _find(batch, key)
        verdicts = verify(
            keys,
            _find(batch, signature),
            _find(batch, message),
            scheme,
            threads,
            form=form,
            encoding=encoding,
            message_encoding=message_encoding,
        )
        return batch.append_column(output, verdicts)

    # Wrong columns are reported now, rather than at the first batch, or never for an empty file.
    add_verdicts(pa.RecordBatch.from_pylist([], dataset.schema))
    return (add_verdicts(batch) for file in dataset.files for batch in _read(dataset, file))


def _as_arrow(column: Any, name: str) -> pa.Array | pa.ChunkedArray:
    if not isinstance(column, pa.Array | pa.ChunkedArray):
        if hasattr(column, "__arrow_c_stream__"):
            column = pa.chunked_array(column)
        elif hasattr(column, "__arrow_c_array__"):
            column = pa.array(column)
        else:
            raise TypeError(f"{name} must be an Arrow column, not {type(column).__name__}")
    return column


def _is_text(column: pa.Array | pa.ChunkedArray, name: str) -> bool:
    values = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
    if values not in _TEXT + _BINARY and not pa.types.is_fixed_size_binary(values):
        raise TypeError(f"{name} must be binary or text, not {values}")
    return values in _TEXT


def _encodings(
    columns: dict[str, pa.Array | pa.ChunkedArray],
    encoding: str | None,
    message_encoding: str | None,
) -> dict[str, str]:
    """How each column is written. Text is never guessed at: "cafe" is a word, hex and base64."""
    encodings = {"messages": message_encoding} if message_encoding else {}
    are_text = {name: _is_text(column, name) for name, column in columns.items()}
    others = {name: is_text for name, is_text in are_text.items() if name not in encodings}
    for name, is_text in others.items():
        if is_text and not encoding:
            own = ', or with message_encoding="text" if it is what was signed' * (
                name == "messages"
            )
            raise TypeError(
                f'{name} is text; say how it is written with encoding="hex" or "base64"{own}'
            )
        # Some writers store text as binary. With no text column, that is all `encoding` can mean.
        is_encoded = is_text or not any(others.values())
        encodings[name] = encoding if encoding and is_encoded else "text"
    return encodings


def _take_apart(array: pa.Array, encoding: str) -> _Column:
    if pa.types.is_dictionary(array.type):
        indices = array.indices.cast(pa.int64()).fill_null(-1)
        slots = indices.buffers()[1].slice(8 * indices.offset) if len(indices) else None
        return _take_apart(array.dictionary, encoding)._replace(indices=slots)
    if pa.types.is_fixed_size_binary(array.type):
        validity, data = array.buffers()
        return _Column(validity, None, data, array.type.byte_width, array.offset, encoding)
    if array.type in (pa.binary(), pa.string()):
        width = 4
    else:
        width, array = 8, array.cast(pa.large_binary())
    validity, offsets, data = array.buffers()
    return _Column(validity, offsets, data, width, array.offset, encoding)


def _find(batch: pa.RecordBatch, name: str) -> pa.Array:
    if not isinstance(name, str):
        raise TypeError(f"expected the name of a column, not {type(name).__name__}")
    if name not in batch.schema.names:
        raise ValueError(f"there is no column {name!r}; the columns are {batch.schema.names}")
    return batch[name]


def _open(path: str) -> "pa.dataset.FileSystemDataset":
    """Finds the Parquet files at `path`.

    pyarrow would pass over every name that starts with an underscore or a dot, rows and all. Here
    such a file is left out only if it holds no rows, as the markers and checksums of Spark do.
    """
    import pyarrow.dataset

    listing = pyarrow.dataset.dataset(path, pa.schema([]), format="parquet", ignore_prefixes=[])
    usual = set(pyarrow.dataset.dataset(path, pa.schema([]), format="parquet").files)

    def holds_rows(file: str) -> bool:
        *folders, name = file.split("/")
        if name in ("_metadata", "_common_metadata") or "_delta_log" in folders:
            return False
        # macOS keeps a file's attributes under its name, after "._".
        if name.endswith(".parquet") and not name.startswith("._"):
            return True
        with listing.filesystem.open_input_file(file) as contents:
            return bool(contents.read(4) == b"PAR1")

    files = [file for file in listing.files if file in usual or holds_rows(file)]
    if not files:
        raise ValueError(f"there is no Parquet file in {path!r}")
    return pyarrow.dataset.dataset(files, format="parquet", filesystem=listing.filesystem)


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
