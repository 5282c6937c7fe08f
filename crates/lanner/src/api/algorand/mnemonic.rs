//! The 25 words of a native account, read in constant time.
//!
//! Neither the words nor their lengths steer a branch or an address: every byte of the text meets
//! every position, and every position meets the whole list.

use core::num::Wrapping;

use bip39::Language;
use sha2::{Digest, Sha512_256};

use crate::{
    MnemonicFault,
    arch::{Bits, Integer, declassify, opaque},
};

const WORDS: usize = 25;
const WORD_BITS: usize = 11;
const LISTED: u16 = 1 << WORD_BITS;

type Word = Wrapping<u64>;

/// The seed of a mnemonic's Falcon-1024 key. Its caller scrubs the stack.
pub(super) fn seed(text: &[u8]) -> Result<[u8; 32], MnemonicFault> {
    const REFUSED: &str = "a mnemonic that fails is refused";
    let (words, count) = split(text);
    let count = declassify(count, "every mnemonic that is accepted has 25 words");
    if count != WORDS {
        return Err(MnemonicFault::Count(count));
    }
    let found = look_up(&words);
    if let Some(index) = found.iter().position(|&found| declassify(found & LISTED == 0, REFUSED)) {
        return Err(MnemonicFault::Word(index + 1));
    }
    let numbers = found.map(|found| found & !LISTED);

    // The first 24 words spell 32 bytes and a zero, lowest bits first. The last is a checksum.
    let mut bytes = [0; 33];
    for (numbers, bytes) in
        numbers.as_chunks::<8>().0.iter().zip(bytes.as_chunks_mut::<WORD_BITS>().0)
    {
        let bits =
            numbers.iter().rev().fold(0, |bits, &number| bits << WORD_BITS | u128::from(number));
        bytes.copy_from_slice(&bits.to_le_bytes()[..WORD_BITS]);
    }
    let [entropy @ .., excess] = bytes;
    if declassify(excess != 0, REFUSED) {
        return Err(MnemonicFault::Misplaced(WORDS - 1));
    }
    let hash = Sha512_256::digest(entropy);
    let checksum = u16::from_le_bytes([hash[0], hash[1]]) & (LISTED - 1);
    if declassify(checksum != numbers[WORDS - 1], REFUSED) {
        return Err(MnemonicFault::Checksum);
    }
    Ok(Sha512_256::new_with_prefix(b"PQKf1").chain_update(entropy).finalize().into())
}

/// The first 25 words, each [packed](with_letter), and the number of all. Spaces, control characters
/// and commas part them, and a byte-order mark may come first.
fn split(text: &[u8]) -> ([Word; WORDS], usize) {
    let start = text.first_chunk().map_or(0, |first: &[u8; 3]| {
        let differs = first.iter().zip("\u{feff}".bytes()).fold(0, |all, (a, b)| all | a ^ b);
        if declassify(differs == 0, "a byte-order mark is no part of a word") { 3 } else { 0 }
    });
    let (mut words, mut count, mut was_in_word) = ([Wrapping(0); WORDS], Wrapping(0), Wrapping(0));
    for &byte in &text[start..] {
        let byte = Wrapping(u64::from(byte));
        let is_in_word = below(Wrapping(b' '.into()), byte) & !equal(byte, Wrapping(b','.into()));
        count -= is_in_word & !was_in_word;
        was_in_word = is_in_word;
        for (position, word) in (1..).zip(&mut words) {
            let is_here = is_in_word & equal(count, Wrapping(position));
            *word = is_here.select(with_letter(*word, byte), *word);
        }
    }
    (words, count.0 as usize)
}

/// A word is a number with five bits for each letter, in either case. A byte that is no letter, or
/// a ninth letter, sets a bit that stays set and that no listed word has.
#[inline(always)]
fn with_letter(word: Word, byte: Word) -> Word {
    const SPOILT: Word = Wrapping(1 << 40);
    let letter = (byte | Wrapping(0x20)) - Wrapping(u64::from(b'a') - 1);
    let is_letter = below(Wrapping(0), letter) & below(letter, Wrapping(27));
    let longer = word << 5 | letter;
    (is_letter & below(longer, SPOILT)).select(longer, SPOILT)
}

/// For each word, [`LISTED`] plus its number in the list, or zero.
fn look_up(words: &[Word; WORDS]) -> [u16; WORDS] {
    let mut found = [0; WORDS];
    for (number, listed) in (LISTED..).zip(Language::English.word_list()) {
        let listed = listed.bytes().fold(0, |word, letter| word << 5 | u64::from(letter & 31));
        for (found, &word) in found.iter_mut().zip(words) {
            *found |= equal(word, Wrapping(listed)).0 as u16 & number;
        }
    }
    found
}

/// All ones if a < b, for numbers of magnitude below 2^62. The compiler cannot see that it is a mask.
#[inline(always)]
fn below(a: Word, b: Word) -> Word {
    Wrapping(i64::from(opaque(a.less_than(b).0 as i32)) as u64)
}

#[inline(always)]
fn equal(a: Word, b: Word) -> Word {
    below(a ^ b, Wrapping(1))
}
