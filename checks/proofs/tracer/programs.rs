//! The calls that are traced. No formula or constant of the library is repeated here.

use core::{array::from_fn, marker::PhantomData};
use std::{collections::BTreeSet, format, vec, vec::Vec};

use bytemuck::{Zeroable, cast, cast_slice_mut};

use super::{
    avx512,
    graph::{begin_program, fact, name_buffer},
    simd::{BY_LANES, BY_VECTORS, ByLanes},
    vectors::{Lane, Traced, Whole},
};
use crate::{
    Scheme,
    arch::{
        Block, Complex, Real, Simd, Wide,
        emulated::{Emulated, binary64},
        portable::Portable,
    },
    encoding::compressed::{FALCON_LIMIT, MAX_BODY, Scan, decode},
    falcon::{BASE_SAMPLER, FALCON_512, FALCON_1024, parameters::RCDT},
    math,
    random::{
        candidates::{Candidates, ROLLING, Width},
        chacha::{Batch, Entropy},
        normal::box_muller,
        point::SLACK,
        shake::Sideline,
    },
    ring::Residues,
    rules::BODY_START,
    solmae::{SOLMAE_512, SOLMAE_1024},
};

type Word = Lane<u64>;
type Float = Lane<f64>;

/// A program of one result.
fn function<T: Traced>(name: &str, body: impl FnOnce() -> T) {
    begin_program(name);
    body().output("result");
}

/// A row of random words. Lanes do not meet in these programs, so all hold one unknown.
fn row(index: usize) -> Wide<Word, 8> {
    Wide([Word::input(format!("row{index}")); 8])
}

fn output_point(point: Complex<Float>) {
    point.re.output("point");
    point.im.output("point");
}

pub fn binary64() {
    function("add", || binary64::add(Word::input("x"), Word::input("y")));
    function("subtract", || binary64::subtract(Word::input("x"), Word::input("y")));
    function("multiply", || binary64::multiply(Word::input("x"), Word::input("y")));
    function("floor", || Float::input("x").floor());
    function("round", || Float::input("x").round());
    function("round_to_integer", || Float::input("x").round_to_integer());
    function("from_integer", || Float::from_integer(Word::input("x")));
    function("fraction", || math::unit_fraction::<Float>(Word::input("x"), 0.0));
    function("midpoint", || math::unit_fraction::<Float>(Word::input("x"), 0.5));
}

pub fn elementary() {
    function("reciprocal", || math::reciprocal(Float::input("x")));
    function("square_root", || math::square_root(Float::input("x")));
    function("logarithm", || math::logarithm(Float::input("x")));
    function("exp2", || math::exp2(Float::input("x"), Float::input("y")));
    begin_program("phase");
    output_point(math::uniform_phase(Word::input("x")));
}

/// Counts the rows that it has given, so that each is a new unknown.
struct UnknownWords(usize);

impl Entropy for UnknownWords {
    fn next_pair<S: Simd>(&mut self, _: S, pair: &mut [Batch; 2]) {
        for words in pair.as_flattened_mut() {
            *words = cast(row(self.0));
            self.0 += 1;
        }
    }
}

pub fn table_search() {
    begin_program("search");
    fact("high", &RCDT.high);
    fact("low", &RCDT.low);
    let [high, low] = ["x", "y"].map(|name| Wide([Word::input(name); 8]));
    ByLanes::count_above(&RCDT, high, low).0[0].output("generic");
    avx512::count_above(&RCDT, high, low).0[0].output("avx512");
}

/// More groups of candidates than a stream holds, in whole runs of SOLMAE's sampler.
const TRACED_GROUPS: usize = ROLLING.next_multiple_of(8);

/// One trial of each group, from its random words to its verdict.
pub fn falcon_samplers() {
    for parameters in [&FALCON_512, &FALCON_1024] {
        begin_program(format!("integers/falcon-{}", parameters.rules.n()));
        let [two_sigma_squared, ln_ccs] = parameters.width(Float::input("inverse")).map(cast);
        let width = Width { two_sigma_squared, ln_ccs };
        let memory = &mut [Block::zeroed(); ROLLING];
        let mut candidates = Candidates::new(&BASE_SAMPLER, UnknownWords(0), memory);
        for _ in 0..TRACED_GROUPS {
            candidates.sampler_z(BY_LANES, Float::input("centre"), width);
        }
    }
}

/// The same for SOLMAE, and a pair of its normals.
pub fn solmae_samplers() {
    for parameters in [&SOLMAE_512, &SOLMAE_1024] {
        let n = parameters.rules.n();
        begin_program(format!("integers/solmae-{n}"));
        let mut centres = [Float::input("centre"); 8 * TRACED_GROUPS];
        Candidates::new(parameters.base, UnknownWords(0), &mut [Block::zeroed(); ROLLING])
            .sample_each(BY_LANES, cast_slice_mut(&mut centres));
        centres.iter().step_by(8).for_each(|integer| integer.output("integer"));

        begin_program(format!("normals/{n}"));
        let words = ["high", "low", "angle"].map(Word::input);
        output_point(box_muller(words, parameters.noise_variance));
    }
}

pub fn masks() {
    for scheme in Scheme::ALL {
        if let Some(profile) = scheme.profile() {
            begin_program(format!("masks/{scheme}"));
            fact("deviation", &[profile.mask.deviation]);
            profile.mask.trials::<ByLanes>(from_fn(row));
        }
    }
}

/// The decoder's automaton is scalar, so it is simply run: on every byte, from the start and from
/// every state that it ever stores, in one stride and in single steps.
pub fn automaton() {
    let state_after = |body: &[u8], stride: usize| {
        let mut states = vec![0; body.len()];
        let mut scan = Scan::new(body, &mut states);
        (0..body.len()).step_by(stride).for_each(|_| scan.advance(stride));
        states[body.len() - 1]
    };
    begin_program("automaton");
    let (mut seen, mut prefixes) = (BTreeSet::new(), vec![Vec::new()]);
    while let Some(prefix) = prefixes.pop() {
        for byte in 0..=u8::MAX {
            let body = [&prefix[..], &[byte]].concat();
            for stride in [1, body.len()] {
                let state = state_after(&body, stride);
                fact("run", &[&[state], &body[..]].concat());
                if seen.insert(state) {
                    prefixes.push(body.clone());
                }
            }
        }
    }
}

/// The whole decoder, run on 32 coefficients. Its last byte meets every state, with too few
/// coefficients before it, just enough, and too many.
pub fn endings() {
    begin_program("endings");
    let simd: Emulated = Portable(PhantomData);
    for (first_run, len) in (0..9).flat_map(|run| (35..39).map(move |len| (run, len))) {
        for (last, padding) in (0..=u8::MAX).flat_map(|last| [(last, 0), (last, 1)]) {
            let mut body = vec![u8::MAX; len];
            (body[1], body[len - 1]) = ((0xff_u16 >> first_run) as u8, last);
            body.resize(len + padding, 0);
            let (states, values) = (&mut [0; 64], &mut [0; 32 + SLACK]);
            let used = decode(simd, &mut Scan::new(&body, states), FALCON_LIMIT, values);
            fact("body", &body);
            fact("used", used.ok().as_slice());
            fact("values", if used.is_ok() { &values[..32] } else { &[] });
        }
    }
}

pub fn verifiers() {
    for scheme in Scheme::ALL {
        let rules = scheme.message_rules();
        let degree = rules.n();

        begin_program(format!("decoder/{scheme}"));
        let signature = vec![u8::MAX; rules.padded_len];
        let body = &signature[BODY_START..];
        let (mut states, mut values) = ([0; MAX_BODY], vec![0; degree + SLACK]);
        name_buffer("body", body);
        name_buffer("states", &states);
        name_buffer("heads", &values);
        fact("sizes", &[degree as u64, body.len() as u64, rules.beta_squared]);
        // The verdict rests on the made-up counts of `compress`, and means nothing.
        let scan = &mut Scan::new(body, &mut states);
        let _ = rules.decode_scanned(BY_VECTORS, &signature, scan, &mut values);

        begin_program(format!("norm/{scheme}"));
        fact("bound", &[rules.beta_squared]);
        let [mut key, mut point, mut half] =
            ["key", "point", "half"].map(|name| -> Vec<Residues> {
                (0..degree / 32).map(|i| cast(Whole::<i16>::input(format!("{name}@{i}")))).collect()
            });
        let h = rules.ring.forward(BY_VECTORS, cast_slice_mut(&mut key));
        rules.squared_norm(BY_VECTORS, h, cast_slice_mut(&mut point), cast_slice_mut(&mut half));
    }
}
