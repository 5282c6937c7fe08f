//! The FFT against the specification's recursion, to the last bit.

use std::{vec, vec::Vec};

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};
use sha2::{Digest, Sha256};

use crate::{
    arch::{Block, on_every_backend},
    ring::{fft, roots::root},
    testing::{aligned, model::Dice},
};

type Number = [f64; 2];

fn reversed(index: usize, size: usize) -> usize {
    (0..size.ilog2()).fold(0, |reversed, bit| reversed << 1 | index >> bit & 1)
}

/// The specification's w\[k\] = exp(i pi rev(k) / 1024). We keep half of them; the others are
/// their mirror images.
fn w(k: usize) -> Number {
    let size = 1 << k.ilog2();
    let turns = reversed(k - size, size);
    if turns.is_multiple_of(2) {
        return root(size / 2 + turns / 2);
    }
    let [re, im] = root(size - 1 - turns / 2);
    [-re, im]
}

fn times([a, b]: Number, [c, d]: Number) -> Number {
    [a * c - b * d, a * d + b * c]
}

fn forward(p: &[f64]) -> Vec<Number> {
    if let &[re, im] = p {
        return vec![[re, im]];
    }
    let part = |start| forward(&p.iter().copied().skip(start).step_by(2).collect::<Vec<_>>());
    let merge = |(u, (a, b)): (usize, (Number, Number))| {
        let t = times(b, w(p.len() / 2 + u));
        [[a[0] + t[0], a[1] + t[1]], [a[0] - t[0], a[1] - t[1]]]
    };
    part(0).into_iter().zip(part(1)).enumerate().flat_map(merge).collect()
}

fn inverse(x: &[Number]) -> Vec<f64> {
    if let [value] = x {
        return value.to_vec();
    }
    let split = |(u, [a, b]): (usize, &[Number; 2])| {
        let [re, im] = w(x.len() + u);
        let odd = times([a[0] - b[0], a[1] - b[1]], [re, -im]);
        ([(a[0] + b[0]) / 2.0, (a[1] + b[1]) / 2.0], odd.map(|part| part / 2.0))
    };
    let (even, odd): (Vec<_>, Vec<_>) = x.as_chunks().0.iter().enumerate().map(split).unzip();
    inverse(&even).into_iter().zip(inverse(&odd)).flat_map(<[f64; 2]>::from).collect()
}

/// Our slots, in the specification's order.
fn in_order(blocks: &[Block]) -> Vec<Number> {
    let size = 8 * blocks.len();
    let slot = |p: usize| [blocks[p / 8].re.0[p % 8], blocks[p / 8].im.0[p % 8]];
    (0..size).map(|index| slot(reversed(index, size))).collect()
}

fn bits<T: bytemuck::Pod>(values: &[T]) -> &[u64] {
    cast_slice(values)
}

#[test]
fn the_roots_are_those_of_the_reference() {
    let bytes: Vec<_> = (2..1024).flat_map(w).flat_map(f64::to_le_bytes).collect();
    assert_eq!(
        hex::encode(Sha256::digest(bytes)),
        "8e7afabb6cef25f617ed85f2ef21b6ca45b5843b31aa52a85fec5eb0f7ce52b0"
    );
}

#[test]
fn both_directions_give_the_bits_of_the_recursion() {
    let mut dice = Dice::new(0);
    for degree in [256, 512, 1024] {
        for limit in [31, 127, 12288, i16::MAX] {
            let integers = dice.polynomial(degree, limit);
            let expected = forward(&integers.iter().map(|&c| f64::from(c)).collect::<Vec<_>>());
            let expected_back = inverse(&expected);
            on_every_backend!(|simd| {
                let [mut spectrum, mut reals] =
                    [(); 2].map(|()| vec![Block::zeroed(); degree / 16]);
                fft::forward(simd, &aligned(&integers).0[..degree], &mut spectrum);
                assert_eq!(bits(&in_order(&spectrum)), bits(&expected));

                let rounded = &mut aligned(&[]).0[..degree];
                fft::inverse(simd, &mut spectrum.clone(), rounded);
                assert_eq!(rounded, integers);

                let reals: &mut [f64] = cast_slice_mut(&mut reals);
                fft::inverse(simd, &mut spectrum, reals);
                assert_eq!(bits(reals), bits(&expected_back));

                fft::forward(simd, &*reals, &mut spectrum);
                assert_eq!(bits(&in_order(&spectrum)), bits(&forward(reals)));
            });
        }
    }
}
