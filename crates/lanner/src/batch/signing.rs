//! Batch signing and key generation.

use alloc::{vec, vec::Vec};

use rand_core::TryCryptoRng;
use zeroize::{Zeroize, Zeroizing};

use super::{
    Stream, Threads,
    lengths::{LONG, share_by_length},
};
use crate::{
    Error, Family, Form, Result, Signer, SigningKey,
    arch::{Engine, dispatch},
    prepared::Group,
    rules::Salt,
};

/// Messages whose randomness is drawn at a time.
const DRAW_LEN: usize = 4096;

/// Signs each message, as [`SigningKey::sign`] would.
///
/// # Errors
/// [`Error::Randomness`] or [`Error::Threads`].
#[cfg(feature = "std")]
pub fn sign(
    key: &SigningKey,
    messages: &[impl AsRef<[u8]> + Sync],
    threads: Threads,
) -> Result<Vec<Vec<u8>>> {
    sign_as(key.default_form(), key, messages, threads)
}

/// [`sign`], in a given form.
///
/// # Errors
/// As [`sign`], or [`Error::UnsupportedForm`].
#[cfg(feature = "std")]
pub fn sign_as(
    form: Form,
    key: &SigningKey,
    messages: &[impl AsRef<[u8]> + Sync],
    threads: Threads,
) -> Result<Vec<Vec<u8>>> {
    sign_with_rng(&mut getrandom::SysRng, form, key, messages, threads)
}

/// [`sign_as`], with 40 bytes of the caller's randomness for each message, in order.
///
/// # Errors
/// As [`sign_as`].
pub fn sign_with_rng(
    rng: &mut (impl TryCryptoRng + ?Sized),
    form: Form,
    key: &SigningKey,
    messages: &[impl AsRef<[u8]> + Sync],
    threads: Threads,
) -> Result<Vec<Vec<u8>>> {
    key.scheme().check_form(form)?;
    let mut signatures = vec![Vec::new(); messages.len()];
    let mut randomness = Zeroizing::new(vec![0; size_of::<Salt>() * messages.len().min(DRAW_LEN)]);
    for (messages, signatures) in messages.chunks(DRAW_LEN).zip(signatures.chunks_mut(DRAW_LEN)) {
        let randomness = &mut randomness[..size_of::<Salt>() * messages.len()];
        rng.try_fill_bytes(randomness).map_err(|_| Error::Randomness)?;
        let randomness = randomness.as_chunks().0;
        if messages.iter().any(|message| message.as_ref().len() >= LONG) {
            let message = &|i: usize| messages[i].as_ref();
            sign_by_length(key, form, randomness, message, signatures, threads)?;
            continue;
        }
        threads.share(signatures, run_len(key, messages.len()), &|start, signatures| {
            sign_run(key, form, &randomness[start..], &|i| messages[start + i].as_ref(), signatures)
        })?;
    }
    Ok(signatures)
}

/// [`sign_run`] for a batch with long messages, which must share lanes with each other.
fn sign_by_length<'a>(
    key: &SigningKey,
    form: Form,
    randomness: &[Salt],
    message: &(dyn Fn(usize) -> &'a [u8] + Sync),
    signatures: &mut [Vec<u8>],
    threads: Threads,
) -> Result<()> {
    let lengths = (0..signatures.len()).map(|i| (i, message(i).len())).collect();
    let most = run_len(key, signatures.len()).max(Group::LEN);
    let signed = share_by_length(threads, lengths, most, &|indices| {
        let randomness = Zeroizing::new(Vec::from_iter(indices.iter().map(|&i| randomness[i])));
        let mut signatures = vec![Vec::new(); indices.len()];
        sign_run(key, form, &randomness, &|i| message(indices[i]), &mut signatures)?;
        Ok(signatures)
    })?;
    signed.for_each(|(i, signature)| signatures[i] = signature);
    Ok(())
}

/// Messages that a thread takes at a time: in a long batch, enough to repay setting up a [`Group`].
fn run_len(key: &SigningKey, messages: usize) -> usize {
    match key.scheme().family() {
        Family::Online | Family::Deterministic => 1,
        Family::Falcon | Family::Solmae => Group::LEN * (messages / 32).clamp(1, 8),
    }
}

pub(crate) fn sign_run<'a>(
    key: &SigningKey,
    form: Form,
    randomness: &[Salt],
    message: &dyn Fn(usize) -> &'a [u8],
    signatures: &mut [Vec<u8>],
) -> Result<()> {
    let engine = Engine::for_signing()?;
    let is_worthwhile = |signatures: &[Vec<u8>]| signatures.len() >= Group::WORTHWHILE;
    let mut group = is_worthwhile(signatures).then(|| Group::new(&key.private)).flatten();
    for (start, signatures) in (0..).step_by(Group::LEN).zip(signatures.chunks_mut(Group::LEN)) {
        let (randomness, message) = (&randomness[start..], &|i| message(start + i));
        match group.as_mut().filter(|_| is_worthwhile(signatures)) {
            Some(group) => {
                dispatch!(engine, |simd| group.sign(simd, randomness, message, form, signatures))?;
            }
            None => sign_each(key, form, randomness, message, signatures)?,
        }
    }
    Ok(())
}

/// Signs without a [`Group`]. The messages are still hashed together.
fn sign_each<'a>(
    key: &SigningKey,
    form: Form,
    randomness: &[Salt],
    message: &dyn Fn(usize) -> &'a [u8],
    signatures: &mut [Vec<u8>],
) -> Result<()> {
    let mut signers = Vec::with_capacity(signatures.len());
    for &randomness in &randomness[..signatures.len()] {
        signers.push(key.signer_from(randomness.into())?);
    }
    let pieces = signers.iter_mut().enumerate().map(|(i, signer)| (signer, message(i)));
    Signer::update_together(&mut Vec::from_iter(pieces));
    let outcome = (signers.drain(..).zip(signatures))
        .try_for_each(|(signer, signature)| signer.finish_as(form).map(|made| *signature = made));
    // Each signer that moved out left a copy of its randomness.
    signers.spare_capacity_mut().zeroize();
    outcome
}

/// Makes `count` keys from the operating system's randomness.
///
/// # Errors
/// [`Error::Randomness`] or [`Error::Threads`].
#[cfg(feature = "std")]
pub fn generate(
    spec: impl Into<crate::KeySpec>,
    count: usize,
    threads: Threads,
) -> Result<Vec<SigningKey>> {
    let (spec, mut keys) = (spec.into(), vec![None; count]);
    threads.share(&mut keys, 1, &|_, key| {
        key[0] = Some(SigningKey::generate(spec)?);
        Ok(())
    })?;
    Ok(keys.into_iter().flatten().collect())
}
