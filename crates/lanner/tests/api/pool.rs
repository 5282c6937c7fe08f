//! The pool of presignatures and tokens in memory.

use std::{
    collections::{HashMap, HashSet},
    thread,
};

use lanner::{
    Error, Form, Scheme, SigningKey,
    online::{Pool, few_time_part},
};

use crate::support::{MODES, key_of, wait_for};

#[test]
fn a_pool_fills_and_fills_again_once_half_has_gone() {
    let key = key_of(Scheme::Solmae512);
    let pool = Pool::new(key, 10).unwrap();
    assert_eq!(pool.key().verifying_key(), key.verifying_key());
    for _ in 0..3 {
        wait_for(&pool, 10);
        assert_eq!(pool.sign_as(Form::Compressed, b""), Err(Error::UnsupportedForm(key.scheme())));
        for left in (6..=10).rev() {
            assert_eq!(pool.ready(), left);
            key.verifying_key().verify(b"message", &pool.sign(b"message").unwrap()).unwrap();
        }
    }
}

#[test]
fn a_pool_holds_whole_tokens_and_has_limits() {
    let key =
        SigningKey::from_seed(Scheme::OnlineFalcon512.with_uses(3).unwrap(), &[0; 32]).unwrap();
    for capacity in [0, Pool::MAX_CAPACITY + 1, usize::MAX] {
        assert_eq!(Pool::new(&key, capacity).err(), Some(Error::PoolCapacity));
    }
    for (capacity, full) in [(1, 3), (3, 3), (4, 6)] {
        let pool = Pool::new(&key, capacity).unwrap();
        wait_for(&pool, full);
        assert_eq!(pool.ready(), full);
    }
}

/// A token takes far longer to make than to spend, so these threads run the pool dry.
#[test]
fn threads_never_get_the_same_use_and_a_dry_pool_still_signs() {
    let online =
        SigningKey::from_seed(Scheme::OnlineFalcon512.with_uses(2).unwrap(), &[0; 32]).unwrap();
    for (key, (_, new_pool)) in [key_of(Scheme::Falcon512), &online]
        .into_iter()
        .flat_map(|key| MODES.map(|mode| (key, mode)))
    {
        let (scheme, pool) = (key.scheme(), new_pool(key, 8).unwrap());
        wait_for(&pool, 8);
        let signatures = thread::scope(|scope| {
            let sign = || (0..20).map(|_| pool.sign(b"message").unwrap()).collect::<Vec<_>>();
            [(); 4].map(|()| scope.spawn(sign)).map(|thread| thread.join().unwrap()).concat()
        });

        let (mut salts, mut tokens) = (HashSet::new(), HashMap::new());
        for signature in &signatures {
            key.verifying_key().verify(b"message", signature).unwrap();
            let part = few_time_part(scheme, signature).unwrap_or(signature);
            assert!(salts.insert(&part[1..41]));
            *tokens.entry(&signature[..100]).or_insert(0) += 1;
        }
        assert_eq!(tokens.into_values().max(), Some(key.uses()));
    }
}

#[test]
fn dropping_a_pool_stops_its_thread_and_spares_its_signers() {
    let key = key_of(Scheme::Falcon1024);
    let pool = Pool::new(key, Pool::MAX_CAPACITY).unwrap();
    wait_for(&pool, 1);
    let signer = pool.signer().unwrap();
    drop(pool);
    key.verifying_key().verify(b"message", &signer.chain(b"message").finish().unwrap()).unwrap();
}
