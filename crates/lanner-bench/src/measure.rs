//! Timing. Every call gets a different input and has its output checked, outside the clock.

use std::{hint::black_box, time::Instant};

/// Inputs that are prepared together, just before the calls that use them.
const PREPARED: usize = 16;

/// Something to time. Each call runs one round and gives its times in microseconds.
pub struct Case<'a>(pub Box<dyn FnMut() -> Vec<f64> + 'a>);

impl<'a> Case<'a> {
    /// `calls` timed calls of `operation` in each round. The index given to `prepare` and `check`
    /// goes on counting from round to round.
    pub fn new<I, O>(
        calls: usize,
        mut prepare: impl FnMut(usize) -> I + 'a,
        mut operation: impl FnMut(I) -> O + 'a,
        mut check: impl FnMut(usize, O) -> bool + 'a,
    ) -> Self {
        let mut next = 0;
        Self(Box::new(move || {
            let (mut times, end) = (Vec::with_capacity(calls), next + calls);
            while next < end {
                let inputs: Vec<I> = (next..end.min(next + PREPARED)).map(&mut prepare).collect();
                for input in inputs {
                    let start = Instant::now();
                    let output = black_box(operation(black_box(input)));
                    times.push(start.elapsed().as_secs_f64() * 1e6);
                    assert!(check(next, output), "a timed call gave a wrong result");
                    next += 1;
                }
            }
            times
        }))
    }

    /// The same case, with each call's time shared among `items`.
    pub fn per_item(mut self, items: usize) -> Self {
        Self(Box::new(move || self.0().iter().map(|time| time / items as f64).collect()))
    }
}

/// A case's times, in microseconds.
#[derive(Clone, Debug, Default)]
pub struct Times {
    /// Each round's times, in ascending order.
    pub rounds: Vec<Vec<f64>>,
}

impl Times {
    /// Other load on the machine only ever adds time, so the best round is the truest.
    fn best(&self, statistic: impl Fn(&[f64]) -> f64) -> f64 {
        self.rounds.iter().map(|round| statistic(round)).fold(f64::INFINITY, f64::min)
    }

    /// The lowest of the rounds' medians.
    pub fn median(&self) -> f64 {
        self.best(|round| quantile(round, 0.5))
    }

    /// A quantile of all calls of all rounds.
    pub fn quantile(&self, fraction: f64) -> f64 {
        let mut all = self.rounds.concat();
        all.sort_by(f64::total_cmp);
        quantile(&all, fraction)
    }

    /// The mean of all calls of all rounds.
    pub fn mean(&self) -> f64 {
        let all = self.rounds.concat();
        all.iter().sum::<f64>() / all.len() as f64
    }
}

fn quantile(sorted: &[f64], fraction: f64) -> f64 {
    sorted[((sorted.len() - 1) as f64 * fraction).round() as usize]
}

/// Runs the cases in turn, `rounds` times over, so that all meet the same conditions.
pub fn race<'a>(cases: impl IntoIterator<Item = Case<'a>>, rounds: usize) -> Vec<Times> {
    let mut cases: Vec<_> = cases.into_iter().collect();
    let mut results = vec![Times::default(); cases.len()];
    for _ in 0..rounds {
        for (case, times) in cases.iter_mut().zip(&mut results) {
            let mut round = case.0();
            round.sort_by(f64::total_cmp);
            times.rounds.push(round);
        }
    }
    results
}

/// A message of this length that differs from those of other indices, as far as its length allows.
pub fn message(index: usize, length: usize) -> Vec<u8> {
    let mut message = vec![index as u8; length];
    message.iter_mut().zip(index.to_le_bytes()).for_each(|(byte, value)| *byte = value);
    message
}
