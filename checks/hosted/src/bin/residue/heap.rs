//! An allocator that records what blocks hold when they are freed.

use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::RefCell,
    collections::BTreeMap,
    mem::ManuallyDrop,
};

#[derive(Default)]
pub struct Record {
    /// By its address, the size of each live block, and what it held at the last [`snapshot`].
    live: BTreeMap<usize, (usize, Vec<u8>)>,
    /// Each block as it was freed.
    pub freed: Vec<Vec<u8>>,
    /// The runs of bytes that were in a block at the snapshot, and zero when it was freed.
    pub wiped: Vec<Vec<u8>>,
}

thread_local! {
    // Without a destructor, whose registration would allocate.
    static RECORD: ManuallyDrop<RefCell<Option<Record>>> = const { ManuallyDrop::new(RefCell::new(None)) };
}

/// Does nothing unless this thread is recording, or if the record itself is allocating.
fn with_record(update: impl FnOnce(&mut Record)) {
    RECORD
        .with(|record| record.try_borrow_mut().map(|mut record| record.as_mut().map(update)).ok());
}

/// Runs `work`, and records the blocks that it allocates and frees.
pub fn record(work: impl FnOnce()) -> Record {
    RECORD.with(|record| record.replace(Some(Record::default())));
    work();
    RECORD.with(|record| record.take()).unwrap()
}

/// Whether Linux on x86-64 may put a program, a heap or a stack there.
pub fn is_address(word: u64) -> bool {
    (1 << 46..1 << 47).contains(&word)
}

/// Notes what the live blocks hold now.
pub fn snapshot() {
    with_record(|record| {
        for (&start, (size, content)) in &mut record.live {
            // SAFETY: the block is live.
            *content = unsafe { copy(start as *const u8, *size) };
            // Pointers are wiped along with secrets, but are none.
            let words = content.as_chunks_mut().0.iter_mut();
            words.filter(|it| is_address(u64::from_ne_bytes(**it))).for_each(|it| *it = [0; 8]);
        }
    });
}

/// # Safety
/// The bytes must be mapped.
unsafe fn copy(start: *const u8, size: usize) -> Vec<u8> {
    let mut bytes = vec![0; size];
    // SAFETY: both ranges are valid and apart. Rust code may not read padding, but assembly may.
    unsafe {
        std::arch::asm!(
            "rep movsb",
            inout("rsi") start => _,
            inout("rdi") bytes.as_mut_ptr() => _,
            inout("rcx") size => _,
            options(nostack, preserves_flags),
        );
    }
    bytes
}

struct Recorder;

#[global_allocator]
static RECORDER: Recorder = Recorder;

// SAFETY: every request goes to the system's allocator. The default `realloc` frees the old block
// through `dealloc`, so that is recorded too.
unsafe impl GlobalAlloc for Recorder {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's layout. Zeroed, so that a block is judged by its own history alone.
        let start = unsafe { System.alloc_zeroed(layout) };
        with_record(|record| _ = record.live.insert(start as usize, (layout.size(), Vec::new())));
        start
    }

    unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
        with_record(|record| {
            // SAFETY: the block is still live.
            let content = unsafe { copy(start, layout.size()) };
            if let Some((_, before)) = record.live.remove(&(start as usize)) {
                let pairs: Vec<_> = before.into_iter().zip(content.iter().copied()).collect();
                let runs = pairs.split(|&(_, now)| now != 0).filter(|run| run.len() >= 32);
                record.wiped.extend(runs.map(|run| run.iter().map(|pair| pair.0).collect()));
            }
            record.freed.push(content);
        });
        // SAFETY: the caller's block, which came from `System`.
        unsafe { System.dealloc(start, layout) }
    }
}
