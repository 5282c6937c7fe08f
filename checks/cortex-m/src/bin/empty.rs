//! The runtime alone, whose size is subtracted from that of each other program.

#![forbid(unsafe_code)]
#![no_std]
#![no_main]

lanner_cortex_m::program!({ lanner_cortex_m::measure("nothing", || ()) });
