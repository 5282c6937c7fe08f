import copy
import hashlib
import pickle

import pytest

import lanner
from lanner import SigningKey, VerifyingKey

SEED = bytes(range(32))


def test_generated_keys_differ_and_carry_their_scheme(scheme):
    first, second = SigningKey.generate(scheme), SigningKey.generate(scheme.upper())
    assert first.scheme == second.scheme == first.verifying_key().scheme == scheme
    assert first.to_bytes() != second.to_bytes()


def test_the_default_scheme_is_the_first_of_seven():
    assert len(lanner.SCHEMES) == 8
    assert SigningKey.generate().scheme == lanner.SCHEMES[0] == "falcon-512"


def test_a_seed_gives_one_key_for_each_scheme(each_key, scheme):
    for seed in (SEED, bytearray(SEED), memoryview(SEED)):
        assert SigningKey.from_seed(seed, scheme).to_bytes() == each_key.to_bytes()
    assert SigningKey.from_seed(SEED[::-1], scheme).to_bytes() != each_key.to_bytes()


def test_reading_a_secret_leaves_the_callers_buffer_alone():
    seed = bytearray(SEED)
    SigningKey.from_seed(seed)
    assert seed == SEED


@pytest.mark.parametrize("length", [0, 31, 33, 48])
def test_a_seed_has_32_bytes(length):
    with pytest.raises(ValueError, match=f"32 bytes, not {length}"):
        SigningKey.from_seed(bytes(length))


def test_an_integer_is_no_seed():
    with pytest.raises(TypeError, match="seed must be a bytes-like object, not int"):
        SigningKey.from_seed(32)


def test_an_unknown_scheme_lists_the_known_ones():
    with pytest.raises(ValueError, match="falcon-512, falcon-1024"):
        SigningKey.generate("falcon512")


def test_uses_belong_to_online_schemes():
    key = SigningKey.generate("online-falcon-512", uses=3)
    assert key.uses == key.verifying_key().uses == 3
    for uses in (-1, 0, 9, 257):
        with pytest.raises(ValueError, match="1 to 8"):
            SigningKey.from_seed(SEED, "online-falcon-512", uses=uses)
    with pytest.raises(ValueError, match="no tokens"):
        SigningKey.generate("falcon-512", uses=2)


def test_raw_keys_round_trip(each_key, scheme):
    key = SigningKey.from_bytes(each_key.to_bytes(), scheme)
    public = VerifyingKey.from_bytes(each_key.verifying_key().to_bytes(), scheme)
    assert key.verifying_key() == public
    public.verify(key.sign(b"data"), b"data")


def test_junk_is_no_key(each_key, scheme):
    for kind, raw in (
        (SigningKey, each_key.to_bytes()),
        (VerifyingKey, each_key.verifying_key().to_bytes()),
    ):
        for junk in (b"", raw[1:], raw + b"\0", bytes(len(raw)), raw[:3].ljust(len(raw), b"\xff")):
            with pytest.raises(ValueError, match=r"invalid (private|public) key"):
                kind.from_bytes(junk, scheme)


def test_public_keys_compare_hash_and_pickle(each_key):
    public = each_key.verifying_key()
    twins = [each_key.verifying_key(), pickle.loads(pickle.dumps(public)), copy.deepcopy(public)]
    assert {public, *twins} == {public}
    assert public != SigningKey.generate(each_key.scheme).verifying_key()
    assert public != public.to_bytes()


def test_the_same_bytes_under_another_scheme_are_another_key(public):
    assert VerifyingKey.from_bytes(public.to_bytes(), "solmae-512") != public


def test_the_fingerprint_is_the_digest_of_the_raw_key(public):
    digest = hashlib.sha256(public.to_bytes()).hexdigest()
    assert public.fingerprint == digest
    assert repr(public) == f"<lanner.VerifyingKey falcon-512 {digest}>"


@pytest.mark.parametrize("duplicate", [pickle.dumps, copy.copy, copy.deepcopy])
def test_secrets_refuse_to_be_duplicated(each_key, duplicate):
    with lanner.Pool(each_key, 1) as pool:
        for secret in (each_key, each_key.presign(), pool):
            with pytest.raises(TypeError, match="cannot be pickled or copied"):
                duplicate(secret)


def test_secrets_show_only_their_scheme(key):
    assert repr(key) == "<lanner.SigningKey falcon-512>"
    assert repr(key.presign()) == "<lanner.Presignature falcon-512 uses_left=1>"


def test_exceptions_cross_process_boundaries():
    for kind in (lanner.InvalidSignature, lanner.Exhausted, lanner.Forked, lanner.PasswordError):
        assert type(pickle.loads(pickle.dumps(kind("cause")))) is kind
