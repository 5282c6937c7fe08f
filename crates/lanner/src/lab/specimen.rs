//! A throw-away key, and the three places at which its output can be watched.

use alloc::{sync::Arc, vec::Vec};

use super::{
    dice::Dice,
    lattice::{Lattice, Polynomial, Solution, combine},
};
use crate::{
    Family, Result, Scheme, Signer, SigningKey,
    arch::{Wiped, dispatch},
    falcon::tree::Widths,
    few_time::{Mask, Profile, Token, stored_key},
    ntru::Workspace,
    signing::{Draws, PrivateKey},
    solmae::Parameters,
    verification::{Rules, Salt},
};

/// Where signatures are taken from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// First attempts, before the signer refuses any: the sampler's output, or in an online scheme
    /// a masked preimage.
    Attempts,
    /// Plain signing. In an online scheme that is Falcon's full sampler under a few-time key.
    Signed,
    /// Signing with presignatures, or with a token and its masks.
    Presigned,
}

/// The key that signs messages. Unlike real ones, a few-time key here has no limit on its uses.
enum Pen {
    LongTerm,
    Stored(Arc<Wiped<PrivateKey>>),
    Token(Token),
}

pub(super) struct Specimen {
    pub key: SigningKey,
    /// That of the key that signs messages.
    pub lattice: Lattice,
    /// The deviation of a signature's coefficients; for a token, of its masks' alone.
    pub deviation: f64,
    source: Source,
    pen: Pen,
}

pub(super) struct Sample {
    pub solution: Solution,
    /// A token's u1 and u2.
    pub mask: Option<[Polynomial; 2]>,
}

impl Sample {
    /// A token's x1 and x2.
    pub fn preimage(&self) -> Option<[Polynomial; 2]> {
        let mask = self.mask.as_ref()?;
        Some([0, 1].map(|i| combine(&self.solution.halves[i], &mask[i], |s, u| s + u)))
    }
}

impl Specimen {
    pub fn new(scheme: Scheme, source: Source, dice: &mut Dice) -> Result<Self> {
        let (key, engine) = (SigningKey::generate_with_rng(scheme, dice)?, dice.engine);
        let (private, randomness) = (&key.private, &dice.throw());
        let pen = dispatch!(engine, |simd| match (scheme.family(), source) {
            (Family::Falcon | Family::Solmae, _) => Pen::LongTerm,
            (_, Source::Signed) =>
                Pen::Stored(Arc::new(Wiped::new(stored_key(simd, private, randomness)?))),
            _ => Pen::Token(Workspace::for_search(scheme.degree(), |work| {
                Token::new(simd, private, randomness, work)
            })?),
        });
        let sigma = match scheme.family() {
            Family::Solmae => Parameters::of(scheme.degree()).variance.sqrt(),
            Family::Falcon | Family::Online => 1.0 / Widths::of(scheme.degree()).inverse_sigma,
        };
        let (trapdoor, deviation) = match &pen {
            Pen::LongTerm => (&private.trapdoor, sigma),
            Pen::Stored(key) => (&key.trapdoor, sigma),
            Pen::Token(token) => (&token.trapdoor, Profile::of(scheme).mask.deviation.into()),
        };
        let lattice = Lattice::new(engine, Rules::of_message(scheme), trapdoor);
        Ok(Self { key, lattice, deviation, source, pen })
    }

    /// One output for a random message.
    pub fn sample(&self, dice: &mut Dice) -> Result<Sample> {
        if self.source != Source::Attempts {
            let message: [u8; 16] = dice.throw();
            let (signature, mask) = self.sign(dice, &message)?;
            let (_, solution) =
                self.lattice.open(self.message_part(&signature), [&[], &message])?;
            return Ok(Sample { solution, mask });
        }
        let seed = dice.throw();
        Ok(self.attempt(dice, &mut |work| {
            dispatch!(self.lattice.engine, |simd| match &self.pen {
                Pen::Token(token) => {
                    let mask = Mask::new(simd, *token.scheme, token.trapdoor.h(), &seed, work);
                    token.masked_preimage(simd, &mask, work);
                    let sent = combine(work.half, mask.second_half(), |x, u| x - u);
                    work.half.copy_from_slice(&sent);
                    Some(mask)
                }
                _ => {
                    Draws::new(&seed).spend(simd, &self.key.private, |sample| sample(work));
                    None
                }
            })
        }))
    }

    /// What a sampler leaves in `work.half` for a random `work.point`.
    pub fn attempt(
        &self,
        dice: &mut Dice,
        sampler: &mut dyn FnMut(&mut Workspace) -> Option<Mask>,
    ) -> Sample {
        Workspace::with(self.lattice.rules.degree(), |work| {
            self.lattice.hash(&[&dice.throw::<32>()], work);
            let mask = sampler(work).map(|mask| self.lattice.mask_halves(&mask));
            Sample { solution: self.lattice.solution(work.point, work.half), mask }
        })
    }

    /// A whole signature, and the mask behind it if it has one.
    pub fn sign(
        &self,
        dice: &mut Dice,
        message: &[u8],
    ) -> Result<(Vec<u8>, Option<[Polynomial; 2]>)> {
        let signer = match &self.pen {
            Pen::LongTerm if self.source == Source::Presigned => {
                self.key.presign_with_rng(dice)?.signer()?
            }
            Pen::LongTerm => self.key.signer_with_rng(dice)?,
            Pen::Stored(key) => Signer::fresh(Arc::clone(key), dice.throw::<40>().into())?,
            Pen::Token(token) => {
                let (salt, seed): (Salt, _) = (dice.throw(), dice.throw());
                return Workspace::with(token.scheme.degree(), |work| {
                    dispatch!(self.lattice.engine, |simd| {
                        let mut mask =
                            Mask::new(simd, *token.scheme, token.trapdoor.h(), &seed, work);
                        self.lattice.hash(&[&salt, message], work);
                        let signature = token.sign_point(simd, &mut mask, &salt, work)?;
                        Ok((signature, Some(self.lattice.mask_halves(&mask))))
                    })
                });
            }
        };
        Ok((signer.chain(message).finish()?, None))
    }

    /// A signature without the few-time key and certificate that it may start with.
    pub fn message_part<'a>(&self, signature: &'a [u8]) -> &'a [u8] {
        &signature[self.key.scheme().signature_len() - self.lattice.rules.padded_len..]
    }
}
