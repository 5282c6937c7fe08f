//! Temporary memory for work on secrets. It is wiped after use.

use bytemuck::cast_slice_mut;

use crate::{
    arch::{Block, Secret, SecretBuffer, scrub_stack_after},
    random::point::SLACK,
};

/// Stack below a workspace that the work may touch, and that is scrubbed.
const DEEPEST_FRAMES: usize = 14 * 1024;
const SEARCH_FRAMES: usize = 36 * 1024;

pub(crate) struct Workspace<'a> {
    /// Room for four FFTs.
    pub spectra: &'a mut [Block],
    /// The target, in [0, q), and [`SLACK`] more values.
    pub point: &'a mut [i16],
    /// The half of a preimage that is sent.
    pub half: &'a mut [i16],
}

impl<'a> Workspace<'a> {
    /// The memory that [`Self::over`] takes.
    pub const fn blocks(degree: usize) -> usize {
        degree / 4 + (2 * degree + SLACK) * size_of::<i16>() / size_of::<Block>()
    }

    pub fn over(memory: &'a mut [Block], degree: usize) -> Self {
        let (spectra, rest) = memory.split_at_mut(degree / 4);
        let (half, point) = cast_slice_mut(rest).split_at_mut(degree);
        Self { spectra, point, half }
    }

    /// Runs `work` in a fresh workspace, then wipes that and the stack beneath it.
    pub fn with<T>(degree: usize, work: impl FnOnce(&mut Workspace) -> T) -> T {
        #[inline(never)]
        fn sized<const BLOCKS: usize, T>(
            degree: usize,
            work: impl FnOnce(&mut Workspace) -> T,
        ) -> T {
            let mut memory = Secret::<[Block; BLOCKS]>::zeroed();
            scrub_stack_after::<DEEPEST_FRAMES, _>(|| {
                work(&mut Workspace::over(&mut *memory, degree))
            })
        }
        match degree {
            512 => sized::<{ Workspace::blocks(512) }, _>(degree, work),
            _ => sized::<{ Workspace::blocks(1024) }, _>(degree, work),
        }
    }

    /// [`Self::with`], for work that searches for a key. This workspace is on the heap, which leaves
    /// the stack to the solver.
    pub fn for_search<T>(degree: usize, work: impl FnOnce(&mut Workspace) -> T) -> T {
        let mut memory = SecretBuffer::zeroed(Self::blocks(degree));
        scrub_stack_after::<SEARCH_FRAMES, _>(|| work(&mut Workspace::over(&mut memory, degree)))
    }

    /// The room of the FFTs, as one polynomial's coefficients.
    pub fn spare_coefficients(spectra: &mut [Block]) -> &mut [i16] {
        let degree = 4 * spectra.len();
        &mut cast_slice_mut(spectra)[..degree]
    }
}
