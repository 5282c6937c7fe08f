import array

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support import linux_only, posix_only, run_python

import lanner.arrow

NAMES = ["public_key", "signature", "message"]

LAYOUTS = {
    "binary": pa.array,
    "large": lambda values: pa.array(values, pa.large_binary()),
    "view": lambda values: pa.array(values, pa.binary_view()),
    "dictionary": lambda values: pa.array(values).dictionary_encode(),
    "null in dictionary": lambda values: pa.array(values).dictionary_encode(null_encoding="encode"),
    "sliced": lambda values: pa.array([None, b"x", None, *values, b"y"])[3:-1],
    "sliced dictionary": lambda values: pa.array([b"x", *values]).dictionary_encode()[1:],
    "chunked": lambda values: pa.chunked_array([values[:7], [], values[7:]], pa.binary()),
}


def verify(*arguments, **options):
    verdicts = lanner.arrow.verify(*arguments, **options)
    assert (verdicts.type, verdicts.null_count) == (pa.bool_(), 0)
    return verdicts.to_pylist()


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("name", NAMES)
def test_each_layout_in_each_column_with_nulls(rows, name, layout):
    # Among these are valid signatures of the empty message, which a null must not stand for.
    values = [None if index % 25 == 0 else value for index, value in enumerate(rows[name])]
    columns = [LAYOUTS[layout](values) if it == name else pa.array(rows[it]) for it in NAMES]
    assert verify(*columns) == [ok and index % 25 != 0 for index, ok in enumerate(rows["expected"])]


@pytest.mark.parametrize("layout", ["string", "large_string", "string_view", "dictionary"])
@pytest.mark.parametrize("name", NAMES)
def test_a_text_column_beside_binary_ones(rows, name, layout):
    text = pa.array([None, None, *(value.hex() for value in rows[name][1:])])
    text = text.dictionary_encode() if layout == "dictionary" else text.cast(layout)
    columns = [text[1:] if it == name else pa.array(rows[it]) for it in NAMES]
    assert verify(*columns, encoding="hex") == [False, *rows["expected"][1:]]
    with pytest.raises(TypeError, match='encoding="hex"'):
        verify(*columns)


def test_hex_stored_as_binary(rows):
    columns = [pa.array([value.hex().encode() for value in rows[name]]) for name in NAMES]
    assert verify(*columns, encoding="hex") == rows["expected"]


def test_messages_as_text_and_the_truth_of_verdicts(key, public):
    signatures, messages = pa.array([key.sign(b"cafe").hex()] * 2), pa.array(["cafe", "CAFE"])
    verdicts = lanner.arrow.verify(
        public.to_bytes(), signatures, messages, encoding="hex", message_encoding="text"
    )
    assert [bool(verdict) for verdict in verdicts] == [True, False]
    assert not all(verdicts)


def test_a_pyarrow_whose_false_is_true_is_refused():
    source = """
        import pyarrow
        pyarrow.__version__ = "20.0.0"
        try:
            import lanner.arrow
        except ImportError as error:
            print(error)
    """
    assert "needs pyarrow 21" in run_python(source)


def test_keys_of_fixed_size(rows):
    keys = pa.array([None, *rows["public_key"][:-1], None], pa.binary(897))[1:]
    verdicts = verify(keys, pa.array(rows["signature"]), pa.array(rows["message"]))
    assert verdicts == [*rows["expected"][:-1], False]


def test_one_key_for_all_rows(each_key):
    public, signatures = each_key.verifying_key(), pa.array(each_key.sign_batch([b"a", b"b"]))
    messages = pa.array([b"a", b"c"])
    for keys in (public, public.to_bytes(), pa.array([public.to_bytes()] * 2)):
        assert verify(keys, signatures, messages, scheme=public.scheme) == [True, False]


def test_verdicts_keep_their_order_across_blocks(rows):
    columns = [pa.array(rows[name] * 60) for name in NAMES]
    assert verify(*columns, threads=1) == rows["expected"] * 60


def test_columns_of_other_libraries(rows):
    class Series:
        def __init__(self, values):
            self.__arrow_c_stream__ = pa.chunked_array([values]).__arrow_c_stream__

    assert verify(*(Series(rows[name]) for name in NAMES)) == rows["expected"]


def test_empty_and_null_columns(key, public):
    assert verify(*[pa.array([], pa.binary())] * 3) == []
    assert verify(*[pa.chunked_array([], pa.binary())] * 3) == []
    assert verify(public, pa.array([key.sign(b"")]), pa.nulls(1)) == [False]


def test_corrupt_offsets_spoil_only_their_rows(key, public):
    offsets = pa.py_buffer(array.array("i", [0, 1, 2**31 - 1, -5, 1, 2]))
    messages = pa.Array.from_buffers(pa.binary(), 5, [None, offsets, pa.py_buffer(b"aa")])
    signatures = pa.array([key.sign(b"a")] * 5)
    assert verify(public, signatures, messages) == [True, False, False, False, True]


def test_bad_columns(public):
    binary = pa.array([b""])
    with pytest.raises(TypeError, match=r"messages is text; .* message_encoding="):
        verify(public, binary, pa.array(["text"]))
    with pytest.raises(TypeError, match="keys must be binary or text, not int64"):
        verify(pa.array([1]), binary, binary)
    with pytest.raises(TypeError, match="signatures must be an Arrow column, not list"):
        verify(public, [b""], binary)
    with pytest.raises(ValueError, match="differ in length"):
        verify(public, binary, binary[:0])
    with pytest.raises(ValueError, match="unknown scheme"):
        verify(public, binary[:0], binary[:0], scheme="rsa")


@posix_only
def test_ctrl_c_stops_a_long_column():
    source = """
        import os, signal, threading
        import lanner.arrow, pyarrow as pa
        key, message = lanner.SigningKey.generate(), bytes(1 << 22)
        indices = pa.repeat(0, 10**6)
        columns = [pa.DictionaryArray.from_arrays(indices, [it]) for it in (key.sign(b""), message)]
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.alarm(60)
        try:
            threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
            lanner.arrow.verify(key.verifying_key(), *columns)
        except KeyboardInterrupt:
            print("stopped")
    """
    assert run_python(source) == "stopped"


def test_a_parquet_file_or_folder(rows, tmp_path):
    table = pa.table(rows)
    pq.write_table(table[:200], tmp_path / "part-0.parquet", row_group_size=64)
    pq.write_table(table[200:], tmp_path / "part-1.parquet")
    (tmp_path / "_SUCCESS").touch()
    expected = table.append_column("valid", table["expected"])
    assert pa.Table.from_batches(lanner.arrow.verify_parquet(tmp_path)) == expected
    one_file = lanner.arrow.verify_parquet(str(tmp_path / "part-1.parquet"))
    assert pa.Table.from_batches(one_file) == expected[200:]


def test_no_rows_hide_behind_a_name(rows, tmp_path):
    table = pa.table(rows)
    for folder in ("_day=3", "_delta_log"):
        (tmp_path / folder).mkdir()
    for index, name in enumerate(["a.parquet", "_b.parquet", ".c", "_day=3/d.parquet"]):
        pq.write_table(table.slice(75 * index, 75), tmp_path / name)
    pq.write_metadata(table.schema, tmp_path / "_common_metadata")
    pq.write_table(pa.table({"txn": [1]}), tmp_path / "_delta_log/0.checkpoint.parquet")
    for name in ("_SUCCESS", ".a.parquet.crc", "._a.parquet"):
        (tmp_path / name).write_bytes(b"junk")
    assert sum(map(len, lanner.arrow.verify_parquet(tmp_path))) == 300
    (tmp_path / "_b.parquet").write_bytes(b"junk")
    with pytest.raises(pa.ArrowInvalid):
        list(lanner.arrow.verify_parquet(tmp_path))


def test_parquet_with_other_names_and_one_key(key, public, tmp_path):
    pq.write_table(pa.table({"s": [key.sign(b"a"), None], "m": [b"a", b"a"]}), tmp_path / "file")
    [batch] = lanner.arrow.verify_parquet(tmp_path / "file", public, "s", "m", output="ok")
    assert batch["ok"].to_pylist() == [True, False]


def test_bad_parquet_arguments_fail_before_any_batch(rows, tmp_path):
    with pytest.raises(FileNotFoundError):
        lanner.arrow.verify_parquet(tmp_path / "absent")
    with pytest.raises(ValueError, match="no Parquet file"):
        lanner.arrow.verify_parquet(tmp_path)
    pq.write_table(pa.table(rows), tmp_path / "file")
    with pytest.raises(ValueError, match="no column 'body'"):
        lanner.arrow.verify_parquet(tmp_path, message="body")
    with pytest.raises(ValueError, match="already a column 'expected'"):
        lanner.arrow.verify_parquet(tmp_path, output="expected")
    with pytest.raises(TypeError, match="must be binary or text, not bool"):
        lanner.arrow.verify_parquet(tmp_path, key="expected")


@linux_only
def test_parquet_takes_bounded_memory(rows, tmp_path):
    # 480 MB in one row group.
    table = pa.concat_tables([pa.table(rows)] * 1000)
    pq.write_table(table, tmp_path / "file", use_dictionary=False, compression="none")
    source = """
        import sys, lanner.arrow, pyarrow.dataset, pyarrow.parquet
        before = kibibytes("VmHWM")
        valid = sum(batch["valid"].true_count for batch in lanner.arrow.verify_parquet(sys.argv[1]))
        print(valid, kibibytes("VmHWM") - before)
    """
    valid, kibibytes = map(int, run_python(source, tmp_path / "file").split())
    (tmp_path / "file").unlink()
    assert valid == 1000 * sum(rows["expected"])
    assert kibibytes < 200 << 10
