//! Drawing Falcon's pair (f, g).

use crate::{
    arch::{Block, LOW_63, Real, Simd, Vector, declassify, kernel},
    encoding::keys::small_limit,
    math::reciprocal,
    random::chacha::Rows,
    ring::{
        Q,
        fft::{self, slots},
        modular::{exceeds, squared_norm},
    },
};

/// 1.17^2 q: the bound on the squared length of both Gram-Schmidt vectors.
pub(crate) const LENGTH_BOUND: f64 = 16822.4121;

/// Entry i is 2^63 times the probability that a coefficient's magnitude is above i, rounded down,
/// for the discrete Gaussian of deviation 1.17 sqrt(q / 2n). Each table ends where the key's
/// encoding does.
pub(crate) const TAILS_512: [u64; 32] = [
    8315539723150845858,
    6554303435160712407,
    4946756723151241034,
    3566138624257229961,
    2450438432776576081,
    1602068169873564599,
    995070042629019869,
    586418399526969043,
    327547560011086834,
    173243625820408426,
    86700047005031784,
    41027347005919103,
    18347375410439387,
    7750146619041131,
    3091002982206533,
    1163549645457011,
    413265740372362,
    138456474453919,
    43745327006293,
    13031438120412,
    3659433291437,
    968554207407,
    241578587283,
    56775384091,
    12571225648,
    2622195576,
    515206205,
    95342891,
    16617015,
    2727373,
    421536,
    61347,
];
pub(crate) const TAILS_1024: [u64; 16] = [
    7939503266454131879,
    5523404881908747892,
    3510577332184927477,
    2025919103136413403,
    1056359794608704857,
    495763478558797895,
    208781868776820663,
    78709256014464023,
    26512245621614273,
    7966966964130331,
    2133200143993374,
    508426979242282,
    107777689041658,
    20306710195280,
    3398736476219,
    505079078363,
];

/// Draws f and g, and tells whether they fit the encoding and give a short enough basis.
pub(crate) fn draw_pair<S: Simd>(
    simd: S,
    rows: &mut Rows,
    f_g: &mut [i16],
    room: &mut [Block],
) -> bool {
    const DROPPED: &str = "a pair that fails is dropped, and the next is independent of it";
    let degree = f_g.len() / 2;
    for polynomial in f_g.chunks_exact_mut(degree) {
        match degree {
            512 => draw_odd(simd, rows, &TAILS_512, polynomial),
            _ => draw_odd(simd, rows, &TAILS_1024, polynomial),
        }
    }
    let too_long = squared_norm(simd, f_g) > LENGTH_BOUND as u32;
    if declassify(too_long | exceeds(simd, f_g, small_limit(degree)), DROPPED) {
        return false;
    }
    declassify(is_second_vector_short(simd, f_g, room), DROPPED)
}

/// Draws eight coefficients from each row, and the last eight again until the sum is odd.
fn draw_odd<S: Simd, const ENTRIES: usize>(
    simd: S,
    rows: &mut Rows,
    tails: &[u64; ENTRIES],
    polynomial: &mut [i16],
) {
    kernel!(simd, {
        let groups = polynomial.as_chunks_mut().0;
        let (mut first, last) = (0, groups.len() - 1);
        // Each round is odd with probability 1/2, whatever the other coefficients are.
        loop {
            for group in &mut groups[first..] {
                let word = rows.next(simd);
                let (uniform, mut size) = (word & S::U64::splat(LOW_63), S::U64::splat(0));
                for &tail in tails {
                    size = size + ((uniform - S::U64::splat(tail)) >> 63);
                }
                let negative = S::F64::from_bits(word).sign_mask();
                *group = S::narrow((size ^ negative) - negative);
            }
            let parity = groups.as_flattened().iter().fold(0, |all, value| all ^ value) & 1;
            if declassify(parity, "it tells only how many rounds there were") == 1 {
                break;
            }
            first = last;
        }
    })
}

/// Whether q^2 times the mean of 1 / (|f|^2 + |g|^2) over the slots is below the bound.
fn is_second_vector_short<S: Simd>(simd: S, f_g: &[i16], room: &mut [Block]) -> bool {
    const LIMIT: f64 = LENGTH_BOUND / (Q as f64 * Q as f64);
    let degree = f_g.len() / 2;
    let (f, g) = room[..degree / 8].split_at_mut(degree / 16);
    fft::forward(simd, &f_g[..degree], f);
    fft::forward(simd, &f_g[degree..], g);
    let limit = if degree == 512 { const { LIMIT * 256.0 } } else { const { LIMIT * 512.0 } };
    kernel!(simd, {
        let mut sums = S::F64::splat(0.0);
        for (f, g) in slots::<S>(f).iter().zip(slots::<S>(g)) {
            sums = sums + reciprocal(f.norm() + g.norm());
        }
        let mut excess = S::Real::splat(-limit);
        for &sum in sums.lanes() {
            excess = excess + S::Real::splat(sum);
        }
        excess.sign_mask().lanes()[0] != 0
    })
}
