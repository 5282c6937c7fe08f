//! The parameters of the online schemes.

use crate::{
    encoding::keys::public_key_len,
    falcon::{self, FALCON_512, FALCON_1024},
    random::wide_gaussian::WideGaussian,
    ring::Degree,
    rules::Rules,
};

/// Online keys and signatures start with a profile's byte and the number of uses of a token.
pub(crate) const ONLINE_PREFIX_LEN: usize = 2;

/// The most uses of a token.
pub(crate) const MAX_USES: u8 = 8;

/// How a token finds a short preimage.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Preimage {
    /// z1 = round(t1), z0 = round(t0), as in the paper.
    RoundOff,
    /// z1 = round(t1), z0 = round(t0 + (t1 - z1) L10). The result is about five times shorter.
    NearestPlane,
}

pub(crate) struct Profile {
    /// The first byte of keys and signatures.
    pub byte: u8,
    /// Those of the long-term key and of each few-time key.
    pub falcon: &'static falcon::Parameters,
    /// The rules for a few-time signature.
    pub rules: &'static Rules,
    pub preimage: Preimage,
    /// The greatest length of a preimage.
    pub cap: f64,
    /// The distribution of a mask's coefficients.
    pub mask: &'static WideGaussian,
}

pub(crate) static NEAREST_PLANE_512: Profile = Profile {
    byte: 1,
    falcon: &FALCON_512,
    rules: &Rules { compressed_len: None, ..*FALCON_512.rules },
    preimage: Preimage::NearestPlane,
    cap: 1350.0,
    mask: &WideGaussian::new(161),
};

pub(crate) static NEAREST_PLANE_1024: Profile = Profile {
    byte: 2,
    falcon: &FALCON_1024,
    rules: &Rules { compressed_len: None, ..*FALCON_1024.rules },
    preimage: Preimage::NearestPlane,
    cap: 1850.0,
    mask: &WideGaussian::new(164),
};

pub(crate) static ROUND_OFF_512: Profile = Profile {
    byte: 3,
    falcon: &FALCON_512,
    rules: &Rules::padded(Degree::N512, 102_104_178, 730),
    preimage: Preimage::RoundOff,
    cap: 6495.62,
    mask: &WideGaussian::new(215),
};

impl Profile {
    /// The bytes that a certificate covers: the prefix and the few-time public key.
    pub const fn certified_len(&self) -> usize {
        ONLINE_PREFIX_LEN + public_key_len(self.rules.degree)
    }

    /// The bytes of a *head*: those, and the certificate. All of a token's signatures start with it.
    pub const fn head_len(&self) -> usize {
        self.certified_len() + self.falcon.rules.padded_len
    }
}
