//! The runtime of the Cortex-M4 programs, which counts their instructions and their stack.

#![no_std]

#[cfg(feature = "alloc")]
mod heap;
pub mod records;

use core::hint::black_box;

use cortex_m::peripheral::SYST;
use cortex_m_semihosting::{debug, hio};

const PAINT: u32 = 0xa5a5_a5a5;
const PAINTED_WORDS: usize = 16 << 10;

/// Under QEMU's `-icount shift=0` an instruction takes a nanosecond, and SysTick runs at 25 MHz.
const INSTRUCTIONS_PER_TICK: u32 = 40;
const TICKS: u32 = 1 << 24;

/// Defines the entry point.
#[macro_export]
macro_rules! program {
    ($body:block) => {
        #[cortex_m_rt::entry]
        fn main() -> ! {
            $crate::start();
            $body;
            $crate::exit(true)
        }
    };
}

/// A new value among the statics, which count as the program's RAM. Evaluate each use only once.
#[macro_export]
macro_rules! statically {
    ($type:ty) => {{
        static mut VALUE: $type = <$type>::new();
        let value = &raw mut VALUE;
        // SAFETY: this is the only reference, as the expression is evaluated once.
        unsafe { &mut *value }
    }};
}

/// What [`program!`] runs first.
pub fn start() {
    #[cfg(feature = "alloc")]
    heap::start();
}

/// The instructions and the stack of several calls.
#[derive(Default)]
pub struct Meter {
    calls: u32,
    ticks: u32,
    stack: usize,
    /// The most bytes at the bottom of the stack that a call left unscrubbed.
    unscrubbed: usize,
}

impl Meter {
    /// Runs `work`, which must take fewer than 671 million instructions.
    pub fn measure<T>(&mut self, work: impl FnOnce() -> T) -> T {
        #[inline(never)]
        fn in_own_frame<T>(work: impl FnOnce() -> T) -> T {
            black_box(work)()
        }
        let top = cortex_m::register::msp::read() as *mut u32;
        let word = |depth| top.wrapping_sub(depth);
        for depth in 1..=PAINTED_WORDS {
            // SAFETY: this is RAM below the stack pointer and far above the statics. No interrupt is on.
            unsafe { word(depth).write_volatile(PAINT) };
        }
        // SAFETY: nothing else uses SysTick. 5 starts it on the processor's clock, with no interrupt.
        unsafe {
            (*SYST::PTR).rvr.write(TICKS - 1);
            (*SYST::PTR).csr.write(5);
        }
        let start = SYST::get_current();
        let result = in_own_frame(work);
        self.ticks += start.wrapping_sub(SYST::get_current()) % TICKS;
        self.calls += 1;

        let mut depth = PAINTED_WORDS;
        // SAFETY: as above.
        while unsafe { word(depth).read_volatile() } == PAINT {
            depth -= 1;
        }
        assert!(depth < PAINTED_WORDS);
        self.stack = self.stack.max(4 * depth);
        // Scrubbing leaves zeros, with only the frame of `memset` below them.
        // SAFETY: as above.
        let is_zeros =
            |depth: usize| (0..64).all(|i| unsafe { word(depth - i).read_volatile() } == 0);
        let scrubbed = (64..=depth).rev().find(|&depth| is_zeros(depth)).unwrap_or(0);
        self.unscrubbed = self.unscrubbed.max(4 * (depth - scrubbed));
        result
    }

    /// Prints the mean instructions of a call, the most bytes of stack, and the most left unscrubbed.
    pub fn report(&self) {
        print_number(self.ticks / self.calls * INSTRUCTIONS_PER_TICK);
        print(b" ");
        print_number(self.stack as u32);
        print(b" ");
        print_number(self.unscrubbed as u32);
        print(b"\n");
    }
}

pub fn print(text: &[u8]) {
    assert!(hio::hstderr().and_then(|mut out| out.write_all(text)).is_ok());
}

pub fn print_number(number: u32) {
    for place in (0..=number.max(1).ilog10()).rev() {
        print(&[b'0' + (number / 10u32.pow(place) % 10) as u8]);
    }
}

/// Ends QEMU.
pub fn exit(succeeded: bool) -> ! {
    loop {
        debug::exit(if succeeded { debug::EXIT_SUCCESS } else { debug::EXIT_FAILURE });
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    exit(false)
}
