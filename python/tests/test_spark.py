"""Runs on a cluster of two executor processes, bound to loopback."""

import importlib
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from manual import examples

import lanner.arrow

# PySpark leaves sockets for the garbage collector to close.
pytestmark = [pytest.mark.spark, pytest.mark.filterwarnings("ignore::ResourceWarning")]


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    from pyspark.sql import SparkSession

    importlib.import_module("lanner.spark")
    settings = {
        "spark.ui.enabled": "false",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.host": "127.0.0.1",
        "spark.scheduler.minRegisteredResourcesRatio": "1",
        "spark.scheduler.maxRegisteredResourcesWaitingTime": "120s",
        "spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("warehouse")),
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("SPARK_LOCAL_HOSTNAME", "localhost")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        builder = SparkSession.builder.master("local-cluster[2,1,1024]").config(map=settings)
        with builder.getOrCreate() as session:
            yield session


@pytest.fixture
def parquet(rows, tmp_path):
    """A folder of four files, with a null in each binary column of a row that would verify."""
    columns = {name: list(values) for name, values in rows.items()}
    for index, name in ((50, "message"), (51, "signature"), (52, "public_key")):
        assert columns["expected"][index]
        columns[name][index], columns["expected"][index] = None, False
    table, folder = pa.table({"id": range(300), **columns}), tmp_path / "signed.parquet"
    folder.mkdir()
    for part in range(4):
        pq.write_table(table.slice(75 * part, 75), folder / f"part-{part}.parquet")
    return folder


def test_two_executors_agree_with_one_process(spark, parquet):
    from pyspark.sql import functions

    # Each executor has a working directory of its own.
    directory = functions.reflect(
        *map(functions.lit, ["java.lang.System", "getProperty", "user.dir"])
    )
    frame = lanner.spark.verify(spark.read.parquet(str(parquet)).repartition(8))
    table = frame.withColumn("executor", directory).toArrow().sort_by("id")
    assert len(table["executor"].unique()) == 2
    assert table["valid"].to_pylist() == table["expected"].to_pylist()
    alone = pa.Table.from_batches(lanner.arrow.verify_parquet(parquet))
    assert table.drop_columns("executor").to_pylist() == alone.to_pylist()


def test_one_key_and_column_expressions(spark):
    key = lanner.SigningKey.generate("solmae-1024")
    signature = key.sign("né".encode())
    frame = spark.createDataFrame([(signature, "né"), (signature, "no")], "s binary, text string")
    message = frame.text.cast("binary")
    frame = lanner.spark.verify(frame, key.verifying_key(), "s", message, output="ok")
    assert [row.ok for row in frame.collect()] == [True, False]


def test_text_columns_and_one_form(spark, key, public):
    signature, raw = key.sign("né".encode(), form="padded"), public.to_bytes()
    rows = [(raw[1:], signature.hex(), "né"), (raw, signature.hex(), "no"), (raw, "?", "né")]
    while len(short := key.sign("né".encode())) == len(signature):
        pass
    rows.append((raw, short.hex(), "né"))
    frame = spark.createDataFrame(rows, "public_key binary, signature string, message string")
    frame = lanner.spark.verify(frame, form="padded", encoding="hex", message_encoding="text")
    assert [row.valid for row in frame.collect()] == [True, False, False, False]


def test_bad_arguments_fail_on_the_driver(spark):
    from pyspark.errors import AnalysisException

    frame = spark.createDataFrame([], "public_key binary, signature binary, message string")
    with pytest.raises(TypeError, match="messages is text; say how it is written"):
        lanner.spark.verify(frame)
    with pytest.raises(AnalysisException, match="body"):
        lanner.spark.verify(frame, message="body")
    with pytest.raises(ValueError, match="unknown scheme"):
        lanner.spark.verify(frame, scheme="rsa")
    with pytest.raises(ValueError, match="already a column"):
        lanner.spark.verify(frame, output="Signature")


def test_the_manuals_example(spark, parquet):
    [example] = [code for code in examples("docs/python.md", "python") if "lanner.spark" in code]
    names = {"spark": spark, "path": str(parquet)}
    exec(example, names)  # noqa: S102
    assert names["rejected"] == pq.read_table(parquet)["expected"].to_pylist().count(False)
