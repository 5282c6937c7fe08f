//! The tracing back end. Where a vector would decide what the code does next, it becomes an output.

use core::{array::from_fn, marker::PhantomData};
use std::format;

use bytemuck::{Zeroable, cast};

use super::{
    graph::{constant, fact, place_of},
    vectors::{Lane, Traced, Whole},
};
use crate::arch::{Integer, Simd, Site, Wide, emulated::Emulated};

#[derive(Clone, Copy)]
pub struct Tracer<U32>(PhantomData<fn() -> U32>);

/// For the samplers, which cast between 32-bit and 64-bit lanes.
pub const BY_LANES: ByLanes = Tracer(PhantomData);
pub type ByLanes = Tracer<Wide<Lane<u32>, 16>>;

/// For the verifier, which sums the lanes of a 32-bit vector.
pub const BY_VECTORS: Tracer<Whole<u32>> = Tracer(PhantomData);

/// The vector that takes these lanes of `sources`, laid end to end.
fn shuffle(indices: <Emulated as Simd>::I16, sources: &[Whole<i16>; 2]) -> Whole<i16> {
    let indices: Whole<i16> = cast(indices);
    Whole::apply("shuffle", &[indices.id(), sources[0].id(), sources[1].id()])
}

/// Lane numbers. The operations' definitions run on these, to show where each lane goes.
fn numbers_from(first: i16) -> <Emulated as Simd>::I16 {
    cast(from_fn::<_, 32, _>(|lane| first + lane as i16))
}

impl<U32: Integer<Lane = u32>> Simd for Tracer<U32> {
    type F64 = Wide<Lane<f64>, 8>;
    type U64 = Wide<Lane<u64>, 8>;
    type U32 = U32;
    type I16 = Whole<i16>;
    type Register = Self::F64;
    type Real = Lane<f64>;
    type Serial = Lane<f64>;
    type Several = Self::F64;
    type Trials = Self::F64;
    type KeccakWord = Lane<u64>;
    type KeccakLanes = Lane<u64>;
    type ChaChaLanes = Lane<u32>;

    fn run<K: Site, T>(self, body: impl FnOnce() -> T) -> T {
        body()
    }

    fn exchange(a: Self::I16, b: Self::I16, span: usize) -> (Self::I16, Self::I16) {
        let (first, second) = Emulated::exchange(numbers_from(0), numbers_from(32), span);
        (shuffle(first, &[a, b]), shuffle(second, &[a, b]))
    }

    fn reverse(vector: Self::I16) -> Self::I16 {
        shuffle(Emulated::reverse(numbers_from(0)), &[vector; 2])
    }

    /// Records where in its buffer each lane's word starts.
    fn gather_words(bytes: &[u8], stride: usize, offsets: [u8; 8]) -> Self::I16 {
        let (buffer, start) = place_of(bytes).expect("a named buffer");
        let places = from_fn::<_, 64, _>(|place| place as u8);
        let words: [u16; 32] = cast(Emulated::gather_words(&places, stride, offsets));
        let starts = words.map(|word| start as u64 + u64::from(word >> 8));
        Whole::apply(&format!("gather:{buffer}"), &[constant(16, &starts)])
    }

    /// Keeps about as many lanes as a signature's bytes hold coefficients.
    fn compress(vector: Self::I16, keep: Self::I16, out: &mut [i16; 32]) -> usize {
        const KEPT: usize = 27;
        vector.output("compress");
        keep.output("keep");
        fact("compress", &[place_of(out).expect("a named buffer").1, KEPT]);
        KEPT
    }

    fn square_pairs(vector: Self::I16) -> U32 {
        cast(Whole::<u32>::apply("square_pairs", &[vector.id()]))
    }

    fn narrow(integers: Self::U64) -> [i16; 8] {
        integers.0[0].output("narrow");
        [0; 8]
    }

    /// Accepts every trial.
    fn sign_bits(vector: Self::F64) -> u8 {
        vector.0[0].output("excess");
        u8::MAX
    }

    /// Spends all eight trials.
    fn first_below(a: Self::F64, b: Self::F64, values: Self::F64) -> (usize, Lane<f64>) {
        (a - b).0[0].output("excess");
        values.0[0].output("integer");
        (7, Lane::zeroed())
    }
}
