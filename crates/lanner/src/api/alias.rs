//! Falcon's keys have had several object identifiers, and a certificate matches only one of them.

/// Which identifier a key's file gave it, if not its scheme's current one. It is no part of the
/// key's value: it is only written back, and makes padded signatures the default.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(feature = "pem"), expect(dead_code, reason = "only key files give one"))]
pub(crate) enum Alias {
    FirstGeneration,
    SecondGeneration,
    /// oqs-provider's `falconpadded512` or `falconpadded1024`.
    Padded,
    Vendor,
}
