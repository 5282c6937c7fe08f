"""Fast, compact post-quantum signatures: Falcon, SOLMAE and online/offline Falcon.

>>> key = SigningKey.generate("falcon-512")
>>> signature = key.sign(b"release 1.4")
>>> key.verifying_key().verify(signature, b"release 1.4")

`lanner.arrow` verifies Arrow columns and Parquet files, and `lanner.spark` Spark DataFrames.
`lanner.algorand` has Algorand's accounts.
"""

from lanner import algorand
from lanner._lanner import (
    SCHEMES,
    Exhausted,
    Forked,
    InvalidSignature,
    PasswordError,
    Pool,
    Presignature,
    SigningKey,
    VerifyingKey,
    __version__,
    armor_signature,
    backend,
    convert_signature,
    decode_seed,
    decode_signature,
    from_nist,
    repair_signature,
    signature_form,
    to_nist,
    verify_batch,
)
from lanner._verdicts import Verdicts

__all__ = [
    "SCHEMES",
    "Exhausted",
    "Forked",
    "InvalidSignature",
    "PasswordError",
    "Pool",
    "Presignature",
    "SigningKey",
    "Verdicts",
    "VerifyingKey",
    "__version__",
    "algorand",
    "armor_signature",
    "backend",
    "convert_signature",
    "decode_seed",
    "decode_signature",
    "from_nist",
    "repair_signature",
    "signature_form",
    "to_nist",
    "verify_batch",
]
