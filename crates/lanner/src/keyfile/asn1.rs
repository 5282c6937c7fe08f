//! DER by position. Vendors bend the schemas in ways that typed decoders refuse.

use alloc::vec::Vec;

use pkcs8::der::asn1::{AnyRef, BitStringRef, OctetStringRef};
use pkcs8::der::{Decode, Tag, Tagged};

use super::{Error, Result};

/// The fields of a DER SEQUENCE.
pub(super) fn fields(der: &[u8]) -> Result<Vec<AnyRef<'_>>> {
    Ok(Vec::from_der(der)?)
}

/// The `N` fields of a SEQUENCE that is supposed to be the structure `name`.
pub(super) fn exactly<'a, const N: usize>(
    sequence: AnyRef<'a>,
    name: &'static str,
) -> Result<[AnyRef<'a>; N]> {
    let fields: Vec<AnyRef<'a>> = sequence.decode_as()?;
    fields.try_into().map_err(|_| Error::Structure(name))
}

pub(super) fn tags(fields: &[AnyRef<'_>]) -> Vec<Tag> {
    fields.iter().map(Tagged::tag).collect()
}

/// The bytes of an OCTET STRING.
pub(super) fn octets_of(field: AnyRef<'_>) -> Result<&[u8]> {
    Ok(field.decode_as::<&OctetStringRef>()?.as_bytes())
}

/// The bytes of a BIT STRING.
pub(super) fn bits_of(field: AnyRef<'_>) -> Result<&[u8]> {
    let bits: BitStringRef<'_> = field.decode_as()?;
    bits.as_bytes().ok_or(Error::Structure("a key of whole bytes"))
}
