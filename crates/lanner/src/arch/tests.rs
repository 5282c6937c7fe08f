//! Each vector operation of each back end against its definition on plain numbers.

use core::{array::from_fn, fmt::Debug};
use std::vec::Vec;

use bytemuck::{Pod, cast, pod_collect_to_vec};

use super::{
    Bits, Integer, LOW_63, Real, SearchTree, Short, Simd, Thresholds, Vector, on_every_backend,
};
use crate::testing::model::Dice;

/// Checks `operation` on every pair of these values, each pair in one lane or another.
#[track_caller]
fn check<V: Vector<Lane: Debug>, T: Pod + PartialEq + Debug>(
    values: &[V::Lane],
    operation: fn(V, V) -> V,
    definition: fn(V::Lane, V::Lane) -> T,
) {
    check_dyn(values, &operation, &definition);
}

#[track_caller]
fn check_dyn<V: Vector<Lane: Debug>, T: Pod + PartialEq + Debug>(
    values: &[V::Lane],
    operation: &dyn Fn(V, V) -> V,
    definition: &dyn Fn(V::Lane, V::Lane) -> T,
) {
    let cycle = values.repeat(3);
    for distance in 0..values.len() {
        for start in (0..values.len()).step_by(V::LANES) {
            let (a, b) = (V::load(&cycle[start..]), V::load(&cycle[start + distance..]));
            let result = operation(a, b);
            for ((&a, &b), &found) in a.lanes().iter().zip(b.lanes()).zip(result.lanes()) {
                assert_eq!(cast::<_, T>(found), definition(a, b), "on {a:?} and {b:?}");
            }
        }
    }
}

fn random<T: Pod>(dice: &mut Dice) -> T {
    bytemuck::pod_read_unaligned(&dice.bytes(size_of::<T>()))
}

/// The extremes of a signed and of an unsigned lane, and random values.
fn samples<T: Pod>() -> Vec<T> {
    let bits = 8 * size_of::<T>();
    let edges = [0, 1, 2, 1 << (bits / 2), 1 << (bits - 2), 1u64 << (bits - 1)];
    let low_bytes = |word: u64| {
        let start = if cfg!(target_endian = "big") { 8 - size_of::<T>() } else { 0 };
        bytemuck::pod_read_unaligned(&word.to_ne_bytes()[start..][..size_of::<T>()])
    };
    let mut values: Vec<T> = edges.iter().flat_map(|&edge| [edge, !edge]).map(low_bytes).collect();
    values.extend(pod_collect_to_vec::<_, T>(&Dice::new(0).bytes(84 * size_of::<T>())));
    values
}

macro_rules! check_bits {
    ($vector:ty, $lane:ty) => {
        let values = &samples::<$lane>();
        check::<$vector, _>(values, |a, b| a & b, |a, b| a & b);
        check::<$vector, _>(values, |a, b| a | b, |a, b| a | b);
        check::<$vector, _>(values, |a, b| a ^ b, |a, b| a ^ b);
        check::<$vector, _>(values, |a, b| a.and_not(b), |a, b| a & !b);
        for &value in values {
            let vector = <$vector>::splat(value);
            assert!(vector.lanes().iter().all(|&lane| lane == value));
        }
        for bits in 1..<$lane>::BITS {
            check_dyn::<$vector, _>(values, &|a, _| a.rotate_left(bits as usize), &|a, _| {
                a.rotate_left(bits)
            });
        }
        let mut lanes = [0; 32];
        assert!(!<$vector>::load(&lanes).any());
        for lane in 0..<$vector>::LANES {
            for bit in 0..<$lane>::BITS {
                lanes[lane] = 1 << bit;
                assert!(<$vector>::load(&lanes).any());
            }
            lanes[lane] = 0;
        }
    };
}

macro_rules! check_integer {
    ($vector:ty, $lane:ty, $signed:ty) => {
        check_bits!($vector, $lane);
        let values = &samples::<$lane>();
        check::<$vector, _>(values, |a, b| a + b, <$lane>::wrapping_add);
        check::<$vector, _>(values, |a, b| a - b, <$lane>::wrapping_sub);
        check::<$vector, _>(values, |a, b| a * b, <$lane>::wrapping_mul);
        check::<$vector, _>(
            values,
            |a, b| a.select(b, a + b),
            |a, b| a & b | !a & a.wrapping_add(b),
        );
        for bits in 0..<$lane>::BITS as usize {
            check_dyn::<$vector, _>(values, &|a, _| a << bits, &|a, _| a << bits);
            check_dyn::<$vector, _>(values, &|a, _| a >> bits, &|a, _| a >> bits);
        }
        // In wide lanes the difference must not overflow.
        let shrunk = |&value| (value as $signed >> u32::from(<$lane>::BITS > 16)) as $lane;
        let values: Vec<_> = values.iter().map(shrunk).collect();
        check::<$vector, _>(
            &values,
            |a, b| a.less_than(b),
            |a, b| -<$signed>::from((a as $signed) < b as $signed),
        );
    };
}

#[test]
fn integer_operations() {
    fn test<S: Simd>(_: S) {
        check_integer!(S::U64, u64, i64);
        check_integer!(S::U32, u32, i32);
        check_integer!(S::I16, i16, i16);
        check_bits!(S::KeccakWord, u64);
        check_bits!(S::KeccakLanes, u64);
        check(&samples(), S::mul_low_halves, |a, b| i64::from(a as i32) * i64::from(b as i32));

        let values = &samples();
        check(values, S::I16::mul_high, |a, b| ((i32::from(a) * i32::from(b)) >> 16) as i16);
        check(values, S::I16::mul_round, |a, b| {
            ((i32::from(a) * i32::from(b) + (1 << 14)) >> 15) as i16
        });
        check(
            values,
            |a: S::I16, _| (a & S::I16::splat(15)).power_of_two(),
            |a, _| 1u16 << (a & 15),
        );
        for bits in 0..16 {
            check_dyn(values, &|a: S::I16, _| a.shr_unsigned(bits), &|a, _| a as u16 >> bits);
        }
    }
    on_every_backend!(|simd| test(simd));
}

fn check_real<R: Real>() {
    let (large, below_half) = ((1u64 << 51) as f64 - 0.5, 0.5f64.next_down());
    let edges = [0.0, 1e-100, below_half, 0.5, 1f64.next_down(), 1.0, 1.5, 2.5, large - 1.0];
    let mut values: Vec<_> = edges.iter().flat_map(|&edge| [edge, -edge]).collect();
    let scaled = |(word, i): (i64, u32)| word as f64 / (1u128 << (13 + i)) as f64;
    values.extend(samples().into_iter().zip(0..).map(scaled));

    check::<R, _>(&values, |a, b| a + b, |a, b| (a + b).to_bits());
    check::<R, _>(&values, |a, b| a - b, |a, b| (a - b).to_bits());
    check::<R, _>(&values, |a, b| a * b, |a, b| (a * b).to_bits());
    // A fused operation would keep the product's low bits.
    check::<R, _>(&values, |a, b| a * b - a, |a, b| (a * b - a).to_bits());
    check::<R, _>(&values, |a, _| a.floor(), |a, _| f64::floor(a));
    check::<R, _>(&values, |a, _| a.round(), |a, _| a.round_ties_even());
    check::<R, _>(
        &values,
        |a, _| R::from_bits(a.round_to_integer()),
        |a, _| a.round_ties_even() as i64,
    );
    check::<R, _>(
        &values,
        |a, _| R::from_integer(a.round_to_integer()),
        |a, _| a.round_ties_even(),
    );
    check::<R, _>(
        &values,
        |a, _| R::from_bits(a.sign_mask()),
        |a, _| -i64::from(a.is_sign_negative()),
    );
}

#[test]
fn real_operations() {
    fn test<S: Simd>(_: S) {
        check_real::<S::F64>();
        check_real::<S::Serial>();
        check_real::<S::Trials>();
        check_real::<S::Real>();
    }
    on_every_backend!(|simd| test(simd));
}

#[test]
fn shuffles_and_conversions() {
    fn test<S: Simd>(_: S, dice: &mut Dice) {
        let rows: [[u64; 8]; 8] = random(dice);
        let columns: [[u64; 8]; 8] = cast(S::transpose(cast(rows)));
        assert_eq!(columns, from_fn(|i| from_fn(|j| rows[j][i])));

        let [a, b]: [[i16; 32]; 2] = random(dice);
        for span in [1, 2, 4, 8, 16] {
            let (x, y) = S::exchange(cast(a), cast(b), span);
            assert_eq!(x.lanes(), from_fn::<_, 32, _>(|i| [a[i], b[i ^ span]][i / span % 2]));
            assert_eq!(y.lanes(), from_fn::<_, 32, _>(|i| [a[i ^ span], b[i]][i / span % 2]));
        }
        assert_eq!(S::reverse(cast(a)).lanes(), from_fn::<_, 32, _>(|i| a[31 - i]));

        for a in [a, [i16::MIN; 32]] {
            let square = |i: usize| u32::from(a[i].unsigned_abs()).pow(2);
            let sums: [u32; 16] = from_fn(|i| square(2 * i) + square(2 * i + 1));
            assert_eq!(S::square_pairs(cast(a)).lanes(), sums);
        }

        let words: [u64; 8] = random(dice);
        let shorts: [i16; 8] = random(dice);
        assert_eq!(S::widen(&shorts).lanes(), shorts.map(f64::from));
        assert_eq!(S::narrow(cast(words)), words.map(|lane| lane as i16));
    }
    on_every_backend!(|simd| (0..50).for_each(|seed| test(simd, &mut Dice::new(seed))));
}

#[test]
fn gathering_reads_zeros_past_the_end() {
    fn test<S: Simd>(_: S) {
        let mut dice = Dice::new(0);
        let bytes = dice.bytes(80);
        for (length, stride) in (0..=80).flat_map(|length| (0..=16).map(move |s| (length, s))) {
            let offsets = from_fn(|_| dice.below(15) as u8);
            let byte = |at: usize| if at < length { bytes[at] } else { 0 };
            let words: [i16; 32] = from_fn(|lane| {
                let at = lane / 8 * stride + usize::from(offsets[lane % 8]);
                i16::from_be_bytes([byte(at), byte(at + 1)])
            });
            assert_eq!(S::gather_words(&bytes[..length], stride, offsets).lanes(), words);
        }
    }
    on_every_backend!(|simd| test(simd));
}

#[test]
fn counting_thresholds() {
    /// The most entries, with lengths on both sides of 63 bits and at both ends of the range.
    const ENTRIES: [u128; 31] = {
        let (mut entries, mut i) = ([0; 31], 0);
        while i < 31 {
            let dropped =
                if i < 7 { [2, 3, 30, 63, 64, 65, 66][i] } else { 127 - (30 - i) * 5 / 2 };
            entries[i] = 0xb504_f333_f9de_6484_597d_89b3_754a_be9f >> dropped;
            i += 1;
        }
        entries
    };
    fn test<S: Simd>(_: S, table: &Thresholds) {
        let lengths = (0..=126).flat_map(|bits| [1 << bits >> 1, (1 << bits) - 1]);
        let neighbours = table.entries.iter().flat_map(|&e| [e - 1, e, e + 1, e ^ 1 << 63]);
        for numbers in lengths.chain(neighbours).collect::<Vec<u128>>().array_windows::<8>() {
            let high = numbers.map(|number| (number >> 63) as u64);
            let low = numbers.map(|number| number as u64 & LOW_63);
            let counts = numbers.map(|n| table.entries.iter().filter(|&&e| e > n).count() as u64);
            assert_eq!(S::count_above(table, cast(high), cast(low)).lanes(), counts);
        }
    }
    for entries in [&ENTRIES[..], &ENTRIES[..3], &ENTRIES[5..], &[4, 2, 1]] {
        on_every_backend!(|simd| test(simd, &Thresholds::new(entries)));
    }
}

#[test]
fn ranking_in_a_search_tree() {
    fn test<S: Simd>(_: S, tree: &SearchTree) {
        let near =
            |&e: &u64| [e - 1, e, e + 1, e ^ 1 << 31, e ^ 1 << 32, e | 0xffff_ffff, e >> 32 << 32];
        let numbers: Vec<_> = tree.entries.iter().flat_map(near).chain([0, LOW_63]).collect();
        for numbers in numbers.array_windows::<16>() {
            let counts = numbers.map(|n| tree.entries.iter().filter(|&&e| e > n).count() as u64);
            assert_eq!(cast::<_, [u64; 16]>(S::rank::<2>(tree, cast(*numbers))), counts);
        }
    }
    for parameters in [&crate::falcon::FALCON_512, &crate::falcon::FALCON_1024] {
        on_every_backend!(|simd| test(simd, parameters.tails));
    }
}

#[test]
fn operations_on_masks() {
    fn test<S: Simd>(_: S) {
        let mut dice = Dice::new(0);
        for byte in 0..=255u8 {
            let signed: [f64; 8] = from_fn(|i| [1.0, -1.0][usize::from(byte >> i & 1)] * i as f64);
            assert_eq!(S::sign_bits(cast(signed)), byte);

            for mask in [u32::from_ne_bytes([byte; 4]), random(&mut dice)] {
                let (values, mut out): ([i16; 32], _) = (random(&mut dice), [0; 32]);
                let keep: [i16; 32] = from_fn(|i| -((mask >> i & 1) as i16));
                let kept: Vec<_> = (0..32).filter(|&i| keep[i] != 0).map(|i| values[i]).collect();
                let count = S::compress(cast(values), cast(keep), &mut out);
                assert_eq!(out[..count], kept);
            }
        }

        // Each lane is below its limit, equal to it, above it, or has a negative limit.
        let lanes = S::Trials::LANES;
        for case in 0..1 << (2 * lanes) {
            let a = [0.0, 0.25, 3.0, 1e9, 2.0, 0.0, 7.5, 0.5];
            let values = [5.0, -6.0, 7.0, -8.0, 0.0, 1.0, -2.0, 3.0];
            let b: [f64; 8] =
                from_fn(|i| [a[i] + 1e-6, a[i], a[i] - 1e-6, -2.0][case >> (2 * i) & 3]);
            let (index, value) =
                S::first_below(Vector::load(&a), Vector::load(&b), Vector::load(&values));
            assert_eq!(index, (0..lanes).position(|i| a[i] < b[i]).unwrap_or(lanes));
            assert!(index == lanes || value.lanes() == [values[index]]);
        }
    }
    on_every_backend!(|simd| test(simd));
}
