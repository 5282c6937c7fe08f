import doctest
import io
import pickle
import subprocess
import sys
from datetime import datetime, timedelta, timezone

import pytest

import lanner
from lanner import ssh

ALICE = lanner.SigningKey.from_seed(b"a" * 32, "falcon-512")
BOB = lanner.SigningKey.from_seed(b"b" * 32, "falcon-1024")
END = datetime(2021, 1, 1, tzinfo=timezone.utc)


def line(key):
    return key.verifying_key().encode(encoding="ssh").decode()


LIST = f'alice valid-before="20210101Z" {line(ALICE)}bob,*@x namespaces="file" {line(BOB)}'


@pytest.mark.parametrize("size", [0, 3 << 20])
def test_every_kind_of_data_is_signed_and_the_signer_named(tmp_path, size):
    data, path = b"x" * size, tmp_path / "data"
    path.write_bytes(data)
    signers = ssh.AllowedSigners({"a, or not!": ALICE.verifying_key(), "b": BOB.verifying_key()})
    for key, name in [(ALICE, "a, or not!"), (BOB, "b")]:
        for signed, verified in [(data, path), (path, io.BytesIO(data)), (io.BytesIO(data), data)]:
            signer = signers.verify(ssh.sign(key, signed, "file"), verified, "file")
            assert (signer.principals, signer.key) == ([name], key.verifying_key())


def test_each_failure_has_its_exception():
    signers = ssh.AllowedSigners.decode(LIST)
    stranger = lanner.SigningKey.generate("falcon-512")
    for key, data, made_for, asked_for, error, words in [
        (stranger, b"m", "file", "file", ssh.UnknownKey, stranger.verifying_key().fingerprint),
        (ALICE, b"m", "file", "file", ssh.ExpiredKey, "20210101Z"),
        (BOB, b"m", "git", "file", ssh.OtherPurpose, "signed for"),
        (BOB, b"m", "git", "git", ssh.OtherPurpose, "trusted for"),
        (BOB, b"n", "file", "file", ssh.ChangedContent, "changed content"),
    ]:
        with pytest.raises(lanner.InvalidSignature, match=words) as raised:
            signers.verify(ssh.sign(key, data, made_for), b"m", asked_for)
        assert type(pickle.loads(pickle.dumps(raised.value))) is error
    for damaged in [BOB.sign(b"m"), b"", ssh.sign(BOB, b"m", "file")[:900]]:
        with pytest.raises(lanner.InvalidSignature):
            signers.verify(damaged, b"m", "file")


def test_time_and_principal():
    signers = ssh.AllowedSigners.decode(LIST.encode("utf-16"))
    old, new = ssh.sign(ALICE, b"m", "file"), ssh.sign(BOB, b"m", "file")
    assert signers.verify(old, b"m", "file", at=END + timedelta(seconds=0.9)).principals == [
        "alice"
    ]
    with pytest.raises(ssh.ExpiredKey):
        signers.verify(old, b"m", "file", at=END + timedelta(seconds=1))
    with pytest.raises(TypeError):
        signers.verify(old, b"m", "file", at=END.replace(tzinfo=None))
    assert signers.verify(new, b"m", "file").principals == ["bob", "*@x"]
    assert signers.verify(new, b"m", "file", principal="c@x").principals == ["c@x"]
    with pytest.raises(ssh.UnknownKey):
        signers.verify(new, b"m", "file", principal="alice")


def test_bad_arguments_are_no_verdicts(tmp_path):
    with pytest.raises(ValueError, match="namespace"):
        ssh.sign(ALICE, b"m", "")
    with pytest.raises(ValueError, match="no key type for solmae-512"):
        ssh.sign(lanner.SigningKey.generate("solmae-512"), b"m", "file")
    with pytest.raises(FileNotFoundError):
        ssh.AllowedSigners.load(tmp_path / "none")
    with pytest.raises(TypeError):
        ssh.AllowedSigners({"alice": ALICE})


def test_the_command_agrees(tmp_path):
    def command(*arguments):
        words = [sys.executable, "-m", "lanner", *map(str, arguments)]
        return subprocess.run(words, check=True, capture_output=True, text=True).stdout

    key, signers, data = tmp_path / "key", tmp_path / "signers", tmp_path / "data"
    BOB.save(key, password=None)
    signers.write_text(LIST)
    data.write_bytes(b"m")
    command("-Y", "sign", "-n", "file", "-f", key, data)
    signature = tmp_path / "data.sig"
    signer = ssh.AllowedSigners.load(signers).verify(signature.read_bytes(), data, "file")
    assert signer.key == lanner.VerifyingKey.decode(line(BOB))

    signature.write_text(ssh.sign(BOB, data, "file"))
    said = command("verify", "--json", "--signers", signers, "-n", "file", data)
    assert ssh.fingerprint(signer.key) in said


def test_the_docstrings_example():
    failed, attempted = doctest.testmod(ssh)
    assert (failed, attempted > 0) == (0, True)
