//! Making a few-time key and certifying it with the long-term key.

use alloc::vec::Vec;

use crate::{
    Form, KeyFault, Result, Scheme,
    arch::Simd,
    encoding::keys::encode_public,
    ntru::Workspace,
    random::shake::Shake256,
    scheme::ONLINE_PREFIX_LEN,
    signing::PrivateKey,
    verification::{CERTIFICATE_CONTEXT, Rules, Salt, check_prefix},
};

/// The prefix and the few-time public key h: what a certificate signs.
fn certified(scheme: Scheme, prefix: &[u8], h: &[i16]) -> Vec<u8> {
    let mut certified = Vec::with_capacity(scheme.signature_len());
    certified.extend_from_slice(prefix);
    certified.resize(scheme.public_key_len(), 0);
    encode_public(&h[..scheme.degree()], &mut certified[ONLINE_PREFIX_LEN..]);
    certified
}

/// Makes a few-time key in the form that `load` gives, and the head of its signatures: the prefix,
/// its public key and the certificate. `work` comes from [`Workspace::for_search`], and `load`
/// leaves h in it.
pub(super) fn issue<S: Simd, T>(
    simd: S,
    issuer: &PrivateKey,
    purpose: &[u8; 7],
    randomness: &Salt,
    work: &mut Workspace,
    load: impl Fn(&[u8], &mut Workspace) -> Result<T, KeyFault>,
) -> Result<(T, Vec<u8>)> {
    let (scheme, prefix) = (*issuer.scheme, &issuer.encoded[..ONLINE_PREFIX_LEN]);
    let (salt, seed) = issuer.hedge.salt_and_seed_ahead(simd, purpose, randomness);
    let (key, mut head) = PrivateKey::search(simd, scheme, &seed, work, |key, work| {
        Some((load(key, work).ok()?, certified(scheme, prefix, work.point)))
    })?;
    let hash = &mut Shake256::of(simd, &[&salt, CERTIFICATE_CONTEXT, &head]).finish();
    head.extend(issuer.sign(simd, randomness, &salt, hash, Form::Padded, work)?);
    Ok((key, head))
}

fn load_few_time<S: Simd>(
    simd: S,
    scheme: Scheme,
    key: &[u8],
    work: &mut Workspace,
) -> Result<PrivateKey, KeyFault> {
    let key = PrivateKey::load(simd, scheme, &[], key, work)?;
    Ok(PrivateKey { rules: Rules::of_message(scheme), ..key })
}

/// A new certified key that signs with Falcon's full sampler, and so may be copied and reused.
pub(crate) fn stored_key<S: Simd>(
    simd: S,
    issuer: &PrivateKey,
    randomness: &Salt,
) -> Result<PrivateKey> {
    let load = |key: &[u8], work: &mut Workspace| load_few_time(simd, *issuer.scheme, key, work);
    Workspace::for_search(issuer.scheme.degree(), |work| {
        let (key, head) = issue(simd, issuer, b"stored ", randomness, work, load)?;
        Ok(PrivateKey { head, ..key })
    })
}

/// Loads the head and private key of a [`stored_key`], one after the other.
pub(crate) fn load_stored_key<S: Simd>(
    simd: S,
    scheme: Scheme,
    bytes: &[u8],
) -> Result<PrivateKey, KeyFault> {
    let head_len = scheme.signature_len() - Rules::of_message(scheme).padded_len;
    let (prefix, _) =
        check_prefix(scheme, bytes, head_len + scheme.private_key_len() - ONLINE_PREFIX_LEN)?;
    let (head, key) = bytes.split_at(head_len);
    Workspace::with(scheme.degree(), |work| {
        let key = load_few_time(simd, scheme, key, work)?;
        if !head.starts_with(&certified(scheme, prefix, work.point)) {
            return Err(KeyFault::Mismatch);
        }
        Ok(PrivateKey { head: head.to_vec(), ..key })
    })
}
