//! Making and loading the certified few-time keys of the online schemes.

use alloc::{vec, vec::Vec};

use super::{Expanded, PrivateKey, SharedKey, first_key, with_search_workspace};
use crate::{
    Error, KeyFault, Result, Scheme,
    arch::{Block, SecretBuffer, Simd},
    few_time::{ONLINE_PREFIX_LEN, Profile, Token, write_certified},
    ntru::{Basis, Workspace},
    rules::Salt,
    signing::{Draws, hedge::Purpose},
    verification::check_prefix,
};

/// Makes a few-time key in the form that `load` gives with its h, and its certified head.
fn issue<S: Simd, T>(
    simd: S,
    long_term: &PrivateKey,
    purpose: Purpose,
    randomness: &Salt,
    work: &mut Workspace,
    load: impl for<'w> Fn(&[u8], &'w mut Workspace) -> Result<(T, &'w [i16]), KeyFault>,
) -> Result<(T, Vec<u8>)> {
    let Expanded::Issuer(issuer) = long_term.expanded() else {
        return Err(Error::NotOnline(long_term.scheme()));
    };
    let (profile, uses) = (issuer.profile, long_term.encoded[ONLINE_PREFIX_LEN - 1]);
    let (salt, seed) = long_term.hedge.salt_and_seed_ahead(simd, purpose, randomness);
    let mut head = vec![0; profile.head_len()];
    let key = first_key(simd, profile.falcon, &seed, work, |encoded, work| {
        let (key, h) = load(encoded, work).ok()?;
        write_certified(profile, uses, h, &mut head);
        Some(key)
    })?;
    issuer.certify(simd, &salt, Draws::Hedged(&long_term.hedge, randomness), &mut head, work)?;
    Ok((key, head))
}

/// A new certified key that signs with Falcon's full sampler, and so may be copied and reused.
pub(crate) fn sampling_key<S: Simd>(
    simd: S,
    long_term: &PrivateKey,
    randomness: &Salt,
) -> Result<SharedKey> {
    let scheme = long_term.scheme();
    with_search_workspace(scheme.degree(), |work| {
        let (mut key, head) =
            issue(simd, long_term, Purpose::SamplingKey, randomness, work, |encoded, work| {
                PrivateKey::load(simd, scheme, &[], encoded, work)
            })?;
        key.head = Some(head);
        Ok(key.shared())
    })
}

/// Loads the head and the encoded key of a [`sampling_key`], one after the other.
pub(crate) fn load_sampling_key<S: Simd>(
    simd: S,
    scheme: Scheme,
    profile: &Profile,
    bytes: &[u8],
) -> Result<SharedKey, KeyFault> {
    let len = profile.head_len() + scheme.private_key_len() - ONLINE_PREFIX_LEN;
    let uses = check_prefix(scheme, bytes, len)?.0[ONLINE_PREFIX_LEN - 1];
    let (head, encoded) = bytes.split_at(profile.head_len());
    Workspace::try_with(profile.rules.degree, |work| {
        let (mut key, h) = PrivateKey::load(simd, scheme, &[], encoded, work)?;
        let mut own_head = head.to_vec();
        write_certified(profile, uses, h, &mut own_head);
        if own_head != head {
            return Err(KeyFault::Mismatch);
        }
        key.head = Some(own_head);
        Ok(key.shared())
    })
}

/// A certified key that signs behind masks.
pub(crate) struct MaskedKey {
    profile: &'static Profile,
    pub head: Vec<u8>,
    basis: SecretBuffer<Block>,
}

impl MaskedKey {
    /// `work` comes from [`with_search_workspace`].
    pub fn new<S: Simd>(
        simd: S,
        long_term: &PrivateKey,
        randomness: &Salt,
        work: &mut Workspace,
    ) -> Result<Self> {
        let profile = long_term.scheme().profile().ok_or(Error::NotOnline(long_term.scheme()))?;
        let (basis, head) =
            issue(simd, long_term, Purpose::MaskedKey, randomness, work, |encoded, work| {
                let mut basis = SecretBuffer::zeroed(Basis::blocks(profile.rules.n()));
                let h = Basis::expand(simd, profile.rules, encoded, &mut basis, work)?.h;
                Ok((basis, h))
            })?;
        Ok(Self { profile, head, basis })
    }

    #[inline]
    pub fn token(&self) -> Token<'_> {
        Token::view(self.profile, &self.basis)
    }
}
