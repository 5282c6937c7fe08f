//! What makes a signature acceptable: its encoding (Falcon, section 3.11.3) and its norm.
//!
//! Verifiers and signers share these rules. A signature solves s1 + s2 h = c modulo q, and sends s2
//! alone. Shared code uses those names of Falcon's throughout. SOLMAE's specification swaps them,
//! and changes the sign.

use bytemuck::{cast_slice, cast_slice_mut};

use crate::{
    Form, SignatureFault,
    arch::{Short, Shorts, Simd, kernel},
    encoding::{
        compressed::{self, FALCON_LIMIT, MAX_BODY, OVERRUN, Scan},
        fields::pack,
        keys::header,
    },
    ring::{
        Degree, Residues, Ring,
        modular::{centre, squared_norm},
    },
};

/// The specification's r.
pub(crate) type Salt = [u8; 40];

/// The kind in the header of a compressed or padded signature, and of a constant-time one.
pub(crate) const SIGNATURE: u8 = 0x30;
pub(crate) const CONSTANT_TIME: u8 = 0x50;

/// Set in the kind where most of the salt is not sent.
const SHORT_SALT: u8 = 0x80;

/// The bits of each coefficient in the constant-time form.
pub(crate) const CONSTANT_TIME_BITS: usize = 12;

/// A signature is a header byte, the salt, and a body that holds s2. See also
/// [`Rules::body_start`].
pub(crate) const BODY_START: usize = 1 + size_of::<Salt>();

pub(crate) struct Rules {
    pub degree: Degree,
    pub ring: &'static Ring,
    /// The largest squared norm of (s1, s2): Falcon's floor(beta^2), and SOLMAE's gamma^2.
    pub beta_squared: u64,
    /// The largest magnitude of a coefficient of s2.
    pub limit: i16,
    /// Whether s1 is c + s2 h, as in SOLMAE, instead of c - s2 h.
    pub adds_product: bool,
    /// The specification's sbytelen.
    pub padded_len: usize,
    /// The longest compressed signature, where that form exists.
    pub compressed_len: Option<usize>,
    /// The end of every salt, which a signature then leaves out. Only a deterministic scheme has one.
    pub fixed_salt: &'static [u8],
}

impl Rules {
    /// Falcon's equation and limit on a coefficient, with the padded form alone.
    pub const fn padded(degree: Degree, beta_squared: u64, padded_len: usize) -> Self {
        Self {
            degree,
            ring: degree.ring(),
            beta_squared,
            limit: FALCON_LIMIT,
            adds_product: false,
            padded_len,
            compressed_len: None,
            fixed_salt: &[],
        }
    }

    #[inline(always)]
    pub const fn n(&self) -> usize {
        self.degree.n()
    }

    /// What follows the bytes of the salt that a signature sends.
    #[inline(always)]
    pub const fn implied_salt(&self) -> &'static [u8] {
        // A build without such a scheme folds all that depends on this.
        if cfg!(feature = "algorand") { self.fixed_salt } else { &[] }
    }

    /// A deterministic signer cannot try again for length, so its signatures may not fit.
    #[inline(always)]
    pub const fn has_padded_form(&self) -> bool {
        self.implied_salt().is_empty()
    }

    #[inline(always)]
    pub const fn body_start(&self) -> usize {
        BODY_START - self.implied_salt().len()
    }

    /// The first byte of a signature of this kind.
    #[inline(always)]
    pub const fn header(&self, kind: u8) -> u8 {
        header(if self.implied_salt().is_empty() { kind } else { kind | SHORT_SALT }, self.n())
    }

    /// The whole salt of a signature in any form.
    pub fn salt_of(&self, signature: &[u8]) -> Salt {
        let mut bytes = signature[1..self.body_start()].iter().chain(self.implied_salt());
        [0; _].map(|zero| *bytes.next().unwrap_or(&zero))
    }

    /// Whether a signature of this length counts as padded.
    #[inline(always)]
    pub const fn is_padded(&self, len: usize) -> bool {
        len == self.padded_len && self.has_padded_form()
    }

    pub const fn constant_time_len(&self) -> usize {
        self.body_start() + self.n() * CONSTANT_TIME_BITS / 8
    }

    /// The bytes that [`Self::encode`] needs for any form.
    pub const fn encoding_room(&self) -> usize {
        self.constant_time_len() + OVERRUN
    }

    /// The bytes of the compressed signature with this s2, in constant time.
    pub fn unpadded_len<S: Simd>(&self, simd: S, s2: &[i16]) -> usize {
        self.body_start().wrapping_add(compressed::encoded_len(simd, s2))
    }

    /// Writes a signature at the start of `room`. s2 is public and fits the form; `unpadded_len` is
    /// its [`Self::unpadded_len`].
    pub fn encode<'a, S: Simd>(
        &self,
        simd: S,
        (salt, s2): (&Salt, &[i16]),
        unpadded_len: usize,
        form: Form,
        room: &'a mut [u8],
    ) -> &'a [u8] {
        let (kind, len) = match form {
            Form::Compressed => (SIGNATURE, unpadded_len),
            Form::Padded => (SIGNATURE, self.padded_len),
            Form::ConstantTime => (CONSTANT_TIME, self.constant_time_len()),
        };
        let body_start = self.body_start();
        room[0] = self.header(kind);
        room[1..body_start].copy_from_slice(&salt[..body_start - 1]);
        let body = &mut room[body_start..len + OVERRUN];
        body.fill(0);
        match form {
            Form::Compressed | Form::Padded => compressed::encode(simd, s2, body),
            Form::ConstantTime => pack::<CONSTANT_TIME_BITS>(s2, body),
        }
        &room[..len]
    }

    /// Checks a signature's length and header.
    #[inline]
    pub fn check_frame(&self, signature: &[u8]) -> Result<(), SignatureFault> {
        let expected = self.header(SIGNATURE);
        // Another degree or form explains a wrong length too, so name that first.
        if let Some(&found) = signature.first().filter(|&&found| found != expected) {
            return Err(SignatureFault::Header { expected, found });
        }
        let length = signature.len();
        let compressed =
            self.compressed_len.is_some_and(|most| (self.body_start()..=most).contains(&length));
        if compressed || length == self.padded_len {
            Ok(())
        } else {
            Err(SignatureFault::Length(length))
        }
    }

    /// Reads the coefficients of a signature that passed [`Self::check_frame`], and gives its
    /// length without padding.
    pub fn decode<S: Simd>(
        &self,
        simd: S,
        signature: &[u8],
        s2: &mut [i16],
    ) -> Result<usize, SignatureFault> {
        self.decode_scanned(
            simd,
            signature,
            &mut Scan::new(&signature[self.body_start()..], &mut [0; MAX_BODY]),
            s2,
        )
    }

    /// [`Self::decode`], given a scan of the signature's body.
    pub fn decode_scanned<S: Simd>(
        &self,
        simd: S,
        signature: &[u8],
        scan: &mut Scan,
        s2: &mut [i16],
    ) -> Result<usize, SignatureFault> {
        self.check_padding(
            signature,
            self.body_start() + compressed::decode(simd, scan, self.limit, s2)?,
        )
    }

    /// Gives back a signature's length without padding, if it has none or all of it.
    #[inline]
    pub fn check_padding(
        &self,
        signature: &[u8],
        unpadded: usize,
    ) -> Result<usize, SignatureFault> {
        if signature.len() == unpadded || self.is_padded(signature.len()) {
            Ok(unpadded)
        } else {
            Err(SignatureFault::Padding)
        }
    }

    /// s1 = c - s2 h, or SOLMAE's c + s2 h, centred modulo q.
    #[inline(always)]
    pub fn s1<V: Short>(&self, c: V, s2_h: V) -> V {
        centre(if self.adds_product { c + s2_h } else { c - s2_h })
    }

    /// The squared norm of (s1, s2), where s1 follows from c and s2 and is centred modulo q. It
    /// takes constant time, and is inexact only above every bound.
    ///
    /// It overwrites s2, whose coefficients are at most q in magnitude, with s1.
    pub fn squared_norm<S: Simd>(&self, simd: S, h: &[Residues], c: &[i16], s2: &mut [i16]) -> u64 {
        let s2_norm = squared_norm(simd, s2);
        let s1 = self.ring.multiply(simd, self.ring.forward(simd, s2), h);
        let (products, c): (&mut [Shorts<S>], &[Shorts<S>]) = (cast_slice_mut(s1), cast_slice(c));
        kernel!(simd, {
            for (s2_h, &c) in products.iter_mut().zip(c) {
                *s2_h = self.s1(c, *s2_h);
            }
        });
        u64::from(s2_norm).wrapping_add(squared_norm(simd, s1).into())
    }
}
