import base64
import errno
import io
import pickle

import pytest
from support import posix_only

import lanner
from lanner import SigningKey, VerifyingKey


@pytest.mark.parametrize("encoding", ["pem", "der", "raw"])
def test_files_round_trip(each_key, encoding, tmp_path):
    public, private_path, public_path = each_key.verifying_key(), tmp_path / "a", tmp_path / "b"
    scheme = each_key.scheme if encoding == "raw" else None
    each_key.save(private_path, None, encoding=encoding)
    public.save(str(public_path), encoding=encoding)
    assert SigningKey.load(str(private_path), scheme=scheme).to_bytes() == each_key.to_bytes()
    assert VerifyingKey.load(public_path, scheme=scheme) == public
    assert private_path.read_bytes() == each_key.encode(None, encoding=encoding)
    assert public_path.read_bytes() == public.encode(encoding=encoding)


def test_each_layout_is_written_and_read(key):
    layouts = ["oqs", "oqs-private-only", "bouncy-castle", "bare", "bare-with-public", "cryptonext"]
    files = {key.encode(None, layout=layout) for layout in layouts}
    assert len(files) == len(layouts)
    assert {SigningKey.decode(file).to_bytes() for file in files} == {key.to_bytes()}


def test_pem_may_be_text_as_an_editor_saves_it(key, public):
    def edited(pem):
        return "\ufeffmy key\r\n" + pem.decode().replace("\n", "\r\n")

    assert SigningKey.decode(edited(key.encode(None))).verifying_key() == public
    assert VerifyingKey.decode(edited(public.encode())) == public


@pytest.mark.parametrize(
    "spell",
    [
        bytes.hex,
        lambda raw: f"0x{raw.hex().upper()}\r\n".encode("utf-16"),
        base64.encodebytes,
        lambda raw: base64.urlsafe_b64encode(raw).rstrip(b"="),
    ],
)
def test_keys_signatures_and_seeds_may_be_hex_or_base64(key, public, spell):
    assert SigningKey.decode(spell(key.to_bytes()), scheme=key.scheme).verifying_key() == public
    assert VerifyingKey.decode(spell(public.to_bytes()[1:]), scheme=key.scheme) == public
    assert VerifyingKey.decode(spell(public.encode(encoding="der"))) == public
    public.verify(lanner.decode_signature(spell(key.sign(b"data"))), b"data")
    assert lanner.decode_seed(spell(bytes(range(224, 256)))) == bytes(range(224, 256))


def test_a_passphrase_is_no_seed():
    with pytest.raises(ValueError, match="passphrase"):
        lanner.decode_seed("correct horse battery staple 123")


def test_a_padded_key_keeps_its_identifier_and_signs_padded(key, public):
    def padded(der):
        return der.replace(bytes.fromhex("06052bce0f030b"), bytes.fromhex("06052bce0f0310"), 1)

    file = padded(key.encode(None, encoding="der"))
    loaded = SigningKey.decode(file)
    assert loaded.encode(None, encoding="der") == file != key.encode(None, encoding="der")
    copy = pickle.loads(pickle.dumps(loaded.verifying_key()))
    assert copy.encode(encoding="der") == padded(public.encode(encoding="der"))
    assert copy == public
    with lanner.Pool(loaded, 1) as pool:
        signatures = [signer.sign(b"") for signer in (loaded, loaded.presign(), pool)]
    signatures += [loaded.sign(io.BytesIO()), *loaded.sign_batch([b""])]
    assert {len(signature) for signature in signatures} == {666}
    assert min(map(len, loaded.sign_batch([b""] * 8, form="compressed"))) < 666


def test_passwords(key, tmp_path):
    path = tmp_path / "a.key"
    key.save(path, "sésame")
    assert b"ENCRYPTED" in path.read_bytes()
    assert SigningKey.load(path, bytearray("sésame".encode())).to_bytes() == key.to_bytes()
    with pytest.raises(lanner.PasswordError, match=r"a\.key.*needs its password"):
        SigningKey.load(path)
    with pytest.raises(lanner.PasswordError, match="wrong password"):
        SigningKey.decode(key.encode(b"one"), "other")
    with pytest.raises(lanner.PasswordError, match="empty"):
        key.encode("")
    with pytest.raises(ValueError, match="raw key cannot be encrypted"):
        key.encode("one", encoding="raw")


def test_a_private_key_is_never_left_plain_by_omission(key, tmp_path):
    with pytest.raises(TypeError, match="password"):
        key.save(tmp_path / "a.key")


@posix_only
def test_a_private_key_is_its_owners_alone(key, tmp_path):
    key.save(tmp_path / "a.key", None)
    assert (tmp_path / "a.key").stat().st_mode & 0o777 == 0o600


def test_files_are_replaced_only_on_request(key, public, tmp_path):
    path, other = tmp_path / "a.key", SigningKey.generate()
    key.save(path, None)
    with pytest.raises(FileExistsError):
        other.save(path, None)
    with pytest.raises(FileExistsError, match="holds a private key"):
        public.save(path, overwrite=True)
    assert SigningKey.load(path).to_bytes() == key.to_bytes()
    other.save(path, None, overwrite=True)
    assert SigningKey.load(path).to_bytes() == other.to_bytes()


@pytest.mark.parametrize("kind", [SigningKey, VerifyingKey])
def test_a_missing_file_fails_as_in_open(kind, tmp_path):
    with pytest.raises(FileNotFoundError) as caught:
        kind.load(tmp_path / "absent")
    assert (caught.value.errno, caught.value.filename) == (errno.ENOENT, str(tmp_path / "absent"))


@pytest.mark.parametrize("kind", [SigningKey, VerifyingKey])
def test_a_key_given_as_a_path_is_not_quoted(kind, key):
    with pytest.raises(ValueError, match="decode") as caught:
        kind.load(key.encode(None).decode())
    assert "BEGIN" not in str(caught.value)


def test_wrong_files_name_their_fault(key, public):
    with pytest.raises(ValueError, match="public key, where a private key belongs"):
        SigningKey.decode(public.encode())
    with pytest.raises(ValueError, match="falcon-512, not falcon-1024"):
        VerifyingKey.decode(public.encode(), scheme="falcon-1024")
    with pytest.raises(ValueError, match="does not tell its scheme"):
        VerifyingKey.decode(public.to_bytes())
    with pytest.raises(ValueError, match="pem, der, raw"):
        public.encode(encoding="base64")
    with pytest.raises(ValueError, match="unknown layout"):
        key.encode(None, layout="openssl")
