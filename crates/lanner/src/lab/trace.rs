//! One key generation, signature and verification, step by step.

use alloc::{vec, vec::Vec};

use super::{
    Error, Source,
    dice::Dice,
    lattice::{Lattice, Polynomial, Solution, squared_norm},
    specimen::{Sample, Specimen, basis_of},
};
use crate::{
    Scheme, falcon,
    few_time::{CERTIFICATE_CONTEXT, ONLINE_PREFIX_LEN},
    prepared::Expanded,
    rules::BODY_START,
};

/// What [`explain`] saw. Polynomials have their constant term first.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "lab", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Trace {
    /// The scheme's name.
    pub scheme: &'static str,
    /// The key; in an online scheme, the long-term one.
    pub key: KeyTrace,
    /// What an online scheme adds.
    pub token: Option<TokenTrace>,
    /// The signature of the message; in an online scheme, the few-time one.
    pub signature: SignatureTrace,
    /// The whole signature, as it is sent.
    #[cfg_attr(feature = "lab", serde(with = "hex"))]
    pub bytes: Vec<u8>,
    /// The verifier's verdict on those bytes.
    pub is_valid: bool,
}

/// A key pair.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "lab", derive(serde::Serialize))]
#[non_exhaustive]
pub struct KeyTrace {
    /// The secret f.
    pub f: Vec<i16>,
    /// The secret g.
    pub g: Vec<i16>,
    /// The secret F.
    pub big_f: Vec<i16>,
    /// The secret G.
    pub big_g: Vec<i16>,
    /// The public h = g/f, in [0, q).
    pub h: Vec<i16>,
    /// fG - gF, multiplied out in integers: q and then zeros.
    pub ntru_equation: Vec<i32>,
    /// The width at each leaf of Falcon's tree, in the order of sampling. SOLMAE's keys and a
    /// token's have no tree.
    pub leaves: Option<Vec<f64>>,
    /// SOLMAE's Sigma 1 and Sigma 2. Entry p belongs to the root exp(i pi (1 + 4p) / n).
    pub sigmas: Option<[Vec<f64>; 2]>,
    /// The raw public key.
    #[cfg_attr(feature = "lab", serde(with = "hex"))]
    pub public_key: Vec<u8>,
}

/// A signature under one key.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "lab", derive(serde::Serialize))]
#[non_exhaustive]
pub struct SignatureTrace {
    /// The salt.
    #[cfg_attr(feature = "lab", serde(with = "hex"))]
    pub salt: Vec<u8>,
    /// The point c that salt and message hash to, in [0, q).
    pub point: Vec<i16>,
    /// The polynomial that SOLMAE sends. In Falcon it follows as c - s2 h.
    pub s1: Vec<i16>,
    /// The polynomial that Falcon sends. In SOLMAE it follows as c + s1 h.
    pub s2: Vec<i16>,
    /// The squared norm of (s1, s2).
    pub squared_norm: u64,
    /// The greatest squared norm that verifies.
    pub bound: u64,
    /// The bytes of header, salt and coefficients, before any padding.
    pub unpadded_len: usize,
}

/// The token behind an online signature.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "lab", derive(serde::Serialize))]
#[non_exhaustive]
pub struct TokenTrace {
    /// The few-time key.
    pub key: KeyTrace,
    /// The long-term key's signature of the few-time public key.
    pub certificate: SignatureTrace,
    /// u1 and u2.
    pub mask: [Vec<i16>; 2],
    /// The deviation of the mask's coefficients.
    pub mask_deviation: f64,
    /// x1 and x2, the short preimage of c + u1 + u2 h. The signature is x - u.
    pub preimage: [Vec<i16>; 2],
    /// The preimage's length.
    pub preimage_length: f64,
    /// The greatest length that the signer takes.
    pub cap: f64,
}

/// Makes a throw-away key, signs the message and verifies it. An online scheme signs with a token
/// behind a mask, as under `no_snapshots`.
///
/// # Errors
/// For a deterministic scheme, or if no back end can be chosen.
pub fn explain(scheme: Scheme, seed: &[u8], message: &[u8]) -> Result<Trace, Error> {
    super::error::check_randomised(scheme)?;
    let dice = &mut Dice::new(seed)?;
    let specimen = Specimen::new(scheme, Source::Presigned, dice)?;
    let (private, public) = (&specimen.key.private, specimen.key.verifying_key());
    let long_term = Lattice::new(dice.engine, scheme.key_rules(), &basis_of(private));
    let mut key = KeyTrace::new(&long_term, public.as_bytes());
    let leaves = |key: falcon::Key| Some(key.tree.inverse_widths().map(f64::recip).collect());
    match private.expanded() {
        Expanded::Falcon(falcon) => key.leaves = leaves(falcon),
        Expanded::Solmae(solmae) => key.sigmas = Some(solmae.sigmas.map(<[f64]>::to_vec)),
        #[cfg(feature = "algorand")]
        Expanded::Deterministic(_) => unreachable!("the lab refuses this scheme"),
        Expanded::Issuer(issuer) => key.leaves = leaves(issuer.reveal()),
    }

    let (bytes, mask) = specimen.sign(dice, message)?;
    let part = specimen.message_part(&bytes);
    let (signature, solution) = SignatureTrace::new(&specimen.lattice, part, [&[], message])?;
    let sample = Sample { solution, mask };
    let mut token = None;
    if let (Some(profile), Some(preimage), Some(mask)) =
        (scheme.profile(), sample.preimage(), sample.mask)
    {
        let (certified, rest) = bytes.split_at(scheme.public_key_len());
        let (certificate, signed) =
            (&rest[..rest.len() - part.len()], [CERTIFICATE_CONTEXT, certified]);
        token = Some(TokenTrace {
            key: KeyTrace::new(&specimen.lattice, &certified[ONLINE_PREFIX_LEN..]),
            certificate: SignatureTrace::new(&long_term, certificate, signed)?.0,
            mask,
            mask_deviation: specimen.deviation,
            preimage_length: (squared_norm(&preimage) as f64).sqrt(),
            preimage,
            cap: profile.cap,
        });
    }
    let is_valid = public.verify(message, &bytes).is_ok();
    Ok(Trace { scheme: scheme.name(), key, token, signature, bytes, is_valid })
}

impl KeyTrace {
    fn new(lattice: &Lattice, public_key: &[u8]) -> Self {
        let [f, g, big_f, big_g] = lattice.basis.clone();
        Self {
            ntru_equation: determinant(&lattice.basis),
            f,
            g,
            big_f,
            big_g,
            h: lattice.h(),
            leaves: None,
            sigmas: None,
            public_key: public_key.to_vec(),
        }
    }
}

/// fG - gF modulo x^n + 1.
fn determinant([f, g, big_f, big_g]: &[Polynomial; 4]) -> Vec<i32> {
    let mut product = vec![0; 2 * f.len()];
    for (i, (&f, &g)) in f.iter().zip(g).enumerate() {
        for ((sum, &big_f), &big_g) in product[i..].iter_mut().zip(big_f).zip(big_g) {
            *sum += i32::from(f * big_g - g * big_f);
        }
    }
    let (low, high) = product.split_at(f.len());
    low.iter().zip(high).map(|(low, high)| low - high).collect()
}

impl SignatureTrace {
    fn new(
        lattice: &Lattice,
        signature: &[u8],
        message: [&[u8]; 2],
    ) -> crate::Result<(Self, Solution)> {
        let (point, solution) = lattice.open(signature, message)?;
        let [s1, s2] = solution.s.clone();
        let trace = Self {
            salt: signature[1..BODY_START].to_vec(),
            point,
            s1,
            s2,
            squared_norm: squared_norm(&solution.s),
            bound: lattice.rules.beta_squared,
            unpadded_len: solution.length,
        };
        Ok((trace, solution))
    }
}
