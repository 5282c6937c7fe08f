//! The verifier that all schemes share.
//!
//! A signature of Falcon or SOLMAE makes one [`Claim`]. A signature of an online scheme makes two:
//! its certificate, then its few-time signature.

mod claim;
mod rules;

pub(crate) use claim::{
    CERTIFICATE_CONTEXT, Claim, Claims, Key, Role, Room, check_prefix, with_room,
};
pub(crate) use rules::{BODY_START, Rules, SIGNATURE, Salt};
