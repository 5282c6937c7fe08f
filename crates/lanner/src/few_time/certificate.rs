//! Certifying a few-time key with the long-term key.

use super::{ONLINE_PREFIX_LEN, Profile};
use crate::{
    Form, Result,
    arch::{Block, Simd},
    encoding::keys::encode_public,
    falcon,
    ntru::Workspace,
    random::shake::Shake256,
    rules::Salt,
    signing::Draws,
};

/// What a certificate signs before the prefix and the few-time key.
pub(crate) const CERTIFICATE_CONTEXT: &[u8] = b"lanner-online-v1";

/// The long-term key of an online scheme.
///
/// **It signs certificates and nothing else, alone or in a batch.** Whoever could choose its message
/// would get a key of their own certified. So this type keeps its Falcon key to itself.
#[derive(Clone, Copy)]
pub(crate) struct Issuer<'a> {
    pub profile: &'static Profile,
    key: falcon::Key<'a>,
}

impl<'a> Issuer<'a> {
    /// The key that [`falcon::Key::expand`] wrote to this memory.
    #[inline]
    pub fn view(profile: &'static Profile, memory: &'a [Block]) -> Self {
        Self { profile, key: falcon::Key::view(profile.falcon.rules, memory) }
    }

    /// Completes a [head](Profile::head_len) that [`write_certified`] began.
    pub fn certify<S: Simd>(
        &self,
        simd: S,
        salt: &Salt,
        draws: Draws,
        head: &mut [u8],
        work: &mut Workspace,
    ) -> Result<()> {
        let (certified, certificate) = head.split_at_mut(self.profile.certified_len());
        let hash = &mut Shake256::of(simd, &[salt, CERTIFICATE_CONTEXT, certified]).finish();
        certificate.copy_from_slice(self.key.sign(
            simd,
            (salt, hash),
            draws,
            Form::Padded,
            work,
        )?);
        Ok(())
    }

    /// For the lab, whose keys are thrown away.
    #[cfg(any(feature = "lab", all(test, feature = "std")))]
    pub fn reveal(self) -> falcon::Key<'a> {
        self.key
    }
}

/// Writes the prefix and a few-time public key h at the start of a head.
pub(crate) fn write_certified(profile: &Profile, uses: u8, h: &[i16], head: &mut [u8]) {
    let (prefix, key) = head[..profile.certified_len()].split_at_mut(ONLINE_PREFIX_LEN);
    prefix.copy_from_slice(&[profile.byte, uses]);
    encode_public(h, key);
}
