import pickle

import pytest

import lanner
from lanner import SigningKey, verify_batch


@pytest.mark.parametrize("threads", [None, 1, 2, 10**6])
def test_each_item_gets_its_own_verdict(rows, threads):
    verdicts = verify_batch(rows["public_key"], rows["signature"], rows["message"], threads=threads)
    assert verdicts == rows["expected"]
    assert {type(verdict) for verdict in verdicts} == {bool}


def test_the_result_is_true_only_if_there_are_signatures_and_all_are_valid(key, public):
    signature = key.sign(b"a")
    for messages, truth in (([b"a"], True), ([b"b"], False), ([b"a", b"b"], False), ([], False)):
        verdicts = verify_batch(public, [signature] * len(messages), messages)
        assert isinstance(verdicts, list)
        assert bool(verdicts) is bool(pickle.loads(pickle.dumps(verdicts))) is truth


def test_text_is_read_only_as_the_caller_says(key, public):
    raw, signature = public.to_bytes(), key.sign(b"cafe")
    for one_key in (public, raw, raw.hex()):
        assert verify_batch(one_key, [signature.hex()], ["63616665"], encoding="hex")
    assert verify_batch(raw, [signature] * 2, ["cafe", b"cafe"], message_encoding="text")
    with pytest.raises(TypeError, match=r"signatures\[0\] .* say so with encoding="):
        verify_batch(public, [signature.hex()], [b"cafe"])
    with pytest.raises(TypeError, match=r"keys\[0\] must be a str"):
        verify_batch([raw], [signature.hex()], [""], encoding="hex")


@pytest.mark.parametrize(
    "options",
    [
        {"form": "short"},
        {"form": "constant-time"},
        {"form": "compressed", "scheme": "solmae-512"},
        {"encoding": "text"},
        {"message_encoding": "utf-8"},
    ],
)
def test_a_bad_option_fails_even_an_empty_batch(options):
    with pytest.raises(ValueError, match=r"form|encoding"):
        verify_batch([], [], [], **options)


def test_any_iterable_of_any_buffer(rows):
    keys, signatures = map(bytearray, rows["public_key"]), map(memoryview, rows["signature"])
    assert verify_batch(keys, signatures, tuple(rows["message"])) == rows["expected"]


def test_verdicts_keep_their_order_across_blocks(rows):
    columns = [rows[name] * 120 for name in ("public_key", "signature", "message")]
    assert verify_batch(*columns, threads=1) == rows["expected"] * 120


def test_a_batch_may_end_with_a_full_block(key, public):
    assert verify_batch(public, [key.sign(b"")] * 2**14, [b""] * 2**14, threads=1) == [True] * 2**14


def test_key_objects_bring_their_own_schemes(key):
    signers = [*map(SigningKey.generate, lanner.SCHEMES), key]
    keys = [signer.verifying_key() for signer in signers]
    keys[-1] = keys[-1].to_bytes()
    signatures = [signer.sign(b"data") for signer in signers]
    assert verify_batch(keys, signatures, [b"data"] * 9) == [True] * 9
    assert verify_batch(keys, signatures, [b"data"] * 9, "solmae-512") == [True] * 8 + [False]


def test_signing_keeps_the_order(each_key):
    messages = [bytes([index]) * index for index in range(70)]
    signatures = each_key.sign_batch(iter(messages), threads=1)
    public = each_key.verifying_key()
    assert verify_batch(public, signatures, messages) == [True] * 70
    assert verify_batch(public.to_bytes(), signatures, messages, public.scheme) == [True] * 70


def test_no_two_signatures_share_a_salt(key):
    assert len({signature[1:41] for signature in key.sign_batch([b"same"] * 5000)}) == 5000


def test_generation():
    keys = SigningKey.generate_batch(40, "online-falcon-512", threads=1, uses=2)
    assert len({key.to_bytes() for key in keys}) == 40
    assert {(key.scheme, key.uses) for key in keys} == {("online-falcon-512", 2)}
    with pytest.raises(ValueError, match="negative"):
        SigningKey.generate_batch(-1)


def test_empty_batches(key):
    assert verify_batch([], [], []) == key.sign_batch([]) == SigningKey.generate_batch(0) == []


@pytest.mark.parametrize("short", ["keys", "signatures", "messages"])
def test_lengths_must_agree(short):
    columns = {name: [b""] * 3 for name in ("keys", "signatures", "messages")} | {short: [b""] * 2}
    with pytest.raises(ValueError, match=f"only 2 {short}"):
        verify_batch(**columns)


@pytest.mark.parametrize("threads", [0, -1])
def test_threads_must_be_positive(key, threads):
    for call in (
        lambda: verify_batch([], [], [], threads=threads),
        lambda: key.sign_batch([], threads=threads),
        lambda: SigningKey.generate_batch(0, threads=threads),
    ):
        with pytest.raises(ValueError, match="at least 1"):
            call()


def test_a_wrong_type_is_named_with_its_position(key, public):
    with pytest.raises(TypeError, match=r"signatures\[1\] must be a bytes-like object, not None"):
        verify_batch(public, [b"", None], [b"", b""])
    with pytest.raises(TypeError, match=r"keys\[0\] must be a public key, not SigningKey"):
        verify_batch([key], [b""], [b""])
    for messages in (b"", b"one message", None):
        with pytest.raises(TypeError, match="messages must be an iterable"):
            key.sign_batch(messages)


def test_errors_of_iterators_pass_through(key, public):
    def failing():
        yield b""
        raise LookupError

    with pytest.raises(LookupError):
        key.sign_batch(failing())
    with pytest.raises(LookupError):
        verify_batch(public, [b""], failing())


def test_a_buffer_counts_as_it_was_when_yielded(key, public):
    def reused():
        buffer = bytearray()
        for _ in range(3):
            buffer.append(7)
            yield buffer

    signatures = key.sign_batch(reused())
    assert verify_batch(public, signatures, [b"\7", b"\7\7", b"\7\7\7"]) == [True] * 3
