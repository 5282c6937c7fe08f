//! The known answer that a process checks before its first deterministic signature.
//!
//! A signer that is wrong in a last bit still makes valid signatures, and nearly always the right
//! ones. It shows only where a centre is an integer in theory, so that rounding decides its floor.
//! This message has such a centre at the tree's last leaf, where a difference reveals the key. The
//! checksum adds every other centre and width.

use super::{ALGORAND_1024, Key};
use crate::{
    Error, Form, Result,
    arch::{Block, Simd},
    falcon,
    ntru::Workspace,
    random::shake::Shake256,
};

/// The key of the seed `Lanner self-test`. It is no secret.
pub(super) const KEY: &[u8] = include_bytes!("self_test.bin");
pub(super) const MESSAGE: &[u8] = b"64963";

/// The start of SHAKE256 of the signature, and the sampler's checksum.
pub(super) const ANSWER: (u64, u64) = (0xaf5e_ba0c_b85f_359d, 0x4b5d_2956_f3df_acc6);

/// The memory that [`run`] takes.
pub(crate) const BLOCKS: usize = falcon::Key::blocks(ALGORAND_1024.rules.n());

pub(crate) fn run<S: Simd>(simd: S, memory: &mut [Block], work: &mut Workspace) -> Result<()> {
    let parameters = &ALGORAND_1024;
    falcon::Key::expand(simd, parameters.falcon, KEY, memory, work).map_err(|_| Error::SelfTest)?;
    let hash = &mut Shake256::of(simd, &[&parameters.salt(), MESSAGE]).finish();
    let (mut stream, mut checksum) = (parameters.stream(simd, KEY), 0);
    stream.absorb(simd, MESSAGE);
    let key = Key::view(parameters, memory);
    let signature = key.sign(simd, hash, &stream, Form::Compressed, &mut checksum, work);
    let digest = u64::from_be_bytes(Shake256::digest(simd, &[signature.unwrap_or_default()]));
    if (digest, checksum) == ANSWER { Ok(()) } else { Err(Error::SelfTest) }
}
