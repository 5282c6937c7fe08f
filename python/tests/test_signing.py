"""Signing and verifying each kind of data."""

import array
import ctypes
import gzip
import io
import mmap
import os
import random
import tempfile

import numpy as np
import pytest
from support import linux_only, posix_only, run_python

import lanner

PIECE = 1 << 20


def test_a_signature_holds_for_its_key_and_data_alone(each_key):
    public, signature = each_key.verifying_key(), each_key.sign(b"data")
    assert type(signature) is bytes
    assert public.verify(signature, b"data") is None
    assert each_key.sign(b"data") != signature
    with pytest.raises(lanner.InvalidSignature, match="does not match"):
        public.verify(signature, b"date")
    with pytest.raises(lanner.InvalidSignature):
        lanner.SigningKey.generate(each_key.scheme).verifying_key().verify(signature, b"data")


@pytest.mark.parametrize("length", [0, 8, 2048, PIECE, PIECE + 8, 2 * PIECE])
def test_every_kind_of_data_is_its_bytes(key, public, length, tmp_path):
    data, path = random.Random(length).randbytes(length), tmp_path / "data"
    path.write_bytes(data)
    matrix = np.frombuffer(data, np.uint16).reshape(-1, 2)
    kinds = [
        lambda: data,
        lambda: bytearray(data),
        lambda: memoryview(b"ab" + data)[2:],
        lambda: memoryview(data[::-1])[::-1],
        lambda: array.array("d", data),
        lambda: matrix,
        lambda: np.asfortranarray(matrix),
        lambda: np.frombuffer(data, ">i4"),
        lambda: io.BytesIO(data),
        lambda: path,
    ]
    signature, wrong = key.sign(data), key.sign(data + b"!")
    for make in kinds:
        public.verify(key.sign(make()), data)
        public.verify(bytearray(signature), make())
        with pytest.raises(lanner.InvalidSignature):
            public.verify(wrong, make())


def test_a_mapping_is_signed_whole_and_can_be_closed(key, public):
    with mmap.mmap(-1, 2 * PIECE) as mapping:
        mapping.seek(100)
        public.verify(key.sign(mapping), bytes(2 * PIECE))


def test_streams_in_every_scheme(each_key):
    signature = each_key.sign(io.BytesIO(b"data"))
    each_key.verifying_key().verify(signature, io.BytesIO(b"data"))


def test_a_file_is_read_from_its_position_and_left_open(key, public):
    file = io.BytesIO(b"header body")
    file.seek(7)
    public.verify(key.sign(file), b"body")
    assert not file.closed


@pytest.mark.parametrize(
    "make",
    [
        io.BytesIO,
        tempfile.TemporaryFile,
        tempfile.NamedTemporaryFile,
        tempfile.SpooledTemporaryFile,
    ],
)
def test_a_file_at_its_end_is_not_the_empty_message(key, public, make):
    presignature = key.presign()
    with make() as file:
        public.verify(key.sign(file), b"")
        file.write(b"pay 1")
        for call in (key.sign, presignature.sign, lambda it: public.verify(key.sign(b""), it)):
            with pytest.raises(ValueError, match=r"at its end.*seek\(0\)"):
                call(file)
        file.seek(0)
        public.verify(presignature.sign(file), b"pay 1")
        with pytest.raises(ValueError, match="at its end"):
            key.sign(file)


def test_a_compressed_file_is_signed_once_as_its_contents(key, public, tmp_path):
    (tmp_path / "data.gz").write_bytes(gzip.compress(b"pay 1"))
    with gzip.open(tmp_path / "data.gz") as file:
        public.verify(key.sign(file), b"pay 1")
        with pytest.raises(ValueError, match="at its end"):
            key.sign(file)


@pytest.mark.parametrize("mode", ["r+b", "ab", "wb"])
def test_a_file_that_changes_while_it_is_read_is_refused(key, public, mode, tmp_path):
    path = tmp_path / "data"

    class Meddled(io.FileIO):
        def read(self, size):
            if self.tell() == PIECE:
                with open(path, mode) as writer:
                    writer.write(b"new")
            return super().read(size)

    for call in (key.sign, lambda file: public.verify(key.sign(bytes(2 * PIECE)), file)):
        path.write_bytes(bytes(2 * PIECE))
        os.utime(path, (0, 0))
        with Meddled(path) as file, pytest.raises(OSError, match="changed while it was read"):
            call(file)


def test_short_reads_are_not_the_end(key, public):
    class Trickle(io.BytesIO):
        def read(self, size):
            return super().read(3)

    public.verify(key.sign(Trickle(b"one at a time")), b"one at a time")


@posix_only
def test_a_non_blocking_file_is_not_signed_in_part(key):
    reader, writer = os.pipe()
    os.set_blocking(reader, False)
    with open(reader, "rb") as source, open(writer, "wb", buffering=0) as sink:
        sink.write(b"the first half")
        with pytest.raises(BlockingIOError):
            key.sign(source)


def test_errors_of_files_pass_through(key, tmp_path):
    with pytest.raises(FileNotFoundError):
        key.sign(tmp_path / "absent")
    closed = io.BytesIO(b"data")
    closed.close()
    with pytest.raises(ValueError, match="closed"):
        key.sign(closed)


def test_text_must_be_encoded(key, public):
    signature = key.sign(b"text")
    for call in (
        lambda: key.sign("text"),
        lambda: key.presign().sign("text"),
        lambda: key.sign_batch(["text"]),
        lambda: public.verify(signature, "text"),
        lambda: public.verify(signature.hex(), b"text"),
        lambda: lanner.verify_batch([public], [signature], ["text"]),
    ):
        with pytest.raises(TypeError, match="not str; encode it"):
            call()
    with pytest.raises(TypeError, match="binary mode"):
        key.sign(io.TextIOWrapper(io.BytesIO(b"\xff"), "utf-8"))


@pytest.mark.parametrize(
    "data", [None, 7, [1, 2], np.array([b"a"], object), np.zeros(1, [("x", "u1"), ("y", object)])]
)
def test_other_objects_are_no_data(key, data):
    with pytest.raises(TypeError, match="data must be a bytes-like object, a binary file or a"):
        key.sign(data)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (np.str_("pay 1"), "encode it"),
        (np.array(["pay 1"]), "holds text"),
        (np.zeros(1, [("x", "u1"), ("y", ">U3")]), "holds text"),
        (ctypes.create_unicode_buffer("pay 1"), "holds text"),
        (memoryview(np.array("pay 1")), "holds text"),
        (np.array(["pay 1"], "T"), "not ndarray"),
        (ctypes.c_char_p(b"pay 1"), "addresses"),
        (ctypes.c_wchar_p("pay 1"), "addresses"),
        (ctypes.c_void_p(1), "addresses"),
        (ctypes.pointer(ctypes.c_int(1)), "addresses"),
        (ctypes.py_object(b"pay 1"), "addresses"),
    ],
)
def test_buffers_of_text_or_pointers_are_no_data(key, public, data, cause):
    signature = key.sign(b"")
    for call in (
        lambda: key.sign(data),
        lambda: key.sign_batch([data]),
        lambda: public.verify(signature, data),
        lambda: lanner.verify_batch([public], [signature], [data]),
        lambda: lanner.SigningKey.from_seed(data),
    ):
        with pytest.raises(TypeError, match=cause):
            call()


def test_complex_numbers_and_any_field_names_are_data(key, public):
    for data in (np.ones(2, complex), np.ones(2, [("Own", "u1"), ("zu", "c8")])):
        public.verify(key.sign(data), data.tobytes())


@linux_only
def test_long_data_takes_constant_memory(tmp_path):
    source = """
        import pathlib, sys
        key, path = lanner.SigningKey.generate(), pathlib.Path(sys.argv[1])
        buffer = bytearray(b"\\0") * path.stat().st_size
        before = kibibytes("VmHWM")
        with open(path, "rb") as file:
            key.verifying_key().verify(key.sign(path), file)
        key.sign(buffer)
        print(kibibytes("VmHWM") - before)
    """
    with open(tmp_path / "sparse", "wb") as file:
        file.truncate(128 << 20)
    assert int(run_python(source, tmp_path / "sparse")) < 16 << 10
