//! The allocator. The standard one would be a seventh of what a page downloads to verify.

use rlsf::SmallGlobalTlsf;

#[cfg(not(feature = "sign"))]
#[global_allocator]
static HEAP: SmallGlobalTlsf = SmallGlobalTlsf::new();

#[cfg(feature = "sign")]
pub use wiping::bytes_in_use;

/// Arguments and results pass through the heap, and wasm-bindgen frees them as they are. So where
/// they may be secret, every block is wiped as it is freed.
#[cfg(feature = "sign")]
#[allow(unsafe_code)]
mod wiping {
    use core::{
        alloc::{GlobalAlloc, Layout},
        sync::atomic::{AtomicUsize, Ordering::Relaxed},
    };

    use super::SmallGlobalTlsf;

    struct Wiping(SmallGlobalTlsf);

    #[global_allocator]
    static HEAP: Wiping = Wiping(SmallGlobalTlsf::new());
    static IN_USE: AtomicUsize = AtomicUsize::new(0);

    pub fn bytes_in_use() -> usize {
        IN_USE.load(Relaxed)
    }

    // SAFETY: every block comes from the inner allocator, and goes back to it with the same layout.
    // The default `realloc` uses these two methods, so a block that moves is wiped too.
    unsafe impl GlobalAlloc for Wiping {
        unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
            // SAFETY: the caller's promise is the one that this call needs.
            let block = unsafe { self.0.alloc(layout) };
            if !block.is_null() {
                IN_USE.fetch_add(layout.size(), Relaxed);
            }
            block
        }

        unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
            IN_USE.fetch_sub(layout.size(), Relaxed);
            // SAFETY: the caller gives up a live block of this layout.
            unsafe {
                block.write_bytes(0, layout.size());
                self.0.dealloc(core::hint::black_box(block), layout);
            }
        }
    }
}
