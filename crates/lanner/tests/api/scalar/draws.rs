//! Which bits of ChaCha20's stream go where. The specifications leave that to the signer, so this
//! is Lanner's own layout.

use std::{array::from_fn, collections::VecDeque, f64::consts::PI};

use chacha20::ChaCha20Rng;
use rand_core::{Rng, SeedableRng};

use super::fourier::Complex;

/// What one round of an integer sampler draws.
pub struct Candidate {
    /// 81 bits, of which a table takes the lowest.
    pub index: u128,
    pub b: bool,
    /// Uniform in (0, 1).
    pub u: f64,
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

    /// Sixteen rows make seven groups of eight candidates.
    pub fn candidate(&mut self) -> Candidate {
        if self.candidates.is_empty() {
            let rows: [_; 16] = from_fn(|_| self.row());
            for (group, lane) in (0..56).map(|i| (i / 8, i % 8)) {
                let word = rows[2 * group][lane];
                let field = |row: usize| u128::from(rows[row][lane] >> (9 * group) & 511);
                self.candidates.push_back(Candidate {
                    index: field(15) << 72 | field(14) << 63 | u128::from(word << 1 >> 1),
                    b: word >> 63 == 1,
                    u: uniform(rows[2 * group + 1][lane]),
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
