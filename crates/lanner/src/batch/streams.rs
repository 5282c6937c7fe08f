//! Several messages that arrive in pieces, hashed in vector lanes.

use crate::{
    Result, Signer, Verifier,
    arch::{Engine, Simd, dispatch},
    random::{
        lanes::{absorb_together, lane_count},
        shake::Shake256,
    },
};

/// A [`Signer`] or a [`Verifier`].
///
/// One message is hashed no faster than one Keccak permutation follows another, but a vector
/// holds [`lanes`] of them.
///
/// ```
/// use lanner::batch::Stream;
/// use lanner::{Scheme, Signer, SigningKey};
///
/// let key = SigningKey::generate(Scheme::Falcon512)?;
/// let (mut first, mut second) = (key.signer()?, key.signer()?);
/// Signer::update_together(&mut [(&mut first, &[1; 9000][..]), (&mut second, &[2; 7000][..])]);
/// key.verifying_key().verify(&[2; 7000], &second.finish()?)?;
/// # Ok::<(), lanner::Error>(())
/// ```
pub trait Stream {
    /// Gives each stream its next piece, as `update` would. There may be any number of pieces, of
    /// any lengths. [`lanes`] pieces of one length, from some kilobytes on, are the fastest.
    fn update_together(pieces: &mut [(&mut Self, &[u8])]);
}

macro_rules! streams {
    ($($stream:ty: $begin:expr),*) => {$(
        impl Stream for $stream {
            fn update_together(pieces: &mut [(&mut Self, &[u8])]) {
                let Some(engine) = pieces.first().map(|(stream, _)| stream.engine) else { return };
                let feeds = &mut pieces.iter_mut().map(|(stream, piece)| $begin(stream, piece));
                dispatch!(engine, |simd| absorb_together(simd, feeds));
            }
        }
    )*};
}
streams!(Signer: Signer::begin_piece, Verifier: begin_piece);

fn begin_piece<'a, 'p>(
    verifier: &'a mut Verifier,
    piece: &'p [u8],
) -> (&'a mut Shake256, &'p [u8]) {
    (&mut verifier.hash, piece)
}

/// How many messages one core hashes at once: 8 with AVX-512, 4 with AVX2, and 2 or 1 otherwise.
///
/// # Errors
/// Only if no back end can be chosen.
pub fn lanes() -> Result<usize> {
    fn of<S: Simd>(_: S) -> usize {
        lane_count::<S>()
    }
    Ok(dispatch!(Engine::active()?, |simd| of(simd)))
}
