//! Choosing a back end at run time.

use core::{
    fmt,
    str::FromStr,
    sync::atomic::{AtomicU8, Ordering::Relaxed},
};

#[cfg(backend = "avx2")]
use super::avx2::Avx2;
#[cfg(backend = "avx512")]
use super::avx512::Avx512;
#[cfg(any(backend = "portable", backend = "emulated"))]
use super::portable::Portable;
#[cfg(any(backend = "neon", backend = "simd128"))]
use super::quarters::{Quarters, isa::Baseline};
use crate::{Error, Result};

/// An implementation of Lanner's vector operations. All give the same keys, signatures and
/// verdicts; they differ in speed alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// x86-64 with AVX-512 F, BW, CD, DQ, VL, VBMI, VBMI2 and IFMA: Ice Lake, Zen 4 and later.
    Avx512,
    /// x86-64 with AVX2 and BMI2.
    Avx2,
    /// 64-bit Arm, with the SHA-3 instructions where present.
    Neon,
    /// WebAssembly, when built with the target feature `simd128`.
    Simd128,
    /// Plain Rust, for any processor with IEEE-754 doubles.
    Portable,
    /// Plain Rust that does floating point in integers, for any processor.
    Emulated,
}

/// The index in [`Backend::ALL`] of the back end in use; out of range until one is chosen.
static ACTIVE: AtomicU8 = AtomicU8::new(u8::MAX);

impl Backend {
    /// Every back end, the most preferred first.
    pub const ALL: [Self; 6] =
        [Self::Avx512, Self::Avx2, Self::Neon, Self::Simd128, Self::Portable, Self::Emulated];

    /// The name that `LANNER_BACKEND` takes.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Avx512 => "avx512",
            Self::Avx2 => "avx2",
            Self::Neon => "neon",
            Self::Simd128 => "simd128",
            Self::Portable => "portable",
            Self::Emulated => "emulated",
        }
    }

    /// The back ends that this build holds and this processor can run, the most preferred first.
    pub fn available() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(|backend| backend.engine().is_ok())
    }

    #[inline]
    pub(crate) fn engine(self) -> Result<Engine> {
        match self {
            #[cfg(backend = "avx512")]
            Self::Avx512 => Avx512::detect().map(Engine::Avx512),
            #[cfg(backend = "avx2")]
            Self::Avx2 => Avx2::detect().map(Engine::Avx2),
            #[cfg(backend = "neon")]
            Self::Neon => Some(Engine::Quarters(Quarters(Baseline))),
            #[cfg(backend = "simd128")]
            Self::Simd128 => Some(Engine::Quarters(Quarters(Baseline))),
            #[cfg(backend = "portable")]
            Self::Portable => Some(Engine::Portable(Portable(core::marker::PhantomData))),
            #[cfg(backend = "emulated")]
            Self::Emulated => Some(Engine::Emulated(Portable(core::marker::PhantomData))),
            _ => None,
        }
        .ok_or(Error::UnavailableBackend(self.name()))
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Backend {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::ALL
            .into_iter()
            .find(|backend| backend.name().eq_ignore_ascii_case(name))
            .ok_or(Error::UnknownBackend)
    }
}

/// The back end in use: the one that `LANNER_BACKEND` names, or else the widest available. With the
/// feature `emulated`, the default is [`Backend::Emulated`].
///
/// # Errors
/// If `LANNER_BACKEND` names no back end, or one that this processor lacks. Every other operation
/// then fails in the same way.
#[inline]
pub fn backend() -> Result<Backend> {
    match Backend::ALL.get(usize::from(ACTIVE.load(Relaxed))) {
        Some(&backend) => Ok(backend),
        None => choose_backend(),
    }
}

#[cold]
fn choose_backend() -> Result<Backend> {
    let chosen =
        Backend::available().find(|_| !cfg!(feature = "emulated")).unwrap_or(Backend::Emulated);
    #[cfg(feature = "std")]
    let chosen = match std::env::var_os("LANNER_BACKEND") {
        Some(name) if !name.is_empty() => name.to_string_lossy().parse()?,
        _ => chosen,
    };
    set_backend(chosen).map(|()| chosen)
}

/// Switches the whole process to a back end, for benchmarks and tests. Existing keys stay valid.
///
/// # Errors
/// If this processor lacks it.
pub fn set_backend(backend: Backend) -> Result<()> {
    backend.engine()?;
    ACTIVE.store(backend as u8, Relaxed);
    Ok(())
}

/// A back end that this processor is known to have.
#[derive(Clone, Copy)]
pub(crate) enum Engine {
    #[cfg(backend = "avx512")]
    Avx512(Avx512),
    #[cfg(backend = "avx2")]
    Avx2(Avx2),
    #[cfg(any(backend = "neon", backend = "simd128"))]
    Quarters(Quarters<Baseline>),
    #[cfg(backend = "portable")]
    Portable(Portable<f64>),
    #[cfg(backend = "emulated")]
    Emulated(super::emulated::Emulated),
}

impl Engine {
    #[inline]
    pub fn active() -> Result<Self> {
        if cfg!(microcontroller) {
            return Backend::Emulated.engine();
        }
        backend()?.engine()
    }

    /// [`Self::active`], for work on a private key.
    #[inline]
    pub fn for_signing() -> Result<Self> {
        Self::active()?.checked()
    }

    /// Fails if foreign code has changed this thread's rounding mode. A key loaded in that state
    /// would sometimes answer a salt and message differently, and two answers reveal the key.
    #[inline]
    pub fn checked(self) -> Result<Self> {
        use super::{Real, Simd, Vector};

        fn rounds_to_nearest<S: Simd>(_: S) -> bool {
            let [one, tiny] = core::hint::black_box([1.0, f64::EPSILON / 8.0].map(S::Real::splat));
            (one + tiny).to_bits().lanes() == (one - tiny).to_bits().lanes()
        }
        if dispatch!(self, |simd| rounds_to_nearest(simd)) {
            Ok(self)
        } else {
            Err(Error::RoundingMode)
        }
    }
}

/// Evaluates `body` with `simd` bound to the [`Simd`](super::Simd) value of an [`Engine`].
macro_rules! dispatch {
    ($engine:expr, |$simd:ident| $body:expr) => {
        match $engine {
            #[cfg(backend = "avx512")]
            $crate::arch::Engine::Avx512($simd) => $body,
            #[cfg(backend = "avx2")]
            $crate::arch::Engine::Avx2($simd) => $body,
            #[cfg(any(backend = "neon", backend = "simd128"))]
            $crate::arch::Engine::Quarters($simd) => $body,
            #[cfg(backend = "portable")]
            $crate::arch::Engine::Portable($simd) => $body,
            #[cfg(backend = "emulated")]
            $crate::arch::Engine::Emulated($simd) => $body,
        }
    };
}
pub(crate) use dispatch;

/// Evaluates `body` once for each back end that this processor has.
#[cfg(test)]
macro_rules! on_every_backend {
    (|$simd:ident| $body:expr) => {
        for backend in $crate::Backend::available() {
            std::println!("back end: {backend}");
            $crate::arch::dispatch!(backend.engine().unwrap(), |$simd| $body);
        }
    };
}
#[cfg(test)]
pub(crate) use on_every_backend;
