//! A heap that knows its peak.

use core::{
    alloc::{GlobalAlloc, Layout},
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use linked_list_allocator::LockedHeap;

const SIZE: usize = 1 << 20;
static PEAK: AtomicUsize = AtomicUsize::new(0);

struct Heap(LockedHeap);

#[global_allocator]
static HEAP: Heap = Heap(LockedHeap::empty());

// SAFETY: every request goes to the inner allocator.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if self.0.lock().size() == 0 {
            // SAFETY: this happens once, and nothing else uses the RAM just above the statics.
            unsafe { self.0.lock().init(cortex_m_rt::heap_start().cast(), SIZE) };
        }
        // SAFETY: the caller's layout.
        let block = unsafe { self.0.alloc(layout) };
        PEAK.fetch_max(self.0.lock().used(), Relaxed);
        block
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller's block, which came from the inner allocator.
        unsafe { self.0.dealloc(block, layout) }
    }
}

/// The most bytes that were in use since the last call.
pub fn take_peak() -> usize {
    PEAK.swap(HEAP.0.lock().used(), Relaxed)
}
