//! What the topics share.

use std::sync::{LazyLock, Mutex, PoisonError};

use lanner::{Backend, Family, Scheme, SigningKey};

/// Runs `test` under each back end in turn. The choice is the whole process's, so such tests take
/// turns. The others run meanwhile on whichever is chosen, as all give the same results.
pub fn on_every_backend(mut test: impl FnMut()) {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    let before = lanner::backend().unwrap();
    for backend in Backend::available() {
        println!("back end: {backend}");
        lanner::set_backend(backend).unwrap();
        test();
    }
    lanner::set_backend(before).unwrap();
}

/// One key of each scheme.
pub fn keys() -> &'static [SigningKey] {
    static KEYS: LazyLock<[SigningKey; 7]> = LazyLock::new(|| {
        Scheme::ALL.map(|scheme| SigningKey::from_seed(scheme, &[1; 32]).unwrap())
    });
    &*KEYS
}

pub fn key_of(scheme: Scheme) -> &'static SigningKey {
    keys().iter().find(|key| key.scheme() == scheme).unwrap()
}

pub fn is_online(scheme: Scheme) -> bool {
    scheme.family() == Family::Online
}
