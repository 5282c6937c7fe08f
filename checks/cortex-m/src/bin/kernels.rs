//! The kernels. The input's first byte chooses a job, and the next 16 are a secret.

#![no_std]
#![no_main]

use lanner::kernels;
use lanner_cortex_m::{exit, print, print_number, program, records::input};

program!({
    let [job, secret @ ..] = input::<17>();
    match job {
        // Compares them with their definitions.
        b'c' => {
            if let Err(mismatch) = kernels::compare(2000) {
                for word in [
                    mismatch.operation as u64,
                    mismatch.x >> 32,
                    mismatch.x,
                    mismatch.y >> 32,
                    mismatch.y,
                ] {
                    print_number(word as u32);
                    print(b" ");
                }
                print(b"are an operation that differs from its definition, and its operands' halves\n");
                exit(false);
            }
        }
        // Runs them, for a trace.
        b'r' => kernels::run(secret),
        // The same after a planted leak, which the traces must show.
        _ => {
            (0..secret[7] % 4).for_each(|turn| _ = core::hint::black_box(turn));
            kernels::run(secret);
        }
    }
});
