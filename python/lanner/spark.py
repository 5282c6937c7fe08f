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
) -> DataFrame:
    """Returns `df` with the boolean column `output` added. A null or malformed row gives false.

    `key`, `signature` and `message` are binary columns, or their names. The keys are raw keys of
    `scheme`; `key` may instead be one `VerifyingKey` for all rows.
    """
    # These would otherwise fail late, on an executor, or silently replace a column.
    arrow._check_options(scheme, None)
    if output.lower() in map(str.lower, df.columns):
        raise ValueError(f"there is already a column {output!r}; choose another with output=")
    columns = [_binary(df, signature, "signature"), _binary(df, message, "message")]
    one_key = key if isinstance(key, VerifyingKey) else None
    if not isinstance(key, VerifyingKey):
        columns.append(_binary(df, key, "key"))

    def lanner_verify(signatures: pa.Array, messages: pa.Array, keys: pa.Array = None) -> pa.Array:
        # Spark gives each task one core.
        return arrow.verify(one_key or keys, signatures, messages, scheme, threads=1)

    return df.withColumn(output, arrow_udf(lanner_verify, BooleanType())(*columns))


def _binary(df: DataFrame, column: str | Column, name: str) -> Column:
    if isinstance(column, str):
        column = df[column]
    elif not isinstance(column, Column):
        raise TypeError(f"{name} must be a column or its name, not {type(column).__name__}")
    found = df.select(column).schema[0].dataType
    if not isinstance(found, BinaryType | NullType):
        advice = "; encode it with .cast('binary')" if isinstance(found, StringType) else ""
        raise TypeError(f"{name} must be binary, not {found.simpleString()}{advice}")
    return column.cast(BinaryType())
