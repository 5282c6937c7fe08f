//! Keys and signatures whose scheme is part of their type, with the traits of [`signature`].
//!
//! ```
//! use lanner::falcon512::SigningKey;
//! use lanner::signature::{Keypair, Signer, Verifier};
//!
//! let key = SigningKey::generate()?;
//! let signature = key.sign(b"firmware");
//! assert!(key.verifying_key().verify(b"firmware", &signature).is_ok());
//! # Ok::<(), lanner::Error>(())
//! ```
//!
//! Each key wraps the run-time key of the same name. `as_ref` lends that, for streams, forms,
//! batches and presignatures.

use core::{fmt, marker::PhantomData};

#[cfg(feature = "alloc")]
use rand_core::TryCryptoRng;

use super::verifying_key::{Bytes, MAX_SIGNATURE_LEN};
use crate::{Error, KeyFault, Result, Scheme};

/// A type that names a scheme.
pub trait Parameters:
    sealed::Sealed + Copy + fmt::Debug + Eq + core::hash::Hash + Send + Sync + 'static
{
    /// The scheme.
    const SCHEME: Scheme;
}

mod sealed {
    pub trait Sealed {}
}

macro_rules! schemes {
    ($($module:ident $marker:ident $name:literal,)*) => {$(
        #[doc = concat!("Names ", $name, ".")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $marker {}

        impl sealed::Sealed for $marker {}

        impl Parameters for $marker {
            const SCHEME: Scheme = Scheme::$marker;
        }

        #[doc = concat!($name, " in the type system: see [`typed`](crate::typed).")]
        pub mod $module {
            #[cfg(feature = "alloc")]
            #[doc = concat!("A private key of ", $name, ".")]
            pub type SigningKey = super::SigningKey<super::$marker>;
            #[doc = concat!("A public key of ", $name, ".")]
            pub type VerifyingKey = super::VerifyingKey<super::$marker>;
            #[doc = concat!("A signature of ", $name, ".")]
            pub type Signature = super::Signature<super::$marker>;
        }
    )*};
}

schemes! {
    falcon512 Falcon512 "Falcon-512",
    falcon1024 Falcon1024 "Falcon-1024",
    solmae512 Solmae512 "SOLMAE-512",
    solmae1024 Solmae1024 "SOLMAE-1024",
}
#[cfg(feature = "algorand")]
schemes! {
    algorand_falcon1024 AlgorandFalcon1024 "Algorand's Falcon-1024",
}

impl From<Error> for signature::Error {
    fn from(_cause: Error) -> Self {
        #[cfg(feature = "alloc")]
        return Self::from_source(_cause);
        #[cfg(not(feature = "alloc"))]
        Self::new()
    }
}

/// Conversions between a typed key and the run-time key that it wraps.
macro_rules! wraps {
    ($key:ident, $invalid:path) => {
        impl<P: Parameters> $key<P> {
            /// Reads a raw key.
            ///
            /// # Errors
            /// If the bytes are no such key of this scheme.
            pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
                Ok(Self(crate::$key::from_bytes(P::SCHEME, bytes)?, PhantomData))
            }

            /// The raw key.
            pub fn as_bytes(&self) -> &[u8] {
                self.0.as_bytes()
            }
        }

        impl<P> AsRef<crate::$key> for $key<P> {
            fn as_ref(&self) -> &crate::$key {
                &self.0
            }
        }

        impl<P> From<$key<P>> for crate::$key {
            fn from(key: $key<P>) -> Self {
                key.0
            }
        }

        impl<P: Parameters> TryFrom<crate::$key> for $key<P> {
            type Error = Error;

            fn try_from(key: crate::$key) -> Result<Self> {
                match key.scheme() {
                    scheme if scheme == P::SCHEME => Ok(Self(key, PhantomData)),
                    found => Err($invalid(KeyFault::Scheme { expected: P::SCHEME, found })),
                }
            }
        }
    };
}

/// A public key of one scheme.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct VerifyingKey<P>(crate::VerifyingKey, PhantomData<P>);

wraps!(VerifyingKey, Error::InvalidPublicKey);

impl<P: Parameters> signature::Verifier<Signature<P>> for VerifyingKey<P> {
    fn verify(&self, message: &[u8], signature: &Signature<P>) -> signature::Result<()> {
        // Without a source, which would allocate.
        self.0.verify(message, signature.as_ref()).map_err(|_| signature::Error::new())
    }
}

/// A private key of one scheme.
#[cfg(feature = "alloc")]
#[derive(Clone, Debug)]
pub struct SigningKey<P>(crate::SigningKey, PhantomData<P>);

#[cfg(feature = "alloc")]
wraps!(SigningKey, Error::InvalidPrivateKey);

#[cfg(feature = "alloc")]
impl<P: Parameters> SigningKey<P> {
    /// See [`crate::SigningKey::generate`].
    ///
    /// # Errors
    /// [`Error::Randomness`].
    #[cfg(feature = "std")]
    pub fn generate() -> Result<Self> {
        crate::SigningKey::generate(P::SCHEME)?.try_into()
    }

    /// See [`crate::SigningKey::generate_with_rng`].
    ///
    /// # Errors
    /// [`Error::Randomness`].
    pub fn generate_with_rng(rng: &mut (impl TryCryptoRng + ?Sized)) -> Result<Self> {
        crate::SigningKey::generate_with_rng(P::SCHEME, rng)?.try_into()
    }

    /// See [`crate::SigningKey::from_seed`].
    ///
    /// # Errors
    /// [`Error::SeedLength`].
    pub fn from_seed(seed: &[u8]) -> Result<Self> {
        crate::SigningKey::from_seed(P::SCHEME, seed)?.try_into()
    }
}

#[cfg(feature = "alloc")]
impl<P: Parameters> signature::Keypair for SigningKey<P> {
    type VerifyingKey = VerifyingKey<P>;

    fn verifying_key(&self) -> VerifyingKey<P> {
        VerifyingKey(self.0.verifying_key().clone(), PhantomData)
    }
}

#[cfg(feature = "std")]
impl<P: Parameters> signature::Signer<Signature<P>> for SigningKey<P> {
    fn try_sign(&self, message: &[u8]) -> signature::Result<Signature<P>> {
        Signature::try_from(&*self.0.sign(message)?)
    }
}

#[cfg(feature = "alloc")]
impl<P: Parameters> signature::RandomizedSigner<Signature<P>> for SigningKey<P> {
    fn try_sign_with_rng<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        message: &[u8],
    ) -> signature::Result<Signature<P>> {
        Signature::try_from(&*self.0.sign_with_rng(rng, message)?)
    }
}

#[cfg(feature = "alloc")]
impl<P> zeroize::ZeroizeOnDrop for SigningKey<P> {}

/// A compressed or padded signature of one scheme, with the right length and header.
#[derive(Clone)]
pub struct Signature<P>(Bytes<MAX_SIGNATURE_LEN>, PhantomData<P>);

impl<P> AsRef<[u8]> for Signature<P> {
    fn as_ref(&self) -> &[u8] {
        self.0.as_slice()
    }
}

impl<P: Parameters> TryFrom<&[u8]> for Signature<P> {
    type Error = signature::Error;

    fn try_from(bytes: &[u8]) -> signature::Result<Self> {
        P::SCHEME.message_rules().check_frame(bytes).map_err(Error::from)?;
        Ok(Self(Bytes::new(bytes), PhantomData))
    }
}

impl<P: Parameters> signature::SignatureEncoding for Signature<P> {
    type Repr = Self;
}

impl<P> PartialEq for Signature<P> {
    fn eq(&self, other: &Self) -> bool {
        self.as_ref() == other.as_ref()
    }
}

impl<P> Eq for Signature<P> {}

impl<P: Parameters> fmt::Debug for Signature<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Signature({}, ", P::SCHEME)?;
        self.as_ref().iter().try_for_each(|byte| write!(f, "{byte:02x}"))?;
        f.write_str(")")
    }
}
