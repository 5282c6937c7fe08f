//! The choices in writing a key, with the names that every interface uses for them.

use core::{fmt, str::FromStr};

use super::Error;

/// How a key or signature is wrapped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Encoding {
    /// Base64 text between BEGIN and END lines.
    #[default]
    Pem,
    /// The binary ASN.1 structure.
    Der,
    /// The scheme's own bytes, which do not name the scheme.
    Raw,
    /// A line of text, as in SSH's `.pub` files. Only for public Falcon keys.
    Ssh,
}

/// What the `privateKey` field of a PKCS#8 structure holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// oqs-provider's: an OCTET STRING of the private key and then the public key.
    #[default]
    Oqs,
    /// oqs-provider's when built without the public key: an OCTET STRING of the private key.
    OqsPrivateOnly,
    /// Bouncy Castle's: a SEQUENCE of f, g, F and h.
    BouncyCastle,
    /// The private key with nothing around it.
    Bare,
    /// Entrust's: the private key and then the public key, with nothing around them.
    BareWithPublic,
    /// CryptoNext's: a SEQUENCE of the private key and the public key.
    CryptoNext,
}

/// How a private key is written. The default is oqs-provider's layout in PEM.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Format {
    /// The layout inside PKCS#8. A raw key has none.
    pub layout: Layout,
    /// The wrapping.
    pub encoding: Encoding,
}

/// Gives each value of a type its name, and reads the name back.
macro_rules! names {
    ($choice:ident, $unknown:ident: $($variant:ident = $name:literal),+ $(,)?) => {
        impl $choice {
            /// Every value, the default first.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The name that every interface uses.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name),+
                }
            }
        }

        impl fmt::Display for $choice {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.name())
            }
        }

        impl FromStr for $choice {
            type Err = Error;

            /// Parses a name in any letter case.
            fn from_str(name: &str) -> Result<Self, Error> {
                let named = Self::ALL.iter().find(|value| value.name().eq_ignore_ascii_case(name));
                named.copied().ok_or(Error::$unknown)
            }
        }
    };
}

names!(Encoding, UnknownEncoding: Pem = "pem", Der = "der", Raw = "raw", Ssh = "ssh");
names!(
    Layout, UnknownLayout:
    Oqs = "oqs",
    OqsPrivateOnly = "oqs-private-only",
    BouncyCastle = "bouncy-castle",
    Bare = "bare",
    BareWithPublic = "bare-with-public",
    CryptoNext = "cryptonext",
);
