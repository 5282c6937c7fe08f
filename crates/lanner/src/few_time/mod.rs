//! Online/offline Falcon: Albrecht, Gama, Howe and Narayanan, *Post-Quantum Online/Offline
//! Signatures*, figures 2, 5 and 7.
//!
//! | Algorithm | Here |
//! |---|---|
//! | KeyGen | Falcon's. The long-term key is an [`Issuer`] |
//! | PreSign | Falcon's NTRUGen, [`Issuer::certify`], and a [`Mask::draw`] for each use |
//! | Sign | [`Token::sign`] |
//!
//! That way of signing has only heuristic security, and a mask must never serve twice. So it needs
//! `no_snapshots`. Otherwise the few-time key is an ordinary [`falcon::Key`](crate::falcon::Key).

mod certificate;
mod mask;
mod profile;
mod token;

pub(crate) use certificate::{CERTIFICATE_CONTEXT, Issuer, write_certified};
pub(crate) use mask::Mask;
pub(crate) use profile::{
    MAX_USES, NEAREST_PLANE_512, NEAREST_PLANE_1024, ONLINE_PREFIX_LEN, Preimage, Profile,
    ROUND_OFF_512,
};
pub(crate) use token::{Token, sign_masked};
