//! A heap, for the programs that use the library's allocating interface.

use linked_list_allocator::LockedHeap;

#[global_allocator]
static HEAP: LockedHeap = LockedHeap::empty();

/// Gives the heap the RAM just above the statics.
pub(crate) fn start() {
    let mut heap = HEAP.lock();
    assert!(heap.size() == 0);
    // SAFETY: this happens once. Nothing else uses that RAM, and the stack starts far above its end.
    unsafe { heap.init(cortex_m_rt::heap_start().cast(), 1 << 20) };
}
