//! What the lab refuses.

use core::{fmt, ops::RangeInclusive};

use crate::{ErrorKind, Family, Scheme};

/// The most values or signatures that one call gives.
pub const MAX_COUNT: usize = 1 << 24;

/// Why an experiment cannot run.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// The named argument is outside this range.
    OutOfRange(&'static str, RangeInclusive<f64>),
    /// The scheme has no part of this name.
    NoSuchPart(Scheme, &'static str),
    /// The library failed.
    Library(crate::Error),
}

impl Error {
    /// The class of the error, which is the same in every interface.
    pub const fn kind(&self) -> ErrorKind {
        match self {
            Self::OutOfRange(..) | Self::NoSuchPart(..) => ErrorKind::InvalidArgument,
            Self::Library(error) => error.kind(),
        }
    }
}

/// The lab feeds samplers randomness of its own, which a deterministic key must never meet.
pub(super) fn check_randomised(scheme: Scheme) -> Result<(), Error> {
    match scheme.family() {
        Family::Deterministic => {
            Err(Error::NoSuchPart(scheme, "random draws to study; use falcon-1024"))
        }
        Family::Falcon | Family::Solmae | Family::Online => Ok(()),
    }
}

impl From<crate::Error> for Error {
    fn from(error: crate::Error) -> Self {
        Self::Library(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OutOfRange(name, range) if range.start() == range.end() => {
                write!(f, "the {name} must be {}", range.start())
            }
            Self::OutOfRange(name, range) => {
                write!(f, "the {name} must be from {} to {}", range.start(), range.end())
            }
            Self::NoSuchPart(scheme, part) => write!(f, "{scheme} has no {part}"),
            Self::Library(error) => error.fmt(f),
        }
    }
}

impl core::error::Error for Error {}

pub(crate) fn check_range(
    name: &'static str,
    value: f64,
    range: RangeInclusive<f64>,
) -> Result<(), Error> {
    if range.contains(&value) { Ok(()) } else { Err(Error::OutOfRange(name, range)) }
}

pub(crate) fn check_count(count: usize) -> Result<(), Error> {
    check_range("count", count as f64, 1.0..=MAX_COUNT as f64)
}
