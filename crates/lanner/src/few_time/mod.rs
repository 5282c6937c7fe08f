//! Few-time tokens (Albrecht, Gama, Howe and Narayanan): a certified key that signs by rounding,
//! behind a Gaussian mask. Their security is heuristic.

mod certificate;
mod mask;
mod token;

#[cfg(all(test, feature = "std"))]
mod tests;

pub(crate) use certificate::{load_stored_key, stored_key};
pub(crate) use mask::Mask;
pub(crate) use token::Token;

use crate::{Scheme, random::wide_gaussian::WideGaussian};

/// The constants of an online scheme's signer.
#[derive(Clone, Copy)]
pub(crate) struct Profile {
    /// Whether the preimage is found by nearest plane over the ring, or by plain round-off.
    pub nearest_plane: bool,
    /// The greatest length of a preimage.
    pub cap: f64,
    /// The distribution of a mask's coefficients.
    pub mask: &'static WideGaussian,
}

impl Profile {
    pub const fn of(scheme: Scheme) -> Self {
        match scheme {
            Scheme::OnlineFalcon512Roundoff => {
                Self { nearest_plane: false, cap: 6495.62, mask: &const { WideGaussian::new(215) } }
            }
            Scheme::OnlineFalcon1024 => {
                Self { nearest_plane: true, cap: 1850.0, mask: &const { WideGaussian::new(164) } }
            }
            _ => Self { nearest_plane: true, cap: 1350.0, mask: &const { WideGaussian::new(161) } },
        }
    }
}
