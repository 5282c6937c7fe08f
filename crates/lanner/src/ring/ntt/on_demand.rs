//! The NTT's factors for WebAssembly, computed on first use. As tables they would be a third of
//! what a page downloads to verify.

use core::{hint::black_box, ops::Deref};

use spin::Once;

use super::Twiddles;

pub(super) struct Unit {
    top: usize,
    twiddles: Once<Twiddles>,
}

impl Unit {
    pub const fn below(top: usize) -> Self {
        Self { top, twiddles: Once::new() }
    }
}

impl Deref for Unit {
    type Target = Twiddles;

    #[inline(never)]
    fn deref(&self) -> &Twiddles {
        self.twiddles.call_once(|| Twiddles::below(black_box(self.top)))
    }
}
