//! The framing of an SSH signature, and the making and checking of one.
//!
//! Inside the armor are the six bytes `SSHSIG`, the version 1 in four bytes, and five strings: the
//! signer's key, the namespace, a reserved field, the name of the hash, and the signature proper.
//! That is two strings again: the key type, and a compressed Falcon signature of the data block.

use alloc::{string::String, vec::Vec};
use core::fmt;

use base64ct::{Base64, Encoding as _};

use super::data_block::{DataBlock, MAGIC};
use super::{Error, Hash, Result};
use crate::api::write_by_update;
use crate::keyfile::openssh::{self, join_strings, split_strings, take_string};
use crate::{Form, SignatureFault, SigningKey, VerifyingKey, keyfile, text};

/// Bytes in the longest namespace that is signed for.
pub const MAX_NAMESPACE_LEN: usize = 1 << 16;

const VERSION: u32 = 1;

const BEGIN: &str = "-----BEGIN SSH SIGNATURE-----";
const END: &str = "-----END SSH SIGNATURE-----";

/// The width of `ssh-keygen`'s armor.
const LINE_LEN: usize = 70;

/// Signs a message for the purpose `namespace`, and returns the signature as text.
///
/// # Errors
/// As [`Signer::new`] and [`Signer::finish`].
pub fn sign(key: &SigningKey, namespace: &str, message: &[u8]) -> Result<String> {
    let mut signer = Signer::new(key, namespace)?;
    signer.update(message);
    signer.finish()
}

/// An SSH signature in progress, of a message that arrives in pieces, in constant memory.
#[must_use = "nothing is signed until `finish` is called"]
pub struct Signer<'a> {
    key: &'a SigningKey,
    key_type: &'static str,
    block: DataBlock,
}

impl<'a> Signer<'a> {
    /// Starts a signature for the purpose `namespace`, with [the scheme's hash](Hash::for_scheme).
    ///
    /// # Errors
    /// If the namespace is empty or too long, or the key is not a Falcon key.
    pub fn new(key: &'a SigningKey, namespace: &str) -> Result<Self> {
        Self::with_hash(key, namespace, Hash::for_scheme(key.scheme()))
    }

    /// [`Self::new`], with a given hash.
    ///
    /// # Errors
    /// As [`Self::new`].
    pub fn with_hash(key: &'a SigningKey, namespace: &str, hash: Hash) -> Result<Self> {
        check_namespace(namespace)?;
        let key_type = openssh::key_type(key.scheme())?;
        Ok(Self { key, key_type, block: DataBlock::new(namespace, hash) })
    }

    /// Takes the next piece of the message.
    pub fn update(&mut self, piece: &[u8]) {
        self.block.update(piece);
    }

    /// The signature, as the text of a `.sig` file.
    ///
    /// # Errors
    /// If the operating system's random source fails.
    pub fn finish(self) -> Result<String> {
        let falcon = self.key.sign_as(Form::Compressed, &self.block.to_bytes())?;
        let strings = join_strings(&[
            &openssh::encode_blob(self.key.verifying_key())?,
            self.block.namespace.as_bytes(),
            b"",
            self.block.hash().name().as_bytes(),
            &join_strings(&[self.key_type.as_bytes(), &falcon]),
        ]);
        Ok(armor(&[MAGIC, &VERSION.to_be_bytes(), &strings].concat()))
    }
}

write_by_update!(Signer<'_>);

impl fmt::Debug for Signer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Signer").field("namespace", &self.block.namespace).finish_non_exhaustive()
    }
}

pub(super) fn check_namespace(namespace: &str) -> Result<()> {
    let is_valid = (1..=MAX_NAMESPACE_LEN).contains(&namespace.len()) && !namespace.contains('\0');
    if is_valid { Ok(()) } else { Err(Error::Namespace) }
}

fn armor(framed: &[u8]) -> String {
    let base64 = Base64::encode_string(framed);
    let mut text = String::from(BEGIN) + "\n";
    for start in (0..base64.len()).step_by(LINE_LEN) {
        text += &base64[start..base64.len().min(start + LINE_LEN)];
        text += "\n";
    }
    text + END + "\n"
}

/// Whether a file is one SSH signature by a Falcon key, with nothing around it that replacing the
/// file would lose.
pub fn is_signature(file: &[u8]) -> bool {
    Signature::decode(file).is_ok() && {
        let text = text::to_utf8(file);
        let body = text.trim_ascii().strip_prefix(BEGIN.as_bytes());
        body.and_then(|it| it.strip_suffix(END.as_bytes())).is_some_and(|it| !it.contains(&b'-'))
    }
}

/// An SSH signature whose framing is sound. Nothing that it says has been verified.
#[derive(Clone, Debug)]
pub struct Signature {
    key: VerifyingKey,
    namespace: String,
    hash: Hash,
    falcon: Vec<u8>,
}

impl Signature {
    /// Reads the text of a `.sig` file.
    ///
    /// # Errors
    /// [`Error::NotSsh`], [`Error::OtherAlgorithm`], or what is wrong with its framing.
    pub fn decode(file: &[u8]) -> Result<Self> {
        let framed = match openssh::unarmor_signature(file) {
            Err(keyfile::Error::Pem(fault)) => Err(Error::Malformed(fault)),
            framed => framed?.ok_or(Error::NotSsh),
        }?;
        let (&version, strings) = (framed.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk))
            .ok_or(Error::Malformed("it does not start with SSHSIG and a version"))?;
        if u32::from_be_bytes(version) != VERSION {
            return Err(Error::Malformed("its version is not 1"));
        }
        // The protocol has readers ignore the reserved field.
        let [blob, namespace, _reserved, hash, proper] = split_strings(strings)
            .ok_or(Error::Malformed("it is cut short, or has stray bytes"))?;

        let key_type = take_string(&mut &*blob).ok_or(Error::Malformed("it holds no key"))?;
        let scheme = openssh::scheme_of(key_type)
            .ok_or_else(|| Error::OtherAlgorithm(String::from_utf8_lossy(key_type).into()))?;
        let key = (openssh::decode_blob(scheme, blob)).map_err(|error| match error {
            keyfile::Error::SshKey(_) | keyfile::Error::Key(crate::Error::InvalidPublicKey(_)) => {
                Error::Malformed("the key in it is damaged")
            }
            other => other.into(),
        })?;
        let falcon = match split_strings(proper) {
            Some([signature_type, falcon]) if signature_type == key_type => falcon.to_vec(),
            _ => return Err(Error::Malformed("it holds no signature of its key's type")),
        };
        let namespace = (str::from_utf8(namespace))
            .map_err(|_| Error::Malformed("its namespace is not UTF-8"))?;
        let hash = String::from_utf8_lossy(hash).parse()?;
        Ok(Self { key, namespace: namespace.into(), hash, falcon })
    }

    /// The key that it claims to be from. Anyone can sign with a key of their own, so this is for
    /// looking up and reporting, and never a reason for trust.
    pub fn claimed_key(&self) -> &VerifyingKey {
        &self.key
    }

    /// The purpose that it claims to be for.
    pub fn namespace(&self) -> &str {
        &self.namespace
    }

    /// The function that hashes its message.
    pub fn hash(&self) -> Hash {
        self.hash
    }
}

/// The check of an SSH signature in progress, in constant memory.
#[must_use = "nothing is verified until `finish` is called"]
pub struct Verifier<'a> {
    signature: &'a Signature,
    block: DataBlock,
}

impl<'a> Verifier<'a> {
    /// Starts checking that `signature` is by `key`, for the purpose `namespace`.
    ///
    /// # Errors
    /// [`Error::UnknownKey`], [`Error::OtherPurpose`] or [`Error::Namespace`].
    pub fn new(key: &VerifyingKey, signature: &'a Signature, namespace: &str) -> Result<Self> {
        check_namespace(namespace)?;
        if *key != signature.key {
            return Err(Error::unknown_key(&signature.key, None));
        }
        if namespace != signature.namespace {
            let (expected, found) = (namespace.into(), signature.namespace.clone());
            return Err(Error::OtherPurpose { expected, found });
        }
        Ok(Self { signature, block: DataBlock::new(namespace, signature.hash) })
    }

    /// Takes the next piece of the message.
    pub fn update(&mut self, piece: &[u8]) {
        self.block.update(piece);
    }

    /// Gives the verdict.
    ///
    /// # Errors
    /// [`Error::ChangedContent`], or what is wrong with the Falcon signature's encoding.
    pub fn finish(self) -> Result<()> {
        let Signature { key, falcon, .. } = self.signature;
        key.verify_as(Form::Compressed, &self.block.to_bytes(), falcon).map_err(|error| match error
        {
            crate::Error::InvalidSignature(SignatureFault::Mismatch) => Error::ChangedContent,
            other => other.into(),
        })
    }
}

write_by_update!(Verifier<'_>);

impl fmt::Debug for Verifier<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Verifier").field("signature", self.signature).finish_non_exhaustive()
    }
}
