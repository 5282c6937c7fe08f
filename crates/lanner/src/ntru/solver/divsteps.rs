//! The division steps of Bernstein and Yang's GCD, on the low bits of two integers.
//!
//! A step takes an odd a, any b and a counter delta, which is half an odd integer. If b is odd and
//! delta is positive, it gives (b, (b - a)/2, 1 - delta). Otherwise it gives
//! (a, (b + a (b mod 2))/2, 1 + delta). In the end b is 0, and a is the GCD or its negative.

use core::num::Wrapping;

/// The steps of one round.
pub(super) const STEPS: usize = 30;

/// The steps that are made within single words.
const RUN: usize = STEPS / 2;

/// How often a round pauses for other work. A microcontroller has no idle units to fill.
pub(super) const PAUSES: usize = if cfg!(microcontroller) { 2 } else { 6 };

type Word = Wrapping<i64>;

/// What some steps do to (a, b), times 2 for each. A row's magnitudes sum to at most that factor.
pub(super) type Matrix = [[Word; 2]; 2];

/// The counter, kept as -(delta + 1/2) so that it is negative just when delta is positive.
pub(super) struct Counter(Word);

impl Counter {
    /// A counter under which the first `steps` steps leave a alone and halve b modulo a.
    pub fn with_head_start(steps: usize) -> Self {
        Self(Wrapping(steps as i64 - 1))
    }

    /// Makes a round of steps, given the low 30 bits of a and b. Each step waits for the last and
    /// leaves most of the processor idle, so `pause` gets [`PAUSES`] turns among them.
    #[inline(always)]
    pub fn round(&mut self, [a, b]: [i64; 2], mut pause: impl FnMut()) -> Matrix {
        let (a, b) = (Wrapping(a), Wrapping(b));
        let first @ [[u, v], [w, x]] = self.run(a, b, &mut pause);
        let second = self.run((u * a + v * b) >> RUN, (w * a + x * b) >> RUN, &mut pause);
        let entry = |i: usize, j: usize| second[i][0] * first[0][j] + second[i][1] * first[1][j];
        [[entry(0, 0), entry(0, 1)], [entry(1, 0), entry(1, 1)]]
    }

    /// One word holds the low bits of a and, in two fields above them, its row of the matrix;
    /// another does so for b. Steps are linear, so they update all three fields at once.
    #[inline(always)]
    fn run(&mut self, a: Word, b: Word, pause: &mut impl FnMut()) -> Matrix {
        const FIELD: usize = RUN + 2;
        let one: Word = Wrapping(1);
        let low = (one << RUN) - one;
        let mut a = (a & low) + (one << (FIELD + RUN));
        let mut b = (b & low) + (one << (2 * FIELD + RUN));
        for _ in 0..PAUSES / 2 {
            for _ in 0..STEPS / PAUSES {
                let (positive, odd) = (self.0 >> 63, -(b & one));
                let swap = positive & odd;
                // In a swap the masks are -1, so this is b + 1 + !a = b - a. Adding that to a gives b.
                let sum = (b - swap) + ((a ^ positive) & odd);
                (a, b) = (a + (sum & swap), sum >> 1);
                self.0 = (self.0 ^ swap) - one;
            }
            pause();
        }
        // Fields are signed and at most 2^15, so rounding to nearest separates them.
        let above = |word: Word| (word + (one << (FIELD - 1))) >> FIELD;
        let entries = |row: Word| [row - (above(row) << FIELD), above(row)];
        [entries(above(a)), entries(above(b))]
    }
}
