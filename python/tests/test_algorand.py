import io

import pytest

import lanner
from lanner import InvalidSignature, SigningKey, algorand

SCHEME = "algorand-falcon-1024"
WORDS = "abandon " * 24 + "invest"
ADDRESS = "UGEDBJQD4LZF6OMFQDQ3BLY6CRX36Y75AZPDKJ3TTRU4TOGJ36EL34CWRI"


@pytest.fixture(scope="module")
def account():
    return algorand.key_from_mnemonic(WORDS)


def test_a_mnemonic_gives_its_address(account):
    public = account.verifying_key()
    assert account.scheme == SCHEME
    assert algorand.address(public) == algorand.address(public.to_bytes()) == ADDRESS
    assert algorand.address_salt(public) == 0
    again = algorand.key_from_mnemonic(bytearray(WORDS.upper().encode()))
    assert again.to_bytes() == account.to_bytes()


def test_a_wrong_word_is_named_by_its_position_alone():
    with pytest.raises(ValueError, match="word 25 ") as caught:
        algorand.key_from_mnemonic(WORDS + "s")
    assert "invest" not in repr(caught.value)


def test_a_key_of_another_scheme_has_no_address():
    with pytest.raises(ValueError, match="falcon-1024 key"):
        algorand.address(SigningKey.generate("falcon-1024").verifying_key())


def test_every_way_of_signing_gives_the_one_signature(account):
    message = bytes(range(256)) * 1000
    signature = account.sign(message)
    with lanner.Pool(account, 2, no_snapshots=True) as pool:
        others = [
            SigningKey.from_bytes(account.to_bytes(), SCHEME).sign(io.BytesIO(message)),
            account.presign().sign(message),
            account.presign(no_snapshots=True).sign(message),
            pool.sign(message),
            *account.sign_batch([message] * 9),
        ]
    assert set(others) == {signature}
    public = account.verifying_key()
    public.verify(signature, io.BytesIO(message))
    verdicts = lanner.verify_batch(public.to_bytes(), [signature] * 2, [message, b""], SCHEME)
    assert verdicts == [True, False]


def test_forms(account):
    signature = account.sign(b"m")
    constant_time = lanner.convert_signature(signature, "constant-time", SCHEME)
    assert (len(constant_time), algorand.salt_version(constant_time)) == (1538, 0)
    assert lanner.convert_signature(constant_time, "compressed", SCHEME) == signature
    with pytest.raises(ValueError, match="form"):
        account.sign(b"m", form="padded")

    falcon = lanner.VerifyingKey.from_bytes(account.verifying_key().to_bytes(), "falcon-1024")
    falcon.verify(algorand.to_falcon(signature), b"m")
    assert algorand.from_falcon(algorand.to_falcon(signature)) == signature
    with pytest.raises(InvalidSignature, match=SCHEME):
        falcon.verify(signature, b"m")
