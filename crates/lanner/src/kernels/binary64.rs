//! Emulation's faster bodies against its definitions.

use crate::{
    arch::{Complex, Defined, Real, Soft, SoftVector, Vector},
    math::{logarithm, reciprocal, square_root, unit_fraction},
};

const SIGN: u64 = 1 << 63;

fn exponent(x: u64) -> u64 {
    x >> 52 & 0x7ff
}

/// Every operation that has a faster body, on arguments in its range that are made from x and y.
#[inline(never)]
fn results<R: Real>(x: u64, y: u64) -> [u64; 17] {
    let real = |bits: u64| R::splat(f64::from_bits(bits));
    let with_exponent = |bits: u64, field: u64| real(bits & !(0x7ff << 52) | field << 52);
    let (a, b) = (real(x), real(y));
    let [sum, difference] = a.sum_and_difference(b);
    // From 2^-13 to 2^50, and zero for zero.
    let modest =
        with_exponent(x, (1009 + exponent(y) % 64) * exponent(x).wrapping_neg().wrapping_shr(63));
    let positive = with_exponent(x & !SIGN, 512 + exponent(y) % 1024);
    let near_one = R::splat(1.0) + with_exponent(x, 1021 - exponent(y) % 64);
    let integer = (x.rotate_left(12) as i64 >> 13 >> (y as u32 % 32)) as u64;
    let product = Complex { re: a, im: b } * Complex { re: modest, im: near_one };
    let results = [
        product.re,
        product.im,
        a + b,
        a - b,
        a * b,
        sum,
        difference,
        a.half(),
        // The sign of a zero floor is left open.
        modest.floor() + R::splat(0.0),
        modest.round(),
        R::from_integer(R::Bits::splat(integer)),
        reciprocal(positive),
        square_root(positive),
        logarithm(near_one),
        logarithm(positive),
        unit_fraction::<R>(
            R::Bits::splat(x.rotate_left(12) >> (y as u32 % 32) >> (y as u32 >> 31 << 4)),
            0.5,
        ),
        unit_fraction::<R>(R::Bits::splat(x.rotate_left(12)), 0.0),
    ];
    results.map(|result| result.lanes()[R::LANES - 1].to_bits())
}

/// Runs every faster body once, for a check that its instructions do not depend on x and y.
pub(super) fn run(x: u64, y: u64) {
    core::hint::black_box((results::<Soft>(x, y), results::<SoftVector>(x, y)));
}

/// Offers `visit` pairs of operands: all of some edge values, then `rounds` sets of random ones that
/// often tie or cancel.
pub(super) fn operands(
    rounds: usize,
    random: &mut dyn FnMut() -> u64,
    visit: &mut dyn FnMut(u64, u64),
) {
    const FULL: u64 = (1 << 52) - 1;
    const MANTISSAS: [u64; 8] = [0, 1, 3, 1 << 31, (1 << 32) - 1, 1 << 51, FULL - 1, FULL];
    for gap in [0, 1, 2, 9, 10, 11, 12, 30, 31, 32, 33, 52, 53, 54, 55, 62, 63, 64, 256, 400] {
        for i in 0..256 {
            let x = (i & 1) << 63 | 1023 << 52 | MANTISSAS[i as usize >> 2 & 7];
            let y = (i >> 1 & 1) << 63 | (1023 - gap) << 52 | MANTISSAS[i as usize >> 5];
            for [x, y] in [[x, y], [y, x], [x & SIGN, y], [x, y & SIGN], [x & SIGN, y & SIGN]] {
                visit(x, y);
            }
        }
    }
    for _ in 0..rounds {
        let [x, y, choice] = [(); 3].map(|()| random());
        let field = 640 + (choice >> 32) % 768;
        let place = |bits: u64, field: u64| bits & !(0x7ff << 52) | field << 52;
        let gap = (choice >> 16) % 64;
        visit(place(x, field), place(y, field + gap));
        // Short mantissas make exact ties common.
        let (x, y) =
            (place(x & u64::MAX << (choice % 53), field), y & u64::MAX << ((choice >> 8) % 53));
        visit(x, place(y, field - gap));
        visit(x, x ^ y >> 12 >> gap ^ choice & SIGN);
        visit(place(x | FULL >> gap, field), place(y >> gap | choice & SIGN, field + 1));
    }
}

/// The index of the first operation whose faster body and definition differ on these operands.
pub(super) fn mismatch(x: u64, y: u64) -> Option<usize> {
    let (defined, scalar, vector) =
        (results::<Defined>(x, y), results::<Soft>(x, y), results::<SoftVector>(x, y));
    (0..defined.len()).find(|&i| defined[i] != scalar[i] || defined[i] != vector[i])
}
