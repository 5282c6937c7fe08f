//! SHAKE256, HashToPoint and ChaCha20 against other implementations, on every back end.

use std::{vec, vec::Vec};

use bytemuck::Zeroable;
use chacha20::ChaCha20Rng;
use rand_core::{Rng, SeedableRng};

use super::{
    chacha::{Batch, ChaCha, Entropy, Rows},
    lanes::{Input, absorb_together, hash_each, lane_count},
    point::{SLACK, hash_to_point},
    shake::{RATE, Shake256, Squeezer},
};
use crate::{
    arch::{Simd, Vector, on_every_backend},
    testing::{
        aligned,
        model::{self, Dice},
    },
};

fn squeeze<S: Simd>(simd: S, mut output: Squeezer, blocks: usize) -> Vec<u8> {
    let mut bytes = vec![[0; RATE]; blocks];
    bytes.chunks_mut(2).for_each(|blocks| output.squeeze(simd, blocks, &mut ()));
    bytes.concat()
}

fn check_point<S: Simd>(simd: S, output: &mut Squeezer, input: &[u8], degree: usize) {
    let point = &mut aligned(&[]).0[..degree + SLACK];
    let fingerprint = hash_to_point(simd, output, point);
    assert_eq!(point[..degree], model::hash_to_point(input, degree));
    assert_eq!(fingerprint[..], model::shake256(input, fingerprint.len()));
}

#[test]
fn shake_of_every_length_whole_and_in_pieces() {
    let mut dice = Dice::new(0);
    for length in (0..=3 * RATE + 1).chain([10_000]) {
        let input = dice.bytes(length);
        let expected = model::shake256(&input, 3 * RATE);
        on_every_backend!(|simd| {
            assert_eq!(squeeze(simd, Shake256::of(simd, &[&input]).finish(), 3), expected);
            assert_eq!(Shake256::digest::<_, 72>(simd, &[&input]), expected[..72]);

            let (mut sponge, mut rest) = (Shake256::new(), &input[..]);
            while !rest.is_empty() {
                let size = dice.pick(&[0, 1, 7, 40, RATE - 1, RATE, RATE + 1, 2 * RATE]);
                sponge.absorb(simd, rest.split_off(..size.min(rest.len())).unwrap());
            }
            assert_eq!(squeeze(simd, sponge.finish(), 3), expected);
        });
    }
}

#[test]
fn points_of_single_inputs() {
    assert_eq!(model::hash_to_point(&[0; 40], 512)[..6], [6570, 6201, 10313, 9613, 5495, 5383]);
    on_every_backend!(|simd| for seed in 0..400u32 {
        let input = seed.to_le_bytes();
        check_point(simd, &mut Shake256::of(simd, &[&input]).finish(), &input, 512 << (seed % 2));
    });
}

/// Among them are 5q - 1 and 5q, and the words at which the reduction turns.
#[test]
fn every_word_is_reduced_or_skipped() {
    let words: Vec<_> = (0..=u16::MAX).collect();
    on_every_backend!(|simd| for words in words.chunks(400) {
        let mut ahead = [[0; RATE]; 17];
        let pairs = ahead.as_flattened_mut().as_chunks_mut().0;
        pairs.iter_mut().zip(words).for_each(|(pair, word)| *pair = word.to_be_bytes());
        let point = &mut aligned(&[]).0[..512 + SLACK];
        hash_to_point(simd, &mut Squeezer { ahead: &ahead, state: [0; 25] }, point);

        let kept = words.iter().filter(|&&word| word < 61445).map(|word| (word % 12289) as i16);
        assert_eq!(point[..512], kept.chain([0; 512]).take(512).collect::<Vec<_>>());
    });
}

#[test]
fn any_number_of_sponges_absorb_pieces_of_any_lengths_together() {
    let lengths = [0, 1, 40, 96, RATE - 1, RATE, RATE + 1, 2 * RATE, 3 * RATE - 40, 1000, 5000];
    on_every_backend!(|simd| for count in 0..=40 {
        let mut dice = Dice::new(count as u64);
        let (mut sponges, mut texts) = (vec![Shake256::new(); count], vec![Vec::new(); count]);
        for _ in 0..4 {
            let lengths: Vec<_> = (0..count).map(|_| dice.pick(&lengths)).collect();
            let pieces: Vec<_> = lengths.into_iter().map(|length| dice.bytes(length)).collect();
            absorb_together(simd, &mut sponges.iter_mut().zip(pieces.iter().map(Vec::as_slice)));
            for ((sponge, text), piece) in sponges.iter().zip(&mut texts).zip(pieces) {
                text.extend(piece);
                assert_eq!(squeeze(simd, sponge.finish(), 1), model::shake256(text, RATE));
            }
        }
    });
}

#[test]
fn lanes_with_mixed_lengths() {
    fn test<S: Simd>(simd: S, dice: &mut Dice) {
        let lengths = [0, 1, 40, 72, RATE - 1, RATE, RATE + 1, 2 * RATE, 500, 3000];
        let (common, is_mixed) = (dice.pick(&lengths), dice.below(4) > 0);
        let texts: Vec<_> = (0..=dice.below(lane_count::<S>()))
            .map(|_| {
                let length = if is_mixed { dice.pick(&lengths) } else { common };
                dice.bytes(length)
            })
            .collect();
        let mut inputs: Vec<Input> = Vec::new();
        for text in &texts {
            let (first, rest) = text.split_at(dice.below(text.len() + 1));
            let (second, third) = rest.split_at(dice.below(rest.len() + 1));
            inputs.push([first, second, third]);
        }
        // With less squeezed ahead than the point needs, a lane's own state must go on.
        let (ahead, degree) = (dice.pick(&[512, 1024]), dice.pick(&[512, 1024]));
        let mut seen = vec![0; texts.len()];
        hash_each(
            simd,
            &inputs,
            ahead,
            &mut bytemuck::zeroed_box(),
            &mut [(); 8],
            &mut |lane, output, ()| {
                check_point(simd, output, &texts[lane], degree);
                seen[lane] += 1;
            },
        );
        assert_eq!(seen, vec![1; texts.len()]);
    }
    on_every_backend!(|simd| (0..300).for_each(|seed| test(simd, &mut Dice::new(seed))));
}

#[test]
fn chacha_in_batches_and_in_rows() {
    for stream in [0, 1, 0x8765_4321] {
        let seed = Dice::new(stream.into()).bytes(32).try_into().unwrap();
        on_every_backend!(|simd| {
            let [mut batches, mut source] = [(); 2].map(|()| ChaCha::new(&seed, stream));
            let mut rows = Rows::new(&mut source);
            // That crate's 64-bit counter covers the first word of the RFC's nonce.
            let mut oracle = ChaCha20Rng::from_seed(seed);
            oracle.set_block_pos(u64::from(stream) << 32);
            let pairs = [(); 3].map(|()| {
                let mut pair = <[Batch; 2]>::zeroed();
                batches.next_pair(simd, &mut pair);
                pair
            });
            for batch in pairs.as_flattened() {
                let blocks =
                    [[(); 16]; 16].map(|block| block.map(|()| u64::from(oracle.next_u32())));
                for (w, row) in batch.iter().enumerate() {
                    let expected =
                        core::array::from_fn(|i| blocks[2 * i][w] | blocks[2 * i + 1][w] << 32);
                    assert_eq!(row.0, expected);
                    assert_eq!(rows.next(simd).lanes(), expected);
                }
            }
        });
    }
}

#[test]
fn every_word_below_5q_is_reduced_and_every_other_is_skipped() {
    let bytes: Vec<_> = (0..=u16::MAX).flat_map(u16::to_be_bytes).collect();
    assert!(super::point::coefficients(&bytes).eq((0..5).flat_map(|_| 0..crate::ring::Q)));
}
