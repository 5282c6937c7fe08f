//! Running work on a stack that can be read afterwards.

use std::{ffi::c_void, hint::black_box, mem::MaybeUninit, ptr};

pub const PAINT: u8 = 0xa5;
const SIZE: usize = 16 << 20;

struct Task<'a> {
    work: &'a mut (dyn FnMut() + Send),
    /// The address below which `work` has its frames.
    top: usize,
}

extern "C" fn start(task: *mut c_void) -> *mut c_void {
    #[inline(never)]
    fn beneath_a_gap(task: &mut Task) {
        // The thread's exit then overwrites this gap, and not what the work left.
        let gap = [0u8; 32 << 10];
        task.top = black_box(&gap).as_ptr().addr();
        (task.work)();
        black_box(&gap);
    }
    // SAFETY: `left_by` passes its task, and touches it again only after joining this thread.
    beneath_a_gap(unsafe { &mut *task.cast() });
    ptr::null_mut()
}

/// A painted stack, always at one address.
pub struct Stack(Vec<u8>);

impl Stack {
    pub fn new() -> Self {
        Self(vec![PAINT; SIZE])
    }

    /// What `work` left on the stack, from its deepest write up to its caller.
    pub fn left_by(&mut self, work: &mut (dyn FnMut() + Send)) -> Vec<u8> {
        let (mut task, mut thread) = (Task { work, top: 0 }, 0);
        let mut attributes = MaybeUninit::uninit();
        let (attributes, memory) = (attributes.as_mut_ptr(), self.0.as_mut_ptr());
        // SAFETY: the attributes are initialised first. The thread is joined while the stack and the
        // task are still borrowed. The stack has no guard page, but far more room than is ever used.
        unsafe {
            assert_eq!(libc::pthread_attr_init(attributes), 0);
            assert_eq!(libc::pthread_attr_setstack(attributes, memory.cast(), SIZE), 0);
            let task = (&raw mut task).cast();
            assert_eq!(libc::pthread_create(&mut thread, attributes, start, task), 0);
            assert_eq!(libc::pthread_join(thread, ptr::null_mut()), 0);
            libc::pthread_attr_destroy(attributes);
        }
        let below = &mut self.0[..task.top - memory.addr()];
        let clean = below.chunks(4096).take_while(|&page| page == [PAINT; 4096]).count() * 4096;
        let used = &mut below[clean..];
        let left = used.iter().copied().skip_while(|&byte| byte == PAINT).collect();
        used.fill(PAINT);
        left
    }
}
