//! Signing with most of the work done before the message arrives.

use lanner::SigningKey;

use crate::{
    boundary::{Exclusive, Output, Slot, free, handle, input},
    random::{Random, Source},
    scheme::FormId,
    signer::{SignatureOutput, Signer},
    status::{Status, guard},
    stream::SignStream,
};

/// Work done ahead of a message. For Falcon and SOLMAE it is a presignature, good for one ordinary
/// signature; for an online scheme a token, good for as many as its key's uses. It serves one call
/// at a time.
///
/// It refuses to work in a forked child. One from `lanner_presignature_new()` is harmless even so if
/// a snapshot of the machine copies it.
pub struct Presignature(Exclusive<lanner::online::Presignature>);

/// Presignatures or tokens that a background thread keeps in stock. Threads may share it. When it
/// is empty, and in a forked child, signing does the work on the spot.
pub struct Pool(lanner::online::Pool);

/// Does the work that needs no message and is safe to copy. For an online scheme that is a few-time
/// key with its certificate and tree; for Falcon and SOLMAE, only the salt.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn lanner_presignature_new(
    signer: *const Signer,
    random: Option<&Random>,
    presignature: *mut *mut Presignature,
) -> Status {
    // SAFETY: the contract.
    unsafe {
        presign(signer, random, presignature, |key, random| match random {
            None => key.presign(),
            Some(mut random) => key.presign_with_rng(&mut random),
        })
    }
}

/// Does all the work that needs no message, for the least latency: it draws the sampler's random
/// values, or a token's masks. The operating system's randomness is mixed into any source.
///
/// Calling this is a promise that this memory is never resumed twice, as a snapshot or clone of a
/// virtual machine or container would do. Draws that serve two messages leak the key.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn lanner_presignature_new_no_snapshots(
    signer: *const Signer,
    random: Option<&Random>,
    presignature: *mut *mut Presignature,
) -> Status {
    // SAFETY: the contract.
    unsafe {
        presign(signer, random, presignature, |key, random| match random {
            None => key.presign_no_snapshots(),
            Some(mut random) => key.presign_no_snapshots_with_rng(&mut random),
        })
    }
}

/// # Safety
/// The contract.
unsafe fn presign(
    signer: *const Signer,
    random: Option<&Random>,
    presignature: *mut *mut Presignature,
    make: impl FnOnce(&SigningKey, Option<Source>) -> lanner::Result<lanner::online::Presignature>,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (presignature, Signer(key), random) =
            unsafe { (Slot::for_handle(presignature)?, handle(signer)?, Source::new(random)?) };
        presignature.give(Presignature(Exclusive::new(make(key, random)?)))
    })
}

/// Tells how many more signatures it can make.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn lanner_presignature_uses_left(
    presignature: *const Presignature,
    uses_left: *mut usize,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (uses_left, ahead) = unsafe { (Slot::new(uses_left, 0)?, handle(presignature)?) };
        uses_left.set(ahead.0.enter()?.uses_left());
        Ok(())
    })
}

/// Spends one use on a message. A bad argument or a short buffer spends nothing.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn lanner_presignature_sign(
    presignature: *mut Presignature,
    form: FormId,
    message: *const u8,
    message_len: usize,
    signature: *mut u8,
    signature_capacity: usize,
    signature_len: *mut usize,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (output, ahead, message) = unsafe {
            (
                Output::new(signature, signature_capacity, signature_len)?,
                handle(presignature)?,
                input(message, message_len)?,
            )
        };
        let mut ahead = ahead.0.enter()?;
        SignatureOutput::new(output, ahead.scheme(), form)?.finish(ahead.signer()?.chain(message))
    })
}

/// Spends one use on a message that arrives in pieces.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn lanner_presignature_stream(
    presignature: *mut Presignature,
    stream: *mut *mut SignStream,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (stream, ahead) = unsafe { (Slot::for_handle(stream)?, handle(presignature)?) };
        let mut ahead = ahead.0.enter()?;
        stream.give(SignStream::new(ahead.scheme(), ahead.signer()?))
    })
}

/// Wipes and frees a presignature or token, spent or not.
#[unsafe(no_mangle)]
pub extern "C" fn lanner_presignature_free(presignature: Option<Box<Presignature>>) {
    free(presignature);
}

/// Starts preparing `capacity` signatures, from 1 to 65536, rounded up to whole tokens, as
/// `lanner_presignature_new()` does.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn lanner_pool_new(
    signer: *const Signer,
    capacity: usize,
    pool: *mut *mut Pool,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (pool, signer) = unsafe { (Slot::for_handle(pool)?, handle(signer)?) };
        pool.give(Pool(lanner::online::Pool::new(&signer.0, capacity)?))
    })
}

/// The same, as `lanner_presignature_new_no_snapshots()` does, and with the same promise: one clone
/// of a machine with a large pool leaks the key.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn lanner_pool_new_no_snapshots(
    signer: *const Signer,
    capacity: usize,
    pool: *mut *mut Pool,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (pool, signer) = unsafe { (Slot::for_handle(pool)?, handle(signer)?) };
        pool.give(Pool(lanner::online::Pool::new_no_snapshots(&signer.0, capacity)?))
    })
}

/// How many signatures are prepared now, or zero for NULL.
#[unsafe(no_mangle)]
pub extern "C" fn lanner_pool_ready(pool: Option<&Pool>) -> usize {
    pool.map_or(0, |pool| pool.0.ready())
}

/// Signs a message with the next prepared signature.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn lanner_pool_sign(
    pool: *const Pool,
    form: FormId,
    message: *const u8,
    message_len: usize,
    signature: *mut u8,
    signature_capacity: usize,
    signature_len: *mut usize,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (output, Pool(pool), message) = unsafe {
            (
                Output::new(signature, signature_capacity, signature_len)?,
                handle(pool)?,
                input(message, message_len)?,
            )
        };
        let output = SignatureOutput::new(output, pool.key().scheme(), form)?;
        output.finish(pool.signer()?.chain(message))
    })
}

/// Stops the background thread, wipes the stock and frees the pool.
#[unsafe(no_mangle)]
pub extern "C" fn lanner_pool_free(pool: Option<Box<Pool>>) {
    free(pool);
}
