//! The vector traits, for values that hold either a constant or the handle of a node.
//!
//! The library casts freely between vectors and memory. So each type has the size of the one that it
//! stands for, and a constant is just its own bits.

use core::{
    fmt::Display,
    marker::PhantomData,
    ops::{Add, BitAnd, BitOr, BitXor, Mul, Shl, Shr, Sub},
};
use std::{format, vec::Vec};

use bytemuck::{Pod, Zeroable, cast, cast_slice};

use super::graph::{Id, TAG, constant, fact, node, output, place_of, record};
use crate::arch::{Bits, Integer, Real, Short, Vector, emulated::binary64::Word};

/// One lane. A 64-bit handle is the 32-bit handles of its halves, so casts between them work.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Lane<T>(T);

/// A whole 512-bit vector, for lanes too narrow to hold a handle.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Whole<T>([u16; 32], PhantomData<T>);

// SAFETY: a transparent wrapper of a `Pod` type.
unsafe impl<T: Pod> Zeroable for Lane<T> {}
// SAFETY: as above.
unsafe impl<T: Pod> Pod for Lane<T> {}
// SAFETY: as above.
unsafe impl<T: Pod> Zeroable for Whole<T> {}
// SAFETY: as above.
unsafe impl<T: Pod> Pod for Whole<T> {}

pub trait Traced: Copy {
    /// The bits in a lane.
    const WIDTH: usize;

    fn id(self) -> Id;

    fn of(id: Id) -> Self;

    fn apply(operation: &str, arguments: &[Id]) -> Self {
        Self::of(record(operation, Self::WIDTH, arguments))
    }

    fn input(name: impl Display) -> Self {
        Self::apply(&format!("input:{name}"), &[])
    }

    fn output(self, label: &str) {
        output(label, self.id());
    }

    fn with_count(self, operation: &str, count: usize) -> Self {
        Self::apply(operation, &[self.id(), constant(Self::WIDTH, &[count as u64])])
    }
}

/// A 32-bit handle is the tag, the node, and one bit that picks a half of a 64-bit node.
fn handle(id: Id, half: u32) -> u32 {
    assert!(id < 1 << 19);
    u32::from(TAG.get()) << 20 | (id as u32) << 1 | half
}

/// The node of a 32-bit handle, and its width.
fn target(bits: u32) -> Option<(Id, usize)> {
    let id = (bits << 12 >> 13) as Id;
    node(id).filter(|_| bits == handle(id, bits & 1)).map(|node| (id, node.width))
}

impl<T: Pod> Traced for Lane<T> {
    const WIDTH: usize = 8 * size_of::<T>();

    fn id(self) -> Id {
        if Self::WIDTH == 32 {
            let bits: u32 = cast(self);
            return match target(bits) {
                Some((id, 32)) => id,
                Some((id, _)) => record(["low", "high"][bits as usize % 2], 32, &[id]),
                None => constant(32, &[bits.into()]),
            };
        }
        let [low, high]: [u32; 2] = cast(self);
        match (target(low), target(high)) {
            (Some((id, 64)), _) if [low, high] == [handle(id, 0), handle(id, 1)] => id,
            (None, None) => constant(64, &[cast(self)]),
            _ => record("join", 64, &[Lane(high).id(), Lane(low).id()]),
        }
    }

    fn of(id: Id) -> Self {
        cast_slice(&[u64::from(handle(id, 1)) << 32 | u64::from(handle(id, 0))])[0]
    }
}

impl<T: Pod> Traced for Whole<T> {
    const WIDTH: usize = 8 * size_of::<T>();

    fn id(self) -> Id {
        let [id, rest @ ..] = self.0;
        if rest == [TAG.get(); 31] {
            return id.into();
        }
        let join = |parts: &[u16]| parts.iter().rfold(0, |all, &part| all << 16 | u64::from(part));
        constant(Self::WIDTH, &self.0.chunks(Self::WIDTH / 16).map(join).collect::<Vec<_>>())
    }

    fn of(id: Id) -> Self {
        let mut parts = [TAG.get(); 32];
        parts[0] = id.try_into().expect("a short program");
        Self(parts, PhantomData)
    }
}

impl<T: Pod> Vector for Lane<T> {
    type Lane = T;

    fn splat(lane: T) -> Self {
        Self(lane)
    }
}

impl<T: Pod> Vector for Whole<T> {
    type Lane = T;

    fn splat(lane: T) -> Self {
        cast_slice(&[lane; 32])[0]
    }

    fn load(lanes: &[T]) -> Self {
        match place_of(lanes) {
            Some((buffer, index)) => Self::input(format!("{buffer}@{index}")),
            None => cast_slice(&lanes[..Self::LANES])[0],
        }
    }

    fn store(self, lanes: &mut [T]) {
        fact("store", &[place_of(lanes).expect("a named buffer").1]);
        self.output("store");
    }

    fn lanes(&self) -> &[T] {
        self.output("lanes");
        cast_slice(&[0u64; 8])
    }
}

/// Methods of two vectors, each recorded under its own name or the one given.
macro_rules! binary {
    ($($method:ident)*) => {$(binary! { $method as stringify!($method) })*};
    ($method:ident as $name:expr) => {
        fn $method(self, other: Self) -> Self {
            Self::apply($name, &[self.id(), other.id()])
        }
    };
}

macro_rules! operators {
    ($type:ty: $($operator:ident $method:ident $name:literal),*) => {$(
        impl $operator for $type {
            type Output = Self;
            binary! { $method as $name }
        }
    )*};
}

macro_rules! integers {
    ($($type:ty: $right_shift:literal),*) => {$(
        operators! { $type: Add add "add", Sub sub "sub", Mul mul "mul" }
        operators! { $type: BitAnd bitand "and", BitOr bitor "or", BitXor bitxor "xor" }

        impl Shl<usize> for $type {
            type Output = Self;

            fn shl(self, count: usize) -> Self {
                self.with_count("shl", count)
            }
        }

        impl Shr<usize> for $type {
            type Output = Self;

            fn shr(self, count: usize) -> Self {
                self.with_count($right_shift, count)
            }
        }

        impl Bits for $type {
            binary! { and_not }

            fn rotate_left(self, count: usize) -> Self {
                self.with_count("rotate_left", count)
            }

            /// Follows the path of valid input.
            fn any(self) -> bool {
                self.output("any");
                false
            }

            fn select(self, yes: Self, no: Self) -> Self {
                Self::apply("select", &[self.id(), yes.id(), no.id()])
            }
        }

        impl Integer for $type {
            binary! { less_than }
        }
    )*};
}

integers! { Lane<u64>: "shr", Lane<u32>: "shr", Whole<u32>: "shr", Whole<i16>: "shr_signed" }
operators! { Lane<f64>: Add add "fadd", Sub sub "fsub", Mul mul "fmul" }

impl Real for Lane<f64> {
    type Bits = Lane<u64>;
}

impl Short for Whole<i16> {
    binary! { mul_high mul_round }

    fn shr_unsigned(self, count: usize) -> Self {
        self.with_count("shr", count)
    }

    fn power_of_two(self) -> Self {
        Self::apply("power_of_two", &[self.id()])
    }
}

impl Word for Lane<u64> {
    type Half = Lane<u32>;

    fn low(self) -> Lane<u32> {
        Lane::apply("low", &[self.id()])
    }

    fn from_low(half: Lane<u32>) -> Self {
        Self::apply("join", &[constant(32, &[0]), half.id()])
    }

    fn negative(half: Lane<u32>) -> Self {
        Self::apply("join", &[half.with_count("shr_signed", 31).id(); 2])
    }

    fn leading_zeros(half: Lane<u32>) -> Lane<u32> {
        Lane::apply("leading_zeros", &[half.id()])
    }

    fn short_shift_left(self, count: Lane<u32>) -> Self {
        Self::apply("shl", &[self.id(), Self::from_low(count & Lane(31)).id()])
    }

    fn short_shift_right(self, count: Lane<u32>) -> Self {
        Self::apply("shr", &[self.id(), Self::from_low(count & Lane(31)).id()])
    }
}
