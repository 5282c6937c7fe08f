//! Files that Lanner once wrote, which every later release must read. Never remake one.
//!
//! The password is `fixture`, and so is the signed message.

use super::*;

#[test]
fn stored_keys_and_signatures_open_in_every_scheme() {
    for scheme in Scheme::ALL {
        let file = |extension| fixture(&format!("{scheme}.{extension}"));
        let private = keyfile::load_signing_key(file("key"), None, None).unwrap();
        assert_eq!(private.scheme(), scheme);
        let public = keyfile::load_verifying_key(file("pub"), Some(scheme)).unwrap();
        assert_eq!(public.as_bytes(), private.verifying_key().as_bytes());
        let signature = keyfile::decode_signature(&keyfile::read(file("sig")).unwrap()).unwrap();
        public.verify(b"fixture", &signature).unwrap();
    }
}

#[test]
fn stored_keys_open_in_every_layout_and_encrypted() {
    let key = keyfile::load_signing_key(fixture("falcon-512.key"), None, None).unwrap();
    for name in [
        "encrypted.key",
        "bouncy-castle.der",
        "oqs-private-only.der",
        "bare.der",
        "bare-with-public.der",
        "cryptonext.der",
    ] {
        let read = keyfile::load_signing_key(fixture(name), None, Some(b"fixture")).unwrap();
        assert_eq!(read.as_bytes(), key.as_bytes(), "{name}");
    }
}
