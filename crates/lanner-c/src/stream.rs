//! Messages that arrive in pieces.

use lanner::Scheme;

use crate::{
    boundary::{Exclusive, Output, Slot, free, handle, input},
    random::{Random, Source},
    scheme::{FormId, form_of, verifiable_form},
    signer::{SignatureOutput, Signer},
    status::{Failure, LANNER_ERR_EXHAUSTED, Result, Status, guard},
    verifier::Verifier,
};

const FINISHED: Failure = Failure::Other(LANNER_ERR_EXHAUSTED, "the stream is already finished");

/// A message in progress. One that lost a piece must not be finished, so that ends it.
struct Stream<T> {
    scheme: Scheme,
    state: Exclusive<Option<T>>,
}

impl<T> Stream<T> {
    fn new(scheme: Scheme, state: T) -> Self {
        Self { scheme, state: Exclusive::new(Some(state)) }
    }

    #[inline]
    fn update(&self, piece: Result<&[u8]>, absorb: impl FnOnce(&mut T, &[u8])) -> Result {
        let mut state = self.state.enter()?;
        let piece = piece.inspect_err(|_| *state = None)?;
        absorb(state.as_mut().ok_or(FINISHED)?, piece);
        Ok(())
    }

    #[inline]
    fn take(&self) -> Result<T> {
        self.state.enter()?.take().ok_or(FINISHED)
    }
}

/// A signature in progress, in constant memory. It serves one call at a time.
pub struct SignStream(Stream<lanner::Signer>);

impl SignStream {
    pub fn new(scheme: Scheme, signer: lanner::Signer) -> Self {
        Self(Stream::new(scheme, signer))
    }
}

/// A verification in progress, in constant memory. It serves one call at a time.
pub struct VerifyStream(Stream<Box<lanner::Verifier>>);

/// Starts a signature.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn lanner_sign_stream_new(
    signer: *const Signer,
    random: Option<&Random>,
    stream: *mut *mut SignStream,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (stream, signer, random) =
            unsafe { (Slot::for_handle(stream)?, handle(signer)?, Source::new(random)?) };
        stream.give(SignStream::new(signer.0.scheme(), signer.start(random)?))
    })
}

/// Takes the next piece of the message. A bad pointer or length ends the stream.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn lanner_sign_stream_update(
    stream: *mut SignStream,
    piece: *const u8,
    piece_len: usize,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (stream, piece) = unsafe { (handle(stream)?, input(piece, piece_len)) };
        stream.0.update(piece, lanner::Signer::update)
    })
}

/// Writes the signature and ends the stream, which must still be freed. After a bad argument or a
/// short buffer, it may be called again.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn lanner_sign_stream_finish(
    stream: *mut SignStream,
    form: FormId,
    signature: *mut u8,
    signature_capacity: usize,
    signature_len: *mut usize,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (output, stream) = unsafe {
            (Output::new(signature, signature_capacity, signature_len)?, handle(stream)?)
        };
        SignatureOutput::new(output, stream.0.scheme, form)?.finish(stream.0.take()?)
    })
}

/// Frees a stream, finished or not.
#[unsafe(no_mangle)]
pub extern "C" fn lanner_sign_stream_free(stream: Option<Box<SignStream>>) {
    free(stream);
}

/// Starts a verification, with its own copy of the signature. One that is wrong whatever the
/// message may be refused here, with `LANNER_ERR_INVALID_SIGNATURE`.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn lanner_verify_stream_new(
    verifier: *const Verifier,
    signature: *const u8,
    signature_len: usize,
    stream: *mut *mut VerifyStream,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (stream, Verifier(key), signature) = unsafe {
            (Slot::for_handle(stream)?, handle(verifier)?, input(signature, signature_len)?)
        };
        stream.give(VerifyStream(Stream::new(key.scheme(), key.verifier(signature).map(Box::new)?)))
    })
}

/// Takes the next piece of the message. A bad pointer or length ends the stream.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn lanner_verify_stream_update(
    stream: *mut VerifyStream,
    piece: *const u8,
    piece_len: usize,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (stream, piece) = unsafe { (handle(stream)?, input(piece, piece_len)) };
        stream.0.update(piece, |verifier, piece| verifier.update(piece))
    })
}

/// Gives the verdict and ends the stream, which must still be freed. Only `LANNER_OK` accepts the
/// signature. After a bad form, it may be called again.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn lanner_verify_stream_finish(
    stream: *mut VerifyStream,
    form: FormId,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let VerifyStream(stream) = unsafe { handle(stream)? };
        verifiable_form(stream.scheme, form)?;
        Ok(match form_of(form)? {
            None => stream.take()?.finish(),
            Some(form) => stream.take()?.finish_as(form),
        }?)
    })
}

/// Frees a stream, finished or not.
#[unsafe(no_mangle)]
pub extern "C" fn lanner_verify_stream_free(stream: Option<Box<VerifyStream>>) {
    free(stream);
}
