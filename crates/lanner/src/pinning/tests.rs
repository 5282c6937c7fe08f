//! The pinned digests hold on every back end, and a regrouped product breaks each.

use core::cell::Cell;

use super::{Path, check, digest::check_one, presign_repeatably};
use crate::{
    Backend, Scheme,
    arch::{Block, Simd, Vector},
    ntru::Coordinates,
    ring::{
        Q,
        fft::{slots, slots_mut},
    },
};

#[path = "../../tests/api/digest.rs"]
#[allow(dead_code, reason = "the tests of the API use the rest")]
mod outputs;

std::thread_local!(static IS_PLANTED: Cell<bool> = const { Cell::new(false) });

/// Where this thread has asked for it, computes t1 as (c/q) f instead of (c f)/q.
pub(crate) fn plant_regrouping<S: Simd>(f: &[Block], t: &mut Coordinates) {
    if IS_PLANTED.get() {
        let factors = slots::<S>(t.z0).iter().zip(slots::<S>(f));
        for (t1, (c, &f)) in slots_mut::<S>(t.z1).iter_mut().zip(factors) {
            *t1 = c.scale(S::F64::splat(1.0 / f64::from(Q))) * f;
        }
    }
}

/// One test, because the choice of back end is the whole process's. Other tests meanwhile run on
/// whichever is chosen, as all give the same results.
#[test]
fn centres_widths_and_signatures_drawn_ahead_are_pinned_on_every_back_end() {
    let before = crate::backend().unwrap();
    for backend in Backend::available() {
        std::println!("back end: {backend}");
        crate::set_backend(backend).unwrap();
        check().unwrap();
        let digest = outputs::digest_with(presign_repeatably);
        assert_eq!(hex::encode(digest), outputs::FROZEN_NO_SNAPSHOTS);
    }
    crate::set_backend(before).unwrap();
}

#[test]
fn one_regrouped_product_fails_the_digest_on_every_path() {
    for (scheme, path) in Scheme::ALL.into_iter().flat_map(|it| Path::ALL.map(|path| (it, path))) {
        // After a new version of the samplers, `--nocapture` shows the digests to pin.
        std::println!("{scheme} {path:?}: {:x?}", check_one(scheme, path));
        IS_PLANTED.set(true);
        assert!(check_one(scheme, path).is_err(), "{scheme} {path:?}");
        IS_PLANTED.set(false);
    }
    // Or a digest that never matched would pass for one that had caught the regrouping.
    check().unwrap();
}
