//! What makes a hash-and-sign signature acceptable, for each parameter set.

use bytemuck::{cast_slice, cast_slice_mut};

use crate::{
    Scheme, SignatureFault,
    arch::{Simd, kernel},
    encoding::{
        compressed::{self, FALCON_LIMIT, MAX_BODY, Scan},
        keys::header,
    },
    ring::{
        RING_512, RING_1024, Residues, Ring,
        modular::{centre, squared_norm},
    },
};

pub(crate) type Salt = [u8; 40];

/// The kind in the header of a compressed or padded signature.
pub(crate) const SIGNATURE: u8 = 0x30;

/// A signature is a header byte, the salt, and a body of compressed coefficients.
pub(crate) const BODY_START: usize = 1 + size_of::<Salt>();

pub(crate) struct Rules {
    pub ring: &'static Ring,
    /// The largest squared norm of both halves together.
    pub bound: u64,
    /// The largest magnitude of a coefficient that is sent.
    limit: i16,
    /// Whether the half that is not sent is c + sh, as in SOLMAE, instead of c - sh.
    pub adds_product: bool,
    pub padded_len: usize,
    /// The longest compressed signature, where that form exists.
    compressed_len: Option<usize>,
}

static FALCON_512: Rules = Rules::falcon(&RING_512, 34_034_726, Scheme::Falcon512);
static FALCON_1024: Rules = Rules::falcon(&RING_1024, 70_265_242, Scheme::Falcon1024);
static SOLMAE_512: Rules = Rules::solmae(&RING_512, 33_870_790, Scheme::Solmae512);
static SOLMAE_1024: Rules = Rules::solmae(&RING_1024, 134_150_669, Scheme::Solmae1024);
static ROUND_OFF: Rules = Rules {
    padded_len: 730,
    compressed_len: None,
    ..Rules::falcon(&RING_512, 102_104_178, Scheme::Falcon512)
};

impl Rules {
    const fn falcon(ring: &'static Ring, bound: u64, scheme: Scheme) -> Self {
        Self {
            ring,
            bound,
            limit: FALCON_LIMIT,
            adds_product: false,
            padded_len: scheme.signature_len(),
            compressed_len: Some(scheme.max_signature_len()),
        }
    }

    /// SOLMAE has no limit of its own: a larger coefficient breaks the bound alone.
    const fn solmae(ring: &'static Ring, bound: u64, scheme: Scheme) -> Self {
        let limit = bound.isqrt() as i16;
        Self {
            limit,
            adds_product: true,
            compressed_len: None,
            ..Self::falcon(ring, bound, scheme)
        }
    }

    /// The rules for what the scheme's own key signs: for an online scheme, certificates.
    #[inline]
    pub const fn of_key(scheme: Scheme) -> &'static Self {
        match scheme {
            Scheme::Falcon512 | Scheme::OnlineFalcon512 | Scheme::OnlineFalcon512Roundoff => {
                &FALCON_512
            }
            Scheme::Falcon1024 | Scheme::OnlineFalcon1024 => &FALCON_1024,
            Scheme::Solmae512 => &SOLMAE_512,
            Scheme::Solmae1024 => &SOLMAE_1024,
        }
    }

    /// The rules for the part of a signature that covers the message.
    #[inline]
    pub const fn of_message(scheme: Scheme) -> &'static Self {
        match scheme {
            Scheme::OnlineFalcon512Roundoff => &ROUND_OFF,
            _ => Self::of_key(scheme),
        }
    }

    #[inline(always)]
    pub const fn degree(&self) -> usize {
        self.ring.degree()
    }

    /// Checks a signature's length and header.
    #[inline]
    pub fn check_frame(&self, signature: &[u8]) -> Result<(), SignatureFault> {
        let expected = header(SIGNATURE, self.degree());
        // Another degree or form explains a wrong length too, so name that first.
        if let Some(&found) = signature.first().filter(|&&found| found != expected) {
            return Err(SignatureFault::Header { expected, found });
        }
        let length = signature.len();
        let compressed =
            self.compressed_len.is_some_and(|most| (BODY_START..=most).contains(&length));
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
        half: &mut [i16],
    ) -> Result<usize, SignatureFault> {
        self.decode_scanned(
            simd,
            signature,
            &mut Scan::new(&signature[BODY_START..], &mut [0; MAX_BODY]),
            half,
        )
    }

    /// [`Self::decode`], given a scan of the signature's body.
    pub fn decode_scanned<S: Simd>(
        &self,
        simd: S,
        signature: &[u8],
        scan: &mut Scan,
        half: &mut [i16],
    ) -> Result<usize, SignatureFault> {
        let unpadded = BODY_START + compressed::decode(simd, scan, self.limit, half)?;
        if signature.len() == unpadded || signature.len() == self.padded_len {
            Ok(unpadded)
        } else {
            Err(SignatureFault::Padding)
        }
    }

    /// The squared norm of the half that is sent and the half that follows from it, in constant
    /// time; inexact only above every bound. The first, at most q in magnitude, becomes the second.
    pub fn squared_norm<S: Simd>(
        &self,
        simd: S,
        h: &[Residues],
        point: &[i16],
        half: &mut [i16],
    ) -> u64 {
        let sent = squared_norm(simd, half);
        let product = self.ring.multiply(simd, self.ring.forward(simd, half), h);
        let adds_product = self.adds_product;
        let (other, point): (&mut [S::I16], &[S::I16]) =
            (cast_slice_mut(product), cast_slice(point));
        kernel!(simd, {
            for (x, &c) in other.iter_mut().zip(point) {
                *x = centre(if adds_product { c + *x } else { c - *x });
            }
        });
        u64::from(sent).wrapping_add(squared_norm(simd, product).into())
    }
}
