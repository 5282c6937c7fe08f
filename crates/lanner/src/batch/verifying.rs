//! Batch verification: each item's own checks, with several messages hashed at once.

use alloc::{vec, vec::Vec};

use super::Threads;
use crate::{
    Error, Family, Form, KeyFault, Result, Scheme, VerifyingKey,
    api::verifying_key::{check, verifiable},
    arch::{Engine, Simd, dispatch, prefetch},
    encoding::{
        compressed::{MAX_BODY, Scan},
        keys::{PUBLIC, header},
    },
    random::{
        lanes::{MAX_LANES, Outputs, hash_each, lane_count},
        shake::RATE,
    },
    verification::{Claim, Claims, Room, with_room},
};

/// Items that a thread takes at a time, and among which similar lengths are grouped.
pub(super) const RUN_LEN: usize = 128;

/// The public key of an [`Item`].
#[derive(Clone, Copy, Debug)]
pub enum Key<'a> {
    /// A raw key and its scheme. It may lack its header byte, as Bouncy Castle's keys do. With the
    /// feature `pem` it may also be the content of a public key's file.
    Encoded(Scheme, &'a [u8]),
    /// A prepared key.
    Prepared(&'a VerifyingKey),
}

/// One signature to verify.
#[derive(Clone, Copy, Debug)]
pub struct Item<'a> {
    /// The signer's public key.
    pub key: Key<'a>,
    /// The signed bytes.
    pub message: &'a [u8],
    /// The signature, in any form that a single verification takes.
    pub signature: &'a [u8],
}

impl<'a> Item<'a> {
    #[inline]
    fn claims(self, form: Option<Form>) -> Result<Claims<'a>> {
        let Self { key, message, signature } = self;
        let scheme = match key {
            Key::Encoded(scheme, _) => scheme,
            Key::Prepared(key) => key.scheme(),
        };
        if let Some(form) = form {
            verifiable(scheme, form)?;
        }
        match key {
            Key::Encoded(_, key) => Claims::of(scheme, key, None, message, signature),
            Key::Prepared(key) => key.claims(message, signature),
        }
    }

    /// The key's scheme and bytes, unless it is prepared or has a raw key's length.
    #[inline]
    fn irregular_key(self) -> Option<(Scheme, &'a [u8])> {
        match self.key {
            Key::Encoded(scheme, key) if key.len() != scheme.public_key_len() => {
                Some((scheme, key))
            }
            _ => None,
        }
    }
}

/// The raw key that bytes of another length stand for.
fn raw_key(scheme: Scheme, bytes: &[u8]) -> Result<Vec<u8>> {
    let (expected, found) = (scheme.public_key_len(), bytes.len());
    if found + 1 == expected && scheme.family() != Family::Online {
        return Ok([&[header(PUBLIC, scheme.degree())], bytes].concat());
    }
    #[cfg(feature = "pem")]
    if found > expected {
        match crate::keyfile::decode_verifying_key(bytes, Some(scheme)) {
            Ok(key) => return Ok(key.as_bytes().to_vec()),
            Err(crate::keyfile::Error::Key(error)) => return Err(error),
            Err(_) => {}
        }
    }
    Err(Error::InvalidPublicKey(KeyFault::Length { expected, found }))
}

/// Gives each item the verdict that a single verification would. Schemes, keys and lengths may be
/// mixed, and a malformed item fails alone.
///
/// # Errors
/// Only if no back end can be chosen or no thread started.
pub fn verify(items: &[Item], threads: Threads) -> Result<Vec<Result<()>>> {
    let mut verdicts = vec![Ok(()); items.len()];
    verify_each(&mut verdicts, threads, |index| items[index], |verdict| verdict)?;
    Ok(verdicts)
}

/// [`verify`], taking one form alone. That makes a signature's bytes unique. An item whose scheme
/// cannot be verified in that form fails with [`Error::UnsupportedForm`].
///
/// # Errors
/// As [`verify`], or [`Error::UnsupportedForm`] for a form that no scheme is verified in.
pub fn verify_as(form: Form, items: &[Item], threads: Threads) -> Result<Vec<Result<()>>> {
    check_form(Some(form))?;
    let mut verdicts = vec![Ok(()); items.len()];
    verify_each_as(Some(form), &mut verdicts, threads, |index| items[index], |verdict| verdict)?;
    Ok(verdicts)
}

/// The default scheme is verified in every form that any is.
pub(super) fn check_form(form: Option<Form>) -> Result<()> {
    form.map_or(Ok(()), |form| verifiable(Scheme::default(), form).map(drop))
}

/// [`verify`] for data in another layout, such as columns, without a copy: output i becomes
/// `record` of the verdict on `item(i)`.
///
/// # Errors
/// As [`verify`]; the outputs then mean nothing.
pub fn verify_each<'a, T: Send>(
    outputs: &mut [T],
    threads: Threads,
    item: impl Fn(usize) -> Item<'a> + Sync,
    record: impl Fn(Result<()>) -> T + Sync,
) -> Result<()> {
    verify_each_as(None, outputs, threads, item, record)
}

pub(super) fn verify_each_as<'a, T: Send>(
    form: Option<Form>,
    outputs: &mut [T],
    threads: Threads,
    item: impl Fn(usize) -> Item<'a> + Sync,
    record: impl Fn(Result<()>) -> T + Sync,
) -> Result<()> {
    let engine = Engine::active()?;
    if outputs.len() < 3 {
        for (index, output) in outputs.iter_mut().enumerate() {
            *output = record(verify_one(form, item(index)));
        }
        return Ok(());
    }
    threads.share(outputs, RUN_LEN, &|start, outputs| {
        let mut verdicts = [Ok(()); RUN_LEN];
        verify_run(engine, form, &|index| Ok(item(start + index)), &mut verdicts[..outputs.len()]);
        outputs.iter_mut().zip(verdicts).for_each(|(output, verdict)| *output = record(verdict));
        Ok(())
    })
}

fn verify_one(form: Option<Form>, item: Item) -> Result<()> {
    let Some((scheme, key)) = item.irregular_key() else {
        return check(item.claims(form)?, form);
    };
    let key = Key::Encoded(scheme, &raw_key(scheme, key)?);
    check(Item { key, ..item }.claims(form)?, form)
}

/// Verifies the items of one run. An error in place of an item becomes its verdict.
pub(super) fn verify_run<'a>(
    engine: Engine,
    form: Option<Form>,
    item: &dyn Fn(usize) -> Result<Item<'a>>,
    verdicts: &mut [Result<()>],
) {
    // Items whose key had to be made raw. Their claims borrow it, so they wait until all are here.
    let mut irregular = Vec::new();
    let mut certificates = Vec::new();
    let mut messages = Vec::with_capacity(verdicts.len());
    let mut admit = |index: usize, item| {
        let claims = Item::claims(item, form)?;
        certificates.extend(claims.certificate.map(|claim| (index, claim)));
        messages.push((index, claims.message));
        Ok(())
    };
    for (index, verdict) in verdicts.iter_mut().enumerate() {
        *verdict = item(index).and_then(|item| match item.irregular_key() {
            Some((scheme, key)) => {
                raw_key(scheme, key).map(|key| irregular.push((index, item, scheme, key)))
            }
            None => admit(index, item),
        });
    }
    for (index, item, scheme, key) in &irregular {
        verdicts[*index] = admit(*index, Item { key: Key::Encoded(*scheme, key), ..*item });
    }
    let (outputs, states) = (&mut bytemuck::zeroed_box(), &mut bytemuck::zeroed_box());
    for (claims, form) in [(&mut certificates, None), (&mut messages, form)] {
        claims.retain(|&(index, _)| verdicts[index].is_ok());
        // Lanes wait for the longest among them.
        claims.sort_unstable_by_key(|(_, claim)| (claim.rules.n(), claim.message.len() / RATE));
        if let Some((_, largest)) = claims.last() {
            with_room(largest.rules.degree, |room, _| {
                dispatch!(engine, |simd| check_all(
                    simd, claims, form, outputs, states, room, verdicts
                ));
            });
        }
    }
}

fn check_all<S: Simd>(
    simd: S,
    claims: &[(usize, Claim)],
    form: Option<Form>,
    outputs: &mut Outputs,
    states: &mut [[u8; MAX_BODY]; MAX_LANES],
    room: &mut Room,
    verdicts: &mut [Result<()>],
) {
    for group in claims.chunks(lane_count::<S>()) {
        let mut inputs = [[&[][..]; 3]; MAX_LANES];
        let mut scans = [(); MAX_LANES].map(|()| Scan::new(&[], &mut []));
        for (lane, ((_, claim), states)) in group.iter().zip(&mut *states).enumerate() {
            (inputs[lane], scans[lane]) = (claim.input(), claim.scan(states));
            // They arrive while the hash runs.
            prefetch(claim.signature);
            prefetch(claim.key.transformed.map_or(claim.key.encoded, bytemuck::cast_slice));
        }
        let degree = group[group.len() - 1].1.rules.n();
        let (inputs, scans) = (&inputs[..group.len()], &mut scans[..group.len()]);
        hash_each(simd, inputs, degree, outputs, scans, &mut |lane, hash, scan| {
            let (index, claim) = &group[lane];
            verdicts[*index] = claim.check_in(simd, hash, scan, form, room);
        });
    }
}
