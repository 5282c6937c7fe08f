//! What the key really signs: the *data block*.
//!
//! It is the six bytes `SSHSIG` and four strings: the namespace, an empty reserved field, the name
//! of a hash function, and that function's digest of the message.

use alloc::{string::String, vec::Vec};
use core::str::FromStr;

use sha2::{Digest, Sha256, Sha512};

use super::Error;
use crate::{Scheme, keyfile::openssh::join_strings};

/// Opens both the data block and the signature.
pub(super) const MAGIC: &[u8] = b"SSHSIG";

const STRINGS: u8 = 4;

/// The function that hashes the message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hash {
    /// SHA-256.
    Sha256,
    /// SHA-512.
    Sha512,
}

impl Hash {
    /// The one whose collisions are as hard to find as the scheme is to break: SHA-256 at degree
    /// 512, and SHA-512 at 1024.
    pub fn for_scheme(scheme: Scheme) -> Self {
        match scheme.key_rules().degree {
            crate::ring::Degree::N512 => Self::Sha256,
            crate::ring::Degree::N1024 => Self::Sha512,
        }
    }

    /// Its name in a signature.
    pub fn name(self) -> &'static str {
        match self {
            Self::Sha256 => "sha256",
            Self::Sha512 => "sha512",
        }
    }
}

impl FromStr for Hash {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        ([Self::Sha256, Self::Sha512].into_iter().find(|hash| hash.name() == name))
            .ok_or_else(|| Error::UnknownHash(name.into()))
    }
}

/// A data block whose message is still being hashed.
pub(super) struct DataBlock {
    pub namespace: String,
    hasher: Hasher,
}

enum Hasher {
    Sha256(Sha256),
    Sha512(Sha512),
}

impl DataBlock {
    pub fn new(namespace: &str, hash: Hash) -> Self {
        let hasher = match hash {
            Hash::Sha256 => Hasher::Sha256(Sha256::new()),
            Hash::Sha512 => Hasher::Sha512(Sha512::new()),
        };
        Self { namespace: namespace.into(), hasher }
    }

    pub fn hash(&self) -> Hash {
        match self.hasher {
            Hasher::Sha256(_) => Hash::Sha256,
            Hasher::Sha512(_) => Hash::Sha512,
        }
    }

    pub fn update(&mut self, piece: &[u8]) {
        match &mut self.hasher {
            Hasher::Sha256(hasher) => hasher.update(piece),
            Hasher::Sha512(hasher) => hasher.update(piece),
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let digest = match &self.hasher {
            Hasher::Sha256(hasher) => hasher.clone().finalize().to_vec(),
            Hasher::Sha512(hasher) => hasher.clone().finalize().to_vec(),
        };
        let strings = [self.namespace.as_bytes(), b"", self.hash().name().as_bytes(), &digest];
        [MAGIC, &join_strings(&strings)].concat()
    }
}

/// Tells whether a message that arrives in pieces is the data block of an SSH signature.
///
/// Anyone can frame a plain signature of a data block as an SSH signature. So whoever signs other
/// people's bytes with a key that is also trusted for commits must refuse such a message.
#[derive(Clone, Copy, Debug)]
pub struct DataBlockDetector {
    expecting: Expecting,
    strings_begun: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Expecting {
    /// The rest of the magic.
    Magic(&'static [u8]),
    /// The rest of a string's length, of which `read` bytes made `value`.
    Length { read: u8, value: u32 },
    /// This many more bytes of a string.
    Contents(u32),
    /// The end: the message so far is a data block.
    End,
    /// Nothing: the message is no data block, however it goes on.
    Nothing,
}

impl Default for DataBlockDetector {
    fn default() -> Self {
        Self { expecting: Expecting::Magic(MAGIC), strings_begun: 0 }
    }
}

impl DataBlockDetector {
    /// Takes the next piece of the message. The time does not depend on the piece's length.
    pub fn update(&mut self, mut piece: &[u8]) {
        while let Some(&byte) = piece.first() {
            let mut taken = 1;
            self.expecting = match self.expecting {
                Expecting::Magic(&[last]) if byte == last => self.next_string(),
                Expecting::Magic([next, rest @ ..]) if byte == *next => Expecting::Magic(rest),
                Expecting::Length { read, value } => match (read, value << 8 | u32::from(byte)) {
                    (3, len) => self.contents(len),
                    (_, value) => Expecting::Length { read: read + 1, value },
                },
                Expecting::Contents(left) => {
                    taken = piece.len().min(left as usize);
                    self.contents(left - taken as u32)
                }
                Expecting::Magic(_) | Expecting::End | Expecting::Nothing => {
                    taken = piece.len();
                    Expecting::Nothing
                }
            };
            piece = &piece[taken..];
        }
    }

    /// Whether the pieces so far make up exactly one data block.
    pub fn is_data_block(&self) -> bool {
        self.expecting == Expecting::End
    }

    fn contents(&mut self, left: u32) -> Expecting {
        if left == 0 { self.next_string() } else { Expecting::Contents(left) }
    }

    fn next_string(&mut self) -> Expecting {
        if self.strings_begun == STRINGS {
            return Expecting::End;
        }
        self.strings_begun += 1;
        Expecting::Length { read: 0, value: 0 }
    }
}
