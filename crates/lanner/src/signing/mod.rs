//! What signing has in common across schemes: the one signing function, and its salts and seeds.

pub(crate) mod hedge;
mod sign;

pub(crate) use hedge::Draws;
pub(crate) use sign::{Attempts, Envelope, Retries, sign};
