"""No input panics, crashes or leaks."""

import inspect
import io
import random

import pytest
from support import linux_only, run_python

import lanner

# A panic is a `BaseException`, so it is none of these.
REFUSALS = (
    TypeError,
    ValueError,
    OverflowError,
    OSError,
    lanner.InvalidSignature,
    lanner.Exhausted,
)


def public_calls(key):
    owners = [lanner, key, key.verifying_key(), key.presign(), lanner.Pool(key, 1)]
    members = (
        member for owner in owners for member in inspect.getmembers(owner, inspect.isbuiltin)
    )
    return [lanner.Pool, *(call for name, call in members if not name.startswith("_"))]


def test_every_public_name_has_a_docstring(key):
    classes = [getattr(lanner, name) for name in lanner.__all__ if name[0].isupper()]
    members = [item for kind in classes if isinstance(kind, type) for item in vars(kind).items()]
    properties = [it for name, it in members if inspect.isdatadescriptor(it) and name[0] != "_"]
    assert [it for it in [*public_calls(key), *classes, *properties] if not it.__doc__] == []


def test_any_arguments_are_taken_or_refused(key, public, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    released = memoryview(b"")
    released.release()
    values = [
        *(None, True, 0, 2, -1, -(2**63), 2**70, 1.5, object(), released, tmp_path),
        *("", "\0", "\ud800", "padded", "raw", "falcon-512", "online-falcon-1024"),
        *(b"", bytes(32), bytearray(666), memoryview(bytes(64))[::2], io.BytesIO(), io.StringIO()),
        *([], [None], [b""], [[b""]], {}, key, public, key.to_bytes(), key.sign(b"")),
    ]
    chance, outcomes = random.Random(1), set()
    for call in public_calls(key):
        parameters = inspect.signature(call).parameters.values()
        for _ in range(400):
            chosen = [it for it in parameters if it.default is it.empty or chance.random() < 0.3]
            arguments = {parameter.name: chance.choice(values) for parameter in chosen}
            if call.__name__ in ("save", "encode") and "password" in arguments:
                # Stretching hundreds of passwords would take a minute.
                arguments["password"] = chance.choice([None, "", 0, released])
            try:
                call(**arguments)
                outcomes.add("taken")
            except REFUSALS:
                outcomes.add("refused")
    assert outcomes == {"taken", "refused"}


def test_only_the_right_length_is_a_key(each_key, scheme):
    for kind, raw in (
        (lanner.SigningKey, each_key.to_bytes()),
        (lanner.VerifyingKey, each_key.verifying_key().to_bytes()),
    ):
        for length in [*range(len(raw)), len(raw) + 1]:
            with pytest.raises(ValueError, match="bytes, not"):
                kind.from_bytes((raw + b"\0")[:length], scheme)


def test_no_other_length_is_a_signature(each_key, scheme):
    public, signature = each_key.verifying_key(), each_key.sign(b"")
    longer = signature + b"\1" * 200
    for length in set(range(len(longer))) - {len(signature)}:
        for call in (
            lambda cut: public.verify(cut, b""),
            lambda cut: public.verify(cut, io.BytesIO()),
            lambda cut: lanner.signature_form(cut, scheme),
            lambda cut: lanner.convert_signature(cut, "padded", scheme),
        ):
            with pytest.raises(lanner.InvalidSignature):
                call(longer[:length])


def test_everything_runs_on_a_64_kib_thread(scheme, tmp_path):
    source = """
        import concurrent.futures, io, sys, threading
        scheme, path = sys.argv[1:]

        def everything():
            key = lanner.SigningKey.generate(scheme)
            lanner.SigningKey.generate_batch(2, scheme)
            lanner.SigningKey.from_seed(bytes(32), scheme)
            lanner.SigningKey.from_bytes(key.to_bytes(), scheme)
            key.save(path, "password")
            key = lanner.SigningKey.load(path, "password")
            key = lanner.SigningKey.decode(key.encode(None))
            key.verifying_key().save(path + ".pub")
            public = lanner.VerifyingKey.load(path + ".pub")
            public = lanner.VerifyingKey.decode(public.encode())
            public = lanner.VerifyingKey.from_bytes(public.to_bytes(), scheme)
            signatures = key.sign_batch([b""] * 20)
            with lanner.Pool(key, 1) as pool:
                for wrap in (bytes, io.BytesIO):
                    signatures += [it.sign(wrap()) for it in (key, key.presign(), pool)]
                    public.verify(signatures[-1], wrap())
            padded = lanner.convert_signature(signatures[0], "padded", scheme)
            signatures.append(lanner.decode_signature(lanner.armor_signature(padded)))
            return sum(lanner.verify_batch(public.to_bytes(), signatures, [b""] * 27, scheme))

        try:
            threading.stack_size(64 << 10)
        except ValueError:  # Linux on Arm allows no less than this
            threading.stack_size(128 << 10)
        print(concurrent.futures.ThreadPoolExecutor(1).submit(everything).result())
    """
    assert run_python(source, scheme, tmp_path / "key") == "27"


@linux_only
def test_a_million_calls_leak_nothing():
    source = """
        import io, sys
        key = lanner.SigningKey.generate()
        public, data = key.verifying_key(), b"data"
        raw, signature = public.to_bytes(), key.sign(data)

        def calls(rounds):
            for _ in range(rounds):
                for _ in range(6):
                    public.verify(signature, data)
                    public.verify(bytearray(signature), memoryview(data))
                    lanner.VerifyingKey.from_bytes(raw, "falcon-512")
                    lanner.verify_batch([raw], [signature], [data])
                    lanner.convert_signature(signature, "padded")
                    key.verifying_key()
                    for bad in (b"", "text"):
                        try:
                            public.verify(signature, bad)
                        except (lanner.InvalidSignature, TypeError):
                            pass
                key.sign(io.BytesIO(data))
                key.presign().sign(data)
                key.sign_batch([data])

        def usage():
            references = sum(map(sys.getrefcount, (key, public, data, raw, signature)))
            return kibibytes("VmRSS"), sys.getallocatedblocks(), references

        calls(500)
        before = usage()
        calls(20_000)  # of 52 calls each
        print(*(now - then for now, then in zip(usage(), before)))
    """
    kibibytes, blocks, references = map(int, run_python(source).split())
    # The least that one of these calls could leak is 20 000 blocks of 32 bytes.
    assert kibibytes < 512
    assert blocks < 1000
    assert references == 0
