//! What C cannot provoke at will. The C and C++ suites in `tests/` cover the rest.

use std::ffi::CStr;

use crate::{
    boundary::Exclusive,
    status::{LANNER_ERR_BUSY, LANNER_ERR_INTERNAL, LANNER_OK, guard, lanner_last_error},
};

#[test]
fn a_panic_becomes_a_status_and_a_message() {
    assert_eq!(guard(|| panic!("planted")), LANNER_ERR_INTERNAL);
    // SAFETY: the string lasts until this thread's next failure.
    let message = unsafe { CStr::from_ptr(lanner_last_error()) };
    assert_eq!(message, c"Lanner panicked; this is a bug");
}

#[test]
fn a_handle_in_use_is_refused() {
    let state = Exclusive::new(());
    let in_use = state.enter();
    assert_eq!(guard(|| state.enter().map(drop)), LANNER_ERR_BUSY);
    drop(in_use);
    assert_eq!(guard(|| state.enter().map(drop)), LANNER_OK);
}

#[test]
fn a_handle_that_a_panic_interrupted_is_never_used_again() {
    let state = Exclusive::new(());
    guard(|| state.enter().map(|_in_use| panic!("planted")));
    assert_eq!(guard(|| state.enter().map(drop)), LANNER_ERR_INTERNAL);
}
