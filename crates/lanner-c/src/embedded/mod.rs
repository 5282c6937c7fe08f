//! The functions of `lanner_embedded.h`, for targets with no operating system.
//!
//! # Safety
//! *The contract* is here the one that heads that header. A pointer to a fixed size arrives as an
//! `Option` of a reference, and what C need not initialise as a `MaybeUninit`.

mod header;

use core::mem::MaybeUninit;

use header::declared;
use lanner::{
    Error, Scheme,
    embedded::{self, Scratch, Verifier},
};

use crate::{
    codes::{
        LANNER_ERR_EXHAUSTED, LANNER_ERR_INVALID_ARGUMENT, LANNER_ERR_NULL_POINTER, LANNER_OK,
        Status, status_of,
    },
    random::{Random, Source},
};

type Result<T = ()> = core::result::Result<T, Status>;

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {
        #[cfg(target_arch = "arm")]
        // SAFETY: it raises a fault, and touches nothing.
        unsafe {
            core::arch::asm!("udf #0", options(nomem, nostack));
        }
    }
}

#[inline(always)]
fn status(body: impl FnOnce() -> Result) -> Status {
    body().err().unwrap_or(LANNER_OK)
}

#[inline(always)]
fn needed<T>(pointer: Option<T>) -> Result<T> {
    pointer.ok_or(LANNER_ERR_NULL_POINTER)
}

#[inline(always)]
fn checked<T>(result: core::result::Result<T, Error>) -> Result<T> {
    result.map_err(status_of)
}

/// # Safety
/// `start` is null, or points to `len` bytes that do not change while the slice is in use.
unsafe fn input<'a>(start: *const u8, len: usize) -> Result<&'a [u8]> {
    match len {
        0 => Ok(&[]),
        _ if start.is_null() => Err(LANNER_ERR_NULL_POINTER),
        _ if len > isize::MAX.cast_unsigned() => Err(LANNER_ERR_INVALID_ARGUMENT),
        // SAFETY: null and sizes past `isize::MAX` were refused; the caller vouches for the rest.
        _ => Ok(unsafe { core::slice::from_raw_parts(start, len) }),
    }
}

/// What is valid as all zeros.
///
/// # Safety
/// It must be.
unsafe trait Blank {}
// SAFETY: bytes.
unsafe impl<const N: usize> Blank for [u8; N] {}
// SAFETY: `Scratch::new` is all zeros.
unsafe impl<const BLOCKS: usize> Blank for Scratch<BLOCKS> {}

/// An output or a scratch, set to zeros in place.
#[inline(always)]
fn blank<T: Blank>(place: Option<&mut MaybeUninit<T>>) -> Result<&mut T> {
    let place = needed(place)?;
    // SAFETY: the pointer covers one `T`, and zeros are one.
    unsafe {
        place.as_mut_ptr().write_bytes(0, 1);
        Ok(place.assume_init_mut())
    }
}

/// # Safety
/// As [`Source::of`].
#[inline(always)]
unsafe fn source(random: Option<&Random>) -> Result<Source> {
    // SAFETY: passed on.
    needed(unsafe { Source::of(needed(random)?) })
}

/// Zeros are `Idle`. The contract keeps the key and the signature alive while it is `Started`.
#[repr(u32)]
#[allow(clippy::large_enum_variant, reason = "there is no heap to box it on")]
pub enum Verification {
    Idle = 0,
    Started(Verifier<'static>),
}

declared!("LANNER_OPAQUE", lanner_verification, [size_of::<Verification>()]);

#[unsafe(no_mangle)]
unsafe extern "C" fn lanner_verification_update(
    verification: Option<&mut Verification>,
    piece: *const u8,
    piece_len: usize,
) -> Status {
    status(|| {
        let verification = needed(verification)?;
        let Verification::Started(verifier) = verification else {
            return Err(LANNER_ERR_EXHAUSTED);
        };
        // SAFETY: the contract.
        let outcome = unsafe { input(piece, piece_len) }.map(|piece| verifier.update(piece));
        outcome.inspect_err(|_| *verification = Verification::Idle)
    })
}

#[unsafe(no_mangle)]
extern "C" fn lanner_verification_finish(verification: Option<&mut Verification>) -> Status {
    status(|| {
        let verification = needed(verification)?;
        let Verification::Started(verifier) = verification else {
            return Err(LANNER_ERR_EXHAUSTED);
        };
        let verdict = checked(verifier.finish());
        *verification = Verification::Idle;
        verdict
    })
}

macro_rules! verifier {
    ($($scheme:ident $variant:ident,)*) => {$(const _: () = {
        const SCHEME: Scheme = Scheme::$variant;
        declared!("LANNER_VERIFIER", $scheme, [SCHEME.public_key_len(), SCHEME.signature_len()]);

        #[unsafe(export_name = concat!("lanner_", stringify!($scheme), "_verify_start"))]
        unsafe extern "C" fn start(
            verification: Option<&mut MaybeUninit<Verification>>,
            public_key: *const u8,
            public_key_len: usize,
            signature: *const u8,
            signature_len: usize,
        ) -> Status {
            status(|| {
                let verification = needed(verification)?.write(Verification::Idle);
                // SAFETY: the contract.
                let key = unsafe { input(public_key, public_key_len) }?;
                // SAFETY: the contract.
                let signature = unsafe { input(signature, signature_len) }?;
                *verification = Verification::Started(checked(Verifier::new(SCHEME, key, signature))?);
                Ok(())
            })
        }
    };)*};
}

verifier! {
    falcon512 Falcon512,
    falcon1024 Falcon1024,
    solmae512 Solmae512,
    solmae1024 Solmae1024,
    online_falcon512 OnlineFalcon512,
    online_falcon1024 OnlineFalcon1024,
    online_falcon512_roundoff OnlineFalcon512Roundoff,
}

macro_rules! keygen {
    ($($scheme:ident),*) => {$(const _: () = {
        use embedded::$scheme::{KeygenScratch, PRIVATE_KEY_LEN, PUBLIC_KEY_LEN, from_seed};
        declared!("LANNER_KEYGEN", $scheme, [PRIVATE_KEY_LEN, size_of::<KeygenScratch>()]);

        #[unsafe(export_name = concat!("lanner_", stringify!($scheme), "_keygen_from_seed"))]
        extern "C" fn keygen(
            seed: Option<&[u8; 32]>,
            public_key: Option<&mut MaybeUninit<[u8; PUBLIC_KEY_LEN]>>,
            private_key: Option<&mut MaybeUninit<[u8; PRIVATE_KEY_LEN]>>,
            scratch: Option<&mut MaybeUninit<KeygenScratch>>,
        ) -> Status {
            status(|| checked(from_seed(needed(seed)?, blank(private_key)?, blank(public_key)?, blank(scratch)?)))
        }
    };)*};
}

keygen!(falcon512, falcon1024, online_falcon512, online_falcon1024, online_falcon512_roundoff);

macro_rules! signer {
    ($($scheme:ident),*) => {$(const _: () = {
        use embedded::$scheme::{self, PreparedKey, PreparedScratch, SIGNATURE_LEN, SignScratch};
        declared!("LANNER_SIGNER", $scheme, [size_of::<SignScratch>(), size_of::<PreparedKey>(), size_of::<PreparedScratch>()]);

        #[unsafe(export_name = concat!("lanner_", stringify!($scheme), "_sign"))]
        unsafe extern "C" fn sign(
            random: Option<&Random>,
            private_key: *const u8,
            private_key_len: usize,
            message: *const u8,
            message_len: usize,
            signature: Option<&mut MaybeUninit<[u8; SIGNATURE_LEN]>>,
            compressed_len: Option<&mut MaybeUninit<usize>>,
            scratch: Option<&mut MaybeUninit<SignScratch>>,
        ) -> Status {
            status(|| {
                let len = needed(compressed_len)?.write(0);
                // SAFETY: the contract.
                let (mut rng, key, message) = unsafe {
                    (source(random)?, input(private_key, private_key_len)?, input(message, message_len)?)
                };
                *len = checked($scheme::sign(&mut rng, key, message, blank(signature)?, blank(scratch)?))?.len();
                Ok(())
            })
        }

        #[unsafe(export_name = concat!("lanner_", stringify!($scheme), "_prepare"))]
        unsafe extern "C" fn prepare(
            key: Option<&mut PreparedKey>,
            private_key: *const u8,
            private_key_len: usize,
            scratch: Option<&mut MaybeUninit<PreparedScratch>>,
        ) -> Status {
            // SAFETY: the contract.
            let private_key = unsafe { input(private_key, private_key_len) };
            status(|| checked(needed(key)?.load(private_key?, blank(scratch)?)))
        }

        #[unsafe(export_name = concat!("lanner_", stringify!($scheme), "_sign_prepared"))]
        unsafe extern "C" fn sign_prepared(
            random: Option<&Random>,
            key: Option<&PreparedKey>,
            message: *const u8,
            message_len: usize,
            signature: Option<&mut MaybeUninit<[u8; SIGNATURE_LEN]>>,
            compressed_len: Option<&mut MaybeUninit<usize>>,
            scratch: Option<&mut MaybeUninit<PreparedScratch>>,
        ) -> Status {
            status(|| {
                let len = needed(compressed_len)?.write(0);
                // SAFETY: the contract.
                let (mut rng, message) = unsafe { (source(random)?, input(message, message_len)?) };
                *len = checked(needed(key)?.sign(&mut rng, message, blank(signature)?, blank(scratch)?))?.len();
                Ok(())
            })
        }

        #[unsafe(export_name = concat!("lanner_", stringify!($scheme), "_clear"))]
        extern "C" fn clear(key: Option<&mut PreparedKey>) {
            key.map(PreparedKey::clear);
        }
    };)*};
}

signer!(falcon512, falcon1024);

macro_rules! token {
    ($($scheme:ident),*) => {$(const _: () = {
        use embedded::$scheme::{PresignScratch, SIGNATURE_LEN, Token, TokenScratch};
        declared!("LANNER_TOKEN", $scheme, [size_of::<PresignScratch>(), size_of::<Token>(), size_of::<TokenScratch>()]);

        #[unsafe(export_name = concat!("lanner_", stringify!($scheme), "_presign_no_snapshots"))]
        unsafe extern "C" fn presign(
            random: Option<&Random>,
            token: Option<&mut Token>,
            private_key: *const u8,
            private_key_len: usize,
            scratch: Option<&mut MaybeUninit<PresignScratch>>,
        ) -> Status {
            status(|| {
                // SAFETY: the contract.
                let (mut rng, key) = unsafe { (source(random)?, input(private_key, private_key_len)?) };
                checked(needed(token)?.presign_no_snapshots(&mut rng, key, blank(scratch)?))
            })
        }

        #[unsafe(export_name = concat!("lanner_", stringify!($scheme), "_token_sign"))]
        unsafe extern "C" fn sign(
            token: Option<&mut Token>,
            message: *const u8,
            message_len: usize,
            signature: Option<&mut MaybeUninit<[u8; SIGNATURE_LEN]>>,
            scratch: Option<&mut MaybeUninit<TokenScratch>>,
        ) -> Status {
            // SAFETY: the contract.
            let message = unsafe { input(message, message_len) };
            status(|| checked(needed(token)?.sign(message?, blank(signature)?, blank(scratch)?)))
        }

        #[unsafe(export_name = concat!("lanner_", stringify!($scheme), "_clear"))]
        extern "C" fn clear(token: Option<&mut Token>) {
            token.map(Token::clear);
        }
    };)*};
}

token!(online_falcon512, online_falcon1024, online_falcon512_roundoff);
