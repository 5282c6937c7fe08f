//! The arithmetic of ffSampling (algorithm 11) at one node below the root. Nodes of every size use
//! it, for one signature or for several, so all round alike.

use crate::{
    arch::{Complex, Real, Simd, site},
    ring::fft::{merge, split},
};

/// A child of a node.
#[derive(Clone, Copy)]
pub(crate) enum Child {
    /// T0, for z0.
    Left = 0,
    /// T1, for z1.
    Right = 1,
}

/// Replaces the FFT `t` with that of a sample z near it.
///
/// The specification's call takes t already split in two, and its caller splits and merges. Here the
/// node does that itself, in place; the operations and their order are the same.
///
/// `root(i)` and `l10_conjugate(i)` give what belongs to element i of t0 or t1. `recurse` samples at
/// a child, in place, with what is left of `room`. That has at least the length of `t`.
#[inline(always)]
pub(crate) fn sample_node<R: Real>(
    simd: impl Simd,
    t: &mut [Complex<R>],
    room: &mut [Complex<R>],
    root: impl Fn(usize) -> Complex<R>,
    l10_conjugate: impl Fn(usize) -> Complex<R>,
    mut recurse: impl FnMut(Child, &mut [Complex<R>], &mut [Complex<R>]),
) {
    // z0 and z1 start as t0 and t1.
    let m = t.len() / 2;
    let (z0, z1) = t.split_at_mut(m);
    let (z1, (t1, room)) = (&mut z1[..m], room.split_at_mut(m));

    // (t0, t1) = splitfft(t)
    step!(simd, {
        for i in 0..m {
            [z0[i], z1[i]] = split(z0[i], z1[i], root(i));
            t1[i] = z1[i];
        }
    });
    // z1 = ffSampling(t1, T1)
    recurse(Child::Right, z1, room);
    // t0' = t0 + (t1 - z1) L10
    step!(simd, {
        for i in 0..m {
            z0[i] = z0[i] + (t1[i] - z1[i]).mul_conjugate(l10_conjugate(i));
        }
    });
    // z0 = ffSampling(t0', T0)
    recurse(Child::Left, z0, room);
    // z = mergefft(z0, z1)
    step!(simd, {
        for i in 0..m {
            [z0[i], z1[i]] = merge(z0[i], z1[i], root(i));
        }
    });
}

/// Runs a block. Where `R` needs much stack, it gets a frame of its own, which the recursion then
/// does not repeat at every level.
macro_rules! step {
    ($simd:ident, $body:block) => {
        if R::IS_BULKY {
            site!(Step);
            $simd.run::<Step, _>(
                #[inline(always)]
                || $body,
            )
        } else {
            $body
        }
    };
}
use step;
