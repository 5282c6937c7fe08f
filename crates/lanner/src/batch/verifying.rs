//! Batch verification: each item's own checks, with several messages hashed at once.

use alloc::{vec, vec::Vec};

use super::Threads;
use crate::{
    Result, Scheme, VerifyingKey,
    arch::{Engine, Simd, dispatch, prefetch},
    encoding::compressed::{MAX_BODY, Scan},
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
    /// A raw key and its scheme.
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
    fn claims(self) -> Result<Claims<'a>> {
        match self.key {
            Key::Encoded(scheme, key) => {
                Claims::of(scheme, key, None, self.message, self.signature)
            }
            Key::Prepared(key) => key.claims(self.message, self.signature),
        }
    }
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
    let engine = Engine::active()?;
    if outputs.len() < 3 {
        for (index, output) in outputs.iter_mut().enumerate() {
            *output = record(verify_one(item(index)));
        }
        return Ok(());
    }
    threads.share(outputs, RUN_LEN, &|start, outputs| {
        let mut verdicts = [Ok(()); RUN_LEN];
        verify_run(engine, &|index| item(start + index), &mut verdicts[..outputs.len()]);
        outputs.iter_mut().zip(verdicts).for_each(|(output, verdict)| *output = record(verdict));
        Ok(())
    })
}

fn verify_one(item: Item) -> Result<()> {
    crate::api::verifying_key::check(item.claims()?, None)
}

fn verify_run<'a>(engine: Engine, item: &dyn Fn(usize) -> Item<'a>, verdicts: &mut [Result<()>]) {
    let mut certificates = Vec::new();
    let mut messages = Vec::with_capacity(verdicts.len());
    for (index, verdict) in verdicts.iter_mut().enumerate() {
        match item(index).claims() {
            Ok(claims) => {
                certificates.extend(claims.certificate.map(|claim| (index, claim)));
                messages.push((index, claims.message));
            }
            Err(error) => *verdict = Err(error),
        }
    }
    let (outputs, states) = (&mut bytemuck::zeroed_box(), &mut bytemuck::zeroed_box());
    for claims in [&mut certificates, &mut messages] {
        claims.retain(|&(index, _)| verdicts[index].is_ok());
        // Lanes wait for the longest among them.
        claims
            .sort_unstable_by_key(|(_, claim)| (claim.rules.degree(), claim.message.len() / RATE));
        if let Some((_, largest)) = claims.last() {
            with_room(largest.rules.degree(), |room, _| {
                dispatch!(engine, |simd| check_all(simd, claims, outputs, states, room, verdicts));
            });
        }
    }
}

fn check_all<S: Simd>(
    simd: S,
    claims: &[(usize, Claim)],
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
        let degree = group[group.len() - 1].1.rules.degree();
        let (inputs, scans) = (&inputs[..group.len()], &mut scans[..group.len()]);
        hash_each(simd, inputs, degree, outputs, scans, &mut |lane, hash, scan| {
            let (index, claim) = &group[lane];
            verdicts[*index] = claim.check_in(simd, hash, scan, None, room);
        });
    }
}
