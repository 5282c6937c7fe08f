//! Falcon's tree: the recursive LDL* decomposition of the Gram matrix.
//!
//! Number the slots of both halves of the diagonal from 0 to n. A node covers a run of them; its
//! two children cover the halves of that run, and its factor has half its length. So the factors
//! of one level lie side by side, each at half its node's offset.
//!
//! Nodes of eight slots and their descendants are *twigs*. Above them, vectors run along a node.
//! Twigs are built eight at a time, one in each lane, and are sampled in registers.

use bytemuck::{cast, cast_slice_mut};

use crate::{
    KeyFault,
    arch::{Aligned, Bits, Block, Complex, Real, SecretBuffer, Simd, Vector, declassify, kernel},
    math::{logarithm, outside, reciprocal, square_root},
    ntru::decompose,
    random::candidates::Width,
    ring::{
        complex::Factor,
        fft::{Slots, slots, slots_mut, split, transpose},
        roots,
    },
};

/// The widest leaf that the base sampler covers.
pub(crate) const SIGMA_MAX: f64 = 1.8205;

/// The widths of one degree, with the exact values of the reference.
pub(crate) struct Widths {
    pub inverse_sigma: f64,
    pub sigma_min: f64,
    /// The range of a leaf's diagonal entry d that puts sigma / sqrt(d) within its limits.
    diagonal: [f64; 2],
}

impl Widths {
    const fn new(inverse_sigma: f64, sigma_min: f64) -> Self {
        let (low, high) = (inverse_sigma * SIGMA_MAX, inverse_sigma * sigma_min);
        Self { inverse_sigma, sigma_min, diagonal: [1.0 / (low * low), 1.0 / (high * high)] }
    }

    pub fn of(degree: usize) -> &'static Self {
        if degree == 512 { &WIDTHS_512 } else { &WIDTHS_1024 }
    }

    /// The spread and the handicap of a leaf's [`Width`], from its 1/sigma.
    #[inline(always)]
    pub fn leaf<R: Real>(&self, inverse: R) -> [R; 2] {
        let spread = reciprocal(inverse * inverse * R::splat(0.5));
        [spread, logarithm(inverse * R::splat(self.sigma_min))]
    }
}

const WIDTHS_512: Widths = Widths::new(0.006033669668157724, 1.2778336969128337);
const WIDTHS_1024: Widths = Widths::new(0.005938645309533116, 1.298280334344292);

/// Rows of eight numbers in a twig: three levels of factors (four real parts, four imaginary), then
/// for its eight leaves 2 sigma^2, ln ccs and 1/sigma.
const TWIG_ROWS: usize = 6;

pub(crate) struct Tree {
    /// The conjugates of the factors L above the twigs, level by level.
    factors: SecretBuffer<Block>,
    twigs: SecretBuffer<[Aligned<[f64; 8]>; TWIG_ROWS]>,
}

/// A subtree of eight leaves.
#[derive(Clone, Copy)]
pub(super) struct Twig<'a>(&'a [Aligned<[f64; 8]>; TWIG_ROWS]);

impl Twig<'_> {
    /// The conjugate of one of the four factors of the nodes with `half` slots in each half.
    #[inline(always)]
    pub fn factor(self, half: usize, index: usize) -> [f64; 2] {
        let Aligned(row) = &self.0[2 - half.ilog2() as usize];
        [row[index], row[4 + index]]
    }

    #[inline(always)]
    pub fn width(self, leaf: usize) -> Width {
        Width { spread: self.0[3].0[leaf], handicap: self.0[4].0[leaf] }
    }
}

/// Splits each node of `size` elements and decomposes the result: the node's halves become its
/// children's diagonals.
#[inline(always)]
fn grow<R: Real>(
    diagonal: &mut [Complex<R>],
    size: usize,
    roots: &[impl Factor<R>],
    factors: &mut [Complex<R>],
) {
    let half = size / 2;
    for (node, factors) in diagonal.chunks_exact_mut(size).zip(factors.chunks_exact_mut(half)) {
        for i in 0..half {
            let [even, odd] = split(node[i], node[half + i], roots[half + i]);
            [factors[i], node[half + i]] = decompose(even, odd, even);
            node[i] = even;
        }
    }
}

impl Tree {
    /// Builds the tree from the two FFTs on the diagonal of the root's decomposition, which it
    /// overwrites. Fails unless every leaf's width is within the sampler's range.
    pub fn new<S: Simd>(simd: S, diagonal: &mut [Block]) -> Result<Self, KeyFault> {
        let blocks = diagonal.len() / 2;
        let widths = Widths::of(16 * blocks);
        let mut tree = Self {
            factors: SecretBuffer::zeroed(blocks * blocks.ilog2() as usize),
            twigs: SecretBuffer::zeroed(diagonal.len()),
        };
        let (diagonal, factors) = (slots_mut::<S>(diagonal), slots_mut::<S>(&mut tree.factors));
        let twigs: &mut [[[S::F64; TWIG_ROWS]; 8]] = cast_slice_mut(&mut tree.twigs);
        let out_of_range = kernel!(simd, {
            for (depth, factors) in factors.chunks_exact_mut(blocks).enumerate() {
                grow(diagonal, blocks >> depth, roots::vector_table::<S>(), factors);
            }
            let mut out_of_range = S::U64::splat(0);
            for (nodes, twigs) in diagonal.as_chunks_mut().0.iter_mut().zip(twigs) {
                out_of_range = out_of_range | grow_twigs::<S>(nodes, widths, twigs);
            }
            out_of_range.any()
        });
        if declassify(out_of_range, "only a key that is refused has such a leaf") {
            return Err(KeyFault::Quality);
        }
        Ok(tree)
    }

    /// The conjugate factor of the node that covers `size` vectors from `offset`.
    #[inline(always)]
    pub(super) fn factor<S: Simd>(&self, offset: usize, size: usize) -> &[Slots<S>] {
        let blocks = self.twigs.len() / 2;
        let depth = (blocks.trailing_zeros() - size.trailing_zeros()) as usize;
        slots::<S>(&self.factors[depth * blocks + offset / 2..][..size / 2])
    }

    #[inline(always)]
    pub(super) fn twig(&self, offset: usize) -> Twig<'_> {
        Twig(&self.twigs[offset])
    }

    /// 1/sigma of each leaf, in the order of sampling.
    #[cfg(any(feature = "lab", test))]
    pub fn inverse_widths(&self) -> impl Iterator<Item = f64> {
        self.twigs.iter().flat_map(|twig| twig[5].0).rev()
    }
}

/// Builds eight twigs, and gives a mask of those with a leaf out of range.
#[inline(always)]
fn grow_twigs<S: Simd>(
    nodes: &mut [Slots<S>; 8],
    widths: &Widths,
    twigs: &mut [[S::F64; TWIG_ROWS]; 8],
) -> S::U64 {
    transpose::<S>(nodes);
    let mut rows = [[S::F64::splat(0.0); 8]; TWIG_ROWS];
    for (depth, row) in rows[..3].iter_mut().enumerate() {
        let mut factors = [nodes[0]; 4];
        grow(nodes, 8 >> depth, roots::scalar_table(), &mut factors);
        for (i, factor) in factors.iter().enumerate() {
            (row[i], row[4 + i]) = (factor.re, factor.im);
        }
    }
    let mut out_of_range = S::U64::splat(0);
    for (leaf, node) in nodes.iter().enumerate() {
        out_of_range = out_of_range | outside(node.re, widths.diagonal[0], widths.diagonal[1]);
        let inverse = square_root(node.re) * S::F64::splat(widths.inverse_sigma);
        [rows[3][leaf], rows[4][leaf]] = widths.leaf(inverse);
        rows[5][leaf] = inverse;
    }
    for (row, &lanes) in rows.iter().enumerate() {
        for (twig, numbers) in twigs.iter_mut().zip(S::transpose(cast(lanes))) {
            twig[row] = S::F64::from_bits(numbers);
        }
    }
    out_of_range
}
