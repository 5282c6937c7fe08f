//! A model of how the reference draws: NIST's DRBG, the sampler's generator, and SamplerZ.

use core::f64::consts::{LN_2, LOG2_E};
use std::vec::Vec;

use aes::{
    Aes256,
    cipher::{BlockCipherEncrypt, KeyInit},
};
use chacha20::ChaCha20Rng;
use rand_core::{Rng, SeedableRng};

use crate::falcon::parameters::RCDT;

/// AES-256 CTR_DRBG without a derivation function.
pub struct Drbg {
    key: [u8; 32],
    counter: u128,
}

impl Drbg {
    pub fn new(seed: &[u8]) -> Self {
        let mut drbg = Self { key: [0; 32], counter: 0 };
        drbg.update(seed);
        drbg
    }

    fn stream(&mut self, length: usize) -> Vec<u8> {
        let cipher = Aes256::new(&self.key.into());
        let next_block = |_| {
            self.counter = self.counter.wrapping_add(1);
            let mut block = self.counter.to_be_bytes().into();
            cipher.encrypt_block(&mut block);
            block
        };
        (0..length.div_ceil(16)).flat_map(next_block).take(length).collect()
    }

    fn update(&mut self, data: &[u8]) {
        let state: Vec<_> = self.stream(48).iter().zip(data).map(|(a, b)| a ^ b).collect();
        self.key = state[..32].try_into().unwrap();
        self.counter = u128::from_be_bytes(state[32..].try_into().unwrap());
    }

    pub fn request(&mut self, length: usize) -> Vec<u8> {
        let bytes = self.stream(length);
        self.update(&[0; 48]);
        bytes
    }
}

/// The random values of one round of SamplerZ.
#[derive(Clone, Copy, Default)]
pub struct Trial {
    /// The 72 bits that index the table.
    pub index: u128,
    pub is_upward: bool,
    /// The uniform number that meets the threshold, times 2^64.
    pub uniform: u64,
}

/// z0, by the specification's table.
pub fn base_sampler(index: u128) -> usize {
    RCDT.entries.iter().filter(|&&entry| entry > index).count()
}

/// The middle of the numbers that start with these bytes: the reference reads no more of them
/// than it needs for its verdict.
pub fn uniform_from(bytes: &[u8]) -> u64 {
    bytes
        .iter()
        .chain(&[0x80, 0, 0, 0, 0, 0, 0])
        .take(8)
        .fold(0, |all, &byte| all << 8 | u64::from(byte))
}

/// The generator of one attempt: ChaCha20, with eight blocks interleaved in a buffer.
pub struct Generator {
    key: [u8; 32],
    /// Words 12 and 13 of the input block, then 14 and 15, then the counter.
    words: [u64; 3],
    buffer: [u8; 512],
    position: usize,
}

impl Generator {
    pub fn new(seed: &[u8]) -> Self {
        let (&key, rest) = seed.split_first_chunk().unwrap();
        let words = core::array::from_fn(|i| u64::from_le_bytes(rest.as_chunks().0[i]));
        let mut generator = Self { key, words, buffer: [0; 512], position: 0 };
        generator.refill();
        generator
    }

    fn refill(&mut self) {
        for block in 0..8 {
            let mut chacha = ChaCha20Rng::from_seed(self.key);
            chacha.set_stream(self.words[1] ^ self.words[2]);
            chacha.set_block_pos(self.words[0]);
            for row in self.buffer.chunks_mut(32) {
                row[4 * block..][..4].copy_from_slice(&chacha.next_u32().to_le_bytes());
            }
            self.words[2] = self.words[2].wrapping_add(1);
        }
        self.position = 0;
    }

    fn byte(&mut self) -> u8 {
        let byte = self.buffer[self.position];
        self.position += 1;
        if self.position == 512 {
            self.refill();
        }
        byte
    }

    fn word(&mut self) -> u64 {
        if self.position >= 503 {
            self.refill();
        }
        u64::from_le_bytes([(); 8].map(|()| self.byte()))
    }

    /// SamplerZ, which appends each of its rounds to `trials`.
    pub fn sample(
        &mut self,
        centre: f64,
        inverse_width: f64,
        sigma_min: f64,
        trials: &mut Vec<Trial>,
    ) -> f64 {
        let fraction = centre - centre.floor();
        loop {
            let index = u128::from(self.word()) | u128::from(self.byte()) << 64;
            let k = base_sampler(index) as f64;
            let is_upward = self.byte() & 1 == 1;
            let z = if is_upward { k + 1.0 } else { -k };
            let x = (z - fraction) * (z - fraction) * (inverse_width * inverse_width / 2.0)
                - k * k / (2.0 * 1.8205 * 1.8205);
            let threshold = threshold(x, inverse_width * sigma_min).to_be_bytes();
            let mut read = Vec::new();
            while read.len() < 8 && threshold.starts_with(&read) {
                read.push(self.byte());
            }
            trials.push(Trial { index, is_upward, uniform: uniform_from(&read) });
            if read[..] < threshold[..read.len()] {
                return centre.floor() + z;
            }
        }
    }
}

/// BerExp's threshold, about 2^64 ccs exp(-x).
fn threshold(x: f64, ccs: f64) -> u64 {
    const COEFFICIENTS: [u64; 13] = [
        0x0000_0004_7411_83a3,
        0x0000_0036_548c_fc06,
        0x0000_024f_dcbf_140a,
        0x0000_171d_939d_e045,
        0x0000_d00c_f58f_6f84,
        0x0006_8068_1cf7_96e3,
        0x002d_82d8_305b_0fea,
        0x0111_1111_0e06_6fd0,
        0x0555_5555_5507_0f00,
        0x1555_5555_5581_ff00,
        0x4000_0000_0002_b400,
        0x7fff_ffff_ffff_4800,
        0x8000_0000_0000_0000,
    ];
    let fixed = |value: f64| ((value * (1u64 << 63) as f64) as u64) << 1;
    let high = |a: u64, b: u64| ((u128::from(a) * u128::from(b)) >> 64) as u64;
    let halvings = (x * LOG2_E).trunc();
    let rest = fixed(x - halvings * LN_2);
    let exponential = COEFFICIENTS.iter().fold(0, |y, coefficient| coefficient - high(rest, y));
    (high(fixed(ccs), exponential) << 1).wrapping_sub(1) >> (halvings as u32).min(63)
}
