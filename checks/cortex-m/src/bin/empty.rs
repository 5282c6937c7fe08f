//! The runtime alone, whose size is subtracted from that of each other program.

#![no_std]
#![no_main]

use lanner_cortex_m::{Meter, program};

program!({
    let mut meter = Meter::default();
    meter.measure(|| ());
    meter.report();
});
