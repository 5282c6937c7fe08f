"""Bulk verification of Spark DataFrames. Lanner must be installed on the executors too."""

from lanner._lanner import VerifyingKey

try:
    import pyarrow as pa
    from pyspark.sql import Column, DataFrame
    from pyspark.sql.functions import arrow_udf  # type: ignore[attr-defined, unused-ignore]
    from pyspark.sql.types import BinaryType, BooleanType, NullType, StringType
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "lanner.spark needs pyspark and pyarrow: install Lanner with its extra [spark]",
        name=error.name,
    ) from error

from lanner import arrow

__all__ = ["verify"]


def verify(
    df: DataFrame,
    key: str | Column | VerifyingKey = "public_key",
    signature: str | Column = "signature",
    message: str | Column = "message",
    *,
    scheme: str = "falcon-512",
    output: str = "valid",
    form: arrow._Form | None = None,
    encoding: arrow._Digits | None = None,
    message_encoding: arrow._MessageEncoding | None = None,
) -> DataFrame:
    """Returns `df` with the boolean column `output` added. A null or malformed row gives false.

    `key`, `signature` and `message` are binary or text columns, or their names. The keys are raw
    keys of `scheme`; `key` may instead be one `VerifyingKey` for all rows. The other options are
    those of `lanner.arrow.verify`.
    """
    # Spark would silently replace the column.
    if output.lower() in map(str.lower, df.columns):
        raise ValueError(f"there is already a column {output!r}; choose another with output=")
    given = {"signature": signature, "message": message}
    one_key = key if isinstance(key, VerifyingKey) else None
    if not isinstance(key, VerifyingKey):
        given["key"] = key
    columns, types = zip(*(_find(df, column, name) for name, column in given.items()), strict=True)

    def lanner_verify(signatures: pa.Array, messages: pa.Array, keys: pa.Array = None) -> pa.Array:
        # Spark gives each task one core.
        return arrow.verify(
            one_key or keys,
            signatures,
            messages,
            scheme,
            threads=1,
            form=form,
            encoding=encoding,
            message_encoding=message_encoding,
        )

    # A bad option fails here, rather than late and on an executor.
    lanner_verify(*(pa.array([], values) for values in types))
    return df.withColumn(output, arrow_udf(lanner_verify, BooleanType())(*columns))


def _find(df: DataFrame, column: str | Column, name: str) -> tuple[Column, pa.DataType]:
    """The column, and the type that it has in Arrow."""
    if isinstance(column, str):
        column = df[column]
    elif not isinstance(column, Column):
        raise TypeError(f"{name} must be a column or its name, not {type(column).__name__}")
    found = df.select(column).schema[0].dataType
    if isinstance(found, StringType):
        return column, pa.string()
    if not isinstance(found, BinaryType | NullType):
        raise TypeError(f"{name} must be binary or text, not {found.simpleString()}")
    return column.cast(BinaryType()), pa.binary()
