"""SSH signatures, which carry the signer's key and a purpose, and lists of whom to trust.

>>> import lanner
>>> key = lanner.SigningKey.generate("falcon-512")
>>> signature = sign(key, b"release 1.4", "file")
>>> signers = AllowedSigners({"alice": key.verifying_key()})
>>> signers.verify(signature, b"release 1.4", "file").principals
['alice']

The key types are OQS-OpenSSH's, for Falcon alone. Stock OpenSSH cannot verify these signatures.
"""

from lanner._lanner import (
    AllowedSigners,
    ChangedContent,
    ExpiredKey,
    Identity,
    OtherPurpose,
    UnknownKey,
)
from lanner._lanner import ssh_fingerprint as fingerprint
from lanner._lanner import ssh_sign as sign

__all__ = [
    "AllowedSigners",
    "ChangedContent",
    "ExpiredKey",
    "Identity",
    "OtherPurpose",
    "UnknownKey",
    "fingerprint",
    "sign",
]
