//! The traits of `pkcs8` and `spki`, for the typed keys. Their errors cannot carry Lanner's
//! causes; the functions of this module's parent tell more.

use pkcs8::der::asn1::{AnyRef, BitString};
use pkcs8::der::{self, Decode, Encode};
use pkcs8::spki::{
    self, AssociatedAlgorithmIdentifier, SignatureAlgorithmIdentifier, SignatureBitStringEncoding,
};
use pkcs8::{
    AlgorithmIdentifierRef, Document, EncodePrivateKey, EncodePublicKey, KeyError,
    PrivateKeyInfoRef, SecretDocument, SubjectPublicKeyInfoRef,
};

use super::{Encoding, Error, Layout, Result, identifier, layout, private, public};
use crate::typed::{Parameters, Signature, SigningKey, VerifyingKey};

/// One identifier names both a scheme's keys and its signatures.
macro_rules! identified {
    ($($key:ident),*) => {$(
        impl<P: Parameters> AssociatedAlgorithmIdentifier for $key<P> {
            type Params = AnyRef<'static>;
            const ALGORITHM_IDENTIFIER: AlgorithmIdentifierRef<'static> =
                identifier::algorithm(identifier(P::SCHEME));
        }

        impl<P: Parameters> SignatureAlgorithmIdentifier for $key<P> {
            type Params = AnyRef<'static>;
            const SIGNATURE_ALGORITHM_IDENTIFIER: AlgorithmIdentifierRef<'static> =
                identifier::algorithm(identifier(P::SCHEME));
        }
    )*};
}

identified!(SigningKey, VerifyingKey);

/// A certificate, request or revocation list holds the detached signature as it is.
impl<P: Parameters> SignatureBitStringEncoding for Signature<P> {
    fn to_bitstring(&self) -> der::Result<BitString> {
        BitString::from_bytes(self.as_ref())
    }
}

/// This also provides `DecodePrivateKey`.
impl<P: Parameters> TryFrom<PrivateKeyInfoRef<'_>> for SigningKey<P> {
    type Error = pkcs8::Error;

    fn try_from(info: PrivateKeyInfoRef<'_>) -> pkcs8::Result<Self> {
        let decode = || -> Result<Self> {
            let (key, _) = private::from_pkcs8(&layout::secret_der(&info)?, Some(P::SCHEME))?;
            Ok(key.try_into()?)
        };
        decode().map_err(|error| match spki_error(error, info.algorithm) {
            spki::Error::KeyMalformed => KeyError::Invalid.into(),
            other => other.into(),
        })
    }
}

impl<P: Parameters> EncodePrivateKey for SigningKey<P> {
    fn to_pkcs8_der(&self) -> pkcs8::Result<SecretDocument> {
        let der = private::to_pkcs8(self.as_ref(), Layout::default());
        Ok(der.map_err(|_| KeyError::Invalid)?[..].try_into()?)
    }
}

/// This also provides `DecodePublicKey`.
impl<P: Parameters> TryFrom<SubjectPublicKeyInfoRef<'_>> for VerifyingKey<P> {
    type Error = spki::Error;

    fn try_from(info: SubjectPublicKeyInfoRef<'_>) -> spki::Result<Self> {
        let decode = || -> Result<Self> {
            let key = public::from_info(AnyRef::from_der(&info.to_der()?)?, Some(P::SCHEME))?;
            Ok(key.try_into()?)
        };
        decode().map_err(|error| spki_error(error, info.algorithm))
    }
}

impl<P: Parameters> EncodePublicKey for VerifyingKey<P> {
    fn to_public_key_der(&self) -> spki::Result<Document> {
        let der = public::encode_verifying_key(self.as_ref(), Encoding::Der);
        Ok(der.map_err(|_| spki::Error::KeyMalformed)?.try_into()?)
    }
}

fn spki_error(
    error: Error,
    AlgorithmIdentifierRef { oid, .. }: AlgorithmIdentifierRef<'_>,
) -> spki::Error {
    match error {
        Error::UnknownAlgorithm { .. } | Error::WrongScheme { .. } => {
            spki::Error::OidUnknown { oid }
        }
        _ => spki::Error::KeyMalformed,
    }
}
