//! A private key, checked in full and expanded for its scheme's sampler.

#[cfg(feature = "algorand")]
use alloc::boxed::Box;
use alloc::{sync::Arc, vec::Vec};

use super::first_key;
use crate::{
    Form, KeyFault, Result, Scheme,
    arch::{Block, SecretBuffer, Simd, Wiped, scrub_stack_after},
    falcon,
    few_time::{Issuer, Profile},
    ntru::Workspace,
    random::{chacha::Seed, shake::Squeezer},
    rules::Salt,
    scheme::{Construction, Row},
    signing::{Draws, hedge::Hedge},
    solmae,
};
#[cfg(feature = "algorand")]
use crate::{deterministic, random::shake::Shake256};

/// Stack that one hash may touch, and that is scrubbed.
pub(crate) const HASH_FRAMES: usize = 3 * 1024;

/// A key holds its hedge's secret inline, so it goes to the heap before the stack is scrubbed.
pub(crate) type SharedKey = Arc<Wiped<PrivateKey>>;

/// No field is narrower than a word: see [`Wiped`].
pub(crate) struct PrivateKey {
    row: &'static Row,
    /// The raw key, with the prefix of an online scheme's long-term key.
    pub encoded: SecretBuffer<u8>,
    /// Only a few-time key has one: what each of its signatures starts with.
    pub head: Option<Vec<u8>>,
    pub hedge: Hedge,
    expanded: SecretBuffer<Block>,
    /// Only a deterministic key has one: its signer's stream, before the message.
    #[cfg(feature = "algorand")]
    pub stream: Option<Box<Wiped<Shake256>>>,
}

/// What a key is to the schemes.
pub(crate) enum Expanded<'a> {
    Falcon(falcon::Key<'a>),
    Solmae(solmae::Key<'a>),
    /// It signs no message.
    Issuer(Issuer<'a>),
    /// It takes no salt and no draws.
    #[cfg(feature = "algorand")]
    Deterministic(deterministic::Key<'a>),
}

impl PrivateKey {
    /// Loads a key in Falcon's layout and of the right length, and gives its public key h too.
    pub fn load<'w, S: Simd>(
        simd: S,
        scheme: Scheme,
        prefix: &[u8],
        key: &[u8],
        work: &'w mut Workspace,
    ) -> Result<(Self, &'w [i16]), KeyFault> {
        let (row, n) = (scheme.row(), scheme.degree());
        let mut expanded;
        #[cfg(feature = "algorand")]
        let mut stream = None;
        let h = match row.construction() {
            Construction::Falcon(parameters)
            | Construction::Online(&Profile { falcon: parameters, .. }) => {
                expanded = SecretBuffer::zeroed(falcon::Key::blocks(n));
                falcon::Key::expand(simd, parameters, key, &mut expanded, work)?
            }
            Construction::Solmae(parameters) => {
                expanded = SecretBuffer::zeroed(solmae::Key::blocks(n));
                solmae::Key::expand(simd, parameters, key, &mut expanded, work)?
            }
            #[cfg(feature = "algorand")]
            Construction::Deterministic(parameters) => {
                expanded = SecretBuffer::zeroed(falcon::Key::blocks(n));
                stream = Some(Box::new(Wiped::new(parameters.stream(simd, key))));
                falcon::Key::expand(simd, parameters.falcon, key, &mut expanded, work)?
            }
        };
        let encoded = SecretBuffer::joined(&[prefix, key]);
        let hedge = Hedge::new(simd, scheme.name(), &encoded);
        Ok((
            Self {
                row,
                encoded,
                head: None,
                hedge,
                expanded,
                #[cfg(feature = "algorand")]
                stream,
            },
            h,
        ))
    }

    /// What `load` makes of the scheme's first encoded key from this seed that it takes. `work`
    /// comes from [`with_search_workspace`](super::with_search_workspace).
    pub fn generate<S: Simd, T>(
        simd: S,
        scheme: Scheme,
        seed: &Seed,
        work: &mut Workspace,
        load: impl FnMut(&[u8], &mut Workspace) -> Option<T>,
    ) -> Result<T> {
        match scheme.row().construction() {
            Construction::Falcon(parameters) => first_key(simd, parameters, seed, work, load),
            Construction::Solmae(parameters) => first_key(simd, parameters, seed, work, load),
            Construction::Online(profile) => first_key(simd, profile.falcon, seed, work, load),
            // Any Falcon key serves, so a random one need not come from the slower solver.
            #[cfg(feature = "algorand")]
            Construction::Deterministic(it) => first_key(simd, it.falcon, seed, work, load),
        }
    }

    pub fn shared(self) -> SharedKey {
        Arc::new(Wiped::new(self))
    }

    pub fn scheme(&self) -> Scheme {
        self.row.scheme
    }

    #[inline]
    pub fn expanded(&self) -> Expanded<'_> {
        let memory = &self.expanded;
        match (self.row.construction(), &self.head) {
            (Construction::Falcon(parameters), _) => {
                Expanded::Falcon(falcon::Key::view(parameters.rules, memory))
            }
            (Construction::Solmae(parameters), _) => {
                Expanded::Solmae(solmae::Key::view(parameters, memory))
            }
            #[cfg(feature = "algorand")]
            (Construction::Deterministic(parameters), _) => {
                Expanded::Deterministic(deterministic::Key::view(parameters, memory))
            }
            (Construction::Online(profile), Some(_)) => {
                Expanded::Falcon(falcon::Key::view(profile.rules, memory))
            }
            (Construction::Online(profile), None) => {
                Expanded::Issuer(Issuer::view(profile, memory))
            }
        }
    }

    /// The salt that goes with [`Draws::Hedged`] from this randomness.
    pub fn salt<S: Simd>(&self, simd: S, randomness: &Salt) -> Salt {
        scrub_stack_after::<HASH_FRAMES, _>(|| self.hedge.salt(simd, randomness))
    }

    /// Signs the message that `hash` has absorbed after the salt, in one of the scheme's forms.
    pub fn sign<S: Simd>(
        &self,
        simd: S,
        salted: (&Salt, &mut Squeezer),
        draws: Draws,
        form: Form,
        work: &mut Workspace,
    ) -> Result<Vec<u8>> {
        let signature = match self.expanded() {
            Expanded::Falcon(key) => key.sign(simd, salted, draws, form, work)?,
            Expanded::Solmae(key) => key.sign(simd, salted, draws, work)?,
            Expanded::Issuer(_) => unreachable!("a long-term key signs certificates alone"),
            #[cfg(feature = "algorand")]
            Expanded::Deterministic(_) => unreachable!("a deterministic key takes no draws"),
        };
        Ok(self.with_head(signature))
    }

    /// The whole signature, from the part that this key made.
    pub fn with_head(&self, part: &[u8]) -> Vec<u8> {
        [self.head.as_deref().unwrap_or_default(), part].concat()
    }
}
