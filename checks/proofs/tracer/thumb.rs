//! The Cortex-M4's arithmetic, compiled with an `asm!` that prints its text for `thumb.py`.

use std::println;

use super::graph::begin_program;

macro_rules! asm {
    ($name:ident = $($operands:tt)*) => {{
        println!("operands {}", stringify!($name = $($operands)*).replace('\n', " "));
        return Default::default();
    }};
    ($text:expr, $($rest:tt)*) => {{
        $text.lines().for_each(|line| println!("instruction {line}"));
        asm!($($rest)*)
    }};
}

include!(env!("THUMB_SOURCE"));

pub fn programs() {
    begin_program("thumb.add");
    add(0, 0);
    begin_program("thumb.sum_and_difference");
    sum_and_difference(0, 0);
    begin_program("thumb.multiply");
    multiply(0, 0);
}
