//! Key and signature files, in memory and by path.

use std::{ffi::c_char, path::Path};

use lanner::{
    Scheme,
    keyfile::{self, Encoding, Format, Layout, Overwrite},
};

use crate::{
    boundary::{Output, Slot, handle, input},
    constants::LANNER_ANY_SCHEME,
    scheme::{SchemeId, scheme_of},
    signer::Signer,
    status::{Failure, LANNER_ERR_INVALID_ARGUMENT, Result, Status, guard},
    verifier::Verifier,
};

/// A flag for writing keys: DER instead of PEM.
pub const LANNER_FILE_DER: u32 = 1;
/// A flag for writing private keys: no password. Without it an empty password is an error.
pub const LANNER_FILE_UNENCRYPTED: u32 = 2;
/// A flag for writing Falcon private keys: Bouncy Castle's layout instead of oqs-provider's.
pub const LANNER_FILE_BOUNCY_CASTLE: u32 = 4;
/// A flag for saving keys: replace a file that exists. A public key never replaces a private one.
pub const LANNER_FILE_REPLACE: u32 = 8;
/// A flag for writing keys: the raw bytes instead of PEM. They cannot be encrypted.
pub const LANNER_FILE_RAW: u32 = 16;
/// A flag for writing private keys: oqs-provider's layout without the public key.
pub const LANNER_FILE_OQS_PRIVATE_ONLY: u32 = 32;
/// A flag for writing private keys: the layout of the raw private key alone.
pub const LANNER_FILE_BARE: u32 = 64;
/// A flag for writing private keys: Entrust's layout, the raw private and public keys.
pub const LANNER_FILE_BARE_WITH_PUBLIC: u32 = 128;
/// A flag for writing private keys: CryptoNext's layout.
pub const LANNER_FILE_CRYPTONEXT: u32 = 256;

const ENCODINGS: [(u32, Encoding); 2] =
    [(LANNER_FILE_DER, Encoding::Der), (LANNER_FILE_RAW, Encoding::Raw)];

const LAYOUTS: [(u32, Layout); 5] = [
    (LANNER_FILE_OQS_PRIVATE_ONLY, Layout::OqsPrivateOnly),
    (LANNER_FILE_BOUNCY_CASTLE, Layout::BouncyCastle),
    (LANNER_FILE_BARE, Layout::Bare),
    (LANNER_FILE_BARE_WITH_PUBLIC, Layout::BareWithPublic),
    (LANNER_FILE_CRYPTONEXT, Layout::CryptoNext),
];

// The default layout needs no flag.
const _: () = assert!(LAYOUTS.len() + 1 == Layout::ALL.len());

#[derive(Clone, Copy)]
struct Flags {
    format: Format,
    /// Those that choose no encoding or layout.
    others: u32,
}

impl Flags {
    fn new(mut flags: u32) -> Result<Self> {
        let encoding = take_choice(&mut flags, &ENCODINGS);
        let layout = take_choice(&mut flags, &LAYOUTS);
        if flags & !(LANNER_FILE_UNENCRYPTED | LANNER_FILE_REPLACE) != 0 {
            return Err(invalid("a flag is unknown, or names a second encoding or layout"));
        }
        Ok(Self { format: Format { layout, encoding }, others: flags })
    }

    fn has(self, flag: u32) -> bool {
        self.others & flag != 0
    }

    fn overwrite(self) -> Overwrite {
        if self.has(LANNER_FILE_REPLACE) { Overwrite::Replace } else { Overwrite::Refuse }
    }

    /// The password to encrypt with. A missing one never means "in the clear" by itself.
    fn password(self, password: &[u8]) -> Result<Option<&[u8]>> {
        match (self.has(LANNER_FILE_UNENCRYPTED), password) {
            (false, _) => Ok(Some(password)),
            (true, []) => Ok(None),
            (true, _) => Err(invalid("a password was given for a key that is to be unencrypted")),
        }
    }
}

/// The first of `choices` whose flag is set, which is then cleared, or else the default.
fn take_choice<T: Copy + Default>(flags: &mut u32, choices: &[(u32, T)]) -> T {
    let chosen = choices.iter().find(|(flag, _)| *flags & flag != 0);
    let (flag, choice) = chosen.copied().unwrap_or_default();
    *flags &= !flag;
    choice
}

fn invalid(cause: &'static str) -> Failure {
    Failure::Other(LANNER_ERR_INVALID_ARGUMENT, cause)
}

fn expected(scheme: SchemeId) -> Result<Option<Scheme>> {
    (scheme != LANNER_ANY_SCHEME).then(|| scheme_of(scheme)).transpose()
}

fn given(password: &[u8]) -> Option<&[u8]> {
    (!password.is_empty()).then_some(password)
}

#[cfg(unix)]
fn path_of(bytes: &[u8]) -> Result<&Path> {
    use std::{ffi::OsStr, os::unix::ffi::OsStrExt};
    Ok(OsStr::from_bytes(bytes).as_ref())
}

#[cfg(not(unix))]
fn path_of(bytes: &[u8]) -> Result<&Path> {
    str::from_utf8(bytes).map(Path::new).map_err(|_| invalid("the path is not UTF-8"))
}

/// Reads a private key from a file's content: PKCS#8 in PEM or DER, encrypted or not, or raw bytes.
/// DER and raw bytes may be written in hex or base64.
/// `scheme` is the one to insist on, or `LANNER_ANY_SCHEME`; a raw key needs it named. An empty
/// password is none.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn lanner_signer_decode(
    scheme: SchemeId,
    file: *const u8,
    file_len: usize,
    password: *const c_char,
    password_len: usize,
    signer: *mut *mut Signer,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (signer, file, password) = unsafe {
            (
                Slot::for_handle(signer)?,
                input(file, file_len)?,
                input(password.cast(), password_len)?,
            )
        };
        signer.give(Signer(keyfile::decode_signing_key(file, expected(scheme)?, given(password))?))
    })
}

/// `lanner_signer_decode()` for the file at a path, whose length counts no terminator.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn lanner_signer_load(
    scheme: SchemeId,
    path: *const c_char,
    path_len: usize,
    password: *const c_char,
    password_len: usize,
    signer: *mut *mut Signer,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (signer, path, password) = unsafe {
            (
                Slot::for_handle(signer)?,
                input(path.cast(), path_len)?,
                input(password.cast(), password_len)?,
            )
        };
        let key = keyfile::load_signing_key(path_of(path)?, expected(scheme)?, given(password))?;
        signer.give(Signer(key))
    })
}

/// Writes a private key as PKCS#8, with no terminator. With no flags it is encrypted, in PEM.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn lanner_signer_encode(
    signer: *const Signer,
    flags: u32,
    password: *const c_char,
    password_len: usize,
    file: *mut u8,
    file_capacity: usize,
    file_len: *mut usize,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (output, Signer(key), password) = unsafe {
            (
                Output::new(file, file_capacity, file_len)?,
                handle(signer)?,
                input(password.cast(), password_len)?,
            )
        };
        let flags = Flags::new(flags)?;
        output.write(&match flags.password(password)? {
            Some(password) => keyfile::encrypt_signing_key(key, flags.format, password),
            None => keyfile::encode_signing_key(key, flags.format),
        }?)
    })
}

/// `lanner_signer_encode()` to a path: in full or not at all, and readable by its owner alone.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn lanner_signer_save(
    signer: *const Signer,
    flags: u32,
    path: *const c_char,
    path_len: usize,
    password: *const c_char,
    password_len: usize,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (Signer(key), path, password) = unsafe {
            (handle(signer)?, input(path.cast(), path_len)?, input(password.cast(), password_len)?)
        };
        let (path, flags) = (path_of(path)?, Flags::new(flags)?);
        let password = flags.password(password)?;
        Ok(keyfile::save_signing_key(path, key, flags.format, password, flags.overwrite())?)
    })
}

/// Reads a public key from a file's content: a SubjectPublicKeyInfo or a certificate (which is not
/// checked) in PEM or DER, or raw bytes. `scheme` is as in `lanner_signer_decode()`.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn lanner_verifier_decode(
    scheme: SchemeId,
    file: *const u8,
    file_len: usize,
    verifier: *mut *mut Verifier,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (verifier, file) = unsafe { (Slot::for_handle(verifier)?, input(file, file_len)?) };
        verifier.give(Verifier(keyfile::decode_verifying_key(file, expected(scheme)?)?))
    })
}

/// `lanner_verifier_decode()` for the file at a path.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn lanner_verifier_load(
    scheme: SchemeId,
    path: *const c_char,
    path_len: usize,
    verifier: *mut *mut Verifier,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (verifier, path) =
            unsafe { (Slot::for_handle(verifier)?, input(path.cast(), path_len)?) };
        verifier.give(Verifier(keyfile::load_verifying_key(path_of(path)?, expected(scheme)?)?))
    })
}

/// Writes a public key as a SubjectPublicKeyInfo, with no terminator. With no flags it is in PEM.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn lanner_verifier_encode(
    verifier: *const Verifier,
    flags: u32,
    file: *mut u8,
    file_capacity: usize,
    file_len: *mut usize,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (output, Verifier(key)) =
            unsafe { (Output::new(file, file_capacity, file_len)?, handle(verifier)?) };
        output.write(&keyfile::encode_verifying_key(key, Flags::new(flags)?.format.encoding)?)
    })
}

/// `lanner_verifier_encode()` to a path, in full or not at all.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn lanner_verifier_save(
    verifier: *const Verifier,
    flags: u32,
    path: *const c_char,
    path_len: usize,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (Verifier(key), path) = unsafe { (handle(verifier)?, input(path.cast(), path_len)?) };
        let (path, flags) = (path_of(path)?, Flags::new(flags)?);
        Ok(keyfile::save_verifying_key(path, key, flags.format.encoding, flags.overwrite())?)
    })
}

/// Writes the signature in the content of a signature file: binary, hex, base64 or armored.
/// Verify it next.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn lanner_signature_decode(
    file: *const u8,
    file_len: usize,
    signature: *mut u8,
    signature_capacity: usize,
    signature_len: *mut usize,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (output, file) = unsafe {
            (Output::new(signature, signature_capacity, signature_len)?, input(file, file_len)?)
        };
        output.write(&keyfile::decode_signature(file)?)
    })
}

/// Writes the seed in the content of a seed file: binary, hex or base64. It refuses 32 printable
/// characters, which are a passphrase or half of a seed in hex. The caller wipes the seed.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn lanner_seed_decode(
    file: *const u8,
    file_len: usize,
    seed: *mut u8,
    seed_capacity: usize,
    seed_len: *mut usize,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (output, file) =
            unsafe { (Output::new(seed, seed_capacity, seed_len)?, input(file, file_len)?) };
        output.write(&keyfile::decode_seed(file)?)
    })
}
