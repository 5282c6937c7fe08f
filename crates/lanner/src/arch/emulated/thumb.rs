//! Sums and products in Armv7E-M assembly, for the numbers of [`super`].
//!
//! Each is a straight run of instructions. Those that are conditional only move or add registers,
//! which takes one cycle whether or not they are skipped. A number is a high and a low register, and
//! a shift across registers is a product with a power of two, which takes one instruction.

use core::arch::asm;

#[inline(always)]
fn halves(value: u64) -> (u32, u32) {
    (value as u32, (value >> 32) as u32)
}

#[inline(always)]
fn join(low: u32, high: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

/// Rounds `$high:$low` to nearest, ties to even, and adds `$addend` to the high word. `$rest` is the
/// next 32 bits, and `$sticky` is nonzero if any later bit is. It overwrites both.
macro_rules! round {
    ($high:literal, $low:literal, $rest:literal, $sticky:literal, $addend:literal) => {
        concat!(
            concat!("orr ", $sticky, ", ", $sticky, ", ", $low, ", lsl #31\n"),
            // The carry now tells whether a rest of exactly one half goes up.
            concat!("cmp ", $sticky, ", #1\n"),
            concat!("sbcs ", $rest, ", ", $rest, ", #0x80000000\n"),
            concat!("adcs ", $low, ", ", $low, ", #0\n"),
            concat!("adc ", $high, ", ", $high, ", ", $addend, "\n"),
        )
    };
}

/// Shifts `bh:bl` right by `d`, from 1 to 63, into `bh:w`, and leaves `bl` nonzero if a set bit fell
/// off. `$shift` is `asr` or `lsr`. It overwrites `p`.
macro_rules! align {
    ($shift:literal) => {
        concat!(
            "ror {p}, {one}, {d}\n",
            "umull {bl}, {w}, {bl}, {p}\n",
            "mla {w}, {bh}, {p}, {w}\n",
            // That was a shift by 1 to 32. A longer one moves everything down one more word.
            "subs {p}, {d}, #32\n",
            "itt hi\n",
            "orrhi {bl}, {bl}, {w}\n",
            concat!($shift, "hi {w}, {bh}, {p}\n"),
            concat!($shift, " {bh}, {bh}, {d}\n"),
        )
    };
}

/// Shifts `bh:w` left until its top bit is set, and takes the count from the exponent `e`, which
/// becomes zero if the number is. The flag Z must tell whether `bh` is zero. It overwrites `p`, `d`.
macro_rules! normalise {
    () => {
        concat!(
            "ittt eq\n",
            "moveq {bh}, {w}\n",
            "moveq {w}, #0\n",
            "subeq {e}, {e}, #32\n",
            "clz {p}, {bh}\n",
            "sub {e}, {e}, {p}\n",
            "lsl {p}, {one}, {p}\n",
            "umull {w}, {d}, {w}, {p}\n",
            "mla {bh}, {bh}, {p}, {d}\n",
            "and {e}, {e}, {bh}, asr #31\n",
        )
    };
}

/// With a the operand of larger magnitude and b the other: a's mantissa times 2^9, plus or minus b's
/// at the same scale.
#[inline(always)]
pub(super) fn add(x: u64, y: u64) -> u64 {
    let ((x_low, x_high), (y_low, y_high)) = (halves(x), halves(y));
    let (low, high);
    // SAFETY: it changes only the registers that it names, and the flags.
    unsafe {
        asm!(
            // x is in p:d and y in bh:bl. Compare them without their signs. In a tie, a is x if y is
            // negative, so that opposites cancel to +0.
            "mvns {e}, {bh}, lsl #1",
            "sbcs {one}, {d}, {bl}",
            "adcs {e}, {e}, {p}, lsl #1",
            "sbc {e}, {e}, {e}",
            "uadd8 {e}, {e}, {e}",
            "sel {al}, {bl}, {d}",
            "sel {ah}, {bh}, {p}",
            "sel {bl}, {d}, {bl}",
            "sel {bh}, {p}, {bh}",
            // `one` is the mantissas' leading bit: zero if a is zero. A zero b alone keeps that bit,
            // and is then too small to matter.
            "ubfx {e}, {ah}, #20, #11",
            "usat {one}, #1, {e}",
            "add {e}, {e}, #1",
            "ubfx {d}, {bh}, #20, #11",
            "sub {d}, {e}, {d}",
            "usat {d}, #6, {d}",
            "eor {p}, {ah}, {bh}",
            "and {sign}, {ah}, #0x80000000",
            "bfi {ah}, {one}, #20, #12",
            "bfi {bh}, {one}, #20, #12",
            // b times 2^10, or times its negative if the signs differ. The low word counts as signed.
            "orr {p}, {one}, {p}, asr #31",
            "lsl {p}, {p}, #10",
            "add {bh}, {bh}, {bl}, lsr #31",
            "smull {bl}, {w}, {bl}, {p}",
            "mla {bh}, {bh}, {p}, {w}",
            align!("asr"),
            "lsl {p}, {one}, #9",
            "umlal {w}, {bh}, {al}, {p}",
            "adds {bh}, {bh}, {ah}, lsl #9",
            normalise!(),
            // Keep the top 53 bits. The leading one adds itself to the exponent.
            "lsl {p}, {one}, #21",
            "umull {d}, {w}, {w}, {p}",
            "umlal {w}, {sign}, {bh}, {p}",
            round!("{sign}", "{w}", "{d}", "{bl}", "{e}, lsl #20"),
            d = inout(reg) x_low => _,
            p = inout(reg) x_high => _,
            bl = inout(reg) y_low => _,
            bh = inout(reg) y_high => _,
            w = out(reg) low,
            sign = out(reg) high,
            al = out(reg) _,
            ah = out(reg) _,
            e = out(reg) _,
            one = out(reg) _,
            options(pure, nomem, nostack),
        );
    }
    join(low, high)
}

/// x + y and x - y. They are |a| + |b| and |a| - |b| in some order, which share one alignment.
#[inline(always)]
pub(super) fn sum_and_difference(x: u64, y: u64) -> [u64; 2] {
    let ((x_low, x_high), (y_low, y_high)) = (halves(x), halves(y));
    let (sum_low, sum_high, difference_low, difference_high);
    // SAFETY: it changes only the registers that it names, and the flags.
    unsafe {
        asm!(
            // x is in p:d and y in bh:bl. `w` becomes all ones if y has the larger magnitude.
            "lsl {w}, {p}, #1",
            "cmp {d}, {bl}",
            "sbcs {w}, {w}, {bh}, lsl #1",
            "sbc {w}, {w}, {w}",
            "uadd8 {e}, {w}, {w}",
            "sel {al}, {bl}, {d}",
            "sel {ah}, {bh}, {p}",
            "sel {bl}, {d}, {bl}",
            "sel {bh}, {p}, {bh}",
            // From here on, `sel` takes its first operand if the signs differ.
            "eor {e}, {ah}, {bh}",
            "asr {e}, {e}, #31",
            "uadd8 {e}, {e}, {e}",
            "ubfx {e}, {ah}, #20, #11",
            "usat {one}, #1, {e}",
            "add {e}, {e}, {one}",
            "ubfx {d}, {bh}, #20, #11",
            "sub {d}, {e}, {d}",
            "usat {d}, #6, {d}",
            // Signs go above the exponents. The larger result has x's, and so has the smaller unless
            // y is the larger operand.
            "lsr {p}, {p}, #31",
            "orr {top}, {e}, {p}, lsl #11",
            "eor {e}, {top}, {w}, lsl #11",
            "bfi {ah}, {one}, #20, #12",
            "bfi {bh}, {one}, #20, #12",
            "lsl {p}, {one}, #10",
            "umull {bl}, {w}, {bl}, {p}",
            "mla {bh}, {bh}, {p}, {w}",
            align!("lsr"),
            "lsl {ah}, {ah}, #9",
            "orr {p}, {ah}, {al}, lsr #23",
            "lsl {d}, {al}, #9",
            "adds {al}, {d}, {w}",
            "adc {ah}, {p}, {bh}",
            // The smaller result, in bh:w. Bits that fell off b borrow one.
            "rsbs {bl}, {bl}, #0",
            "sbcs {w}, {d}, {w}",
            "sbcs {bh}, {p}, {bh}",
            normalise!(),
            "lsl {d}, {w}, #21",
            "lsr {w}, {w}, #11",
            "orr {w}, {w}, {bh}, lsl #21",
            "lsr {bh}, {bh}, #11",
            "mov {p}, {bl}",
            round!("{bh}", "{w}", "{d}", "{p}", "{e}, lsl #20"),
            // The larger result, in top:al. Its leading bit is bit 61 or 62.
            "lsr {e}, {ah}, #30",
            "lsl {p}, {one}, #23",
            "lsr {p}, {p}, {e}",
            "sub {e}, {e}, {one}, lsl #1",
            "lsl {top}, {top}, #20",
            "umull {d}, {al}, {al}, {p}",
            "umlal {al}, {top}, {ah}, {p}",
            round!("{top}", "{al}", "{d}", "{bl}", "{e}, lsl #20"),
            "sel {d}, {w}, {al}",
            "sel {p}, {bh}, {top}",
            "sel {bl}, {al}, {w}",
            "sel {bh}, {top}, {bh}",
            d = inout(reg) x_low => sum_low,
            p = inout(reg) x_high => sum_high,
            bl = inout(reg) y_low => difference_low,
            bh = inout(reg) y_high => difference_high,
            w = out(reg) _,
            top = out(reg) _,
            al = out(reg) _,
            ah = out(reg) _,
            e = out(reg) _,
            one = out(reg) _,
            options(pure, nomem, nostack),
        );
    }
    [join(sum_low, sum_high), join(difference_low, difference_high)]
}

#[inline(always)]
pub(super) fn multiply(x: u64, y: u64) -> u64 {
    let ((x_low, x_high), (y_low, y_high)) = (halves(x), halves(y));
    let (low, high);
    // SAFETY: it changes only the registers that it names, and the flags.
    unsafe {
        asm!(
            "eor {sign}, {xh}, {yh}",
            "and {sign}, {sign}, #0x80000000",
            "ubfx {e}, {xh}, #20, #11",
            "ubfx {p}, {yh}, #20, #11",
            // `one` is the mantissas' leading bit: zero if either operand is zero.
            "mul {one}, {e}, {p}",
            "usat {one}, #1, {one}",
            "add {e}, {e}, {p}",
            "bfi {xh}, {one}, #20, #12",
            "bfi {yh}, {one}, #20, #12",
            // The whole product, in b:yl:p:sticky. It has 105 or 106 bits.
            "umull {sticky}, {p}, {xl}, {yl}",
            "umull {yl}, {b}, {xh}, {yl}",
            "umaal {p}, {yl}, {xl}, {yh}",
            "umaal {yl}, {b}, {xh}, {yh}",
            "lsr {xh}, {b}, #9",
            "add {e}, {e}, {xh}",
            "sub {e}, {e}, #1024",
            "mul {e}, {e}, {one}",
            // Keep the top 53 bits. The leading one adds itself to the exponent.
            "lsl {one}, {one}, #12",
            "lsr {one}, {one}, {xh}",
            "umull {p}, {xl}, {p}, {one}",
            "mla {sign}, {b}, {one}, {sign}",
            "umlal {xl}, {sign}, {yl}, {one}",
            round!("{sign}", "{xl}", "{p}", "{sticky}", "{e}, lsl #20"),
            xl = inout(reg) x_low => low,
            xh = inout(reg) x_high => _,
            yl = inout(reg) y_low => _,
            yh = inout(reg) y_high => _,
            sign = out(reg) high,
            b = out(reg) _,
            e = out(reg) _,
            p = out(reg) _,
            one = out(reg) _,
            sticky = out(reg) _,
            options(pure, nomem, nostack),
        );
    }
    join(low, high)
}

/// Rounds `$high:{low}`, of at least 2^56, to 53 bits in place. `a` is nonzero if the true number is a
/// little larger. It overwrites `a`, `b` and `$spare`.
macro_rules! round_in_place {
    ($high:literal, $spare:literal) => {
        concat!(
            concat!("clz {b}, ", $high, "\n"),
            "lsr {b}, {last_place}, {b}\n",
            concat!("and ", $spare, ", {low}, {b}\n"),
            concat!("orr {a}, {a}, ", $spare, "\n"),
            // The carry now tells whether a rest of exactly one half goes up.
            "cmp {a}, #1\n",
            "sub {b}, {b}, #1\n",
            "adcs {low}, {low}, {b}, lsr #1\n",
            concat!("adc ", $high, ", ", $high, ", #0\n"),
            "bic {low}, {low}, {b}\n",
        )
    };
}

/// One step, on the sum in `high:low`.
macro_rules! horner_step {
    () => {
        concat!(
            "umull {a}, {b}, {low}, {xl}\n",
            "umull {low}, {c}, {low}, {xh}\n",
            "umaal {b}, {low}, {high}, {xl}\n",
            "umaal {low}, {c}, {high}, {xh}\n",
            "orr {a}, {a}, {b}\n",
            round_in_place!("{c}", "{high}"),
            "sel {a}, {low}, {zero}\n",
            "sel {low}, {c}, {low}\n",
            "sel {c}, {zero}, {c}\n",
            "umull {b}, {high}, {low}, {factor}\n",
            "orr {a}, {a}, {b}\n",
            "ldrd {low}, {b}, [{next}, #8]!\n",
            "umaal {low}, {high}, {c}, {factor}\n",
            "add {high}, {high}, {b}\n",
            round_in_place!("{high}", "{c}"),
        )
    };
}

/// The `steps` of [`horner`](super::horner).
#[inline(always)]
pub(super) fn horner_steps(
    coefficients: &[u64; 5],
    mantissa: u64,
    is_far: u64,
    factor: u32,
) -> u64 {
    let ((mut low, mut high), (x_low, x_high)) = (halves(coefficients[0]), halves(mantissa));
    // SAFETY: it reads the four lower coefficients, which are aligned. It changes only the registers
    // that it names, and the flags.
    unsafe {
        asm!(
            // `sel` takes its first operand if the mask is set.
            "uadd8 {a}, {a}, {a}",
            "mov {zero}, #0",
            "mov {last_place}, #0x800",
            horner_step!(),
            horner_step!(),
            horner_step!(),
            horner_step!(),
            low = inout(reg) low,
            high = inout(reg) high,
            xl = in(reg) x_low,
            xh = in(reg) x_high,
            factor = in(reg) factor,
            next = inout(reg) coefficients.as_ptr() => _,
            a = inout(reg) is_far as u32 => _,
            b = out(reg) _,
            c = out(reg) _,
            zero = out(reg) _,
            last_place = out(reg) _,
            options(pure, readonly, nostack),
        );
    }
    join(low, high)
}
