//! The object identifiers that name schemes in key files. None of them is standard.

use alloc::{format, string::ToString, vec::Vec};

use pkcs8::der::{Tag, Tagged, asn1::AnyRef};
use pkcs8::{AlgorithmIdentifierRef, ObjectIdentifier};

use super::{Error, Result};
use crate::{Scheme, VerifyingKey, api::alias::Alias, scheme::Identifier};

const fn oid(dotted: &str) -> ObjectIdentifier {
    ObjectIdentifier::new_unwrap(dotted)
}

const fn under(parent: ObjectIdentifier, arc: u32) -> ObjectIdentifier {
    match parent.push_arc(arc) {
        Ok(child) => child,
        Err(_) => panic!("the identifier is too long"),
    }
}

/// Open Quantum Safe's experimental arc for Falcon, which Bouncy Castle shares.
const OQS: ObjectIdentifier = oid("1.3.9999.3");

/// NIST's arc for signature algorithms, where FN-DSA's identifiers will be.
const NIST: ObjectIdentifier = oid("2.16.840.1.101.3.4.3");

/// Lanner's own arc: the random UUID fc16e954-0a52-4374-92d9-d9f1ae1a772b, in pieces of 16, 16,
/// 16, 16, 16, 24 and 24 bits, under the arc that Microsoft leaves open for such identifiers.
/// The usual 2.25.UUID has a 128-bit arc, which `const-oid` and many other parsers refuse.
const LANNER: ObjectIdentifier =
    oid("1.2.840.113556.1.8000.2554.64534.59732.2642.17268.37593.14283182.1734443");

/// Identifiers that no new key gets. A key that comes with one keeps it.
const ALIASES: [(ObjectIdentifier, Scheme, Alias); 8] = [
    (under(OQS, 1), Scheme::Falcon512, Alias::FirstGeneration),
    (under(OQS, 4), Scheme::Falcon1024, Alias::FirstGeneration),
    (under(OQS, 6), Scheme::Falcon512, Alias::SecondGeneration),
    (under(OQS, 9), Scheme::Falcon1024, Alias::SecondGeneration),
    (under(OQS, 16), Scheme::Falcon512, Alias::Padded),
    (under(OQS, 19), Scheme::Falcon1024, Alias::Padded),
    (oid("1.3.6.1.4.1.54575.99.1.2"), Scheme::Falcon512, Alias::Vendor),
    (oid("1.3.6.1.4.1.54575.99.1.4"), Scheme::Falcon1024, Alias::Vendor),
];

/// The object identifier that Lanner gives a scheme's new keys.
pub const fn identifier(scheme: Scheme) -> ObjectIdentifier {
    match scheme.row().identifier() {
        Identifier::Oqs(arc) => under(OQS, arc),
        Identifier::Lanner(arc) => under(LANNER, arc),
    }
}

/// The object identifier that a key is written with: the one that it was read with, if any.
pub fn identifier_of(key: &VerifyingKey) -> ObjectIdentifier {
    let row = ALIASES.iter().find(|row| (row.1, Some(row.2)) == (key.scheme(), key.alias));
    row.map_or(identifier(key.scheme()), |row| row.0)
}

pub(super) const fn algorithm(oid: ObjectIdentifier) -> AlgorithmIdentifierRef<'static> {
    AlgorithmIdentifierRef { oid, parameters: None }
}

/// The scheme that an AlgorithmIdentifier names, which must be `expected` if that is given, and the
/// alias by which it does.
pub(super) fn scheme_of(
    algorithm: AnyRef<'_>,
    expected: Option<Scheme>,
) -> Result<(Scheme, Option<Alias>)> {
    let fields: Vec<AnyRef<'_>> = algorithm.decode_as()?;
    let (encoded, parameters) = (fields.split_first())
        .filter(|(first, _)| first.tag() == Tag::ObjectIdentifier)
        .ok_or(Error::Structure("an algorithm identifier"))?;
    let oid: ObjectIdentifier = encoded.decode_as().map_err(|_| Error::UnknownAlgorithm {
        identifier: format!("{:02x?}", &encoded.value()[..encoded.value().len().min(64)]),
        name: None,
    })?;
    let current = Scheme::ALL.into_iter().find(|&scheme| identifier(scheme) == oid);
    let aliased = ALIASES.iter().find(|row| row.0 == oid);
    let Some(found) = current.or(aliased.map(|row| row.1)) else {
        return Err(Error::UnknownAlgorithm {
            identifier: oid.to_string(),
            name: foreign_name(oid),
        });
    };
    if !parameters.iter().all(|parameter| parameter.is_null()) {
        return Err(Error::Structure("an algorithm without parameters"));
    }
    match expected {
        Some(expected) if expected != found => Err(Error::WrongScheme { expected, found }),
        _ => Ok((found, aliased.map(|row| row.2))),
    }
}

/// Names the algorithms that are most likely to be offered by mistake.
fn foreign_name(unknown: ObjectIdentifier) -> Option<&'static str> {
    Some(match (unknown.parent()?, unknown.arcs().last()?) {
        (OQS, 2 | 7 | 12 | 17) => "a hybrid of P-256 and Falcon-512",
        (OQS, 3 | 8 | 13 | 18) => "a hybrid of RSA-3072 and Falcon-512",
        (OQS, 5 | 10 | 15 | 20) => "a hybrid of P-521 and Falcon-1024",
        (NIST, 17..=19 | 32..=34) => "ML-DSA",
        (NIST, 20..=31 | 35..=46) => "SLH-DSA",
        (NIST, 47..) => "FN-DSA or another recent NIST scheme",
        _ if unknown == oid("1.2.840.113549.1.1.1") => "RSA",
        _ if unknown == oid("1.2.840.10045.2.1") => "an elliptic-curve key",
        _ if unknown == oid("1.3.101.112") => "Ed25519",
        _ => return None,
    })
}
