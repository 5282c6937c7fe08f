//! The fields of a certificate (RFC 5280, 4.1) or a request for one (RFC 2986, 4.1).
//!
//! They are found by position, so oddities in those that Lanner ignores do no harm.

use alloc::vec::Vec;

use pkcs8::der::asn1::AnyRef;
use pkcs8::der::{Decode, Tag, Tagged};

use super::{Error, Result, asn1};

pub(super) struct Fields<'a> {
    pub(super) subject: AnyRef<'a>,
    /// The SubjectPublicKeyInfo.
    pub(super) key: AnyRef<'a>,
    /// The issuer and the validity, which a request lacks.
    pub(super) issued: Option<[AnyRef<'a>; 2]>,
}

impl<'a> Fields<'a> {
    pub(super) fn of(der: &'a [u8]) -> Result<Self> {
        let [signed, _algorithm, _signature] =
            asn1::exactly(AnyRef::from_der(der)?, "a certificate")?;
        let fields: Vec<AnyRef<'_>> = signed.decode_as()?;
        let is_tagged = |field: &AnyRef<'_>| field.tag().is_context_specific();
        // A certificate's version is tagged and optional; a request's is neither.
        match fields[usize::from(fields.first().is_some_and(is_tagged))..] {
            [_serial, _, issuer, validity, subject, key, ..] if validity.tag() == Tag::Sequence => {
                Ok(Self { subject, key, issued: Some([issuer, validity]) })
            }
            // The attributes are required, but some vendors leave them out and OpenSSL allows it.
            [_version, subject, key, ref attributes @ ..] if attributes.iter().all(is_tagged) => {
                Ok(Self { subject, key, issued: None })
            }
            _ => Err(Error::Structure("a certificate")),
        }
    }
}
