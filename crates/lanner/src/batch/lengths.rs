//! Sharing messages of very different lengths between lanes and cores.
//!
//! The lanes of a vector wait for the longest message among them, and a batch waits for its
//! slowest core. So messages are taken longest first. Neighbours then have similar lengths, and the
//! time that lanes stand idle adds up to no more than the longest message takes.

use alloc::vec::Vec;
use core::cmp::Reverse;

use super::Threads;
use crate::{Result, random::lanes::MAX_LANES};

/// Hashing a shorter message costs little beside the rest of its signature, in whichever lane.
pub(super) const LONG: usize = 8 << 10;

/// Hashing this much takes about 0.1 ms, which makes waking a thread worthwhile.
const LEAST_RUN_BYTES: usize = 64 << 10;

/// A run that has this much ends once its lanes are full.
const AMPLE_RUN_BYTES: usize = 1 << 20;

/// A message's place in its batch, and its length.
pub(super) type Entry = (usize, usize);

/// Gives `work` the indices of up to `most` messages at a time, and returns each index with the
/// output for it.
pub(super) fn share_by_length<T: Send>(
    threads: Threads,
    mut messages: Vec<Entry>,
    most: usize,
    work: &(dyn Fn(&[usize]) -> Result<Vec<T>> + Sync),
) -> Result<impl Iterator<Item = (usize, T)> + use<T>> {
    messages.sort_unstable_by_key(|&(_, len)| Reverse(len));
    let runs = cut_into_runs(&messages, threads.count()?, most);
    let mut runs: Vec<_> = runs.into_iter().map(|indices| (indices, Vec::new())).collect();
    threads.share(&mut runs, 1, &|_, run| {
        let (indices, outputs) = &mut run[0];
        *outputs = work(indices)?;
        Ok(())
    })?;
    Ok(runs.into_iter().flat_map(|(indices, outputs)| indices.into_iter().zip(outputs)))
}

/// A run also ends when it has a core's fair share of the bytes, since a
/// message is hashed sooner on a core of its own than in a lane.
fn cut_into_runs(messages: &[Entry], threads: usize, most: usize) -> Vec<Vec<usize>> {
    let total = messages.iter().fold(0, |total: usize, &(_, len)| total.saturating_add(len));
    let fair = total.div_ceil(threads).max(LEAST_RUN_BYTES);
    let (mut runs, mut bytes) = (Vec::<Vec<usize>>::new(), 0usize);
    for &(index, len) in messages {
        let is_ample =
            |run: &[usize]| bytes >= AMPLE_RUN_BYTES && run.len().is_multiple_of(MAX_LANES);
        match runs.last_mut() {
            Some(run) if run.len() < most && bytes < fair && !is_ample(run) => run.push(index),
            _ => {
                runs.push(Vec::from([index]));
                bytes = 0;
            }
        }
        bytes = bytes.saturating_add(len);
    }
    runs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cores_are_filled_first_and_then_lanes() {
        let run_lens = |lens: &[usize], threads| {
            let messages: Vec<_> = lens.iter().copied().enumerate().collect();
            Vec::from_iter(cut_into_runs(&messages, threads, 64).iter().map(Vec::len))
        };
        assert_eq!(run_lens(&[1 << 27; 8], 1), [8]);
        assert_eq!(run_lens(&[1 << 27; 8], 2), [4, 4]);
        assert_eq!(run_lens(&[1 << 27; 3], 16), [1, 1, 1]);
        assert_eq!(run_lens(&[1 << 27; 20], 2), [8, 8, 4]);
        assert_eq!(run_lens(&[&[1 << 27][..], &[32; 100]].concat(), 2), [1, 64, 36]);
        assert_eq!(run_lens(&[LONG; 8], 16), [8]);
    }
}
