//! Batch verification: each item's own checks, with several messages hashed at once.

use alloc::{vec, vec::Vec};
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::{
    Threads,
    lengths::{LONG, share_by_length},
};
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
const RUN_LEN: usize = 128;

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

/// The raw key that the bytes of a [`Key::Encoded`] stand for, to prepare a key that many items
/// share. Its coefficients are not checked yet.
///
/// # Errors
/// [`Error::InvalidPublicKey`].
pub fn raw_key(scheme: Scheme, bytes: &[u8]) -> Result<Vec<u8>> {
    let (expected, found) = (scheme.public_key_len(), bytes.len());
    if found == expected {
        return Ok(bytes.to_vec());
    }
    if found + 1 == expected && scheme.family() != Family::Online {
        let mut key = vec![header(PUBLIC, scheme.degree()); expected];
        key[1..].copy_from_slice(bytes);
        return Ok(key);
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
/// `record` of the verdict on `item(i)`. An item may be asked for more than once.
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
    if outputs.len() < 2 || (outputs.len() == 2 && item(0).message.len() < LONG) {
        for (index, output) in outputs.iter_mut().enumerate() {
            *output = record(verify_one(form, item(index)));
        }
        return Ok(());
    }
    verify_in_runs(outputs, threads, item, record, &|items, verdicts| {
        verify_run(engine, form, &|index| Ok(items[index]), verdicts);
        Ok(())
    })
}

/// Writes the verdict on each item of a run.
type RunVerifier<'a> = dyn Fn(&[Item], &mut [Result<()>]) -> Result<()> + Sync + 'a;

/// Cuts a batch into runs for the threads. Short messages are taken as they come. Long ones may lie
/// far apart, so they wait for a second pass, in which they share lanes with each other.
pub(super) fn verify_in_runs<'a, T: Send>(
    outputs: &mut [T],
    threads: Threads,
    item: impl Fn(usize) -> Item<'a> + Sync,
    record: impl Fn(Result<()>) -> T + Sync,
    verify: &RunVerifier,
) -> Result<()> {
    let has_long = AtomicBool::new(false);
    threads.share(outputs, RUN_LEN, &|start, outputs| {
        let (mut items, mut places) = (Vec::with_capacity(outputs.len()), [0; RUN_LEN]);
        for place in 0..outputs.len() {
            let item = item(start + place);
            if item.message.len() < LONG {
                // The line that holds its header, which is checked before all else.
                prefetch(&item.signature[..0]);
                places[items.len()] = place;
                items.push(item);
            } else {
                has_long.store(true, Relaxed);
            }
        }
        let verdicts = &mut [Ok(()); RUN_LEN][..items.len()];
        verify(&items, verdicts)?;
        for (&place, &verdict) in places.iter().zip(&*verdicts) {
            outputs[place] = record(verdict);
        }
        Ok(())
    })?;
    if has_long.into_inner() {
        let lengths = (0..outputs.len()).map(|index| (index, item(index).message.len()));
        let long = lengths.filter(|&(_, len)| len >= LONG).collect();
        let verdicts = share_by_length(threads, long, RUN_LEN, &|indices| {
            let items: Vec<_> = indices.iter().map(|&index| item(index)).collect();
            let mut verdicts = vec![Ok(()); items.len()];
            verify(&items, &mut verdicts).map(|()| verdicts)
        })?;
        verdicts.for_each(|(index, verdict)| outputs[index] = record(verdict));
    }
    Ok(())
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
        // Lanes wait for the longest among them, so a group that is not full takes the shortest.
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

/// Starts bringing a claim's bytes into the cache.
fn fetch((_, claim): &(usize, Claim)) {
    prefetch(claim.signature);
    prefetch(&claim.message[..claim.message.len().min(RATE)]);
    prefetch(claim.key.transformed.map_or(claim.key.encoded, bytemuck::cast_slice));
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
    let mut groups = claims.rchunks(lane_count::<S>()).peekable();
    claims.iter().rev().take(lane_count::<S>()).for_each(fetch);
    while let Some(group) = groups.next() {
        let next = groups.peek().copied().unwrap_or_default();
        let mut inputs = [[&[][..]; 3]; MAX_LANES];
        let mut scans = <[Scan; MAX_LANES]>::default();
        for (lane, ((_, claim), states)) in group.iter().zip(&mut *states).enumerate() {
            (inputs[lane], scans[lane]) = (claim.input(), claim.scan(states));
        }
        let degree = group[group.len() - 1].1.rules.n();
        let (inputs, scans) = (&inputs[..group.len()], &mut scans[..group.len()]);
        hash_each(simd, inputs, degree, outputs, scans, &mut |lane, hash, scan| {
            // One claim's bytes arrive while another is checked. A whole group's would stall it.
            if let Some(ahead) = next.get(lane) {
                fetch(ahead);
            }
            let (index, claim) = &group[lane];
            verdicts[*index] = claim.check_in(simd, hash, scan, form, room);
        });
    }
}
