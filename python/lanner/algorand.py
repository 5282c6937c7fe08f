"""Algorand's native accounts, and its signatures as ordinary Falcon ones.

The scheme "algorand-falcon-1024" signs and verifies like any other, but deterministically.

>>> key = key_from_mnemonic("abandon " * 24 + "invest")
>>> address(key.verifying_key())
'UGEDBJQD4LZF6OMFQDQ3BLY6CRX36Y75AZPDKJ3TTRU4TOGJ36EL34CWRI'
"""

from lanner._lanner import (
    address,
    address_salt,
    from_falcon,
    key_from_mnemonic,
    salt_version,
    to_falcon,
)

__all__ = [
    "address",
    "address_salt",
    "from_falcon",
    "key_from_mnemonic",
    "salt_version",
    "to_falcon",
]
