//! Batches as ledgers hold them: with fields written as text, and signatures of one form.

use alloc::{vec, vec::Vec};
use core::ops::Range;

use super::{
    Encoding, Field, Item, Key, Threads,
    verifying::{check_form, verify_each_as, verify_in_runs, verify_run},
};
use crate::{Error, Form, Result, arch::Engine};

/// How to read the items of a batch. Every interface verifies by these rules, and so gives the
/// same verdicts. The default takes bytes as they are, like [`verify`](super::verify).
///
/// ```
/// use lanner::batch::{Encoding, Item, Key, Rules, Threads};
/// use lanner::{Form, Scheme, SigningKey};
///
/// let key = SigningKey::generate(Scheme::Falcon512)?;
/// let signature = &key.sign_as(Form::Padded, b"hi")?;
/// let item = Item { key: Key::Prepared(key.verifying_key()), message: b"0x6869", signature };
///
/// let rules = Rules { form: Some(Form::Padded), message: Encoding::Hex, ..Rules::default() };
/// assert_eq!(rules.verify(&[item], Threads::ONE)?, [Ok(())]);
/// # Ok::<(), lanner::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rules {
    /// The one form to accept, as in [`verify_as`](super::verify_as).
    pub form: Option<Form>,
    /// How each [`Key::Encoded`] is written.
    pub key: Encoding,
    /// How each message is written.
    pub message: Encoding,
    /// How each signature is written.
    pub signature: Encoding,
}

/// Where an item's decoded fields lie in a run's buffer. One that is bytes already has no place.
type Places = [Option<Range<usize>>; 3];

impl Rules {
    /// [`verify`](super::verify) by these rules. An item with a field that is not in its encoding
    /// fails alone, with [`Error::Undecodable`].
    ///
    /// # Errors
    /// As [`verify_as`](super::verify_as), or [`Error::OutOfMemory`].
    pub fn verify(&self, items: &[Item], threads: Threads) -> Result<Vec<Result<()>>> {
        let mut verdicts = vec![Ok(()); items.len()];
        self.verify_each(&mut verdicts, threads, |index| items[index], |verdict| verdict)?;
        Ok(verdicts)
    }

    /// [`verify_each`](super::verify_each) by these rules.
    ///
    /// # Errors
    /// As [`Self::verify`]; the outputs then mean nothing.
    pub fn verify_each<'a, T: Send>(
        &self,
        outputs: &mut [T],
        threads: Threads,
        item: impl Fn(usize) -> Item<'a> + Sync,
        record: impl Fn(Result<()>) -> T + Sync,
    ) -> Result<()> {
        check_form(self.form)?;
        if [self.key, self.message, self.signature] == [Encoding::Bytes; 3] {
            return verify_each_as(self.form, outputs, threads, item, record);
        }
        let engine = Engine::active()?;
        verify_in_runs(outputs, threads, item, record, &|items, verdicts| {
            self.decode_and_verify(engine, items, verdicts)
        })
    }

    /// Each thread decodes a run just before verifying it, so the bytes stay in its cache.
    fn decode_and_verify(
        &self,
        engine: Engine,
        items: &[Item],
        verdicts: &mut [Result<()>],
    ) -> Result<()> {
        let room = (items.iter().flat_map(|item| self.cells(item)).flatten())
            .map(|(cell, encoding)| encoding.max_decoded_len(cell.len()))
            .fold(0, usize::saturating_add);
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(room).map_err(|_| Error::OutOfMemory)?;
        let places: Vec<_> = items.iter().map(|item| self.decode(item, &mut bytes)).collect();

        let decoded = |index: usize| {
            let (Item { key, message, signature }, places) = (items[index], places[index].clone()?);
            let [new_key, new_message, new_signature] = places.map(|place| Some(&bytes[place?]));
            Ok(Item {
                key: match (key, new_key) {
                    (Key::Encoded(scheme, _), Some(key)) => Key::Encoded(scheme, key),
                    _ => key,
                },
                message: new_message.unwrap_or(message),
                signature: new_signature.unwrap_or(signature),
            })
        };
        verify_run(engine, self.form, &decoded, verdicts);
        Ok(())
    }

    /// The fields that need decoding, in the order of [`Field::ALL`].
    fn cells<'a>(&self, item: &Item<'a>) -> [Option<(&'a [u8], Encoding)>; 3] {
        let cell = |text, encoding| (encoding != Encoding::Bytes).then_some((text, encoding));
        let key = match item.key {
            Key::Encoded(_, text) => cell(text, self.key),
            Key::Prepared(_) => None,
        };
        [key, cell(item.message, self.message), cell(item.signature, self.signature)]
    }

    fn decode(&self, item: &Item, bytes: &mut Vec<u8>) -> Result<Places> {
        let mut places = Places::default();
        for ((place, cell), field) in places.iter_mut().zip(self.cells(item)).zip(Field::ALL) {
            let Some((text, encoding)) = cell else { continue };
            let start = bytes.len();
            if !encoding.decode(text, bytes) {
                return Err(Error::Undecodable(field, encoding));
            }
            *place = Some(start..bytes.len());
        }
        Ok(places)
    }
}
