//! The signers of [`embedded`](crate::embedded) meet the pinned centres too.

use super::digest::{Counter, MESSAGES, Mismatch, Path, compare, sum};
use crate::{
    Result, SigningKey,
    embedded::{
        falcon512, falcon1024, online_falcon512, online_falcon512_roundoff, online_falcon1024,
    },
};

/// The digest of what `sign` does, from the key and the random source of every path.
fn digest(
    scheme: crate::Scheme,
    path: Path,
    sign: &mut dyn FnMut(&[u8], &mut Counter) -> Result<()>,
) -> Result<(), Mismatch> {
    let key = SigningKey::from_seed(scheme, &[0; 32]).expect("key generation failed");
    sum::replace(Some(0));
    sign(key.as_bytes(), &mut Counter(0)).expect("signing failed");
    compare(scheme, path, sum::replace(None).unwrap_or_default())
}

macro_rules! falcon {
    ($module:ident) => {{
        use $module::{PreparedKey, PreparedScratch, SCHEME, SignScratch, sign};
        digest(SCHEME, Path::Single, &mut |key, rng| {
            let scratch = &mut SignScratch::new();
            MESSAGES
                .iter()
                .try_for_each(|message| sign(rng, key, message, &mut [0; _], scratch).map(drop))
        })?;
        digest(SCHEME, Path::Single, &mut |key, rng| {
            let (prepared, scratch) = (&mut PreparedKey::new(), &mut PreparedScratch::new());
            prepared.load(key, scratch)?;
            MESSAGES
                .iter()
                .try_for_each(|message| prepared.sign(rng, message, &mut [0; _], scratch).map(drop))
        })
    }};
}

macro_rules! online {
    ($module:ident) => {
        digest($module::SCHEME, Path::NoSnapshots, &mut |key, rng| {
            let token = &mut $module::Token::new();
            token.presign_no_snapshots(rng, key, &mut $module::PresignScratch::new())?;
            token.sign(MESSAGES[0], &mut [0; _], &mut $module::TokenScratch::new())
        })
    };
}

pub(super) fn check() -> Result<(), Mismatch> {
    falcon!(falcon512)?;
    falcon!(falcon1024)?;
    online!(online_falcon512)?;
    online!(online_falcon1024)?;
    online!(online_falcon512_roundoff)
}
