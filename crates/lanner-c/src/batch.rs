//! Many operations in one call.

use lanner::{
    Error, Scheme,
    batch::{self, Encoding, Item, Key, Rules, Threads},
};

use crate::{
    boundary::{Buffer, handle, input},
    one_shot::PairOutput,
    random::{Random, Source},
    scheme::{FormId, LANNER_FORM_DEFAULT, SchemeId, form_of, scheme_of, signing_capacity},
    signer::Signer,
    status::{
        Failure, LANNER_ERR_INTERNAL, LANNER_ERR_INVALID_SIGNATURE, LANNER_OK, Result, Status,
        guard, status_of,
    },
    verifier::Verifier,
};

/// How a field of a batch's items is written: one of the `LANNER_ENCODING_` values. Hex and base64
/// may be wrapped over lines.
pub type EncodingId = i32;

/// The bytes themselves.
pub const LANNER_ENCODING_BYTES: EncodingId = 0;
/// In either letter case, with or without a prefix such as `0x`.
pub const LANNER_ENCODING_HEX: EncodingId = 1;
/// With `+` and `/`, padded or not.
pub const LANNER_ENCODING_BASE64: EncodingId = 2;
/// With `-` and `_`, padded or not.
pub const LANNER_ENCODING_BASE64URL: EncodingId = 3;

fn encoding_of(encoding: EncodingId) -> Result<Encoding> {
    match encoding {
        LANNER_ENCODING_BYTES => Ok(Encoding::Bytes),
        LANNER_ENCODING_HEX => Ok(Encoding::Hex),
        LANNER_ENCODING_BASE64 => Ok(Encoding::Base64),
        LANNER_ENCODING_BASE64URL => Ok(Encoding::Base64Url),
        _ => Err(Error::UnknownEncoding.into()),
    }
}

/// Bytes that the caller owns. `data` may be NULL if `len` is zero.
#[repr(C)]
pub struct Bytes {
    pub data: *const u8,
    pub len: usize,
}

impl Bytes {
    /// # Safety
    /// As [`input`].
    #[inline]
    unsafe fn read(&self) -> Result<&[u8]> {
        // SAFETY: passed on.
        unsafe { input(self.data, self.len) }
    }
}

/// One signature to verify, with a prepared key or a raw one.
#[repr(C)]
pub struct BatchItem {
    /// The prepared key, or NULL to use `scheme` and `public_key`.
    pub verifier: *const Verifier,
    pub scheme: SchemeId,
    /// A raw key, with or without its header byte, or the content of a public key's file.
    pub public_key: Bytes,
    pub message: Bytes,
    pub signature: Bytes,
}

// SAFETY: its pointers are only read through, and lead to bytes and to a `Verifier`, which are `Sync`.
unsafe impl Sync for BatchItem {}

impl BatchItem {
    /// # Safety
    /// As [`handle`] and [`input`], for each field.
    #[inline]
    unsafe fn read(&self) -> Result<Item<'_>> {
        // SAFETY: passed on.
        unsafe {
            let key = match handle(self.verifier) {
                Ok(Verifier(key)) => Key::Prepared(key),
                Err(_) => Key::Encoded(scheme_of(self.scheme)?, self.public_key.read()?),
            };
            Ok(Item { key, message: self.message.read()?, signature: self.signature.read()? })
        }
    }
}

/// Stands in for an item that cannot be read. An empty key verifies nothing.
const UNREADABLE: Item =
    Item { key: Key::Encoded(Scheme::Falcon512, &[]), message: &[], signature: &[] };

/// Makes `count` key pairs, and writes the public keys end to end, and the private keys likewise.
///
/// In each batch function, `threads` is the most to use, the caller's included; zero means one for
/// each core. The others are started on first use and live as long as the process.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn lanner_keygen_batch(
    scheme: SchemeId,
    count: usize,
    threads: usize,
    public_keys: *mut u8,
    public_keys_capacity: usize,
    private_keys: *mut u8,
    private_keys_capacity: usize,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let output = unsafe {
            PairOutput(
                Buffer::new(public_keys, public_keys_capacity)?,
                Buffer::new(private_keys, private_keys_capacity)?,
            )
        };
        let scheme = output.require(scheme, count)?;
        output.write(&batch::generate(scheme, count, Threads::at_most(threads))?)
    })
}

/// Signs `count` messages. Signature i starts at `i * lanner_form_size()` in `signatures`,
/// and has the length `signature_lens[i]`.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn lanner_sign_batch(
    signer: *const Signer,
    form: FormId,
    random: Option<&Random>,
    messages: *const Bytes,
    count: usize,
    threads: usize,
    signatures: *mut u8,
    signatures_capacity: usize,
    signature_lens: *mut usize,
    signature_lens_capacity: usize,
) -> Status {
    guard(|| {
        // SAFETY: the contract, which covers the pointers inside the messages too.
        let (Signer(key), random, messages, output, lens) = unsafe {
            (
                handle(signer)?,
                Source::new(random)?,
                input(messages, count)?.iter().map(|it| it.read()).collect::<Result<Vec<_>>>()?,
                Buffer::new(signatures, signatures_capacity)?,
                Buffer::new(signature_lens, signature_lens_capacity)?,
            )
        };
        let form = form_of(form)?.unwrap_or(key.default_form());
        let stride = signing_capacity(key.scheme(), Some(form))?;
        output.require_records(count, stride)?;
        lens.require(count)?;
        let threads = Threads::at_most(threads);
        let signatures = match random {
            None => batch::sign_as(form, key, &messages, threads),
            Some(mut random) => batch::sign_with_rng(&mut random, form, key, &messages, threads),
        }?;
        signatures.iter().enumerate().try_for_each(|(i, signature)| {
            output.write_at(i * stride, signature)?;
            lens.write_at(i, &[signature.len()])
        })
    })
}

/// Verifies `count` items, of any schemes, keys and lengths. It returns `LANNER_OK` if every item
/// is valid, and `LANNER_ERR_INVALID_SIGNATURE` if any is not. In those two cases alone,
/// `verdicts[i]` is the status that verifying item i by itself would give.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn lanner_verify_batch(
    items: *const BatchItem,
    count: usize,
    threads: usize,
    verdicts: *mut Status,
    verdicts_capacity: usize,
) -> Status {
    let (form, bytes) = (LANNER_FORM_DEFAULT, LANNER_ENCODING_BYTES);
    // SAFETY: the contract, which is the same.
    unsafe {
        lanner_verify_batch_as(
            form,
            bytes,
            bytes,
            items,
            count,
            threads,
            verdicts,
            verdicts_capacity,
        )
    }
}

/// `lanner_verify_batch()` for a ledger's items. It takes signatures of `form` alone, unless that
/// is `LANNER_FORM_DEFAULT`. Keys and signatures are written in `encoding`, and messages in
/// `message_encoding`; an item with a field that is not gets `LANNER_ERR_INVALID_ARGUMENT`.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn lanner_verify_batch_as(
    form: FormId,
    encoding: EncodingId,
    message_encoding: EncodingId,
    items: *const BatchItem,
    count: usize,
    threads: usize,
    verdicts: *mut Status,
    verdicts_capacity: usize,
) -> Status {
    guard(|| {
        let (form, key, message) =
            (form_of(form)?, encoding_of(encoding)?, encoding_of(message_encoding)?);
        let rules = Rules { form, key, message, signature: key };
        // SAFETY: the contract.
        let (output, items) =
            unsafe { (Buffer::new(verdicts, verdicts_capacity)?, input(items, count)?) };
        output.require(count)?;
        // SAFETY: the contract, which covers the pointers inside the items too.
        let verdicts = judge(rules, count, threads, |i| unsafe { items[i].read() })?;
        output.write(&verdicts)?;
        if verdicts.iter().all(|&verdict| verdict == LANNER_OK) {
            return Ok(());
        }
        Err(Failure::Other(LANNER_ERR_INVALID_SIGNATURE, "not every item of the batch is valid"))
    })
}

fn judge<'a>(
    rules: Rules,
    count: usize,
    threads: usize,
    item: impl Fn(usize) -> Result<Item<'a>> + Sync,
) -> Result<Vec<Status>> {
    let mut verdicts = vec![LANNER_ERR_INTERNAL; count];
    rules.verify_each(
        &mut verdicts,
        Threads::at_most(threads),
        |i| item(i).unwrap_or(UNREADABLE),
        |verdict| verdict.map_or_else(status_of, |()| LANNER_OK),
    )?;
    for (i, verdict) in verdicts.iter_mut().enumerate().filter(|(_, it)| **it != LANNER_OK) {
        *verdict = item(i).map_or_else(|failure| failure.status(), |_| *verdict);
    }
    Ok(verdicts)
}
