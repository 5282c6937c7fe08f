//! What the measured programs hand on: each reads records from flash, and writes some to QEMU's
//! standard output. A record is a private key, its public key, and room for a signature.

use core::convert::Infallible;

#[cfg(not(feature = "degree-1024"))]
pub use lanner::embedded::{falcon512 as falcon, online_falcon512 as online};
#[cfg(feature = "degree-1024")]
pub use lanner::embedded::{falcon1024 as falcon, online_falcon1024 as online};
use lanner::rand_core::{TryCryptoRng, TryRng, utils::next_word_via_fill};

/// The keys that each figure is a mean over.
pub const KEYS: u8 = 20;

/// Where `checks/cortex-m/checks.sh` has QEMU load the input: flash, above every program.
const INPUT: usize = 0x20_0000;

#[repr(C)]
pub struct Record {
    pub private_key: [u8; falcon::PRIVATE_KEY_LEN],
    pub public_key: [u8; falcon::PUBLIC_KEY_LEN],
    pub signature: [u8; falcon::SIGNATURE_LEN],
}

/// The first `N` bytes of the input.
pub fn input<const N: usize>() -> &'static [u8; N] {
    const { assert!(N <= 1 << 20) };
    // SAFETY: the board has memory there, which nothing writes.
    unsafe { &*(INPUT as *const [u8; N]) }
}

/// Each record of the input, with its own message.
pub fn read() -> impl Iterator<Item = (&'static Record, [u8; 32])> {
    // SAFETY: as in `input`, and any bytes are a record.
    let records = unsafe { &*(INPUT as *const [Record; KEYS as usize]) };
    records.iter().zip((0..KEYS).map(|index| [index; 32]))
}

pub fn write(parts: [&[u8]; 3]) {
    for part in parts {
        assert!(
            cortex_m_semihosting::hio::hstdout().and_then(|mut out| out.write_all(part)).is_ok()
        );
    }
}

/// A stand-in for a hardware random source, which adds almost nothing to a program's figures.
pub struct Counter(pub u8);

impl TryRng for Counter {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        self.0 += 1;
        bytes.fill(self.0);
        Ok(())
    }
}

impl TryCryptoRng for Counter {}
