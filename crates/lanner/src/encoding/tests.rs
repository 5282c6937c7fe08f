//! The codecs against ones that go bit by bit, on every back end.

use std::{vec, vec::Vec};

use super::{
    compressed::{self, FALCON_LIMIT, OVERRUN, decode, encode, encoded_len},
    fields::{pack, unpack},
    serial,
};
use crate::{
    arch::on_every_backend,
    random::{point::SLACK, shake::Sideline},
    testing::{
        aligned,
        model::{self, Dice, flipped, resized},
    },
};

/// Each degree with the longest body and the largest limit of any scheme, and Falcon's limit.
const FORMATS: [(usize, usize, i16); 4] =
    [(512, 711, FALCON_LIMIT), (512, 711, 5819), (1024, 1421, FALCON_LIMIT), (1024, 1421, 11582)];

fn check_fields<const WIDTH: usize, const SIGNED: bool>() {
    let lowest = if SIGNED { -1 << (WIDTH - 1) } else { 0 };
    let mut dice = Dice::new(0);
    for degree in [512, 1024] {
        let random = (0..degree).map(|_| lowest + dice.below(1 << WIDTH) as i16).collect();
        for values in [random, vec![lowest; degree], vec![lowest + (1 << WIDTH) - 1; degree]] {
            let mut bytes = vec![0xa5; degree * WIDTH / 8];
            pack::<WIDTH>(&values, &mut bytes);
            assert_eq!(bytes, model::pack(&values, WIDTH));
            assert!(serial::fields(WIDTH, SIGNED, &bytes).take(degree).eq(values.iter().copied()));
            on_every_backend!(|simd| {
                let found = &mut aligned(&[]).0[..degree];
                unpack::<_, WIDTH, SIGNED>(simd, &bytes, found);
                assert_eq!(found, values);
            });
        }
    }
}

#[test]
fn fields_of_every_width_in_use() {
    check_fields::<5, true>();
    check_fields::<6, true>();
    check_fields::<8, true>();
    check_fields::<12, true>();
    check_fields::<14, false>();
}

/// Decodes as the model does, whatever the buffer held, and tells whether the body was accepted.
#[track_caller]
fn check_decoding(body: &[u8], degree: usize, limit: i16) -> bool {
    let expected = model::decompress(body, degree, limit).map(|values| {
        let canonical = model::compress(&values);
        assert_eq!(resized(&canonical, body.len()), body);
        (values, canonical.len())
    });
    let mut values = vec![0x1234; degree];
    let length = serial::decompress(body, limit, &mut values);
    assert_eq!(length.ok().map(|length| (values, length)), expected, "{}", hex::encode(body));
    // Each back end finds the scan at another stage: not begun, part done, or done.
    let stages =
        [(0, 0), (7, 40), (27, 60), (12, 1), (7, 300)].into_iter().cycle().skip(body.len() % 5);
    for (backend, (cycles, turns)) in crate::Backend::available().zip(stages) {
        let values = &mut aligned(&[0x1234; 1024 + SLACK]).0[..degree + SLACK];
        let mut room = [0x1e; compressed::MAX_BODY];
        let scan = &mut compressed::Scan::new(body, &mut room);
        (0..turns).for_each(|_| scan.advance(cycles));
        let length = crate::arch::dispatch!(backend.engine().unwrap(), |simd| decode(
            simd, scan, limit, values
        ));
        let found = length.ok().map(|length| (values[..degree].to_vec(), length));
        assert_eq!(found, expected, "{backend} on {}", hex::encode(body));
    }
    expected.is_some()
}

#[test]
fn a_scan_in_any_strides_stores_the_states_of_single_steps() {
    let states = |body: &[u8], strides: &[usize]| {
        let mut room = vec![0x1e; body.len()];
        let scan = &mut compressed::Scan::new(body, &mut room);
        strides.iter().for_each(|&stride| scan.advance(stride));
        body.iter().for_each(|_| scan.advance(1));
        room.iter().map(|state| state % 64).collect::<Vec<_>>()
    };
    for len in 0..12 {
        let body = Dice::new(len as u64).bytes(len);
        for (first, rest) in (0..14).flat_map(|first| (0..14).map(move |rest| (first, rest))) {
            assert_eq!(states(&body, &[first, rest, rest, rest]), states(&body, &[]));
        }
    }
}

#[test]
fn every_coefficient_encodes_as_in_the_model() {
    let mut dice = Dice::new(0);
    let every: Vec<_> = (-FALCON_LIMIT..=FALCON_LIMIT).chain([0]).collect();
    let mut cases: Vec<_> = every.chunks(512).map(<[i16]>::to_vec).collect();
    cases.extend([0, FALCON_LIMIT, -FALCON_LIMIT].map(|value| vec![value; 1024]));
    cases.extend((0..100).map(|i| dice.polynomial(512 << (i % 2), 1 + 20 * i)));
    on_every_backend!(|simd| for values in &cases {
        let (expected, room) = (model::compress(values), aligned(values));
        let values = &room.0[..values.len()];
        assert_eq!(encoded_len(simd, values), expected.len());
        let mut body = vec![0; expected.len() + OVERRUN];
        encode(simd, values, &mut body);
        assert_eq!(body, resized(&expected, body.len()));
    });
}

#[test]
fn damaged_bodies_get_the_verdict_of_the_model() {
    let mut dice = Dice::new(1);
    for (degree, longest, limit) in FORMATS {
        let mut verdicts = [0; 2];
        for _ in 0..60 {
            let spread = dice.pick(&[0, 1, 127, 128, 300, 450]);
            let mut values = dice.polynomial(degree, spread);
            values[dice.below(degree)] = dice.pick(&[0, limit, -limit]);
            let body = model::compress(&values);
            assert!(check_decoding(&body, degree, limit));
            assert!(check_decoding(&resized(&body, longest), degree, limit));
            for _ in 0..20 {
                let (mut damaged, at) = (body.clone(), dice.below(body.len()));
                match dice.below(6) {
                    0 => damaged[at..].iter_mut().take(dice.below(40)).for_each(|byte| *byte = 0),
                    1 => drop(damaged.remove(at)),
                    2 => damaged.insert(at, dice.pick(&[0, 0x80, 0xff])),
                    3 => damaged = flipped(&body, 8 * body.len() - 1 - dice.below(24)),
                    4 => damaged = flipped(&resized(&body, longest), dice.below(8 * longest)),
                    _ => damaged = flipped(&body, 8 * at + dice.below(8)),
                }
                verdicts[usize::from(check_decoding(&damaged, degree, limit))] += 1;
            }
        }
        assert!(verdicts.iter().all(|&count| count > 100), "{verdicts:?}");
    }
}

#[test]
fn bodies_of_every_length() {
    let mut dice = Dice::new(2);
    for (degree, longest, limit) in [FORMATS[0], FORMATS[3]] {
        let body = model::compress(&dice.polynomial(degree, 300));
        for length in 0..=longest {
            assert_eq!(
                check_decoding(&resized(&body, length), degree, limit),
                length >= body.len()
            );
            check_decoding(&dice.bytes(length), degree, limit);
            check_decoding(&vec![0xff; length], degree, limit);
            assert!(!check_decoding(&vec![0; length], degree, limit));
        }
    }
}

/// The decoder keeps positions modulo 256, and a run of 512 wraps a 16-bit magnitude.
#[test]
fn long_runs_of_zeros_are_refused_anywhere() {
    for (degree, _, limit) in FORMATS {
        let limit = i32::from(limit);
        let runs = [247, 255, 256, 257, 271, 511, 512, 513, 768, 1024].map(|run| 128 * run + 1);
        for position in [0, 1, 27, 28, 31, 32, 255, degree - 2, degree - 1] {
            for magnitude in [limit, limit + 1].into_iter().chain(runs) {
                for sign in [1, -1] {
                    let mut values = vec![3; degree];
                    values[position] = sign * magnitude;
                    let is_accepted =
                        check_decoding(&model::compress(&values), degree, limit as i16);
                    assert_eq!(is_accepted, magnitude == limit);
                }
            }
        }
    }
}

#[test]
fn minus_zero_is_refused_anywhere() {
    for degree in [512, 1024] {
        let zeros = model::compress(&vec![0; degree]);
        assert!(check_decoding(&zeros, degree, FALCON_LIMIT));
        for position in 0..degree {
            assert!(!check_decoding(&flipped(&zeros, 9 * position), degree, FALCON_LIMIT));
        }
    }
}
