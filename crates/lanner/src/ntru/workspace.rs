//! Temporary memory for work on secrets, and the views that each step takes of it.

use bytemuck::cast_slice_mut;

use crate::{
    arch::{Block, Secret, try_and_scrub_stack},
    memory::{blocks_for, cut, fft_blocks, total},
    random::point::SLACK,
    ring::Degree,
};

/// Stack below a workspace that signing or loading a key may touch, and that is scrubbed.
/// `checks/run quick residue` fails if it is too little.
const DEEPEST_FRAMES: usize = 18 * 1024;

pub(crate) struct Workspace<'a> {
    /// The point to sign, in [0, q), and [`SLACK`] more values.
    pub c: &'a mut [i16],
    /// The polynomial that a signature sends.
    pub s2: &'a mut [i16],
    pub scratch: Scratch<'a>,
}

/// The room of some FFTs, usually three. A step borrows it under one view, so no two steps can hold it at once.
pub(crate) struct Scratch<'a>(&'a mut [Block]);

/// The target t = (t0, t1) on its way to the lattice point z = (z0, z1), all as FFTs.
pub(crate) struct Coordinates<'a> {
    /// Holds c until z1 is sampled, since t0 and t1 both follow from it. It then becomes t0, which a
    /// sampler replaces in place.
    pub z0: &'a mut [Block],
    /// Starts as t1, and a sampler replaces it in place.
    pub z1: &'a mut [Block],
    /// One FFT for the sampler to work in.
    pub room: &'a mut [Block],
}

impl Scratch<'_> {
    #[inline]
    pub fn coordinates(&mut self) -> Coordinates<'_> {
        // A third, without a division: the length is three times a power of two.
        let [z0, z1, room] = self.cut([1 << self.0.len().trailing_zeros(); 3]);
        Coordinates { z0, z1, room }
    }

    /// The parts of a step's own layout.
    #[inline]
    pub fn cut<const PARTS: usize>(&mut self, layout: [usize; PARTS]) -> [&mut [Block]; PARTS] {
        cut(&mut *self.0, layout)
    }

    /// Room for `count` numbers.
    #[inline]
    pub fn values<T: bytemuck::Pod>(&mut self, count: usize) -> &mut [T] {
        &mut cast_slice_mut(self.0)[..count]
    }

    /// A copy of a polynomial, for a step that overwrites its input.
    #[inline]
    pub fn copy_of(&mut self, polynomial: &[i16]) -> &mut [i16] {
        let copy = self.values(polynomial.len());
        copy.copy_from_slice(polynomial);
        copy
    }
}

impl<'a> Workspace<'a> {
    const fn layout(n: usize) -> [usize; 2] {
        [3 * fft_blocks(n), Self::polynomial_blocks(n)]
    }

    const fn polynomial_layout(n: usize) -> [usize; 2] {
        [blocks_for::<i16>(n), blocks_for::<i16>(n + SLACK)]
    }

    /// The memory that [`Self::over`] takes.
    pub const fn blocks(n: usize) -> usize {
        total(Self::layout(n))
    }

    /// The memory of c and s2.
    pub const fn polynomial_blocks(n: usize) -> usize {
        total(Self::polynomial_layout(n))
    }

    /// A workspace in the caller's memory. The caller wipes that, and scrubs the stack.
    pub fn over(memory: &'a mut [Block], n: usize) -> Self {
        let [scratch, polynomials] = cut(memory, Self::layout(n));
        Self::beside(scratch, polynomials, n)
    }

    /// [`Self::over`], for a signer that needs a scratch of another size.
    pub fn beside(scratch: &'a mut [Block], polynomials: &'a mut [Block], n: usize) -> Self {
        let [s2, c] = cut(polynomials, Self::polynomial_layout(n));
        Self { c: cast_slice_mut(c), s2: cast_slice_mut(s2), scratch: Scratch(scratch) }
    }

    /// Runs `work` in a workspace on the stack, then wipes that and the stack beneath it.
    pub fn try_with<T, E>(
        degree: Degree,
        work: impl FnOnce(&mut Workspace) -> Result<T, E>,
    ) -> Result<T, E> {
        #[inline(never)]
        fn sized<const BLOCKS: usize, T, E>(
            n: usize,
            work: impl FnOnce(&mut Workspace) -> Result<T, E>,
        ) -> Result<T, E> {
            let mut memory = Secret::<[Block; BLOCKS]>::zeroed();
            try_and_scrub_stack::<DEEPEST_FRAMES, _, _>(|| {
                work(&mut Workspace::over(&mut *memory, n))
            })
        }
        match degree {
            Degree::N512 => sized::<{ Workspace::blocks(512) }, _, _>(degree.n(), work),
            Degree::N1024 => sized::<{ Workspace::blocks(1024) }, _, _>(degree.n(), work),
        }
    }

    /// [`Self::try_with`], for work that cannot fail.
    #[allow(dead_code, reason = "only the lab and the checks have such work")]
    pub fn with<T>(degree: Degree, work: impl FnOnce(&mut Workspace) -> T) -> T {
        let Ok(value) =
            Self::try_with(degree, |space| Ok::<_, core::convert::Infallible>(work(space)));
        value
    }
}
