import io
import os
import re

import pytest
from support import ROOT

import lanner


def known_answers(degree):
    path = ROOT.parent / f"shared/vectors/falcon/falcon{degree}-KAT.rsp"
    if not path.exists() and os.environ.get("CI") != "true":
        pytest.skip(f"the known-answer file {path} is absent")
    text = path.read_text()
    columns = [re.findall(rf"\n{name} = (\w+)", text) for name in ("msg", "pk", "sk", "sm")]
    return [tuple(map(bytes.fromhex, row)) for row in zip(*columns, strict=True)]


@pytest.mark.parametrize("degree", [512, 1024])
def test_known_answers(degree):
    scheme, rows = f"falcon-{degree}", []
    for message, raw_public, raw_private, signed in known_answers(degree):
        public = lanner.VerifyingKey.from_bytes(raw_public, scheme)
        signature, data = lanner.from_nist(signed, scheme)
        assert data == message
        public.verify(signature, message, form="compressed")
        assert lanner.to_nist(signature, message, scheme) == signed
        assert lanner.SigningKey.from_bytes(raw_private, scheme).verifying_key() == public
        rows.append((raw_public, signature, message))
    assert lanner.verify_batch(*zip(*rows, strict=True), scheme) == [True] * 100


@pytest.fixture
def short(key):
    """A signature that is not in the padded form too."""
    return min(key.sign_batch([b"data"] * 8), key=len)


def test_conversions_round_trip(short):
    assert lanner.signature_form(short) == "compressed"
    for form, length in (("padded", 666), ("constant-time", 809)):
        converted = lanner.convert_signature(short, form)
        assert (len(converted), lanner.signature_form(converted)) == (length, form)
        assert lanner.convert_signature(converted, "compressed") == short


def test_each_signer_writes_the_form_asked_for(key):
    with lanner.Pool(key, 1) as pool:
        for form in ("padded", "constant-time"):
            signatures = [signer.sign(b"", form=form) for signer in (key, key.presign(), pool)]
            signatures += [key.sign(io.BytesIO(), form=form), *key.sign_batch([b""], form=form)]
            assert {lanner.signature_form(signature) for signature in signatures} == {form}


@pytest.mark.parametrize("wrap", [bytes, io.BytesIO])
def test_naming_a_form_refuses_the_other(public, short, wrap):
    padded = lanner.convert_signature(short, "padded")
    for signature, own, other in (
        (short, "compressed", "padded"),
        (padded, "padded", "compressed"),
    ):
        public.verify(signature, wrap(b"data"))
        public.verify(signature, wrap(b"data"), form=own)
        with pytest.raises(lanner.InvalidSignature):
            public.verify(signature, wrap(b"data"), form=other)


def test_unknown_and_unsupported_forms(key, public, short):
    for call in (
        lambda: key.sign(b"", form="short"),
        lambda: public.verify(short, b"data", form="short"),
        lambda: lanner.convert_signature(short, "short"),
    ):
        with pytest.raises(ValueError, match="unknown form"):
            call()
    with pytest.raises(ValueError, match="solmae-512 has no such signature form"):
        lanner.SigningKey.generate("solmae-512").sign(b"", form="compressed")


def test_malformed_signatures_do_not_convert(short):
    for call in (
        lambda: lanner.signature_form(short[:-1]),
        lambda: lanner.convert_signature(short + b"\1", "padded"),
        lambda: lanner.to_nist(short, b"", "falcon-1024"),
        lambda: lanner.from_nist(short),
    ):
        with pytest.raises(lanner.InvalidSignature):
            call()


def test_a_padded_signed_message_is_split(key):
    signature = key.sign(b"data", form="padded")
    assert lanner.from_nist(signature + b"data") == (signature, b"data")


def test_other_libraries_shapes_verify_only_once_repaired(short, public):
    for shape, cause in (
        (lanner.to_nist(short, b""), "NIST signed message"),
        (short.ljust(688, b"\0"), "padding"),
        (b"\x59" + short[1:].ljust(665, b"\0"), "falcon-rust"),
    ):
        with pytest.raises(lanner.InvalidSignature, match=cause):
            public.verify(shape, b"data")
        public.verify(lanner.repair_signature(shape), b"data")
    with pytest.raises(lanner.InvalidSignature):
        lanner.repair_signature(short[:-1])


def test_armor(short, public):
    text = lanner.armor_signature(short)
    assert text.startswith("-----BEGIN LANNER SIGNATURE-----")
    for contents in (text, text.encode(), short):
        assert lanner.decode_signature(contents) == short
    with pytest.raises(ValueError, match="where a signature belongs"):
        lanner.decode_signature(public.encode())
    with pytest.raises(TypeError):
        lanner.armor_signature(text)
