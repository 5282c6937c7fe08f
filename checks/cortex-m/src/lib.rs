//! The runtime of the Cortex-M4 programs, which measures their stack and heap.

#![no_std]

#[cfg(feature = "alloc")]
mod heap;

use core::hint::black_box;

use cortex_m_semihosting::{debug, hio};

const PAINT: u32 = 0xa5a5_a5a5;
const PAINTED_WORDS: usize = 64 << 10;

/// Defines the entry point.
#[macro_export]
macro_rules! program {
    ($body:block) => {
        #[cortex_m_rt::entry]
        fn main() -> ! {
            $body;
            $crate::exit(true)
        }
    };
}

/// One of the library's fixtures. It is kept in `.data`, which does not count as code.
#[macro_export]
macro_rules! fixture {
    ($name:literal) => {
        $crate::fixture!(@ include_bytes!(concat!("../../../../crates/lanner/tests/fixtures/v1/", $name)))
    };
    (@ $bytes:expr) => {{
        // SAFETY: the runtime fills `.data` before `main`.
        #[unsafe(link_section = ".data.fixture")]
        static BYTES: [u8; $bytes.len()] = *$bytes;
        core::hint::black_box(&BYTES[..])
    }};
}

/// Runs `work`, and prints its name and the most bytes of stack and of heap that were in use.
pub fn measure<T>(name: &str, work: impl FnOnce() -> T) -> T {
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
    #[cfg(feature = "alloc")]
    heap::take_peak();
    let result = in_own_frame(work);
    let mut depth = PAINTED_WORDS;
    // SAFETY: as above.
    while unsafe { word(depth).read_volatile() } == PAINT {
        depth -= 1;
    }

    print(name.as_bytes());
    print_number(4 * depth);
    #[cfg(feature = "alloc")]
    print_number(heap::take_peak());
    #[cfg(not(feature = "alloc"))]
    print_number(0);
    print(b"\n");
    result
}

fn print(text: &[u8]) {
    assert!(hio::hstdout().and_then(|mut out| out.write_all(text)).is_ok());
}

fn print_number(number: usize) {
    print(b" ");
    for place in (0..=number.max(1).ilog10()).rev() {
        print(&[b'0' + (number / 10usize.pow(place) % 10) as u8]);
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
