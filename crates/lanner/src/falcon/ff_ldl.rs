//! ffLDL* (algorithm 9), which builds the Falcon tree T, and the last step of Keygen (algorithm 4),
//! which turns its leaves into widths.
//!
//! The root's own LDL* belongs to the [`Basis`](crate::ntru::Basis), since every scheme needs it. It
//! leaves D00 and D11. Below it the specification recurses: it splits a D into (d0, d1), and runs
//! LDL* on the matrix (d0, d1; d1*, d0), for the node's value L10 and its children's D00 and D11.
//! Lanner makes the same operations, but level by level and in place, so that they fill vectors.
//!
//! **Where things lie.** Put the slots of the root's D00 and D11 in one row of n. A node covers the
//! run of that row that holds its D; its left child then covers the first half of the run, and its
//! right child the second. Its L10 is half as long as the run, so the values of one level lie side
//! by side, each at half its node's offset.
//!
//! A node of eight slots, with all below it, is a *twig*. Above the twigs a vector holds eight slots
//! of one node. Twigs are built eight at a time, one in each lane.

use bytemuck::{cast, cast_slice, cast_slice_mut};

use super::Parameters;
use crate::{
    KeyFault,
    arch::{Aligned, Bits, Block, Complex, Real, Simd, Vector, declassify, kernel},
    math::{logarithm, outside, reciprocal, square_root},
    memory::{blocks_for, cut, fft_blocks, total},
    ntru::ldl,
    random::candidates::Width,
    ring::{
        complex::Factor,
        fft::{Slots, slots, slots_mut, split, transpose},
        roots,
    },
};

/// T below its root, as a view of memory that [`ff_ldl`] wrote.
#[derive(Clone, Copy)]
pub(crate) struct Tree<'a> {
    /// The conjugates of L10 above the twigs, level by level.
    levels: &'a [Block],
    twigs: &'a [TwigRows<Aligned<[f64; 8]>>],
}

/// A twig, in six rows of eight numbers. Rows 0 to 2 hold the conjugates of L10 on its three levels,
/// as four real parts and four imaginary ones. The others hold one number for each leaf.
type TwigRows<Row> = [Row; 6];
const TWO_SIGMA_SQUARED: usize = 3;
const LN_CCS: usize = 4;
const INVERSE_SIGMA: usize = 5;

/// A subtree of eight leaves.
#[derive(Clone, Copy)]
pub(super) struct Twig<'a>(&'a TwigRows<Aligned<[f64; 8]>>);

/// A leaf's sigma', in the forms that samplers take.
#[derive(Clone, Copy)]
pub(crate) struct Leaf {
    pub width: Width,
    /// 1/sigma', as the reference rounds it.
    #[cfg_attr(not(feature = "algorand"), allow(dead_code, reason = "only its sampler reads it"))]
    pub inverse_sigma: f64,
}

/// Builds the tree in `memory`, from the FFTs of the root's D00 and D11, which it overwrites.
///
/// Unlike the specification, it fails unless every leaf has sigma_min <= sigma' <= sigma_max. Honest
/// keys do, but a key that was loaded may not, and SamplerZ would then leak it.
pub(super) fn ff_ldl<S: Simd>(
    simd: S,
    parameters: &Parameters,
    diagonal: &mut [Block],
    memory: &mut [Block],
) -> Result<(), KeyFault> {
    let n = parameters.rules.n();
    let [levels, twigs] = cut(memory, Tree::layout(n));
    let (diagonal, levels) = (slots_mut::<S>(diagonal), slots_mut::<S>(levels));
    let twigs: &mut [[TwigRows<S::F64>; 8]] = cast_slice_mut(twigs);
    let out_of_range = kernel!(simd, {
        let vectors = fft_blocks(n);
        for (depth, l10) in levels.chunks_exact_mut(vectors).enumerate() {
            build_level::<_, S::Several>(
                diagonal,
                vectors >> depth,
                roots::vector_table::<S>(),
                l10,
            );
        }
        let mut out_of_range = S::U64::splat(0);
        for (nodes, twigs) in diagonal.as_chunks_mut().0.iter_mut().zip(twigs) {
            out_of_range = out_of_range | build_twigs::<S>(parameters, nodes, twigs);
        }
        out_of_range.any()
    });
    check_leaves(out_of_range)
}

/// Releases whether a leaf is out of range.
pub(crate) fn check_leaves(out_of_range: bool) -> Result<(), KeyFault> {
    if declassify(out_of_range, "only a key that is refused has such a leaf") {
        return Err(KeyFault::Quality);
    }
    Ok(())
}

/// One level of the tree. Each run of `size` elements is a node's D, and becomes its D00 and D11.
/// The arithmetic is in `W`, which holds one `R` or several.
#[inline(always)]
pub(crate) fn build_level<R: Real, W: Real>(
    diagonal: &mut [Complex<R>],
    size: usize,
    roots: &[impl Factor<R>],
    l10_conjugates: &mut [Complex<R>],
) {
    let (m, count) = (size / 2, W::LANES / R::LANES);
    for first in (0..diagonal.len() / 2).step_by(count) {
        // Value j of this level is element j mod m of its node's L10, and m is a power of two.
        let within = |k: usize| (first + k) & (m - 1);
        let place = |k: usize| 2 * (first + k) - within(k);
        let [d0, d1] = split(
            Complex::<W>::join(
                #[inline(always)]
                |k| diagonal[place(k)],
            ),
            Complex::join(
                #[inline(always)]
                |k| diagonal[place(k) + m],
            ),
            Complex::join(
                #[inline(always)]
                |k| roots[m + within(k)].get(),
            ),
        );
        let (g00, g01, g11) = (d0, d1, d0);
        let [l10_conjugate, d11] = ldl(g00, g01, g11);
        for k in 0..count {
            l10_conjugates[first + k] = l10_conjugate.part(k);
            (diagonal[place(k)], diagonal[place(k) + m]) = (g00.part(k), d11.part(k));
        }
    }
}

/// Builds eight twigs, and gives a mask of those with a leaf out of range.
#[inline(always)]
fn build_twigs<S: Simd>(
    parameters: &Parameters,
    nodes: &mut [Slots<S>; 8],
    twigs: &mut [TwigRows<S::F64>; 8],
) -> S::U64 {
    // From one twig in each vector to one in each lane. The end of this function turns them back.
    transpose::<S>(nodes);
    let mut rows: TwigRows<_> = [[S::F64::splat(0.0); 8]; _];
    for (depth, row) in rows[..3].iter_mut().enumerate() {
        let mut l10_conjugates = [nodes[0]; 4];
        build_level::<_, S::Several>(nodes, 8 >> depth, roots::scalar_table(), &mut l10_conjugates);
        for (i, value) in l10_conjugates.iter().enumerate() {
            (row[i], row[4 + i]) = (value.re, value.im);
        }
    }
    let mut out_of_range = S::U64::splat(0);
    let mut leaves = [S::F64::splat(0.0); 8];
    for (d, node) in leaves.iter_mut().zip(nodes) {
        *d = node.re;
        out_of_range = out_of_range | parameters.is_out_of_range(*d);
    }
    // The rows from `TWO_SIGMA_SQUARED` on.
    let [.., two_sigma_squared, ln_ccs, inverse_sigma] =
        rows.each_mut().map(|row| cast_slice_mut::<_, S::Several>(row));
    for (inverse_sigma, &d) in inverse_sigma.iter_mut().zip(cast_slice(&leaves)) {
        *inverse_sigma = parameters.inverse_sigma_of(d);
    }
    for (i, &inverse_sigma) in inverse_sigma.iter().enumerate() {
        [two_sigma_squared[i], ln_ccs[i]] = parameters.width(inverse_sigma);
    }
    for (row, &lanes) in rows.iter().enumerate() {
        for (twig, numbers) in twigs.iter_mut().zip(S::transpose(cast(lanes))) {
            twig[row] = S::F64::from_bits(numbers);
        }
    }
    out_of_range
}

impl Parameters {
    /// All ones where a leaf's value d does not give sigma_min <= sigma' <= sigma_max.
    #[inline(always)]
    pub fn is_out_of_range<R: Real>(&self, d: R) -> R::Bits {
        outside(d, self.leaf_range[0], self.leaf_range[1])
    }

    /// 1/sigma', where sigma' = sigma / sqrt(d).
    #[inline(always)]
    pub fn inverse_sigma_of<R: Real>(&self, d: R) -> R {
        square_root(d) * R::splat(self.inverse_sigma)
    }

    /// From 1/sigma', the two numbers of a [`Width`]: 2 sigma'^2, and ln ccs = ln(sigma_min / sigma').
    #[inline(always)]
    pub fn width<R: Real>(&self, inverse_sigma: R) -> [R; 2] {
        let two_sigma_squared = reciprocal(inverse_sigma * inverse_sigma * R::splat(0.5));
        [two_sigma_squared, logarithm(inverse_sigma * R::splat(self.sigma_min))]
    }
}

impl<'a> Tree<'a> {
    const fn layout(n: usize) -> [usize; 2] {
        let level = fft_blocks(n);
        [level * level.ilog2() as usize, blocks_for::<TwigRows<[f64; 8]>>(n / 8)]
    }

    pub const fn blocks(n: usize) -> usize {
        total(Self::layout(n))
    }

    #[inline]
    pub fn view(memory: &'a [Block], n: usize) -> Self {
        let [levels, twigs] = cut(memory, Self::layout(n));
        Self { levels, twigs: &cast_slice(twigs)[..n / 8] }
    }

    /// The conjugate of L10 at the node that covers `size` vectors from `offset`.
    #[inline(always)]
    pub(super) fn l10_conjugate<S: Simd>(&self, offset: usize, size: usize) -> &[Slots<S>] {
        let level = self.twigs.len() / 2;
        // Both are powers of two, and each level halves the size.
        let depth = (level.trailing_zeros() - size.trailing_zeros()) as usize;
        slots::<S>(&self.levels[depth * level + offset / 2..][..size / 2])
    }

    /// The twig that covers the vector at `offset`.
    #[inline(always)]
    pub(super) fn twig(&self, offset: usize) -> Twig<'_> {
        Twig(&self.twigs[offset])
    }

    /// 1/sigma' of each leaf, in the order of sampling.
    #[cfg(any(feature = "lab", test))]
    pub fn inverse_widths(self) -> impl Iterator<Item = f64> {
        self.twigs.iter().flat_map(|twig| twig[INVERSE_SIGMA].0).rev()
    }
}

impl Twig<'_> {
    /// One of the four conjugates of L10 on the level whose nodes' children have `m` slots each.
    #[inline(always)]
    pub fn l10_conjugate(self, m: usize, index: usize) -> [f64; 2] {
        let Aligned(row) = &self.0[2 - m.ilog2() as usize];
        [row[index], row[4 + index]]
    }

    #[inline(always)]
    pub fn leaf(self, index: usize) -> Leaf {
        let number = |row: usize| self.0[row].0[index];
        let width = Width { two_sigma_squared: number(TWO_SIGMA_SQUARED), ln_ccs: number(LN_CCS) };
        Leaf { width, inverse_sigma: number(INVERSE_SIGMA) }
    }
}
