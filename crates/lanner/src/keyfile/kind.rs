//! What a file holds.

use core::fmt;

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A private key, encrypted or not.
    PrivateKey,
    /// A public key.
    PublicKey,
    /// An X.509 certificate. It is only a container for its public key.
    Certificate,
    /// A request for a certificate (PKCS#10), likewise.
    Request,
    /// A signature: detached, or in any shape that [`repair`](crate::repair) takes.
    Signature,
}

impl Kind {
    /// Whether this is a certificate or a request for one.
    pub const fn is_certificate(self) -> bool {
        matches!(self, Self::Certificate | Self::Request)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::PrivateKey => "private key",
            Self::PublicKey => "public key",
            Self::Certificate => "certificate",
            Self::Request => "certificate request",
            Self::Signature => "signature",
        })
    }
}
