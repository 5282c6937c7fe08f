//! What the results were measured on.

use std::{collections::BTreeSet, hint::black_box, thread, time::Instant};

use serde::Serialize;
use sysinfo::{CpuRefreshKind, RefreshKind, System};

use super::contender::Contender;

#[derive(Serialize)]
pub struct Machine {
    processor: String,
    cores: usize,
    gigahertz: f64,
    system: String,
    target: &'static str,
    backend: &'static str,
    rust_compiler: &'static str,
    rust_flags: &'static str,
    c_compiler: &'static str,
    libraries: BTreeSet<&'static str>,
}

pub fn describe(contenders: &[Contender]) -> Machine {
    let system =
        System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
    Machine {
        processor: system.cpus().first().map_or("unknown", |cpu| cpu.brand().trim()).into(),
        cores: cores(),
        gigahertz: gigahertz(),
        system: System::long_os_version().unwrap_or(std::env::consts::OS.into()),
        target: env!("RUST_TARGET"),
        backend: lanner::backend().unwrap().name(),
        rust_compiler: env!("RUST_COMPILER"),
        rust_flags: env!("RUST_FLAGS"),
        c_compiler: env!("C_COMPILER"),
        libraries: contenders.iter().map(|contender| contender.library).collect(),
    }
}

/// The logical cores that this process may use.
pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// The core's clock, from a chain of instructions that take one cycle each. A time-stamp counter
/// ticks at another rate, and virtual machines seldom pass the real cycle counter on.
fn gigahertz() -> f64 {
    const STEPS: u32 = 1 << 17;
    let rate = |_| {
        let ([mut chain, addend, mask], start) = (black_box([1usize, 3, 5]), Instant::now());
        for _ in 0..black_box(STEPS) {
            chain = chain.wrapping_add(addend) ^ mask;
        }
        black_box(chain);
        f64::from(2 * STEPS) / start.elapsed().as_nanos() as f64
    };
    let mut rates: Vec<_> = (0..501).map(rate).collect();
    *rates.select_nth_unstable_by(250, f64::total_cmp).1
}
