//! Schemes and forms by number, and what the library tells of them.

use std::{
    ffi::{CString, c_char},
    ptr,
    sync::LazyLock,
};

use lanner::{Backend, Error, Form, Scheme, forms};

use crate::{
    boundary::{Slot, input},
    constants::LANNER_ANY_SCHEME,
    status::{Result, Status, guard},
};

/// A scheme, such as `LANNER_FALCON_512`. Raw keys and signatures do not tell theirs.
pub type SchemeId = i32;

/// An encoding of a signature, such as `LANNER_FORM_DEFAULT`.
pub type FormId = i32;

/// For writing: compressed for Falcon, unless the key's file calls it padded, and padded otherwise.
/// For verifying: either of those, whereas naming a form accepts that one alone.
pub const LANNER_FORM_DEFAULT: FormId = 0;
/// As short as possible. Falcon only.
pub const LANNER_FORM_COMPRESSED: FormId = 1;
/// Always `lanner_signature_size()` bytes.
pub const LANNER_FORM_PADDED: FormId = 2;
/// Twelve bits for each coefficient. Falcon only. Convert it before verifying.
pub const LANNER_FORM_CONSTANT_TIME: FormId = 3;

#[inline]
pub fn scheme_of(scheme: SchemeId) -> Result<Scheme> {
    Ok(Scheme::from_id(scheme)?)
}

pub fn id_of(scheme: Scheme) -> SchemeId {
    scheme.id().into()
}

/// `None` stands for the default.
#[inline]
pub fn form_of(form: FormId) -> Result<Option<Form>> {
    match form {
        LANNER_FORM_DEFAULT => Ok(None),
        LANNER_FORM_COMPRESSED => Ok(Some(Form::Compressed)),
        LANNER_FORM_PADDED => Ok(Some(Form::Padded)),
        LANNER_FORM_CONSTANT_TIME => Ok(Some(Form::ConstantTime)),
        _ => Err(Error::UnknownForm.into()),
    }
}

/// A form in which the scheme verifies, and which a signed message can have.
#[inline]
pub fn verifiable_form(scheme: Scheme, form: FormId) -> Result<Form> {
    match form_of(form)?.unwrap_or(scheme.default_form()) {
        form if form != Form::ConstantTime && scheme.has_form(form) => Ok(form),
        _ => Err(Error::UnsupportedForm(scheme).into()),
    }
}

/// The capacity that signing needs. `None` stands for the default, whichever the key makes it.
#[inline]
pub fn signing_capacity(scheme: Scheme, form: Option<Form>) -> Result<usize> {
    Ok(forms::max_len(scheme, form.unwrap_or(scheme.default_form()))?)
}

fn c_string(name: &str) -> CString {
    CString::new(name).unwrap_or_default()
}

/// The library's version, as "MAJOR.MINOR.PATCH".
#[unsafe(no_mangle)]
pub extern "C" fn lanner_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// The name of the back end in use, such as "avx2", or NULL if `LANNER_BACKEND` is unusable.
#[unsafe(no_mangle)]
pub extern "C" fn lanner_backend() -> *const c_char {
    static NAMES: LazyLock<[(Backend, CString); Backend::ALL.len()]> =
        LazyLock::new(|| Backend::ALL.map(|backend| (backend, c_string(backend.name()))));
    let mut name = ptr::null();
    guard(|| {
        let active = lanner::backend()?;
        name = NAMES.iter().find(|(backend, _)| *backend == active).map_or(name, |x| x.1.as_ptr());
        Ok(())
    });
    name
}

/// The scheme's name, such as "falcon-512", or NULL if there is no such scheme.
#[unsafe(no_mangle)]
pub extern "C" fn lanner_scheme_name(scheme: SchemeId) -> *const c_char {
    static NAMES: LazyLock<[(SchemeId, CString); Scheme::ALL.len()]> =
        LazyLock::new(|| Scheme::ALL.map(|scheme| (id_of(scheme), c_string(scheme.name()))));
    NAMES.iter().find(|(id, _)| *id == scheme).map_or(ptr::null(), |(_, name)| name.as_ptr())
}

/// Finds a scheme by its name, in any letter case. The length counts no terminator.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lanner_scheme_from_name(
    name: *const c_char,
    name_len: usize,
    scheme: *mut SchemeId,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (scheme, name) =
            unsafe { (Slot::new(scheme, LANNER_ANY_SCHEME)?, input(name.cast(), name_len)?) };
        scheme.set(id_of(str::from_utf8(name).map_err(|_| Error::UnknownScheme)?.parse()?));
        Ok(())
    })
}

/// The scheme's degree, 512 or 1024. This and the sizes below are zero if there is no such scheme.
#[unsafe(no_mangle)]
pub extern "C" fn lanner_degree(scheme: SchemeId) -> usize {
    scheme_of(scheme).map_or(0, Scheme::degree)
}

/// Bytes in a raw public key.
#[unsafe(no_mangle)]
pub extern "C" fn lanner_public_key_size(scheme: SchemeId) -> usize {
    scheme_of(scheme).map_or(0, Scheme::public_key_len)
}

/// Bytes in a raw private key.
#[unsafe(no_mangle)]
pub extern "C" fn lanner_private_key_size(scheme: SchemeId) -> usize {
    scheme_of(scheme).map_or(0, Scheme::private_key_len)
}

/// Bytes in a padded signature, and the capacity that signing needs in any form but constant-time.
#[unsafe(no_mangle)]
pub extern "C" fn lanner_signature_size(scheme: SchemeId) -> usize {
    scheme_of(scheme).map_or(0, Scheme::signature_len)
}

/// The capacity that signing in a form needs, or zero if the scheme has no such form.
#[unsafe(no_mangle)]
pub extern "C" fn lanner_form_size(scheme: SchemeId, form: FormId) -> usize {
    scheme_of(scheme).and_then(|scheme| signing_capacity(scheme, form_of(form)?)).unwrap_or(0)
}

/// Bytes in the longest signature that can verify. Other libraries' compressed Falcon signatures
/// may be longer than the padded form.
#[unsafe(no_mangle)]
pub extern "C" fn lanner_max_signature_size(scheme: SchemeId) -> usize {
    scheme_of(scheme).map_or(0, Scheme::max_signature_len)
}
