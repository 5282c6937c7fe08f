//! Which bits of ChaCha20's stream go where. The specifications leave that to the signer, so this
//! is Lanner's own layout.

use std::{array::from_fn, collections::VecDeque, f64::consts::PI};

use chacha20::ChaCha20Rng;
use rand_core::{Rng, SeedableRng};

use super::fourier::Complex;

/// What one round of an integer sampler draws.
pub struct Candidate {
    pub b: bool,
    /// Uniform below 2^95.
    pub number: u128,
}

pub struct Stream {
    chacha: ChaCha20Rng,
    rows: VecDeque<[u64; 8]>,
    candidates: VecDeque<Candidate>,
}

/// The middle of the word's share of the unit interval.
fn uniform(word: u64) -> f64 {
    (word as f64 + 0.5) * 0.5f64.powi(64)
}

impl Stream {
    pub fn new(seed: &[u8], number: u64) -> Self {
        let mut chacha = ChaCha20Rng::from_seed(seed.try_into().unwrap());
        // RFC 8439's nonce starts where this generator keeps the high half of its counter.
        chacha.set_block_pos(number << 32);
        Self { chacha, rows: VecDeque::new(), candidates: VecDeque::new() }
    }

    /// Sixteen blocks make sixteen rows: row w holds word w of each, two to a lane.
    fn row(&mut self) -> [u64; 8] {
        if self.rows.is_empty() {
            let blocks: [[u64; 16]; 16] = from_fn(|_| from_fn(|_| self.chacha.next_u32().into()));
            let row =
                |w: usize| from_fn(|lane| blocks[2 * lane][w] | blocks[2 * lane + 1][w] << 32);
            self.rows.extend((0..16).map(row));
        }
        self.rows.pop_front().unwrap()
    }

    /// Of sixteen rows, each three make two groups of eight candidates, and the last is dropped.
    pub fn candidate(&mut self) -> Candidate {
        if self.candidates.is_empty() {
            let rows: [_; 16] = from_fn(|_| self.row());
            for (first, half, lane) in (0..80).map(|i| (i / 16 * 3, i / 8 % 2, i % 8)) {
                let choice = (rows[first][lane] >> (32 * half)) as u32;
                let fraction = rows[first + 1 + half][lane];
                self.candidates.push_back(Candidate {
                    b: choice >> 31 == 1,
                    number: u128::from(choice << 1 >> 1) << 64 | u128::from(fraction),
                });
            }
        }
        self.candidates.pop_front().unwrap()
    }

    /// SOLMAE's N-sampler, for eight slots: two rows make each radius, and a third each angle.
    pub fn normals(&mut self, degree: usize) -> [Complex; 8] {
        let [high, low, angles] = from_fn(|_| self.row());
        from_fn(|lane| {
            let u = (high[lane] as f64 + uniform(low[lane])) * 0.5f64.powi(64);
            let word = angles[lane];
            let near_zero = (uniform(word << 12) - 0.5) * PI / 2.0;
            let reflected = if word >> 62 & 1 == 1 { PI / 2.0 - near_zero } else { near_zero };
            let angle = if word >> 63 == 1 { reflected + PI } else { reflected };
            Complex::polar((-(degree as f64) * u.ln()).sqrt(), angle)
        })
    }
}
