//! Verify (Falcon, algorithm 16), which all schemes share.
//!
//! A signature of Falcon or SOLMAE makes one [`Claim`]. A signature of an online scheme makes two:
//! its certificate, then its few-time signature.

mod claim;
#[cfg(any(microcontroller, test))]
mod in_place;

pub(crate) use claim::{Claim, Claims, Key, Role, Room, check_prefix, with_room};
