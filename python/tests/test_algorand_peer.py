"""Lanner beside `algorand-falcon` and `py-algorand-sdk`, on fresh inputs. Run with `-m peer`.

LANNER_PEER_SEEDS sets the number of keys, each of which signs 100 messages. Each run draws a new
label that all inputs follow from. A failure prints it, and LANNER_PEER_LABEL repeats that run.
"""

import base64
import hashlib
import os
import secrets

import pytest
from manual import examples

from lanner import SigningKey, algorand

pytestmark = pytest.mark.peer

SCHEME = "algorand-falcon-1024"
SEEDS = int(os.environ.get("LANNER_PEER_SEEDS", "20"))
LABEL = os.environ.get("LANNER_PEER_LABEL") or secrets.token_hex(8)


@pytest.fixture
def peer():
    from algorand_falcon import falcon1024

    print(f"LANNER_PEER_LABEL={LABEL}")
    return falcon1024


def fresh(name, length):
    return hashlib.shake_256(f"{LABEL} {name}".encode()).digest(length)


def test_fresh_seeds_give_its_keys(peer):
    # One seed in thirteen meets a pair that the reference's solver drops.
    for index in range(max(SEEDS, 100)):
        seed = fresh(f"seed {index}", 32 + index % 2 * 16)
        ours, theirs = SigningKey.from_seed(seed, SCHEME), peer.Signer.generate(seed)
        assert ours.to_bytes() == theirs.private_key
        assert ours.verifying_key().to_bytes() == theirs.public_key


def test_fresh_messages_get_its_signatures(peer):
    for index in range(SEEDS):
        ours = SigningKey.from_seed(fresh(f"signer {index}", 32), SCHEME)
        theirs = peer.Signer(ours.to_bytes())
        for length in range(0, 300, 3):
            message = fresh(f"message {index}", length)
            assert ours.sign(message) == theirs.sign(message)


def test_a_transaction_of_the_sdk_has_the_expected_bytes(peer):
    from algosdk import encoding, mnemonic, signer, transaction

    words = mnemonic.from_master_derivation_key(base64.b64encode(fresh("entropy", 32)).decode())
    ours, theirs = (
        algorand.key_from_mnemonic(words),
        peer.Signer.generate(mnemonic.to_pq_seed(words, b"f1")),
    )
    public = ours.verifying_key()
    address = algorand.address(public)
    expected = encoding.address_from_pq_key(b"f1", theirs.public_key)
    assert (address, algorand.address_salt(public)) == expected

    genesis = base64.b64encode(fresh("genesis", 32)).decode()
    parameters = transaction.SuggestedParams(3000, 1, 1001, genesis, "testnet-v1.0", flat_fee=True)
    payment = transaction.PaymentTxn(address, parameters, address, 1, note=fresh("note", 40))
    [by_us], [by_them] = (
        signer.Falcon1024AlgorandSigner(key, sign).sign_transactions([payment], [0])
        for key, sign in [(public.to_bytes(), ours.sign), (theirs.public_key, theirs.sign)]
    )
    assert encoding.msgpack_encode(by_us) == encoding.msgpack_encode(by_them)


def test_the_manuals_example(capsys):
    [example] = [code for code in examples("docs/algorand.md", "python") if "algosdk" in code]
    exec(example, {})  # noqa: S102
    assert f"# {capsys.readouterr().out[:16]}..." in example
